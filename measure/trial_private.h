/* What the files of a trial share. */
#pragma once

#include "collect/workload.h"
#include "measure/contention.h"
#include "measure/trial.h"

struct trial {
	const Build *build;
	const Job *job;
	const Bench *bench;
	const Reporter *reporter;
	GPtrArray *environment;
	Workload place; /* where and how its commands run */
	Accumulator *accumulator;
	Outcome *failure;
	int run_counts[2]; /* by RunKind */
	Contention contention;

	bool is_set_up;
	bool *is_warm; /* or NULL */
	Launch *setup; /* keeps alive what the set-up started */
	bool has_server;
	Activity setup_activity;
	bool ignores_filter; /* asking its harness for some benchmarks went wrong */
	GHashTable *cases;   /* of HarnessCase, by identity; NULL unless each is profiled alone */
};

/* A failure under the job's own name. `step` goes before the message. */
Outcome *trial_describe_failure(const Trial *trial, Status status, const char *step,
				const char *message, GBytes *log);

/*
 * Runs a hook, which may be NULL, and returns its failure or NULL. `activity`, unless NULL, gets
 * the files that it wrote. With `keeps_leftovers`, they live until the tear-down.
 */
Outcome *trial_run_hook(Trial *trial, const char *step, const char *script, bool keeps_leftovers,
			Activity *activity);

/* Adds the files outside the tree that `script` names, and has written since `start_ns`. */
void trial_note_named_files(const Trial *trial, const char *script, int64_t start_ns,
			    Activity *activity);

/* From now on, its harness is asked for all benchmarks. */
void trial_stop_filtering(Trial *trial);

/* Adds an outcome to a result, under the job's parameters and command. */
void trial_add_outcome_take(const Trial *trial, RunResult *result, Outcome *outcome);
/* The same for those of a harness's that the job asks for. It empties the array. */
void trial_add_reported(const Trial *trial, RunResult *result, GPtrArray *outcomes, GBytes *log);

/* Each is trial_run() after `prepare`. */
void trial_run_timed(Trial *trial, const char *script, const RunRequest *request,
		     RunResult *result);
void trial_run_profiled(Trial *trial, SampledRun sampling, RunResult *result);

/* Remembers the benchmarks that a timed run reported, if the profile-command takes one at a time.
 */
void trial_note_cases(Trial *trial, const GPtrArray *outcomes, GHashTable *titles);
/* trial_run_profiled() for each of those, or for those that the request names. */
void trial_profile_cases(Trial *trial, const RunRequest *request, RunResult *result);
