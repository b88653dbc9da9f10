#include "stats/statistics.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/median.h"

/* The median of |x|, where x is standard normal. */
#define NORMAL_MEDIAN_DEVIATION 0.6744897501960817
/* Noise comes in spells, so that next-door neighbours alone understate it. */
#define JITTER_LAGS 3
#define JITTER_OUTLIER 4.0
#define FRACTION_TERMS 300
#define NEWTON_STEPS 100
/* Each step doubles the correct digits, so after one this small, all are. */
#define LAST_NEWTON_STEP 1e-8

double *values_scaled(Values values, bool logarithmic)
{
	double *scaled = g_new0(double, (size_t)values.count + 1);

	for (guint i = 0; i < values.count; i++)
		scaled[i] = logarithmic ? log(values.data[i]) : values.data[i];
	return scaled;
}

double *values_sorted(Values values)
{
	double *sorted = values_scaled(values, false);

	qsort(sorted, values.count, sizeof(double), compare_doubles);
	return sorted;
}

bool values_are_positive(Values values)
{
	for (guint i = 0; i < values.count; i++)
		if (values.data[i] <= 0)
			return false;
	return true;
}

bool values_are_equal(Values values)
{
	for (guint i = 1; i < values.count; i++)
		if (values.data[i] != values.data[0])
			return false;
	return true;
}

double values_median(Values values)
{
	return median_of(values.data, values.count);
}

double values_mean(Values values)
{
	double sum = 0;

	for (guint i = 0; i < values.count; i++)
		sum += values.data[i];
	return values.count ? sum / values.count : NAN;
}

double values_variance(Values values)
{
	double mean = values_mean(values), squares = 0;

	for (guint i = 0; i < values.count; i++)
		squares += (values.data[i] - mean) * (values.data[i] - mean);
	return values.count > 1 ? squares / (values.count - 1) : 0;
}

double values_spread(Values values)
{
	g_autofree double *deviations = values_scaled(values, false);
	double median = values_median(values);

	for (guint i = 0; i < values.count; i++)
		deviations[i] = fabs(deviations[i] - median);

	/* A coarse clock makes most values equal, and the median deviation 0. */
	double typical = values_median((Values){ deviations, values.count });
	return typical > 0 ? typical / NORMAL_MEDIAN_DEVIATION : sqrt(values_variance(values));
}

double values_jitter(Values values)
{
	g_autofree double *gaps = g_new0(double, ((size_t)values.count * JITTER_LAGS) + 1);
	guint count = 0, kept = 0;
	double squares = 0;

	/* In a short series, the longer lags would mostly straddle its one step. */
	for (guint lag = 1; lag <= CLAMP(values.count / 6, 1, JITTER_LAGS); lag++)
		for (guint i = lag; i < values.count; i++)
			gaps[count++] = fabs(values.data[i] - values.data[i - lag]);

	double limit =
		JITTER_OUTLIER * values_median((Values){ gaps, count }) / NORMAL_MEDIAN_DEVIATION;
	for (guint i = 0; i < count; i++) {
		if (gaps[i] <= limit) {
			squares += gaps[i] * gaps[i];
			kept++;
		}
	}
	return kept ? sqrt(squares / kept / 2) : 0;
}

double normal_p(double z)
{
	return erfc(fabs(z) / G_SQRT2);
}

static double log_gamma(double x)
{
	int sign;

	return lgamma_r(x, &sign);
}

static double away_from_zero(double x)
{
	return fabs(x) < DBL_MIN ? DBL_MIN : x;
}

/* I_x(a, b) by the continued fraction of DLMF 8.17.22, for x below (a + 1) / (a + b + 2). */
static double beta_fraction(double x, double a, double b)
{
	double fraction = 1, upper = 1, lower = 0;

	for (int term = 1; term < FRACTION_TERMS; term++) {
		double m = floor(term / 2.0);
		double d = (term % 2 ? -(a + m) * (a + b + m) : m * (b - m)) * x /
			   ((a + term - 1) * (a + term));

		lower = 1 / away_from_zero(1 + d * lower);
		upper = away_from_zero(1 + d / upper);
		fraction *= upper * lower;
		if (fabs(upper * lower - 1) < DBL_EPSILON)
			break;
	}
	return exp(a * log(x) + b * log1p(-x) + log_gamma(a + b) - log_gamma(a) - log_gamma(b)) /
	       (a * fraction);
}

double student_p(double t, double freedom)
{
	if (isinf(freedom))
		return normal_p(t);

	double x = freedom / (freedom + t * t), a = freedom / 2, b = 0.5;
	return x < (a + 1) / (a + b + 2) ? beta_fraction(x, a, b) : 1 - beta_fraction(1 - x, b, a);
}

static double student_density(double t, double freedom)
{
	if (isinf(freedom))
		return exp(-t * t / 2) / sqrt(2 * G_PI);
	return exp(log_gamma((freedom + 1) / 2) - log_gamma(freedom / 2) -
		   ((freedom + 1) / 2 * log1p(t * t / freedom))) /
	       sqrt(freedom * G_PI);
}

/*
 * Newton's method on the tail's logarithm, by the logarithm of t. That curve is concave, so from
 * any start, the steps after the first near the answer from above.
 */
static double solve_for_critical(double p, double freedom)
{
	double t = sqrt(-2 * log(p));

	for (int i = 0; i < NEWTON_STEPS && t > 0; i++) {
		double tail = student_p(t, freedom);
		double step = log(tail / p) * tail / (2 * t * student_density(t, freedom));

		t *= exp(step);
		if (fabs(step) < LAST_NEWTON_STEP)
			break;
	}
	return t;
}

/* The thousands of rows in a comparison ask for the same few. */
double student_critical(double p, double freedom)
{
	static _Thread_local struct {
		double p, freedom, t;
	} known[4];
	static _Thread_local size_t count;

	for (size_t i = 0; i < MIN(count, G_N_ELEMENTS(known)); i++)
		if (known[i].p == p && known[i].freedom == freedom)
			return known[i].t;

	size_t oldest = count++ % G_N_ELEMENTS(known);
	known[oldest].p = p;
	known[oldest].freedom = freedom;
	return known[oldest].t = solve_for_critical(p, freedom);
}

static int compare_targets(const void *a, const void *b)
{
	return compare_doubles(*(double *const *)a, *(double *const *)b);
}

void holm_adjust(double *p, guint count)
{
	g_autofree double **rising = g_new(double *, (size_t)count + 1);
	double highest = 0;

	for (guint i = 0; i < count; i++)
		rising[i] = &p[i];
	qsort((void *)rising, count, sizeof(*rising), compare_targets);
	for (guint i = 0; i < count; i++) {
		highest = fmax(highest, fmin(*rising[i] * (count - i), 1));
		*rising[i] = highest;
	}
}
