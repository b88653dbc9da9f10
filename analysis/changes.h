/* Every change point in a window. `log`, pages and pruning all ask here. */
#pragma once

#include "analysis/trend.h"

/* Where many benchmarks stepped at once, which was probably the machine. */
typedef struct {
	const Entry *base, *entry;
	guint position;
	double slowdown; /* 0.2 if the suite took a fifth longer from then on */
	guint count;	 /* of the metrics that stepped */
} SuiteShift;

typedef struct {
	GArray *steps;	      /* of Step: the newest first, then by series and metric */
	GArray *suite_shifts; /* the newest first */
} Changes;

Changes *changes_find(const Window *window);
/* Those at one revision. There are none off the main line. */
Changes *changes_at_entry(Analysis *analysis, const Entry *entry);
/* The same for trends that are already made, in order of series. */
Changes *changes_of_trends(const GPtrArray *trends, Range shown);
void changes_free(Changes *changes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Changes, changes_free)

/* "the toolchain changed" and the like, or NULL if the code is the only suspect. */
const char *step_describe_other_cause(const Step *step);

/* The runs on either side of a step, from which its cause can be sought. It loads them. */
Row *step_row(Analysis *analysis, const Step *step);
