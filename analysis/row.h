/* One metric of one series at two revisions: from their runs to the evidence for a verdict. */
#pragma once

#include "analysis/run_group.h"
#include "core/store/history.h"
#include "stats/verdict.h"

/* Why a row cannot be judged. */
typedef enum {
	OBSTACLE_NONE,
	OBSTACLE_HEAD_FAILED,
	OBSTACLE_BASE_FAILED,
	OBSTACLE_NO_BASE_RUN,
	OBSTACLE_NO_HEAD_RUN,
	OBSTACLE_NO_BASE_METRIC,
	OBSTACLE_NO_HEAD_METRIC,
	OBSTACLE_UNIT,
	OBSTACLE_WORKLOAD,
} Obstacle;

/* What other than the code can account for a move, which is then neither blamed nor praised. */
typedef enum {
	OTHER_CAUSE_NONE,
	OTHER_CAUSE_TOOLCHAIN,
	OTHER_CAUSE_MACHINE,
	OTHER_CAUSE_LOAD,
	OTHER_CAUSE_SUITE, /* the other benchmarks moved with it */
} OtherCause;

/* It borrows from the runs. */
typedef struct {
	const Run *key;		   /* any run of the series */
	const Measurement *metric; /* gives the metric and its unit; NULL if there is none */
	const char *base_id;	   /* NULL if a revision has nothing to be judged against */
	const Entry *base_entry, *head_entry; /* NULL for a side that is not in the site */
	int unmeasured;			      /* as gap_count() gives it */
	RunGroup base, head;		      /* the runs that count */
	Reading before, after;		      /* the newest of each; a paired base may have none */
	const PairedRun *pair;		      /* the pairs that decide it, or NULL */
	bool pair_is_reversed;		      /* the base's run holds them */
	bool is_whole_harness; /* a profile of all the benchmarks that have the numbers */
	Obstacle obstacle;
	const char *other_environment; /* in which the base did run, if it has no run in this one */
	Policy policy;
	GArray *before_values, *after_values, *history; /* of doubles */
	Evidence evidence; /* points into those; it is empty if there is an obstacle */
	Judgement judgement;
	OtherCause other_cause;
} Row;

typedef struct {
	const GArray *rules; /* of ThresholdRule, or NULL for the defaults */
	bool any_workload;   /* a changed command is no obstacle */
} RowOptions;

/* From runs that were not paired. At least one side has a run, and `metric` may be NULL. */
Row *row_new(RunGroup base, RunGroup head, const Measurement *metric, const RowOptions *options);
void row_free(Row *row);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Row, row_free)

/* An array that owns its rows. */
GPtrArray *row_array_new(void);

/* Sets the judgement of each Row. Errors are held across them. */
void rows_judge(const GPtrArray *rows);

/* A judged Row for each metric that `runs`, ordered as an entry's, measured in pairs with `base`.
 */
GPtrArray *paired_rows_judge(const GPtrArray *runs, const char *base, const GArray *rules);
/* Turns such rows round, so that the revision of the runs is the base, and judges them again. */
void paired_rows_reverse(const GPtrArray *rows);

static inline bool row_failed(const Row *row)
{
	return row->obstacle == OBSTACLE_HEAD_FAILED;
}

/* Whether both sides name a toolchain, and not the same one. */
bool toolchain_changed(const Run *a, const Run *b);

/* A sentence on why it has no verdict, or on anything else worth knowing; NULL if there is none. */
char *row_describe_reason(const Row *row);
