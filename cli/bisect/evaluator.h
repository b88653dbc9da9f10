/* Gives a bisection its readings: from the journal, from the site, or by building and running. */
#pragma once

#include "cli/bisect/build_pool.h"
#include "cli/bisect/journal.h"
#include "cli/bisect/target.h"
#include "cli/run/job_runner.h"

typedef struct {
	JobRunner *runner;
	const Job *job;
	BisectTarget target;
	bool takes_last; /* of a run's values the last counts, instead of their median */
	BuildPool *pool;
	Journal *journal;
	/* These are known once there is a value. */
	char *title, *metric, *unit;
	BisectMetric rules;
	char *failure; /* why a commit last gave no value, with the end of its log; or NULL */

	/* Private. */
	GHashTable *stored; /* as stored_runs_index() gives it */
	const Line *line;
	bool counts_builds;
} Evaluator;

/*
 * Measures the runner's one job. `stored`, an array of Run, is borrowed. If the runner's
 * setup rebuilds, nothing is reused.
 */
Evaluator *evaluator_new(JobRunner *runner, BisectTarget target, const Line *line,
			 const GPtrArray *stored, GError **error);
void evaluator_free(Evaluator *evaluator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evaluator, evaluator_free)

static inline const Reporter *evaluator_reporter(const Evaluator *evaluator)
{
	return evaluator->runner->setup.reporter;
}

/* Whether the metric is METRIC_WORKS. */
bool evaluator_checks_success(const Evaluator *evaluator);

/* Sets the line's bisection. */
bool evaluator_search(Evaluator *evaluator, Line *line, GError **error);

/* Adds a profile of one commit to an array of Profile, if it can get one. */
bool evaluator_profile(Evaluator *evaluator, const Line *line, guint position, GPtrArray *profiles,
		       GError **error);
