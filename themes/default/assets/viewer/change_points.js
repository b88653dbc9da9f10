/*
 * Where the level of a series steps. stats/change_points.c explains the method and its constants,
 * and tests/fixtures/compare/change-point-vectors.json holds both files to the same answers.
 */
/* exported findChangePoints, pointsAround, scaleValues */
"use strict";

/**
 * @typedef {object} Timeline
 * @property {number[]} values
 * @property {number[]} [positions] Each value's revision, rising.
 * @property {boolean} exact
 * @property {Tolerance} tolerance
 *
 * @typedef {Record<"index" | "earliest" | "latest" | "start" | "end", number> & Cost} ChangePoint
 * @typedef {{raw: number[], start: number, sums: number[]}} StepWindow
 * @typedef {{logarithmic: boolean, sums: number[], jitter: number[]}} StepScreen
 */

const SHORTEST_LEVEL = 3;
const HISTORY_REACH = 64;
const SLACK = 1;
const HALF_WINDOW = 32 - SLACK;
const FURTHEST_REVISION = HISTORY_REACH - 2 * SHORTEST_LEVEL;
const CUT_PRICE = 18;
const LEAST_NEAR_SHARE = 0.25;
const ROUGH_WINDOW = 8;
const SCREEN_PRICE = 9;
const SCREEN_WIDTHS = [SHORTEST_LEVEL, 8, 24];
const LEAST_OF_THREE = 0.5;
const PLAUSIBLE_ERROR = 6;
const WIDEST_OUTLIER = 2.5;
const SMALLEST_STEP = 1.5;
const LEAST_VISITS = 2;
const LONG_LEVEL = 8;
const LEAST_NOISE = 0.1;
const LEAST_RELATIVE_NOISE = 1e-6;

/** @param {Pick<Timeline, "values" | "positions">} timeline @param {number} index */
function pointsAround({ values, positions }, index) {
	let start = Math.max(index - HALF_WINDOW, 0);
	let end = Math.min(index + HALF_WINDOW, values.length);
	while (positions && positions[index] - positions[start] > FURTHEST_REVISION) start++;
	while (positions && positions[end - 1] - positions[index] > FURTHEST_REVISION) end--;
	return { raw: values.slice(start, end), start, end };
}

/** @param {number[]} values */
function scaleValues(values) {
	const logarithmic = values.every((value) => value > 0);
	return { logarithmic, scaled: logarithmic ? values.map(Math.log) : values };
}

/** @param {Timeline} timeline @param {number} centre @returns {StepWindow} */
function newStepWindow(timeline, centre) {
	const { raw, start } = pointsAround(timeline, centre);
	const { logarithmic, scaled } = scaleValues(raw);
	const size = logarithmic ? 1 : Math.sqrt(varianceOf(scaled));
	const least = Math.max(LEAST_NOISE * timeline.tolerance.relative, LEAST_RELATIVE_NOISE);
	const noise = Math.max(jitterOf(scaled), size * least);
	const sums = [0];
	for (const [i, value] of scaled.entries()) {
		const [median, reach] = [runningMedian(scaled, i), WIDEST_OUTLIER * noise];
		const clamped = Math.min(Math.max(value, median - reach), median + reach);
		sums.push(noise > 0 ? sums[i] + (clamped - scaled[0]) / noise : 0);
	}
	return { raw, start, sums };
}

/** @param {StepWindow} near @param {number} start @param {number} end */
function levelOf({ sums }, start, end) {
	return (sums[end] - sums[start]) / (end - start);
}

/** @param {StepWindow} near @param {number} start @param {number} end */
function fitOf(near, start, end) {
	return (near.sums[end] - near.sums[start]) * levelOf(near, start, end);
}

/** For each end, where the last level starts in the best cutting. @param {StepWindow} near */
function partition(near) {
	const price = CUT_PRICE * (1 + ROUGH_WINDOW / near.raw.length);
	const best = near.sums.map(() => 0);
	const startOf = [...best];
	for (let end = SHORTEST_LEVEL; end <= near.raw.length; end++) {
		best[end] = fitOf(near, 0, end);
		for (let start = SHORTEST_LEVEL; start + SHORTEST_LEVEL <= end; start++) {
			const fit = best[start] + fitOf(near, start, end) - price;
			if (fit > best[end]) [best[end], startOf[end]] = [fit, start];
		}
	}
	return startOf;
}

/**
 * @param {StepWindow} near @param {number} start @param {number} cut @param {number} end
 * @returns {ChangePoint}
 */
