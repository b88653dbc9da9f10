/* The pages that scripts fill: a wide site's, and the comparison of two revisions. */
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { createHash } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const { checkAccessibility, fileUrl, flamedex, pageTest, scratch, sharedPageTest } = require("./lib.js");

const slugOf = (number) => createHash("sha1").update(String(number)).digest("hex").slice(0, 12);
/** In make_history.c's broad history, this one slows by a fifth at revision 9. */
const SLOWED = "BenchmarkGroup01/case_043";

execFileSync(path.join(process.env.FLAMEDEX_BUILD, "tests/pages/make_history"), ["broad", path.join(scratch, "wide"), "0", "18", "0.1"]);
flamedex(["-q", "--site", "wide", "site"]);

const folder = fs.readdirSync(path.join(scratch, "wide/bench")).find((name) => name.includes("case_043"));
const rowsOf = (page) => page.locator("#figures tbody tr:not(.group)");
const open = async (page, name) => {
	await page.goto(fileUrl(`wide/${name.split("#")[0]}`) + name.replace(/^[^#]*/, ""));
	await page.locator("#figures tbody tr, .chart .point").first().waitFor();
};

sharedPageTest("a wide overview's table is grouped, and can be searched and sorted", async (page) => {
	await open(page, "index.html");
	assert.equal(await page.locator("#figures .group").count(), 5);
	await page.getByRole("button", { name: "Change" }).click();
	assert.match(await rowsOf(page).first().textContent(), /\+2\d\.\d%$/);
	assert.equal(await page.getByRole("button", { name: "20 more" }).count(), 1);

	await page.getByLabel("Search benchmarks").fill("group01 _043");
	assert.match(await rowsOf(page).textContent(), new RegExp(`^${SLOWED}[\\d.]+ µs/op\\+\\d`));
	assert.match(await rowsOf(page).locator(".sparkline path").getAttribute("d"), /^M[^M]+L160/);
	await rowsOf(page).getByRole("link").click();
	await page.getByRole("heading", { level: 1, name: SLOWED }).waitFor();
});

sharedPageTest("a wide benchmark's page draws every part, and saves the figures that log gives", async (page) => {
	await open(page, `bench/${folder}/2026-01.html`);
	assert.equal(await page.locator(".chart .point").count(), 3 * 18);
	assert.match(await page.locator(".findings li").textContent(), new RegExp(`^\\+\\d.* time .*${slugOf(9)}`));

	const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "CSV" }).click()]);
	const lines = fs.readFileSync(await download.path(), "utf8").trim().split("\n");
	const { rows } = JSON.parse(flamedex(["--site", "wide", "compare", slugOf(16), slugOf(17), "--bench", SLOWED, "--format", "json"]));
	assert.equal(lines.length, 1 + 3 * 18);
	assert.match(lines[18], new RegExp(`^${slugOf(17)}\\w+,2026-01-03T04:48:00Z,[^,]+,${SLOWED},,default,default,ok,time,ns/op,${rows[0].after}$`));
});

sharedPageTest("a script draws the line and the noise band as the program does", async (page) => {
	const draw = async () => {
		await page.goto(fileUrl(`band/bench/${fs.readdirSync(path.join(scratch, "band/bench")).find((name) => name.includes("noisy"))}/index.html`));
		await page.locator(".chart .point").first().waitFor();
		const paths = await page.locator(".chart path").evaluateAll((all) => all.map((one) => one.getAttribute("d")));
		return { isScripted: (await page.locator("#trends").count()) > 0, places: paths.join(" ").match(/-?[\d.]+/g).map(Number) };
	};
	const store = (at, lines) => {
		fs.writeFileSync(path.join(scratch, "band.txt"), lines.join(""));
		flamedex(["-q", "--site", "band", "import", "band.txt", "--rev", `r${at}`]);
	};
	for (let at = 0; at < 20; at++) store(at, [`BenchmarkNoisy 1 ${(at < 11 ? 1000 : 1500) + ((at * at * 37) % 61)} ns/op\n`]);
	const written = await draw();
	store(19, Array.from({ length: 101 }, (_, at) => `BenchmarkOther${at} 1 5 ns/op\n`));
	const drawn = await draw();

	assert.deepEqual([written.isScripted, drawn.isScripted], [false, true]);
	assert.deepEqual([written.places.length, drawn.places.length], [2 * 3 * 20, 2 * 3 * 20]);
	assert.ok(drawn.places.every((place, at) => Math.abs(place - written.places[at]) < 0.1), `${drawn.places}\n${written.places}`);
});

sharedPageTest("a wide revision's page leads with what moved, and finds any run by its anchor", async (page) => {
	const { runs } = JSON.parse(flamedex(["--site", "wide", "show", slugOf(16), "--format", "json"]));
	const { id } = runs.find(({ benchmark }) => benchmark.endsWith("case_119"));
	await open(page, `rev/${slugOf(16)}/index.html#run-${id.slice(0, 8)}`);
	assert.equal(await page.locator("#moved .subject").textContent(), "BenchmarkGroup01/case_032");
	assert.match(await page.locator("#figures .chosen").first().textContent(), /^case_119 time/);
});

sharedPageTest("any two revisions are compared by label or short hash, with the steps between", async (page) => {
	await open(page, `view/compare.html#base=${slugOf(6).slice(0, 7)}&rev=v1.0`);
	assert.match(await rowsOf(page).first().textContent(), /time.*µs\/op.*µs\/op\+\d+\.\d%\+\d+\.\d%$/);
	assert.equal(await page.locator("#figures .verdict.regressed").count(), 2);

	await page.getByLabel("Base").fill("nothing");
	await page.getByRole("button", { name: "Compare" }).click();
	await page.getByRole("alert").getByText("This site has no revision “nothing”.").waitFor();
});

sharedPageTest("scripts write amounts as the program does", async (page) => {
	const values = [0, 0.5, 3, 99.96, 1234.5678, 999600, 2 ** 31];
	const units = ["ns/op", "B/op", "allocs/op"];
	fs.writeFileSync(path.join(scratch, "go.txt"), values.map((value, at) => `BenchmarkN${at} 1 ${units.map((unit) => `${value} ${unit}`).join(" ")}\n`).join(""));
	flamedex(["-q", "--site", "amounts", "import", "go.txt", "--rev", "r"]);
	await page.goto(fileUrl("amounts/rev/r/index.html"));
	const written = await page.locator(".metrics b").allTextContents();
	await page.goto(fileUrl("amounts/view/compare.html"));
	await rowsOf(page).first().waitFor();
	assert.equal(written.length, values.length * units.length);
	assert.deepEqual(await rowsOf(page).locator("td:nth-child(3)").allTextContents(), written);
});

sharedPageTest("on a dark phone, each of those pages fits and has no serious barrier", async (page) => {
	await page.setViewportSize({ width: 360, height: 700 });
	await page.emulateMedia({ colorScheme: "dark" });
	for (const name of ["index.html", `bench/${folder}/index.html`, `rev/${slugOf(9)}/index.html`, "view/compare.html"]) {
		await open(page, name);
		assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, name);
		if (name === "index.html") await checkAccessibility(page);
	}
});

pageTest(
	"without scripts, no button or field shows that would do nothing",
	async (page) => {
		for (const name of ["index.html", `bench/${folder}/index.html`, `rev/${slugOf(9)}/index.html`, "view/compare.html"]) {
			await page.goto(fileUrl(`wide/${name}`));
			assert.equal(await page.locator(':is(button, input, select, a[href*="view/"]):visible').count(), 0, name);
		}
	},
	{ javaScriptEnabled: false },
);
