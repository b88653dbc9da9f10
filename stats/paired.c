#include "stats/paired.h"

/* Neighbouring looks share most of their pairs, so together they err like about this many. */
#define INDEPENDENT_LOOKS 8
/* The normal quantile for being caught four times in five. */
#define POWER_QUANTILE 0.8416
/* A program's count may vary this much, as with the seed of its hash tables, and still be exact. */
#define EXACT_WOBBLE 0.0005
/* A count that flips between two values looks changed in 1 of 8 first two pairs, and 1 of 512
 * fives. */
#define PAIRS_FOR_EXACT_CHANGE 5
/* Readings of a noisy quantity that happen to be equal do not make it steadier than this. */
#define LEAST_DEVIATION 0.002
/* Where a program lies in memory can favour one side in every pair, by this share of the threshold.
 */
#define BIAS_SHARE 0.25
#define MOST_CORRELATION 0.6
/* Trimming spares this many pairs, and takes a fifth of the others from each end. */
#define UNTRIMMED_PAIRS 4
#define TRIMMED_SHARE 0.2
#define PLACING_ODDS 100
/* In halves of the change. No one pair counts for more than the first, or reaches the second. */
#define WEIGHTIEST_PAIR 1.0
#define LEAST_LEAD 1.2
/* Where pairs vary by more than that, one may count for this many standard deviations. */
#define WIDEST_PAIR 1.5

static const guint looks[] = { PAIRED_FIRST_LOOK, 8, 12, 16, 24, 32, 48, 64, 96, 128, PAIRED_MOST };

/* The pairs' typical difference: of logarithms, unless a value is 0 or less. */
typedef struct {
	bool logarithmic;
	double center, error, freedom;
} Estimate;

bool values_repeat(Values values)
{
	double least = INFINITY, most = -INFINITY;

	for (guint i = 0; i < values.count; i++) {
		least = fmin(least, values.data[i]);
		most = fmax(most, values.data[i]);
	}
	return values.count > 1 && most - least <= EXACT_WOBBLE * fabs(most);
}

static bool is_exact(const Evidence *evidence)
{
	const double both[] = { evidence->before.data[0], evidence->after.data[0] };

	if (evidence->before.count == 1)
		return evidence->exact && values_repeat((Values){ both, 2 });
	return evidence->exact && values_repeat(evidence->before) && values_repeat(evidence->after);
}

static guint count_trimmed(guint pairs)
{
	return pairs > UNTRIMMED_PAIRS ? (guint)(TRIMMED_SHARE * (pairs - UNTRIMMED_PAIRS)) : 0;
}

/* How much likeness between neighbours adds to the variance of a mean. */
static double correlation_factor(Values values)
{
	double mean = values_mean(values), squares = values_variance(values) * (values.count - 1);
	double products = 0;

	for (guint i = 1; i < values.count; i++)
		products += (values.data[i] - mean) * (values.data[i - 1] - mean);

	/* From n values, a correlation comes out too low by about 1 / n. */
	double correlation = squares > 0 ? CLAMP((products / squares) + (1.0 / values.count), 0,
						 MOST_CORRELATION)
					 : 0;
	return (1 + correlation) / (1 - correlation);
}

/* A trimmed mean, whose error comes from the winsorized values (Tukey and McLaughlin, 1963). */
static Estimate estimate_difference(const Evidence *evidence, double level)
{
	guint count = evidence->before.count, trimmed = count_trimmed(count);
	guint kept = count - (2 * trimmed);
	bool logarithmic =
		values_are_positive(evidence->before) && values_are_positive(evidence->after);
	g_autofree double *before = values_scaled(evidence->before, logarithmic);
	g_autofree double *differences = values_scaled(evidence->after, logarithmic);
	const Values all = { differences, count };

	for (guint i = 0; i < count; i++)
		differences[i] -= before[i];

	g_autofree double *sorted = values_sorted(all);
	for (guint i = 0; i < count; i++)
		differences[i] =
			CLAMP(differences[i], sorted[trimmed], sorted[count - 1 - trimmed]);

	double least = LEAST_DEVIATION * (logarithmic ? 1 : fabs(level));
	double variance = fmax(values_variance(all) * correlation_factor(all), least * least);
	return (Estimate){
		.logarithmic = logarithmic,
		.center = values_mean((Values){ sorted + trimmed, kept }),
		.error = kept > 1 ? sqrt(variance * (count - 1) / kept / (kept - 1)) : INFINITY,
		.freedom = MAX(kept - 1, 1),
	};
}

/* How many chances a comparison has to raise a false alarm. */
static double count_chances(const Evidence *evidence)
{
	return (double)INDEPENDENT_LOOKS * MAX(evidence->family_size, 1);
}

static double to_relative(const Estimate *estimate, double difference, double level)
{
	if (estimate->logarithmic)
		return expm1(difference);
	return difference == 0 ? 0 : difference / fabs(level);
}

static double to_absolute(const Estimate *estimate, double difference, double level)
{
	return estimate->logarithmic ? expm1(difference) * level : difference;
}

