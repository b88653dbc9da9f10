/*
 * Whether two revisions can run at once on one core and still behave as each does alone. Each
 * objection is a phrase that completes "in turns, because".
 */
#pragma once

#include "measure/trial.h"

/* What one side's runs alone were like. */
typedef struct {
	int64_t least_cpu_ns, most_cpu_ns, most_blocked_ns, most_elapsed_ns, most_rss_bytes;
	double least_parallelism, least_blocked_share;
} Behaviour;

/* Start from zeros. Arrays of two have the base first. */
typedef struct {
	Behaviour alone[2];
	double ratios_alone[3]; /* logarithms of the head's CPU time over the base's */
	guint alone_count;
	bool shares_file;
	guint together_count, blocked_count, distorted_count;
} Interference;

#define INTERFERENCE_MOST_ALONE G_N_ELEMENTS(((Interference *)0)->ratios_alone)

void interference_add_alone(Interference *interference, const RunResult results[2]);
/* What may be expected of any revision between those two, before it has run. */
Interference interference_of_any_between(const Interference *ends);
/* From the runs alone. NULL if there is none. */
const char *interference_foresee(const Interference *interference);

/* After this long, a run together is taken to hang. */
double interference_patience_seconds(const Interference *interference);
/* Returns an objection if this run together, with those before it, gives one. */
const char *interference_add_together(Interference *interference, const RunResult results[2]);
/* The last check, of the relative change in CPU time that the runs together gave. */
const char *interference_check_change(const Interference *interference, double change);
