/* A made-up history for the search to be tried on. */
#pragma once

#include "measure/bisect/bisection.h"
#include "tests/compare/numbers.h"

#define LENGTH 200

typedef struct {
	double levels[LENGTH];
	ProbeKind kinds[LENGTH];
	Values noise; /* factors, replayed in order from `moment`; none for an exact metric */
	guint moment;
	BisectMetric metric;
	bool built[LENGTH];
	guint build_count, run_count;
} Past;

static inline Past past_flat(void)
{
	Past past = { .metric = { BETTER_LOWER, tolerance_default(false) } };

	for (guint i = 0; i < LENGTH; i++) {
		past.levels[i] = 100;
		past.kinds[i] = PROBE_VALUE;
	}
	return past;
}

static inline void past_step(Past *past, guint position, double factor)
{
	for (guint i = position; i < LENGTH; i++)
		past->levels[i] *= factor;
}

static inline double past_run(Past *past, guint position)
{
	past->run_count++;
	return past->levels[position] *
	       (past->noise.count ? past->noise.data[past->moment++ % past->noise.count] : 1);
}

/* As the real thing does: pairs until they decide. */
static inline bool past_compare(const Question *question, Answer *answer, void *context,
				G_GNUC_UNUSED GError **error)
{
	Past *past = context;
	const guint ends[] = { question->interval.from, question->interval.to };
	double values[2][PAIRED_MOST];
	Evidence evidence = { .tolerance = question->tolerance ? *question->tolerance
							       : past->metric.tolerance,
			      .better = past->metric.better,
			      .exact = !past->noise.count,
			      .paired = true };

	for (int side = 0; side < 2; side++) {
		past->build_count += !past->built[ends[side]];
		past->built[ends[side]] = true;
		answer->kinds[side] = past->kinds[ends[side]];
		answer->levels[side] = past->levels[ends[side]];
	}
	if (answer->kinds[0] != PROBE_VALUE || answer->kinds[1] != PROBE_VALUE)
		return true;
	do {
		guint pair = answer->pair_count++;

		for (guint turn = pair; turn < pair + 2; turn++)
			values[turn % 2][pair] = past_run(past, ends[turn % 2]);
		evidence.before = (Values){ values[0], pair + 1 };
		evidence.after = (Values){ values[1], pair + 1 };
	} while (!paired_is_decided(&evidence) &&
		 !(question->placement && paired_is_placed(&evidence, question->placement)) &&
		 answer->pair_count < (question->most_pairs ? question->most_pairs : PAIRED_MOST));
	answer->judgement = verdict_judge(&evidence);
	return true;
}

static inline Bisection *past_search(Past *past)
{
	return bisect_search(&(BisectProblem){ LENGTH, &past->metric, past_compare, past }, NULL);
}

/* Log-normal factors whose neighbours are correlated, as on a busy machine. */
static inline GArray *make_up_noise(guint32 seed, double deviation, guint count)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	GArray *factors = g_array_new(false, false, sizeof(double));
	double load = 0;

	for (guint i = 0; i < count; i++) {
		load = 0.5 * load + sqrt(0.75) * random_normal(random);
		g_array_append_vals(factors, &(double){ exp(deviation * load) }, 1);
	}
	return factors;
}
