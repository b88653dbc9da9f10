/* Draws in a browser what trend_plot.html draws for a site that is not wide. */
/* exported drawTrendChart */
/* global Show, listStretches */
"use strict";

/**
 * @typedef {object} ChartPoint
 * @property {number} at An index of the chart's revisions.
 * @property {number} raw NaN for a failure.
 * @property {number} value
 * @property {number} [ratio]
 * @property {{middle: number, noise: number}} [band]
 * @property {string} [failure]
 * @property {boolean} [workload]
 * @property {string | null} [machine]
 * @property {string} [toolchain]
 *
 * @typedef {{key: string, name: string, marks: Attributes, index: number, points: ChartPoint[], steps: PartStep[]}} ChartLine
 * @typedef {{metric: string, unit: string, exact: boolean, higher: boolean, lines: ChartLine[]}} ChartData
 */

/** @param {ChartData} chart @param {PartRevision[]} revisions @param {"raw" | "value"} shown */
function drawTrendChart({ metric, unit, exact, lines }, revisions, shown) {
	const MOST_TICKS = 7;
	const DATE_TICKS = 5;
	const BAND_WIDTH = 2;
	const values = lines.flatMap(({ points }) => points.map((point) => point[shown])).filter(Number.isFinite);
	const [least, most] = [Math.min(...values), Math.max(...values)];
	const middle = least / 2 + most / 2;
	const half = Math.max((most - middle) * 1.16, (Math.abs(middle) * (exact ? 0.06 : 0.3)) / 2) || 1;
	const [low, high] = [least >= 0 ? Math.max(middle - half, 0) : middle - half, middle + half];

	/** @param {number} at */
	const across = (at) => (revisions.length > 1 ? (100 * at) / (revisions.length - 1) : 50).toFixed(2);
	/** @param {number} value */
	const down = (value) => ((100 * (high - value)) / (high - low)).toFixed(2);
	/** @param {string} text */
	const title = (text) => Show.svg("title", {}, text);

	const drawTicks = () => {
		const scale = /^bytes/.test(unit) && high > 1 ? 1024 ** Math.floor(Math.log2(high) / 10) : 1;
		const narrowest = (high - low) / (MOST_TICKS - 1) / scale;
		const power = 10 ** Math.floor(Math.log10(narrowest));
		const interval = ([1, 2, 5].find((factor) => factor * power >= narrowest) ?? 10) * power * scale;
		const ticks = Array.from({ length: MOST_TICKS }, (_, index) => (Math.ceil(low / interval) + index) * interval);
		const plain = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });
		return ticks.filter((tick) => tick <= high).flatMap((tick) => [
			Show.svg("line", { class: "rule", x2: "100%", y1: `${down(tick)}%`, y2: `${down(tick)}%` }),
			Show.svg("text", { class: "tick", x: -12, y: `${down(tick)}%` }, /^(ns|bytes)\b/.test(unit) ? Show.amount(tick, unit) : plain.format(tick)),
		]);
	};

	const drawDates = () => {
		const places = Array.from({ length: DATE_TICKS }, (_, index) => Math.floor((index * (revisions.length - 1)) / (DATE_TICKS - 1)));
		return places
			.filter((at, index) => index === 0 || Show.date(revisions[at].time) !== Show.date(revisions[places[index - 1]].time))
			.map((at) => Show.svg("text", { class: "date", x: `${across(at)}%`, y: "100%", dy: 30 }, Show.date(revisions[at].time)));
	};

	/** @param {PartRevision} revision @param {number} at */
	const drawRelease = ({ label }, at) => {
		const x = `${across(at)}%`;
		if (!label) return [];
		return [Show.svg("line", { class: "release", x1: x, x2: x, y2: "100%" }), Show.svg("text", { class: "release", x, y: -6 }, label)];
	};

	/** @param {ChartLine} line @param {ChartPoint} point */
	const drawPoint = (line, point) => {
		const { slug, name, subject } = revisions[point.at];
		const x = `${across(point.at)}%`;
		const text = `${point.failure ?? Show.amount(point[shown], unit)}${lines.length > 1 ? ` (${line.name})` : ""}`;
		const mark = point.failure
			? Show.svg("text", { class: "failure", x, y: "100%", dy: -11 * (line.index % 6) }, "×")
			: Show.svg("circle", { cx: x, cy: `${down(point[shown])}%`, r: 2.5 });
		return [
			point.workload &&
				Show.svg("line", { class: "break", x1: x, x2: x, y2: "100%" }, title(`The command changed at ${name}, so the two sides are not compared`)),
			point.machine !== undefined &&
				Show.svg("text", { class: "machine-mark", x, y: "100%", dy: 13 }, "▴", title(`Another machine from ${name} on: ${point.machine ?? ""}`)),
			point.toolchain &&
				Show.svg("text", { class: "machine-mark", x, y: 0, dy: 6 }, "◆", title(`Another toolchain from ${name} on: ${point.toolchain}`)),
			Show.svg("a", { class: "point", tabindex: -1, href: `${Show.root}rev/${slug}/index.html#series-${line.key}` }, title(`${text}\n${name} ${subject ?? ""}`), mark),
		];
	};

	/** @param {ChartLine} line @param {PartStep} step */
	const drawStep = ({ points }, { at, verdict, change }) => {
		const valued = points.filter((point) => !point.failure);
		const index = valued.findIndex((point) => revisions[point.at].slug === at);
		if (index < 0) return [];

		const [from, to] = [valued[Math.max(index - 1, 0)], valued[index]];
		const ends = { x1: `${across(from.at)}%`, y1: `${down(from[shown])}%`, x2: `${across(to.at)}%`, y2: `${down(to[shown])}%` };
		const top = `${down(Math.max(from[shown], to[shown]))}%`;
		return [
			Show.svg("line", { class: `step ${verdict}`, ...ends }),
			Show.svg("text", { class: `caption ${verdict}`, x: ends.x2, y: top, dy: -12 }, change),
		];
	};

	/** An outline for each workload: along the top, and back along the bottom. @param {ChartLine} line */
	const outlineBand = ({ points }) =>
		listStretches(points, (point) => point.workload).map((stretch) => {
			const [top, bottom] = [BAND_WIDTH, -BAND_WIDTH].map((width) =>
				points.slice(...stretch).flatMap(({ at, band }) => (band ? `${across(at)} ${down(band.middle + width * band.noise)}` : [])),
			);
			return top.length > 0 ? `M${[...top, ...bottom.reverse()].join("L")}Z` : "";
		});

	/** @param {ChartLine} line */
	const drawLine = (line) => {
		const path = line.points.map((point, index) => {
			const joins = index > 0 && !line.points[index - 1].failure && !point.workload;
			return point.failure ? "" : `${joins ? "L" : "M"}${across(point.at)} ${down(point[shown])}`;
		});
		return Show.svg(
			"g",
			line.marks,
			Show.svg(
				"svg",
				{ viewBox: "0 0 100 100", preserveAspectRatio: "none" },
				Show.svg("path", { class: "band", d: outlineBand(line).join("") }),
				Show.svg("path", { class: "line", d: path.join("") }),
			),
			...line.points.flatMap((point) => drawPoint(line, point)),
			...line.steps.flatMap((step) => drawStep(line, step)),
		);
	};

	const frame = { width: "100%", height: 220, role: "group", "aria-label": `${metric} by revision; the tables below have the values` };
	const contents = [...drawTicks(), ...drawDates(), ...revisions.flatMap(drawRelease), ...lines.map(drawLine)];
	return Show.html("div", { class: "chart" }, Show.svg("svg", frame, ...contents));
}
