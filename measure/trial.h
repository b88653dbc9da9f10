/*
 * Measures one job in one build, a run at a time, so that the caller can pair two.
 *
 * A command that fails is no error: it becomes the result, and later steps do nothing. Only an
 * interrupt makes a step return false. Call interrupt_catch() first.
 */
#pragma once

#include "measure/accumulator.h"
#include "measure/build.h"
#include "measure/plan.h"

typedef struct trial Trial;

/* A build that failed gives a trial that has failed already. */
Trial *trial_new(const Build *build, const Job *job, const Reporter *reporter);
/* Runs the tear-down if it is still due, as it is after an interrupt. */
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

/*
 * Trials of one job in one build may share a flag, which starts false and outlives them. Only the
 * first then warms up, unless the job has a set-up.
 */
void trial_share_warm_up(Trial *trial, bool *is_warm);

const Job *trial_job(const Trial *trial);
/* Why it has failed, or NULL. */
const Outcome *trial_failure(const Trial *trial);

/* Runs the set-up and the warm-up, unless that was done since the last tear-down. */
bool trial_set_up(Trial *trial, GError **error);
bool trial_tear_down(Trial *trial, GError **error);
/* Whether its set-up left something outside its tree, such as a server, for as long as it lasts. */
bool trial_holds_resources(const Trial *trial);
/* Whether the two set-ups wrote to one file. */
bool trials_share_setup_file(const Trial *a, const Trial *b);

typedef enum {
	RUN_TIMED,
	RUN_PROFILED, /* gives numbers only under a collector that counts */
} RunKind;

typedef enum {
	SAMPLED_AS_CONFIGURED,
	SAMPLED_CPU,
	SAMPLED_WALL,
	SAMPLED_FAULTS,
} SampledEvent;

/* How a profiled run differs from what is configured. Zeros change nothing. */
typedef struct {
	SampledEvent event;
	int frequency_hz;
	int fault_period; /* as in CollectOptions */
	int runs;	  /* of the command, for one profile; 0 means 1 */
} SampledRun;

typedef struct {
	RunKind kind;
	guint padding; /* bytes to add to the environment */
	const char *const
		*benchmarks; /* the names that a harness is asked for; NULL for the job's */
	bool lists_files;    /* in the activity */
	SampledRun sampling;
} RunRequest;

/* What one run gave. It counts for nothing until it is kept. */
typedef struct {
	GPtrArray *outcomes;
	Outcome *failure; /* or NULL */
	/* Of a timed run: */
	int64_t elapsed_ns, cpu_ns, max_rss_bytes;
	Activity activity;
} RunResult;

void run_result_clear(RunResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunResult, run_result_clear)

/* The trial must be set up, and must not have failed. */
bool trial_run(Trial *trial, const RunRequest *request, RunResult *result, GError **error);
/* One timed run of each, at once on one core. Both are ended after `timeout_seconds`. */
bool trials_run_together(Trial *const trials[2], guint padding, double timeout_seconds,
			 RunResult results[2], GError **error);
/* Moves its numbers and profiles, or its failure, into the trial. */
void trial_keep(Trial *trial, RunKind kind, RunResult *result);
/* How many runs of a kind were kept. */
int trial_count_runs(const Trial *trial, RunKind kind);

/* Sets up, and then runs alone until that many runs of a kind are kept. */
bool trial_run_until(Trial *trial, RunKind kind, int count, GError **error);
/*
 * All that a trial without a partner does: the timed runs, and the profiled one or, for a count, as
 * many as show whether it repeats.
 */
bool trial_measure_alone(Trial *trial, GError **error);

/* Tears down, and returns an array of Aggregate. It is empty only if the job's patterns match none.
 */
GPtrArray *trial_finish(Trial *trial, GError **error);
