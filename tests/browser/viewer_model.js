/* The viewer's trees, names and statistics, which need no page, against what the C code gives. */
"use strict";

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const vm = require("node:vm");
const { flamedex } = require("./lib");

const SOURCE = path.join(__dirname, "../..");
const ASSETS = path.join(SOURCE, "themes/default/assets/viewer");
const scripts = fs.readdirSync(ASSETS).filter((name) => name.endsWith(".js"));

for (const name of scripts.filter((other) => other !== "main.js")) {
	vm.runInThisContext(fs.readFileSync(path.join(ASSETS, name), "utf8"), { filename: name });
}
/** Where the scripts' functions now are. */
const viewer = globalThis;

const OWN_CODE_FIXTURES = [
	"callgrind/callers.out",
	"cpuprofile/node.cpuprofile",
	"jfr/async-profiler.jfr.gz",
	"perf-script/default.txt",
	"pprof/cpu.pb.gz",
];
const BY_NAME = { byWeight: false, widths: "" };
const UNFILTERED = { hide: [], drop: [], focus: "", collapse: false };
const LINES = ["main;walk;walk;visit 30", "main;walk;visit;walk 10", "main;emit;visit 5", "main 5"];

const fold = (lines, ...flags) => flamedex(["fold", ...flags], { input: `${lines.join("\n")}\n` });

/** The profile as it reaches a page. */
async function sideOf(lines, ...files) {
	const input = `${lines.join("\n")}\n`;
	const html = flamedex(["-q", "render", "--format", "html", ...files], { input, maxBuffer: Infinity });
	const profile = await viewer.decodeProfile(/flamedexProfile\("\w+","(.*)"\);/.exec(html)[1]);
	return { profile, column: profile.columns[profile.default] };
}

const stacksOf = async (lines) => viewer.newStacks(await sideOf(lines), {});

/** "path total" for each call below the root, depth first. */
function outline(root, figure = ({ total }) => total.after) {
	return viewer
		.childrenOf(root)
		.flatMap((call) => [
			`${viewer.pathOf(call).join(";")} ${figure(call)}`,
			...outline(call, figure),
		]);
}

test("the site's page loads every script, and none could end an inline one", () => {
	const page = fs.readFileSync(path.join(SOURCE, "themes/default/viewer.html"), "utf8");
	assert.deepEqual(page.match(/\w+\.js/g), scripts);
	for (const name of scripts) {
		assert.doesNotMatch(fs.readFileSync(path.join(ASSETS, name), "utf8"), /<\/script|<!--/i);
	}
});

test("noise is judged as compare judges it", () => {
	const file = path.join(SOURCE, "tests/fixtures/compare/noise-vectors.json");
	const { differences, grains } = JSON.parse(fs.readFileSync(file, "utf8"));
	assert.ok(differences.length > 0 && grains.length > 0);

	for (const vector of differences) {
		const whole = { before: vector.wholeBefore, after: vector.wholeAfter };
		const grain = { before: vector.grainBefore, after: vector.grainAfter };
		assert.equal(viewer.isNoise(vector, { whole, grain }), !vector.significant, vector.name);
	}
	for (const { name, unit, weights, samples, grain } of grains) {
		const column = { name: "weight", unit, scale: 0, weights };
		const counts = samples
			? [{ name: "samples", unit: "samples", scale: 0, weights: samples }]
			: [];
		assert.equal(
			viewer.noiseGrain({ profile: { columns: [column, ...counts] }, column }),
			grain,
			name,
		);
	}
});

test("names are normalised as the shared vectors say", () => {
	const vectors = fs.readFileSync(path.join(SOURCE, "tests/fixtures/names.tsv"), "utf8");
	const { rename } = viewer.newRenamer([]);
	for (const [kind, name, normal] of vectors.trimEnd().split("\n").map((row) => row.split("\t")))
		assert.equal(rename(name, kind === "thread"), normal);
});

test("the rules are those of normalize.c, pattern for pattern", () => {
	const source = fs.readFileSync(path.join(SOURCE, "core/model/normalize.c"), "utf8");
	const literal = String.raw`"(?:[^"\\]|\\.)*"`;
	const row = new RegExp(String.raw`\{ ((?:${literal}\s*)+),\s*(${literal}),\s*[A-Z_]+ \}`, "g");
	const text = (parts) => parts.match(new RegExp(literal, "g")).map((part) => JSON.parse(part)).join("");
	assert.deepEqual(
		vm.runInThisContext("[...FRAME_RULES, ...THREAD_RULES]").map(([pattern, replacement]) => [
			pattern.source.replaceAll("\\/", "/"),
			replacement,
		]),
		[...source.matchAll(row)].map(([, pattern, replacement]) => [
			text(pattern),
			viewer.translateReplacement(text(replacement)).replaceAll("$0", "$"),
		]),
	);
});

