/* Figures for people, in the unit that suits their size, and the same in any locale. */
/* exported formatAmount, formatDelta, formatShare, formatGrowth, formatCount, isSpeltOut */
"use strict";

const TIME_STEPS = { ns: 1, µs: 1e3, ms: 1e6, s: 1e9 };
const SIZE_STEPS = { B: 1, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30, TiB: 2 ** 40 };
const COUNT_STEPS = { M: 1e6, G: 1e9, T: 1e12 };
const LONGEST_COUNT = 1e6;

/** @type {[RegExp, number, Record<string, number>][]} A spelling, its size, and how it is shown. */
const KNOWN_UNITS = [
	[/^(ns|nsec|nanoseconds?)$/, 1, TIME_STEPS],
	[/^([µμu]s|usec|microseconds?)$/, 1e3, TIME_STEPS],
	[/^(ms|msec|milliseconds?)$/, 1e6, TIME_STEPS],
	[/^(s|secs?|seconds?)$/, 1e9, TIME_STEPS],
	[/^(B|[Bb]ytes?)$/, 1, SIZE_STEPS],
];

/** Three significant digits, or every digit of a whole number. @param {number} value */
function formatCount(value) {
	const precise = Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3));
	// The first call of toLocaleString() loads locale data, which would hold up the first picture.
	if (!Number.isInteger(precise)) return precise.toFixed(12).replace(/\.?0+$/, "");
	return String(precise).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** Whether formatAmount() names the unit. @param {string} unit */
function isSpeltOut(unit) {
	return KNOWN_UNITS.some(([spelling]) => spelling.test(unit));
}

/** "12.3 ms", "1.5 MiB", "1,234" or "994 M". @param {number} value @param {string} unit */
function formatAmount(value, unit) {
	const known = KNOWN_UNITS.find(([spelling]) => spelling.test(unit));
	if (value === 0 || (!known && value < LONGEST_COUNT)) return formatCount(value);

	const base = value * (known?.[1] ?? 1);
	const steps = Object.entries(known?.[2] ?? COUNT_STEPS);
	const [name, size] = steps.filter((step) => base >= step[1] * 0.9995).at(-1) ?? steps[0];
	return `${formatCount(base / size)} ${name}`;
}

/** @param {number} value */
function signOf(value) {
	if (value === 0) return "";
	return value > 0 ? "+" : "−";
}

/** @param {Cost} cost @param {string} unit */
function formatDelta({ before, after }, unit) {
	return signOf(after - before) + formatAmount(Math.abs(after - before), unit);
}

/** @param {number} part @param {number} whole */
function formatShare(part, whole) {
	const percent = whole > 0 ? (100 * part) / whole : 0;
	if (percent > 0 && percent < 0.05) return "<0.1%";
	return `${percent.toFixed(percent >= 99.95 || percent === 0 ? 0 : 1)}%`;
}

/** "+12.5%", "×40", "new" or "gone". @param {Cost} cost */
function formatGrowth({ before, after }) {
	if (before === after) return "0%";
	if (before === 0) return "new";
	if (after === 0) return "gone";
	if (after >= 10.995 * before) return `×${formatCount(after / before)}`;
	return signOf(after - before) + formatShare(Math.abs(after - before), before);
}
