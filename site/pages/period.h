/* A window on the main line with the trends of its series: what charts and lists of steps show. */
#pragma once

#include "analysis/changes.h"
#include "site/pages/batch.h"

typedef struct {
	const Series *series;
	const Run *like;
	guint first, newest; /* the positions of its first run in the window, and its last shown */
	GPtrArray *trends;   /* the headline first; on a wide site, without their points */
} PeriodSeries;

struct period {
	Window *window;
	Range shown;
	GPtrArray *series; /* those that are shown, in order */
};

/* The overview and each benchmark's page go back this many revisions. */
#define RECENT_REVISIONS 100

/* Of all that a period depends on. It reads nothing. */
Digest period_digest(const Builder *builder, Range shown);

/* Unless `like` is NULL, only the series of its benchmark and parameters are kept. */
Period *period_new(const Builder *builder, Range shown, const Run *like);
/*
 * A period of all series that shows at least `range`, and just the recent revisions if that lies
 * among them. It lasts until the next call.
 */
const Period *builder_period(Builder *builder, Range range);
/* What a period on `range` would hold, but that its trends are borrowed and show more. */
Period *period_slice(const Period *whole, Range range);
void period_free(Period *period);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Period, period_free)

/* Of all its series, in order. The array borrows them. */
GPtrArray *period_trends(const Period *period);
Changes *period_changes(const Period *period);
GString *period_format_csv(const Builder *builder, const Period *period);

/* Whether two runs differ at most in variant and environment, and so share their charts. */
bool runs_share_benchmark(const Run *a, const Run *b);

/* The trend with the metric and unit of `like`, or NULL. */
const Trend *series_trend(const PeriodSeries *series, const Measurement *like);