function describeCut(near, start, cut, end) {
	const least = fitOf(near, start, cut) + fitOf(near, cut, end) - PLAUSIBLE_ERROR;
	const plausible = [cut];
	for (let other = start + 1; other < end; other++)
		if (fitOf(near, start, other) + fitOf(near, other, end) >= least) plausible.push(other);
	return {
		index: near.start + cut,
		earliest: near.start + Math.min(...plausible),
		latest: near.start + Math.max(...plausible),
		start: near.start + start,
		end: near.start + end,
		before: medianOf(near.raw.slice(start, cut)),
		after: medianOf(near.raw.slice(cut, end)),
	};
}

/** @param {StepWindow} near @param {number} start @param {number} end @param {number} other */
function isWithinRange({ raw }, start, end, other) {
	const level = medianOf(raw.slice(start, end));
	const mostOfTheWay = level + (other - level) / 4;
	const visits = raw.filter((value, i) => {
		const median = runningMedian(raw, i);
		return (
			(i < start || i >= end) &&
			value > mostOfTheWay === level > other &&
			Math.abs(median - other) < Math.abs(median - level)
		);
	});
	return end - start < LONG_LEVEL && visits.length >= LEAST_VISITS;
}

/** @param {Timeline} timeline @param {number} centre */
function findStep(timeline, centre) {
	const near = newStepWindow(timeline, centre);
	const startOf = partition(near);
	let end = near.raw.length;
	while (near.start + startOf[end] > centre) end = startOf[end];

	const cut = startOf[end];
	const start = startOf[cut];
	if (!cut || near.start + cut + SLACK < centre) return undefined;
	if (Math.abs(levelOf(near, cut, end) - levelOf(near, start, cut)) < SMALLEST_STEP)
		return undefined;

	const change = describeCut(near, start, cut, end);
	const isUsual =
		isWithinRange(near, cut, end, change.before) || isWithinRange(near, start, cut, change.after);
	return isUsual ? undefined : change;
}

/** @param {number[]} values @returns {StepScreen} */
function newStepScreen(values) {
	const { logarithmic, scaled } = scaleValues(values);
	const [sums, jitter] = [[0], [0]];
	for (const [i, value] of scaled.entries()) {
		const gaps = [i, i - 1, i - 2].map((at) => Math.abs(scaled[at] - scaled[at - 1]));
		sums.push(sums[i] + value - scaled[0]);
		jitter.push(jitter[i] + (i < 3 ? 0 : Math.min(...gaps)));
	}
	return { logarithmic, sums, jitter };
}

/** @param {Timeline} timeline @param {StepScreen} screen @param {number} index */
function mayStep(timeline, { logarithmic, sums, jitter }, index) {
	const { start, end } = pointsAround(timeline, index);
	if (index - start < SHORTEST_LEVEL || end - index < SHORTEST_LEVEL) return false;

	const noise = (jitter[end] - jitter[start + 3]) / (end - start) / LEAST_OF_THREE;
	const least = logarithmic ? timeline.tolerance.relative / 2 : 0;
	const near = (sums[index + SHORTEST_LEVEL] - 2 * sums[index] + sums[index - SHORTEST_LEVEL]) / SHORTEST_LEVEL;
	return SCREEN_WIDTHS.some((backward) =>
		SCREEN_WIDTHS.some((forward) => {
			const [back, on] = [Math.min(backward, index - start), Math.min(forward, end - index)];
			const before = (sums[index] - sums[index - back]) / back;
			const shift = (sums[index + on] - sums[index]) / on - before;
			const price = SCREEN_PRICE * noise * noise * (back + on);
			return Math.abs(shift) > least && near / shift > LEAST_NEAR_SHARE && shift * shift * back * on > price;
		}),
	);
}

/** In order. @param {Timeline} timeline */
function findChangePoints(timeline) {
	const { values, exact, tolerance } = timeline;
	/** @param {Cost} levels */
	const isLarge = ({ before, after }) => Math.abs(after - before) > toleranceAt(tolerance, before);
	const screen = newStepScreen(values);
	/** @type {ChangePoint[]} */
	const changes = [];
	let next = 0;

	for (let i = 1; i < values.length; i++) {
		const levels = { before: values[i - 1], after: values[i] };
		const { raw, start } = pointsAround(timeline, i);
		if (exact && !isLarge(levels)) continue;
		if (exact && !wobbles(raw, tolerance)) {
			if (start < i)
				changes.push({ index: i, earliest: i, latest: i, start: i - 1, end: i + 1, ...levels });
			continue;
		}

		const change = i >= next && mayStep(timeline, screen, i) && findStep(timeline, i);
		if (!change || change.index < next) continue;
		if (isLarge(change)) changes.push(change);
		next = change.index + SHORTEST_LEVEL;
	}
	return changes;
}
