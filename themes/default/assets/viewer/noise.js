/*
 * Whether chance explains a difference. stats/noise.h states both rules, and
 * tests/fixtures/compare/noise-vectors.json holds this file and stats/noise.c to them.
 */
/* exported noiseGrain, isNoise */
"use strict";

const EXACT_UNITS = ["bytes", "count", "instructions"];
const LEAST_PERIOD = 10000;
const FEWEST_STACKS_FOR_QUARTILE = 20;
const SHORTEST_PERIOD_NS = 1e5;
const LONGEST_PERIOD_NS = 1e7;

const EXACT_FLOOR = 0.001;
const STANDARD_ERRORS = 3;
const LEAST_DRIFT = 0.03;
const MOST_DRIFT = 0.3;

/** @param {Column} column */
function columnTotal({ weights, scale }) {
	return weights.reduce((sum, weight) => sum + weight, 0) / 10 ** scale;
}

/** @param {number} a @param {number} b */
function commonDivisor(a, b) {
	while (b) [a, b] = [b, a % b];
	return a;
}

/** @param {Column} column */
function inferPeriod({ weights, scale }) {
	const positive = Float64Array.from(weights.filter((weight) => weight > 0));
	const divisor =
		positive.reduce((known, weight) => commonDivisor(weight, known), 0) / 10 ** scale;
	if (divisor >= LEAST_PERIOD) return divisor;
	if (positive.length < FEWEST_STACKS_FOR_QUARTILE) return 1;
	return positive.sort()[Math.floor(positive.length / 4)] / 10 ** scale;
}

/** The weight of one sample, or 0 if weights are exact. @param {Side} side */
function noiseGrain({ profile, column }) {
	const samples = column.unit !== "samples" && columnNamed(profile, "samples");
	if (samples && columnTotal(samples) > 0) return columnTotal(column) / columnTotal(samples);
	if (EXACT_UNITS.includes(column.unit)) return 0;

	const period = inferPeriod(column);
	if (column.unit === "samples") return period >= LEAST_PERIOD ? period : 1;
	if (column.unit === "ns")
		return Math.min(Math.max(period, SHORTEST_PERIOD_NS), LONGEST_PERIOD_NS);
	return period;
}

/** @param {Cost} cost @param {{whole: Cost, grain: Cost}} sides */
function isNoise({ before, after }, { whole, grain }) {
	const difference = Math.abs(after - before);
	const middle = (before + after) / 2;
	if (difference === 0) return true;
	if (grain.before === 0 && grain.after === 0) return difference <= EXACT_FLOOR * middle;

	const error = Math.sqrt(before * grain.after + after * grain.before);
	const drift = (2 * Math.abs(whole.after - whole.before)) / (whole.before + whole.after);
	const allowed = Math.min(Math.max(drift, LEAST_DRIFT), MOST_DRIFT);
	return difference <= STANDARD_ERRORS * error + allowed * middle;
}
