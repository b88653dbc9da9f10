/*
 * Whether chance explains how a function or a stack differs between two profiles. The viewer
 * restates both rules in JavaScript; tests/fixtures/compare/noise-vectors.json holds both to them.
 */
#pragma once

#include "core/model/profile.h"

/*
 * The grain of a column: the weight of one sample, in the column's unit, or 0 if weights are exact.
 * The first of these that applies gives it.
 *
 * 1. The column's unit is not "samples", and a column called "samples" has weight: the ratio of
 *    their totals.
 * 2. The unit is "bytes", "count" or "instructions": 0.
 * 3. Take the stacks' own weights that are above 0. Their period is their greatest common divisor
 *    if that is at least 10,000; else, if there are at least 20 of them, the one at index
 *    floor(count / 4) in rising order; else 1.
 *    - The unit is "samples": the period if it is at least 10,000, else 1. Folded text calls every
 *      weight a sample, even nanoseconds and cycles.
 *    - The unit is "ns": the period, kept between 100,000 and 10,000,000.
 *    - Any other unit: the period.
 */
double noise_grain(const Profile *profile, ColumnId id);

/* One side of a comparison. */
typedef struct {
	double whole; /* the profile's total weight */
	double grain;
} NoiseSide;

/*
 * How far the machine's speed may have differed: the difference of the wholes over their mean, kept
 * between 0.03 and 0.3.
 */
double noise_drift(NoiseSide before, NoiseSide after);

/*
 * With d = |after - before| and m = (before + after) / 2, a difference is significant if
 *
 * - both grains are 0, and d > 0.001 m; or else
 * - d > 3 sqrt(before * grain_after + after * grain_before) + drift * m.
 *
 * The root is the error of counting samples, were the cost the same on both sides. So a function
 * that a coarse profile has missed is not taken to be gone. The drift is that of noise_drift().
 */
bool noise_is_exceeded(double before, double after, NoiseSide before_side, NoiseSide after_side);
