/* Measures a command or a running process, with our own sampler or another profiler. */
#pragma once

#include "collect/workload.h"
#include "core/base/reporter.h"
#include "fold/native/origin.h"

#define COLLECTOR_NATIVE "native"
#define COLLECTOR_PTRACE "ptrace"
#define COLLECTOR_NONE "none"

/* Only the workload's arguments, or `pid`, are needed. */
typedef struct {
	Workload workload;
	/*
	 * A running process to sample: while the command runs, if there is one, and otherwise for
	 * the workload's duration or until Ctrl-C.
	 */
	pid_t pid;

	const char *benchmark; /* NULL for the program's base name */
	const GArray *params;  /* each reaches the command as PARAM_NAME; may be NULL */

	const char *collector;		    /* one of collect_names(); NULL for "native" */
	const char *const *collector_flags; /* more for another profiler's command line, or NULL */
	bool wall;			    /* sample time off the CPU too */
	bool frame_pointers;		    /* unwind by them instead of by DWARF */
	int snapshot_bytes; /* of a stack, copied for DWARF; 0 for the collector's default */
	bool keeps_order;   /* of the samples, for a flame chart; our own sampler only */
	InterpreterView interpreter; /* our own sampler only */
	int fault_period; /* unless 0, sample every so many page faults instead; "native" only */
	int frequency_hz; /* 0 for the collector's default */

	bool has_profile; /* from an earlier run, so a collector that counts need not make one */
	int runs;	  /* under the collector; 0 means 1 */
	int timing_runs;  /* more runs, first and unprofiled, which alone give the times if any */

	/* A command's outcome is returned after an interrupt too, which then remains pending. */
	bool keeps_interrupted;
} CollectOptions;

/* The name of each InterpreterView, then NULL. */
extern const char *const interpreter_views[];

/* Every collector's name. */
GStrv collect_names(void);

/* Whether the options fit and the collector is installed. collect_measure() checks too. */
bool collect_check(const CollectOptions *options, GError **error);

/*
 * Measures, and warns of a poor profile. A command that fails or times out ends the runs and gives
 * an outcome with that status, its log and whatever profile there is. One that cannot start is an
 * error, and so is an interrupt. Call interrupt_catch() first.
 */
Outcome *collect_measure(const CollectOptions *options, const Reporter *reporter, GError **error);
