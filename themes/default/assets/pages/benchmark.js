/* Fills in a wide site's page of one benchmark, from the parts that hold its revisions. */
/* global Show, addBand, drawTrendChart, listParts, loadSiteData, offerDownload */
"use strict";

{
	/**
	 * @typedef {PartChanges & {month: string, series: PartSeries[]}} LoadedPart
	 * @typedef {{revision: PartRevision, index: number, series: PartSeries[]}} Slot One revision, with its part's figures.
	 */

	const RECENT_REVISIONS = 100;
	const FEWEST_IN_A_MONTH = 24;
	const PARTS_AT_A_TIME = 4;
	const box = /** @type {HTMLElement} */ (document.getElementById("trends"));
	const { folder = "", shard, month = "", last = "", benchmark = "", params = "" } = box.dataset;
	const { html, link } = Show;

	/** @param {PartSeries} series @param {number} index */
	const hasRun = ({ trends, failures, profiles }, index) =>
		Boolean(failures?.[index] || profiles?.[index]) || trends.some(({ values }) => typeof values[index] === "number");

	/** @param {{month: string, folder: string}} part @returns {Promise<LoadedPart>} */
	const loadPart = async (part) => {
		const [changes, values] = await Promise.all(["changes", shard].map((name) => loadSiteData(`${part.folder}/${name}.js`)));
		return { ...changes, month: part.month, series: values[folder] ?? [] };
	};

	/** The month's revisions, or else the recent ones up to the benchmark's last; oldest first. */
	const load = async () => {
		const pending = listParts(await loadSiteData("catalog/contents.js")).filter((part) => part.month <= (month || last));
		/** @type {LoadedPart[]} */
		const parts = [];
		/** @type {Slot[]} */
		const slots = [];
		/** @param {string} next The month of the next older revision. */
		const isEnough = (next) => (month ? next < month && slots.length >= FEWEST_IN_A_MONTH : slots.length >= RECENT_REVISIONS);
		/** @param {Slot} slot */
		const isMeasured = ({ series, index }) => series.some((one) => hasRun(one, index));

		while (pending.length > 0 && !isEnough(pending[0].month)) {
			for (const part of await Promise.all(pending.splice(0, PARTS_AT_A_TIME).map(loadPart))) {
				parts.push(part);
				for (const slot of part.revisions.map((revision, index) => ({ revision, index, series: part.series })).reverse()) {
					if (!isEnough(part.month) && (slots.length > 0 || isMeasured(slot))) slots.push(slot);
				}
			}
		}
		slots.reverse().splice(0, slots.findIndex(isMeasured));
		return { slots, steps: parts.flatMap((part) => part.steps), shifts: parts.flatMap((part) => part.shifts) };
	};

	/** Multiplies the ratios of each stretch that pairs join, and sets it at its median height. @param {ChartPoint[]} points */
	const chain = (points) => {
		for (let first = 0, end = 1; first < points.length; first = end++) {
			const shape = [1];
			for (; points[end]?.ratio; end++) shape.push(shape[shape.length - 1] * (points[end].ratio ?? 1));
			const heights = shape.map((level, at) => points[first + at].raw / level).sort((a, b) => a - b);
			const height = (heights[(heights.length - 1) >> 1] + heights[heights.length >> 1]) / 2;
			shape.forEach((level, at) => (points[first + at].value = level * height));
		}
	};

	/** @param {Slot[]} slots @param {string} key @param {PartTrend} like @returns {ChartPoint[]} */
	const listPoints = (slots, key, { metric, unit }) => {
		const points = slots.flatMap(({ series, index }, at) => {
			const own = series.find((one) => one.key === key);
			const trend = own?.trends.find((one) => one.metric === metric && one.unit === unit);
			const raw = trend?.values[index] ?? NaN;
			const failure = own?.failures?.[index];
			const { ratios, workloads, machines, toolchains } = trend ?? {};
			const marks = { ratio: ratios?.[index], workload: workloads?.[index], machine: machines?.[index], toolchain: toolchains?.[index] };
			return failure || !Number.isNaN(raw) ? [{ at, raw, value: raw, failure, ...marks }] : [];
		});
		chain(points.filter((point) => !point.failure));
		return points;
	};

	/** @param {PartSeries} series */
	const nameOf = ({ variant, env }) => (env === "default" ? variant : `${variant} @${env}`);
	/** @param {PartSeries} series */
	const filterMarks = ({ variant, env }) => ({ "data-variant": variant, "data-env": env });

	/** @param {Slot[]} slots @param {PartSeries[]} series @param {PartStep[]} steps @returns {ChartData[]} */
	const listCharts = (slots, series, steps) => {
		const trends = [...slots].reverse().flatMap((slot) => slot.series.flatMap((one) => one.trends));
		return [...new Map(trends.map((trend) => [`${trend.metric}\n${trend.unit}`, trend])).values()]
			.map((trend) => ({
				...trend,
				lines: series
					.map((one, index) => ({
						key: one.key,
						name: nameOf(one),
						index,
						marks: { ...filterMarks(one), class: `color-${index % 6}`, style: index >= 6 && `--ink:hsl(${index * 137.5} 65% var(--lightness))` },
						points: listPoints(slots, one.key, trend),
						steps: steps.filter((step) => step.key === one.key && step.metric === trend.metric),
					}))
					.filter(({ points }) => points.some((point) => !point.failure)),
			}))
			.filter(({ lines }) => lines.length > 0);
	};

	/** @param {ChartData} chart @param {PartRevision[]} revisions */
	const drawChart = (chart, revisions) => {
		const isChained = chart.lines.some(({ points }) => points.some((point) => point.ratio));
		const notes = [`${chart.higher ? "higher" : "lower"} is better`, chart.exact && "exact", isChained && "chained from pairs"];
		const legend = chart.lines.map(({ marks, name, points }) => {
			const latest = html("b", {}, Show.amount(points.filter((point) => !point.failure).at(-1)?.value ?? NaN, chart.unit));
			return chart.lines.length > 1 ? html("span", marks, html("i"), `${name} `, latest) : latest;
		});
		const title = html("h2", {}, `${chart.metric} `, html("small", {}, notes.filter(Boolean).join(", ")));
		return html(
			"section",
			{ class: "card run" },
			html("div", { class: "heading" }, title, html("p", { class: "legend" }, ...legend)),
			drawTrendChart(chart, revisions, "value"),
			isChained && html("details", {}, html("summary", {}, "Raw values, as each job measured them"), drawTrendChart(chart, revisions, "raw")),
		);
	};

	/** @param {PartRevision} revision @param {string} [anchor] */
	const nameRevision = ({ slug, name, subject }, anchor = "") =>
		html("span", {}, link(`rev/${slug}/index.html${anchor}`, html("code", {}, name)), ` ${subject ?? ""}`);

	/** @param {HTMLElement} chip @param {string} text @param {PartRevision} revision @param {(string | false | undefined)[]} facts */
	const drawFinding = (chip, text, revision, facts) => {
		const more = [Show.date(revision.time), ...facts].map((fact) => fact && html("span", {}, fact));
		return html("li", {}, chip, html("div", { class: "what" }, html("p", {}, text), html("p", { class: "facts" }, nameRevision(revision), ...more)));
	};

	/** @param {PartStep} step @param {PartRevision} revision @param {string} line */
	const drawStep = (step, revision, line) => {
		const item = drawFinding(Show.chip(step.verdict, step.change), `${line} ${step.metric} ${step.before} → ${step.after}`, revision, [
			step.kind === "paired" && "measured in pairs",
			step.kind === "creep" && `crept in since ${step.base}`,
			step.suspects ? `likeliest of ${step.suspects} revisions` : false,
			step.gap,
			step.otherCause,
		]);
		return Show.fill(item, {}, [step.diff && html("a", { class: "button", href: Show.root + step.diff }, "Diff")]);
	};

	/** @param {Slot[]} slots @param {PartSeries} like @param {boolean} hasPeers */
	const drawValues = (slots, like, hasPeers) => {
		const rows = slots.flatMap(({ revision, index, series }) => {
			const own = series.find((one) => one.key === like.key);
			if (!own || !hasRun(own, index)) return [];

			const trend = own.trends.find(({ values }) => typeof values[index] === "number");
			const result = trend ? Show.amount(trend.values[index] ?? NaN, trend.unit) : html("span", { class: "bad" }, own.failures?.[index]);
			const profile = own.profiles?.[index] && link(`view/index.html#rev=${revision.slug}&month=${revision.month}&series=${own.key}`, "Profile");
			return html("tr", {}, html("th", { scope: "row" }, nameRevision(revision, `#series-${own.key}`)), html("td", {}, result), html("td", {}, profile));
		});
		const summary = html("summary", {}, hasPeers ? `Each revision of ${nameOf(like)}` : "Each revision");
		return html("details", { class: "card values", ...filterMarks(like) }, summary, html("table", { class: "listing" }, ...rows.reverse()));
	};

	/** As site/pages/period_csv.c writes it. @param {ChartData[]} charts @param {PartSeries[]} series @param {PartRevision[]} revisions */
	const formatCsv = (charts, series, revisions) => {
		/** A spreadsheet would run what starts like a formula. @param {string} text */
		const quote = (text) => {
			const safe = (/^[=+\-@]/.test(text) && Number.isNaN(Number(text)) ? `'${text}` : text).replace(/\p{Cc}/gu, " ");
			return /[",;]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
		};
		const rows = series.flatMap(({ key, variant, env }) =>
			charts.flatMap(({ metric, unit, lines }) =>
				(lines.find((line) => line.key === key)?.points ?? []).map(({ at, raw, failure }) => {
					const { id, time, subject } = revisions[at];
					const moment = new Date(time).toISOString().replace(/\.\d+Z$/, "Z");
					const texts = [id, moment, subject ?? "", benchmark, params, variant, env, failure ?? "ok", metric, unit];
					return `${texts.map(quote).join(",")},${failure ? "" : raw}\n`;
				}),
			),
		);
		return ["rev,time,subject,benchmark,params,variant,env,status,metric,unit,median\n", ...rows];
	};

	const draw = async () => {
		const { slots, steps, shifts } = await load();
		if (slots.length === 0) throw new Error("So far this has been measured only off the main line. The overview lists those revisions.");

		const revisions = slots.map((slot) => slot.revision);
		const bySlug = new Map(revisions.map((revision) => [revision.slug, revision]));
		const byKey = new Map(slots.flatMap((slot) => slot.series.filter((one) => hasRun(one, slot.index)).map((one) => [one.key, one])));
		const series = [...byKey.values()];
		const charts = listCharts(slots, series, steps);
		for (const line of charts.flatMap((chart) => (chart.exact ? [] : chart.lines))) {
			const levels = [...line.steps.flatMap((step) => (step.kind === "creep" ? [] : step.at)), ...shifts.map((shift) => shift.revision.slug)];
			addBand(line.points.filter((point) => !point.failure), (point) => levels.includes(revisions[point.at].slug));
		}
		const findings = [
			...steps.flatMap((step) => {
				const [revision, own] = [bySlug.get(step.at), byKey.get(step.key)];
				return revision && own ? Show.fill(drawStep(step, revision, series.length > 1 ? nameOf(own) : ""), filterMarks(own), []) : [];
			}),
			...shifts.flatMap(({ revision: { slug }, change }) => {
				const revision = bySlug.get(slug);
				return revision ? drawFinding(Show.chip("", change), "The whole suite's times moved, which was probably the machine.", revision, []) : [];
			}),
		];
		const button = /** @type {HTMLElement} */ (document.getElementById("save-csv"));

		if (findings.length > 0) box.append(html("h2", {}, "Change points"), html("ul", { class: "card findings" }, ...findings));
		box.append(...charts.map((chart) => drawChart(chart, revisions)));
		document.getElementById("values")?.append(...series.map((one) => drawValues(slots, one, series.length > 1)));
		document.getElementById("key")?.toggleAttribute("hidden", charts.length === 0);
		button.hidden = charts.length === 0;
		button.addEventListener("click", () =>
			offerDownload(`${benchmark}${month && `-${month}`}.csv`, new Blob(formatCsv(charts, series, revisions))),
		);
		dispatchEvent(new Event("flamedex-drawn"));
	};

	draw().catch((error) => box.append(html("p", { class: "notice", role: "alert" }, error.message)));
}
