#include "stats/noise.h"

#include <string.h>

#include "core/model/unit.h"
#include "stats/statistics.h"

#define LEAST_PERIOD 10000
#define FEWEST_STACKS_FOR_QUARTILE 20
#define SHORTEST_PERIOD_NS 1e5
#define LONGEST_PERIOD_NS 1e7

#define EXACT_FLOOR 0.001
#define STANDARD_ERRORS 3
#define LEAST_DRIFT 0.03
#define MOST_DRIFT 0.3

static int64_t common_divisor(int64_t a, int64_t b)
{
	while (b) {
		int64_t rest = a % b;

		a = b;
		b = rest;
	}
	return a;
}

/* A fixed period divides every weight. One that varies shows in the many stacks seen only once. */
static double infer_period(const Profile *profile, ColumnId id)
{
	const Column *column = profile_column(profile, id);
	const int64_t *weights = profile_weights(profile, id);
	g_autofree double *amounts = g_new(double, profile_node_count(profile));
	int64_t divisor = 0;
	guint count = 0;

	for (NodeId node = 0; node < profile_node_count(profile); node++) {
		if (weights[node] > 0) {
			divisor = common_divisor(weights[node], divisor);
			amounts[count++] = column_amount(column, weights[node]);
		}
	}
	if (column_amount(column, divisor) >= LEAST_PERIOD)
		return column_amount(column, divisor);
	if (count < FEWEST_STACKS_FOR_QUARTILE)
		return 1;

	g_autofree double *sorted = values_sorted((Values){ amounts, count });
	return sorted[count / 4];
}

double noise_grain(const Profile *profile, ColumnId id)
{
	static const char *const exact_units[] = { UNIT_BYTES, UNIT_COUNT, "instructions", NULL };
	const Column *column = profile_column(profile, id);
	bool counts_samples = strcmp(column->unit, UNIT_SAMPLES) == 0;
	ColumnId samples_id;

	if (!counts_samples && profile_find_column(profile, "samples", &samples_id)) {
		const Column *samples = profile_column(profile, samples_id);

		if (samples->total > 0)
			return column_amount(column, column->total) /
			       column_amount(samples, samples->total);
	}
	if (g_strv_contains(exact_units, column->unit))
		return 0;

	double period = infer_period(profile, id);
	if (counts_samples)
		return period >= LEAST_PERIOD ? period : 1;
	if (strcmp(column->unit, UNIT_NANOSECONDS) == 0)
		return CLAMP(period, SHORTEST_PERIOD_NS, LONGEST_PERIOD_NS);
	return period;
}

double noise_drift(NoiseSide before, NoiseSide after)
{
	double drift = 2 * fabs(after.whole - before.whole) / (before.whole + after.whole);

	return fmin(fmax(drift, LEAST_DRIFT), MOST_DRIFT);
}

bool noise_is_exceeded(double before, double after, NoiseSide before_side, NoiseSide after_side)
{
	double difference = fabs(after - before), middle = (before + after) / 2;

	if (difference == 0 || (before_side.grain == 0 && after_side.grain == 0))
		return difference > EXACT_FLOOR * middle;

	double error = sqrt((before * after_side.grain) + (after * before_side.grain));
	return difference > STANDARD_ERRORS * error + noise_drift(before_side, after_side) * middle;
}
