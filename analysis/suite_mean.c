#include "analysis/suite_mean.h"

#include "core/base/text.h"

/* The commonest among the series' first metrics. */
static const Measurement *choose_metric(const GPtrArray *trends)
{
	g_autoptr(GHashTable) counts = text_table_new();
	const Measurement *commonest = NULL;
	const Series *previous = NULL;
	guint most = 0;

	for (guint i = 0; i < trends->len; i++) {
		const Trend *trend = trends->pdata[i];

		if (trend->series == previous)
			continue;
		previous = trend->series;

		char *name = g_strjoin("\n", trend->metric->metric, trend->metric->unit, NULL);
		guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name)) + 1;

		g_hash_table_insert(counts, name, GUINT_TO_POINTER(count));
		commonest = count > most ? trend->metric : commonest;
		most = MAX(most, count);
	}
	return commonest;
}

/*
 * A series that skipped revisions keeps its level through them, so it counts there too. Otherwise a
 * revision that measured one benchmark would move the mean by all of that one's change.
 */
static void add_trend(const Window *window, const Trend *whole, double *growths, guint *counts)
{
	g_autoptr(Trend) trend = trend_excerpt(whole, window);
	Range shown = window->shown;
	const Point *previous = NULL;

	for (guint i = trend->first_shown; i < trend->end_shown; i++) {
		const Point *point = trend_point(trend, i);

		if (!(point->value > 0))
			continue;
		if (previous && !point->new_workload) {
			growths[point->position - shown.first] +=
				log(point->value / previous->value);
			for (guint at = previous->position + 1; at <= point->position; at++)
				counts[at - shown.first]++;
		}
		previous = point;
	}
}

SuiteMean *suite_mean_new(const Window *window, const GPtrArray *trends)
{
	const Measurement *metric = choose_metric(trends);
	guint length = window->shown.end - window->shown.first;

	if (!metric)
		return NULL;

	g_autofree guint *counts = g_new0(guint, length);
	SuiteMean *mean = g_new(SuiteMean, 1);
	double level = 0;

	*mean = (SuiteMean){ metric, 0, g_new0(double, length) };
	for (guint i = 0; i < trends->len; i++) {
		if (!metrics_are_alike(((const Trend *)trends->pdata[i])->metric, metric))
			continue;
		mean->count++;
		add_trend(window, trends->pdata[i], mean->levels, counts);
	}
	for (guint i = 0; i < length; i++) {
		level += counts[i] ? mean->levels[i] / counts[i] : 0;
		mean->levels[i] = exp(level);
	}
	return mean;
}

void suite_mean_free(SuiteMean *mean)
{
	if (mean)
		g_free(mean->levels);
	g_free(mean);
}
