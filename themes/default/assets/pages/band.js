/* The noise band of a wide site's chart. A test holds it to trend_add_band()'s. */
/* exported addBand, listStretches */
/* global jitterOf, medianOf, pointsAround, runningMedian, scaleValues */
"use strict";

const BAND_REACH = 7;
const NOISE_STRIDE = 5;
const SHORTEST_HISTORY = 8;

/** @param {number[]} values @param {number} index */
function noiseAt(values, index) {
	const { raw, start } = pointsAround({ values }, index);
	const { logarithmic, scaled } = scaleValues(raw);
	return jitterOf(scaled) * (logarithmic ? runningMedian(raw, index - start) : 1);
}

/**
 * The start and end of each stretch.
 * @param {ChartPoint[]} points @param {(point: ChartPoint) => unknown} startsStretch
 */
function listStretches(points, startsStretch) {
	const starts = points.flatMap((point, index) => (index === 0 || startsStretch(point) ? [index] : []));
	return starts.map((start, index) => [start, starts[index + 1] ?? points.length]);
}

/**
 * Gives a band to each point that is not chained.
 * @param {ChartPoint[]} points Without failures. @param {(point: ChartPoint) => boolean} startsLevel
 */
function addBand(points, startsLevel) {
	for (const stretch of listStretches(points, (point) => point.workload)) {
		const workload = points.slice(...stretch);
		const values = workload.map((point) => point.raw);
		if (values.length < SHORTEST_HISTORY) continue;
		for (const [first, end] of listStretches(workload, startsLevel)) {
			let noise = NaN;
			for (let i = first; i < end; i++) {
				if (workload[i].ratio) continue;
				if (Number.isNaN(noise) || (i - first) % NOISE_STRIDE === 0) noise = noiseAt(values, Math.min(i + (NOISE_STRIDE >> 1), end - 1));
				workload[i].band = { middle: medianOf(values.slice(Math.max(i - BAND_REACH, first), Math.min(i + BAND_REACH + 1, end))), noise };
			}
		}
	}
}
