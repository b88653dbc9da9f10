/* How a whole suite has fared: the geometric mean of its commonest metric, revision by revision. */
#pragma once

#include "analysis/trend.h"

typedef struct {
	const Measurement *metric;
	guint count;	/* of the series that have it */
	double *levels; /* for each position shown; the first is 1 */
} SuiteMean;

/*
 * A series counts from one revision to the next only if it can be compared across them, so adding
 * or removing one makes no step. NULL without trends.
 */
SuiteMean *suite_mean_new(const Window *window, const GPtrArray *trends);
void suite_mean_free(SuiteMean *mean);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SuiteMean, suite_mean_free)