/** A profile whose stacks are lists of [name, file, line], with a weight for each. */
const speedscopeOf = (stacks, weights) =>
	JSON.stringify({
		$schema: "https://www.speedscope.app/file-format-schema.json",
		shared: { frames: stacks.flat().map(([name, file, line]) => ({ name, file, line })) },
		profiles: [
			{ type: "sampled", unit: "none", weights, samples: stacks.map((_, i) => [2 * i, 2 * i + 1]) },
		],
	});

test("a function is one box at its costliest line, and its namesake another", async () => {
	const main = (line) => [`main (app.py:${line})`, "app.py", line];
	const stacks = [
		[main(3), ["sum", "x/util.c", 5]],
		[main(4), ["sum", "x/util.c", 9]],
		[main(4), ["sum", "y/util.c", 5]],
	];
	const after = await sideOf([speedscopeOf(stacks, [1, 7, 2])]);
	const alone = viewer.newStacks(after, {});
	assert.deepEqual(outline(viewer.topDown(alone, BY_NAME)), [
		"main (app.py) 10",
		"main (app.py);sum (x/util.c) 8",
		"main (app.py);sum (y/util.c) 2",
	]);
	assert.equal(alone.routines[alone.routineIds.get("sum (x/util.c)")].line, 9);

	const before = await sideOf([speedscopeOf([[main(1), ["sum", "/old/y/util.c", 2]]], [4])]);
	const diff = viewer.newStacks(after, { before, rename: viewer.newRenamer([]).rename });
	const { self } = viewer.tallyFunctions(diff)[diff.routineIds.get("sum (y/util.c)")];
	assert.deepEqual(self, { before: 4, after: 2 });
});

test("a project's rules use GLib's groups, and one that cannot compile is named", () => {
	const { rename, refused } = viewer.newRenamer([
		{ match: "^v(\\d)_(\\w+)", replace: "\\2$\\10" },
		{ match: "a++", replace: "" },
	]);
	assert.equal(rename("v2_parse.isra.0", false), "parse$20");
	assert.deepEqual(refused, ["a++"]);
});

test("trees merge from the root, from the leaves, and about one function", async () => {
	const stacks = await stacksOf(LINES);
	const walk = stacks.routineIds.get("walk");
	assert.deepEqual(outline(viewer.topDown(stacks, { byWeight: true, widths: "" })).slice(0, 3), [
		"main 50",
		"main;walk 40",
		"main;walk;walk 30",
	]);
	assert.deepEqual(outline(viewer.bottomUp(stacks, BY_NAME)).slice(0, 5), [
		"main 5",
		"visit 35",
		"visit;emit 5",
		"visit;emit;main 5",
		"visit;walk 30",
	]);
	assert.deepEqual(outline(viewer.callersOf(stacks, BY_NAME, walk)), ["main 40"]);
	assert.deepEqual(outline(viewer.calleesOf(stacks, BY_NAME, walk)), [
		"visit 10",
		"visit;walk 10",
		"walk 30",
		"walk;visit 30",
	]);
});

test("a recursive function's stack counts once, in totals and in a search", async () => {
	const stacks = await stacksOf(LINES);
	const { self, total } = viewer.tallyFunctions(stacks)[stacks.routineIds.get("walk")];
	assert.deepEqual([self.after, total.after], [10, 40]);

	const matched = (query) => viewer.searchFunctions(stacks, query).cost.after;
	assert.deepEqual(["walk|visit", "^e", "WALK", "(", "all"].map(matched), [45, 5, 0, 0, 0]);
});

test("filters hide, drop, focus and collapse", async () => {
	const stacks = await stacksOf(LINES);
	const filtered = (filters) =>
		outline(
			viewer.topDown(viewer.filterStacks(stacks, { ...UNFILTERED, ...filters }), BY_NAME),
		);

	assert.deepEqual(filtered({ hide: ["walk", "emit"] }), ["main 50", "main;visit 45"]);
	assert.deepEqual(filtered({ drop: ["walk"] }), ["main 10", "main;emit 5", "main;emit;visit 5"]);
	assert.deepEqual(filtered({ focus: "visit" }), ["visit 45", "visit;walk 10"]);
	assert.deepEqual(filtered({ focus: "walk", collapse: true }), [
		"walk 40",
		"walk;visit 40",
		"walk;visit;walk 10",
	]);
	assert.deepEqual(filtered({ focus: "absent" }), []);
});

