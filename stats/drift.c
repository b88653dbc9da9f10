#include "stats/drift.h"

#define MEDIAN_WIDTH 5
/* A commit and its revert make one turn. This many, in one point of five, are the count's own. */
#define LEAST_TURNS 3
#define POINTS_PER_TURN 5

/* The least and the greatest of four cannot be the median of five. */
static double median_of_five(const double *x)
{
	double a = MAX(MIN(x[0], x[1]), MIN(x[2], x[3])), b = MIN(MAX(x[0], x[1]), MAX(x[2], x[3]));

	return MAX(MIN(a, b), MIN(MAX(a, b), x[4]));
}

double drift_running_median(Values values, guint index)
{
	if (values.count < MEDIAN_WIDTH)
		return values_median(values);
	return median_of_five(values.data + MIN(index - MIN(index, MEDIAN_WIDTH / 2),
						values.count - MEDIAN_WIDTH));
}

/* The last two points have not had time to come back. */
double drift_range(Values values)
{
	double range = 0;

	for (guint i = 0; i + (MEDIAN_WIDTH / 2) < values.count; i++)
		range = fmax(range, fabs(values.data[i] - drift_running_median(values, i)));
	return range;
}

bool drift_wobbles(Values values, Tolerance tolerance)
{
	guint turns = 0;

	for (guint i = 1; i + 1 < values.count; i++) {
		double in = values.data[i] - values.data[i - 1];
		double out = values.data[i + 1] - values.data[i];

		turns += in * out < 0 &&
			 fmin(fabs(in), fabs(out)) > tolerance_at(tolerance, values.data[i]);
	}
	return turns >= LEAST_TURNS && turns * POINTS_PER_TURN >= values.count;
}
