/* Answers a bisection's questions: from exact readings where there are any, and else by pairs. */
#pragma once

#include "analysis/move.h"
#include "measure/bisect/build_pool.h"
#include "measure/bisect/journal.h"
#include "measure/bisect/target.h"
#include "measure/pairs.h"
#include "measure/stored.h"

typedef struct {
	Runner *runner;
	const Job *job;
	BisectTarget target;
	BuildPool *pool;
	Journal *journal;
	/* These are known once there is a value. */
	char *title, *benchmark, *metric, *unit;
	GArray *params;
	RunKind kind; /* of the runs that give the metric */
	BisectMetric rules;
	char *failure; /* why a commit last gave no value, with the end of its log; or NULL */

	/* Private. */
	History *history;
	const CommitRange *range;
	GHashTable *readings; /* by build_pool_key() */
	GHashTable *tables;   /* the latest PairTable of each interval, by key_of() */
	Precedent precedent;
	bool counts_builds, is_noisy;
} Evaluator;

/*
 * Measures the runner's one job. `history`, an outline, is borrowed. If the runner's
 * setup rebuilds, nothing is reused.
 */
Evaluator *evaluator_new(Runner *runner, BisectTarget target, const CommitRange *range,
			 History *history, GError **error);
void evaluator_free(Evaluator *evaluator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluator, evaluator_free)

static inline const Reporter *evaluator_reporter(const Evaluator *evaluator)
{
	return evaluator->runner->setup.reporter;
}

/* Whether the metric is METRIC_WORKS. */
bool evaluator_checks_success(const Evaluator *evaluator);

/* Sets the range's bisection. */
bool evaluator_search(Evaluator *evaluator, CommitRange *range, GError **error);

/*
 * Adds the profiles that explain a step to two arrays of NamedProfile, if it can get them. `move`
 * has the step's metric and judgement, and learns whether it is one of waiting.
 */
bool evaluator_profile(Evaluator *evaluator, const CommitRange *range, Interval step,
		       MetricMove *move, GPtrArray *const profiles[2], GError **error);