test("a diff is the union of both sides, by normalised name", async () => {
	const before = await sideOf(["main;lex.isra.0 10", "main;old 30"]);
	const after = await sideOf(["main;lex.isra.1 20", "main;new 60"]);
	const { rename } = viewer.newRenamer([]);
	const diff = (equalize) =>
		outline(
			viewer.topDown(viewer.newStacks(after, { before, rename, equalize }), BY_NAME),
			({ total }) => `${total.before}>${total.after}`,
		);

	assert.deepEqual(diff(false), [
		"main 40>80",
		"main;lex 10>20",
		"main;new 0>60",
		"main;old 30>0",
	]);
	assert.deepEqual(diff(true), [
		"main 80>80",
		"main;lex 20>20",
		"main;new 0>60",
		"main;old 60>0",
	]);
});

test("a diff's frames have the colours that they have in the SVG", async () => {
	const lines = ["main;a 50000 150000", "main;a;b 9000 4000", "main;c 300 900", "main;d 800 800"];
	lines.push("main;e;f 0 1500", "main;g;h 700 0", "main;i 39200 39200");
	const { profile } = await sideOf(lines);
	const [before, after] = profile.columns.map((column) => ({ profile, column }));
	const root = viewer.topDown(viewer.newStacks(after, { before }), BY_NAME);
	const styles = fs.readFileSync(path.join(ASSETS, "viewer.css"), "utf8");
	const color = (name) => (name === "noise" ? "#d9d9d9" : styles.match(`--${name}: (#\\w+)`)?.[1]);
	const paint = (call) => viewer.paintOf(call, { zoomed: root }, { color });
	const fills = outline(root, (call) => paint(call).fill);
	assert.equal(paint(viewer.findCall(root, ["main"])).underline, color("more-4"));
	assert.equal(paint(viewer.findCall(root, ["main", "d"])).underline, undefined);

	const svg = flamedex(["render"], { input: `${lines.join("\n")}\n` });
	const drawn = [...svg.matchAll(/<title>(\w+) \(.*?fill="(#\w+)"/g)].slice(1);
	assert.deepEqual(
		fills.map((line) => line.replace(/.*;/, "")),
		drawn.map(([, name, fill]) => `${name} ${fill}`),
	);
});

test("folded text comes back as it went in", async () => {
	const lines = ["main 0.1", "main;a b 12.25", "main;é;c 0.3"];
	assert.equal([...viewer.foldedLines(await stacksOf(lines))].join(""), fold(lines));

	const { profile } = await sideOf(["main;new 0 2", "main;old 3 1"]);
	const [before, after] = profile.columns.map((column) => ({ profile, column }));
	assert.deepEqual(
		[...viewer.foldedLines(viewer.newStacks(after, { before }))],
		["main;new 0 2\n", "main;old 3 1\n"],
	);
});

test("the heaviest few are the start of the whole ranking, ties included", async () => {
	const stacks = await stacksOf(["d 2", "c 2", "b 1", "a 2", "e 5"]);
	const model = { stacks, tallies: viewer.tallyFunctions(stacks) };
	const names = (most) => viewer.rankFunctions(model, "", most).map(({ routine }) => routine.name);
	assert.deepEqual([names(3).join(""), names().join("")], ["eac", "eacdb"]);
});

test("a stack 100,000 deep is filtered, laid out and searched without recursion", async () => {
	const stacks = await stacksOf([`${"down;".repeat(99_999)}leaf 1`]);
	const root = viewer.topDown(stacks, BY_NAME);
	const leaf = viewer.heaviestCall(root, stacks.routineIds.get("leaf"));
	assert.equal(viewer.pathOf(leaf).length, 100_000);
	assert.equal(viewer.layOut(root, { from: 0, to: 1 }, 1000, Infinity).length, 100_001);
	assert.equal(
		viewer.layOut(viewer.bottomUp(stacks, BY_NAME), { from: 0, to: 1 }, 1000, 50).length,
		50,
	);

	const collapsed = viewer.filterStacks(stacks, { ...UNFILTERED, collapse: true });
	assert.deepEqual(outline(viewer.topDown(collapsed, BY_NAME)), ["down 1", "down;leaf 1"]);
});

test("change points are those of the C code", () => {
	const file = path.join(SOURCE, "tests/fixtures/compare/change-point-vectors.json");
	const { series } = JSON.parse(fs.readFileSync(file, "utf8"));
	assert.ok(series.length > 0);
	for (const { name, values, positions, exact, steps } of series) {
		const relative = vm.runInThisContext(exact ? "TOLERANCE_EXACT" : "TOLERANCE_NOISY");
		const tolerance = { relative, absolute: 0 };
		const found = viewer.findChangePoints({ values, positions, exact, tolerance });
		assert.deepEqual(found.map(Object.values), steps, name);
	}
});

test("a function's steps are where its level moves, and not in scatter", () => {
	const steps = (...costs) =>
		viewer
			.findSteps(costs.map((cost, position) => ({ cost, position, grain: 1, whole: 1000 + cost })))
			.map(({ index, isShort }) => index + (isShort ? "?" : ""))
			.join(" ");
	const [low, high] = [[100, 104, 97, 103, 99, 101, 96], [1010, 990, 1004, 985, 1020, 1000]];
	assert.equal(steps(...low, ...high, ...low), "7 13");
	assert.equal(steps(100, 104, 97, 201, 195, 204), "3");
	assert.equal(steps(400, 410, 390, 0), "3?");
	assert.equal(steps(3, 3, 3, 3, 4, 4, 4, 4), "");
	assert.equal(steps(100, 110, 95, 108, 112, 104), "");
	assert.equal(steps(1000, 2000, 900, 2100, 1000, 2200), "");
	assert.equal(steps(100), "");
});

test("a step in a gap names the range, and no commit", () => {
	const range = (...gaps) =>
		gaps.map((unmeasured, i) => ({ id: `${i}`.repeat(40), name: `c${i}`, unmeasured }));
	assert.equal(viewer.describeRange(range(9, 0), 0), "c1");
	assert.equal(viewer.describeRange(range(0, 0, 0), 1), "between c0 and c2");
	assert.equal(viewer.describeRange(range(0, 1, 2), 0), "between c0 and c2, 4 commits unmeasured");
	assert.match(viewer.describeRange(range(0, -1), 0), /there may be unmeasured commits$/);
});

test("the usual base is the paired ancestor, or the nearest, and never a mere neighbour", () => {
	const catalog = new (vm.runInThisContext("Catalog"))({ series: [], months: [] });
	const revision = (slug, older, main, paired) => ({
		slug,
		older,
		main,
		runs: [{ series: "s", profiles: [{ name: "cpu", id: slug, paired }] }],
	});
	catalog.revisions = [
		revision("paired", "c", false, { base: "absent", id: "beside" }),
		revision("branch", "a", false),
		revision("c", "b", true),
		{ ...revision("b", "a", true), runs: [] },
		revision("a", undefined, true),
	];
	const base = (rev) => catalog.usualBase({ rev, series: "s", profile: "cpu" }).baseid;
	assert.deepEqual(["paired", "branch", "c", "a"].map(base), ["beside", "a", "a", ""]);
});

test("any name survives the address", () => {
	const state = {
		...viewer.parseState(""),
		zoom: ["a;b", "c&d=%", "é #"],
		search: "a+ b",
		heavy: true,
	};
	assert.deepEqual(viewer.parseState(new URL(viewer.formatState(state), "file:///").hash), state);
	assert.equal(viewer.parseState("#search=100%&__proto__=x&nonsense").search, "100%");
});

test("long names shorten to their ends", () => {
	const shortest = (name) => viewer.spellingsOf({ name }).at(-1);
	assert.equal(shortest("ns::Map<K, std::pair<A, B>>::find(K const&) const"), "find");
	assert.equal(shortest("ns::Less::operator()(int, int)"), "operator()");
	assert.equal(shortest("example.com/pkg/json.(*Decoder).Decode"), "Decode");
	assert.equal(shortest("render (app/views.py:12)"), "render");
	assert.equal(shortest("[libc.so.6]"), "[libc.so.6]");
	assert.equal(shortest("lex.isra.0"), "lex.isra.0");
});

test("short names are those of the shared vectors", () => {
	const vectors = fs.readFileSync(path.join(SOURCE, "tests/fixtures/short-names.tsv"), "utf8");
	const rows = vectors.trimEnd().split("\n").map((row) => row.split("\t"));
	const listed = viewer.shortNames(rows.map(([name]) => name));
	assert.deepEqual(rows.map(([name], i) => [name, ...viewer.shortNames([name]), listed[i]]), rows);
});

test("the lists that tell others' code are those of own_code.c", () => {
	const source = fs.readFileSync(path.join(SOURCE, "core/model/own_code.c"), "utf8");
	const lists = [...source.matchAll(/LIST\(((?:\s*"(?:[^"\\]|\\.)*",?)+)\)/g)].map(([, items]) => JSON.parse(`[${items}]`));
	// The last two are about a store's paths, which fold's rule does not use.
	assert.deepEqual(Object.values(vm.runInThisContext("FOREIGN")), lists.slice(0, -2));
});

test("only my code leaves of real profiles what fold leaves", async () => {
	const byStack = (lines) => {
		const weights = new Map();
		for (const line of lines) {
			const [, stack, weight] = /^(.*) (\S+)\n?$/.exec(line);
			const names = stack.split(";").map((name) => name.replace(/_\[\w\]$/, "").replace(/ \([^()]*\)$/, ""));
			const key = names.map(viewer.withoutPosition).join(";");
			weights.set(key, (weights.get(key) ?? 0) + Number(weight));
		}
		return [...weights].map(([stack, weight]) => `${stack} ${weight.toPrecision(9)}`).sort();
	};
	for (const name of OWN_CODE_FIXTURES) {
		const file = path.join(SOURCE, "tests/fixtures", name);
		const stacks = viewer.newStacks(await sideOf([], file), {});
		const kept = byStack(viewer.foldedLines(viewer.keepOwnCode(stacks)));
		assert.deepEqual(kept, byStack(flamedex(["-q", "fold", "--only-my-code", file]).trimEnd().split("\n")), name);
		assert.notDeepEqual(kept, byStack(viewer.foldedLines(stacks)), name);
	}
});

test("a Go module's version marks a dependency, and a package's scope does not", () => {
	assert.deepEqual(["x.org/y@v1.0.0/f.go", "packages/@views/list.js"].map(viewer.isForeignFile), [true, false]);
});

test("a weight that the base lacks is compared with no other", () => {
	const having = (...names) => ({ default: 0, columns: names.map((name) => ({ name, unit: "samples" })) });
	const sides = (weight, profile, base) => viewer.chooseSides({ weight }, { profile, base });
	const lacking = sides("lock", having("cpu", "lock"), having("cpu"));
	assert.deepEqual([lacking.after.column.name, lacking.before], ["lock", undefined]);
	assert.match(lacking.notice, /^Nothing is compared: the base has “cpu”, and no “lock”/);
	assert.equal(sides("", having("lock", "cpu"), having("cpu")).after.column.name, "cpu");
	assert.match(sides("", having("a"), having("b")).notice, /compares “a” with the base's “b”/);
});

test("amounts take the unit that suits their size", () => {
	assert.equal(viewer.formatAmount(12_345_678, "ns"), "12.3 ms");
	assert.equal(viewer.formatAmount(1.5, "seconds"), "1.5 s");
	assert.equal(viewer.formatAmount(1536, "bytes"), "1.5 KiB");
	assert.equal(viewer.formatAmount(234_567, "samples"), "234,567");
	assert.equal(viewer.formatAmount(993_981_919, "cycles"), "994 M");
	assert.equal(viewer.formatGrowth({ before: 100, after: 1099 }), "+999%");
	assert.equal(viewer.formatGrowth({ before: 2, after: 2381 }), "×1,191");
});

test("a long history is loaded around the revision, and further on request", async () => {
	const months = ["2024-06", "2024-05", "2024-04", "2024-03", "2024-02", "2024-01"];
	for (const month of months) {
		const revisions = Array.from({ length: 100 }, (_, order) => {
			const profiles = ["cpu", "heap"].map((name) => ({
				name,
				id: `${month}.${order}.${name}`,
			}));
			return {
				slug: `${month}.${order}`,
				order,
				main: order !== 99,
				older: order ? `${month}.${order - 1}` : `${months[months.indexOf(month) + 1]}.98`,
				runs: [{ series: "s", profiles }],
			};
		});
		viewer.flamedexCatalog(month, { revisions: revisions.reverse() });
	}
	const catalog = new (vm.runInThisContext("Catalog"))({ series: [], months });
	await catalog.loadAround("2024-04");
	assert.deepEqual(catalog.unloadedMonths(), ["2024-06", "2024-02", "2024-01"]);

	const state = { ...viewer.parseState(""), ...catalog.locate({ id: "2024-04.0.cpu" }) };
	assert.equal(catalog.neighbour(state, -1).slug, "2024-03.98", "a pull request is passed over");
	const compared = { ...state, ...(await viewer.pick(state, catalog, "base", "2024-05.7")) };
	const { id, baseid } = await viewer.pick(compared, catalog, "profile", "heap");
	assert.deepEqual([id, baseid], ["2024-04.0.heap", "2024-05.7.heap"]);

	await viewer.pick(state, catalog, "rev", viewer.revisionChoices(catalog, "s").at(-1)[0]);
	assert.deepEqual(catalog.unloadedMonths(), ["2024-02", "2024-01"]);
});