/* This and the next are on the estimate's scale. */
static double allowed_bias(const Evidence *evidence, const Estimate *estimate)
{
	double level = values_median(evidence->before),
	       least = tolerance_at(evidence->tolerance, level);

	return BIAS_SHARE * (estimate->logarithmic ? log1p(least / level) : least);
}

static double smallest_detected(const Evidence *evidence, const Estimate *estimate, guint pairs)
{
	double level = VERDICT_LEVEL / count_chances(evidence);

	if (pairs < PAIRED_FEWEST)
		return INFINITY;
	return allowed_bias(evidence, estimate) +
	       (student_critical(level, pairs - (2 * count_trimmed(pairs)) - 1) + POWER_QUANTILE) *
		       estimate->error * sqrt((double)evidence->before.count / pairs);
}

/* The pairs that would catch the change that was seen, or failing that one at the floor. */
static guint pairs_to_settle(const Evidence *evidence, const Estimate *estimate, double level)
{
	double wanted = fmax(fabs(to_absolute(estimate, estimate->center, level)),
			     tolerance_at(evidence->tolerance, level));
	guint pairs = MAX(2 * evidence->before.count, PAIRED_FIRST_LOOK);

	while (isfinite(estimate->error) && pairs < PAIRED_MOST * PAIRED_MOST &&
	       to_absolute(estimate, smallest_detected(evidence, estimate, pairs), level) > wanted)
		pairs *= 2;
	return pairs;
}

Judgement paired_judge(const Evidence *evidence)
{
	double level = values_median(evidence->before), after = values_median(evidence->after);
	double least = tolerance_at(evidence->tolerance, level);
	bool exact = is_exact(evidence);
	bool is_testable = evidence->before.count >= PAIRED_FEWEST;
	Estimate estimate = exact ? (Estimate){ .center = after - level, .freedom = INFINITY }
				  : estimate_difference(evidence, level);
	double margin = student_critical(VERDICT_LEVEL, estimate.freedom) * estimate.error;
	double low = estimate.center - margin, high = estimate.center + margin;
	double reach = exact ? 0 : smallest_detected(evidence, &estimate, evidence->before.count);
	Judgement judgement = {
		.verdict = VERDICT_INCONCLUSIVE,
		.method = exact ? METHOD_EXACT : METHOD_PAIRED,
		.before = level,
		.after = after,
		.change = to_relative(&estimate, estimate.center, level),
		.low = to_relative(&estimate, low, level),
		.high = to_relative(&estimate, high, level),
		.p = exact ? NAN : 1,
		.detectable = fmax(to_relative(&estimate, reach, level), least / fabs(level)),
	};

	double excess = fabs(estimate.center) - allowed_bias(evidence, &estimate);
	if (!exact && is_testable && excess > 0)
		judgement.p = fmin(count_chances(evidence) *
					   student_p(excess / estimate.error, estimate.freedom),
				   1);
	judgement.moved = (exact || judgement.p < VERDICT_LEVEL) &&
			  fabs(to_absolute(&estimate, estimate.center, level)) > least;
	if (judgement.moved)
		judgement.verdict = verdict_of_move(evidence->better, estimate.center > 0);
	else if ((exact || is_testable) && to_absolute(&estimate, low, level) >= -least &&
		 to_absolute(&estimate, high, level) <= least)
		judgement.verdict = VERDICT_UNCHANGED;
	else
		judgement.runs_needed = pairs_to_settle(evidence, &estimate, level);
	return judgement;
}

static bool is_look(guint pairs)
{
	for (size_t i = 0; i < G_N_ELEMENTS(looks); i++)
		if (looks[i] == pairs)
			return true;
	return false;
}

bool paired_is_decided(const Evidence *evidence)
{
	guint pairs = evidence->before.count;

	if (pairs < 2 || (!is_look(pairs) && !is_exact(evidence)))
		return false;

	Judgement judgement = paired_judge(evidence);
	return judgement.moved ? pairs >= PAIRS_FOR_EXACT_CHANGE
			       : judgement.verdict == VERDICT_UNCHANGED;
}

/* Wald's sequential test of two means, with each pair's weight limited for the sake of outliers. */
bool paired_is_placed(const Evidence *evidence, const Placement *placement)
{
	double half = placement->change / 2, noise = placement->deviation / fabs(half);
	double most = fmax(WEIGHTIEST_PAIR, WIDEST_PAIR * noise), lead = 0;
	Estimate estimate = estimate_difference(evidence, values_median(evidence->before));

	if (estimate.logarithmic != placement->logarithmic)
		return false;
	for (guint i = 0; i < evidence->before.count; i++) {
		double before = evidence->before.data[i], after = evidence->after.data[i];
		double difference = estimate.logarithmic ? log(after / before) : after - before;

		lead += CLAMP((difference / half) - 1, -most, most);
	}
	return fabs(lead) >= fmax(LEAST_LEAD, log(PLACING_ODDS) * noise * noise / 2) &&
	       (lead > 0) == (estimate.center / half > 1);
}
