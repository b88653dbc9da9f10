#include "site/pages/period.h"

Digest period_digest(const Builder *builder, Range shown)
{
	Range all = window_reach(builder->analysis, shown);
	Digest digest = digest_add_number(builder->page_inputs, shown.first - all.first);

	digest = digest_add_number(digest, shown.end - shown.first);
	for (guint i = all.first; i < all.end; i++)
		digest = digest_add_entry(digest, builder->main_line->pdata[i]);
	return digest;
}

bool runs_share_benchmark(const Run *a, const Run *b)
{
	Run plain = *a;

	plain.variant = b->variant;
	plain.environment = b->environment;
	return run_compare_series(&plain, b) == 0;
}

static PeriodSeries *series_new(const Window *window, const Series *series, GPtrArray *trends_take)
{
	PeriodSeries *shown = g_new(PeriodSeries, 1);

	*shown = (PeriodSeries){ series, series->like, window->read.first, window->shown.end - 1,
				 trends_take };
	while (!window_level(window, shown->first, series))
		shown->first++;
	while (!window_level(window, shown->newest, series))
		shown->newest--;
	return shown;
}

static GPtrArray *make_trends(const Builder *builder, const Window *window, const Series *series)
{
	g_autoptr(GPtrArray) metrics = window_list_metrics(window, series);
	GPtrArray *trends = g_ptr_array_new_with_free_func((GDestroyNotify)trend_free);

	for (guint i = 0; i < metrics->len; i++) {
		Trend *trend = trend_new(window, series, metrics->pdata[i]);

		if (builder->is_wide)
			trend_drop_points(trend);
		else
			trend_add_band(trend);
		g_ptr_array_add(trends, trend);
	}
	return trends;
}

static void series_free(void *data)
{
	g_ptr_array_unref(((PeriodSeries *)data)->trends);
	g_free(data);
}

Period *period_new(const Builder *builder, Range shown, const Run *like)
{
	Period *period = g_new(Period, 1);

	*period = (Period){ window_new(builder->analysis, shown), shown,
			    g_ptr_array_new_with_free_func(series_free) };

	g_autoptr(GPtrArray) all =
		window_list_series(period->window, like ? like->benchmark : NULL);
	for (guint i = 0; i < all->len; i++)
		if (!like || runs_share_benchmark(((Series *)all->pdata[i])->like, like))
			g_ptr_array_add(
				period->series,
				series_new(period->window, all->pdata[i],
					   make_trends(builder, period->window, all->pdata[i])));
	return period;
}

const Period *builder_period(Builder *builder, Range range)
{
	Range wanted = range_ending(builder->main_line->len, RECENT_REVISIONS);
	const Period *last = builder->period;

	if (range.first < wanted.first) {
		if (last && last->shown.first <= range.first && range.end <= last->shown.end)
			return last;
		wanted = range_ending(range.end, MAX(range.end - range.first, HISTORY_REACH));
	}
	if (!last || last->shown.first != wanted.first || last->shown.end != wanted.end) {
		period_free(builder->period);
		builder->period = period_new(builder, wanted, NULL);
	}
	return builder->period;
}

Period *period_slice(const Period *whole, Range range)
{
	Period *slice = g_new(Period, 1);

	*slice = (Period){ window_new(whole->window->analysis, range), range,
			   g_ptr_array_new_with_free_func(series_free) };

	for (guint i = 0; i < whole->series->len; i++) {
		const PeriodSeries *series = whole->series->pdata[i];
		guint at = range.first;

		while (at < range.end && !window_level(slice->window, at, series->series))
			at++;
		if (at == range.end)
			continue;

		GPtrArray *trends = window_list_metrics(slice->window, series->series);
		for (guint j = 0; j < trends->len; j++)
			trends->pdata[j] = (void *)series_trend(series, trends->pdata[j]);
		g_ptr_array_add(slice->series, series_new(slice->window, series->series, trends));
	}
	return slice;
}

void period_free(Period *period)
{
	if (!period)
		return;
	g_ptr_array_unref(period->series);
	window_free(period->window);
	g_free(period);
}

GPtrArray *period_trends(const Period *period)
{
	GPtrArray *trends = g_ptr_array_new();

	for (guint i = 0; i < period->series->len; i++)
		g_ptr_array_extend(trends, ((PeriodSeries *)period->series->pdata[i])->trends, NULL,
				   NULL);
	return trends;
}

Changes *period_changes(const Period *period)
{
	g_autoptr(GPtrArray) trends = period_trends(period);
	Changes *changes = changes_of_trends(trends, period->shown);
	Step *steps = (Step *)(void *)changes->steps->data;
	guint kept = 0;

	/* A slice's trends have steps outside it. */
	for (guint i = 0; i < changes->steps->len; i++)
		if (range_has(period->shown, steps[i].position))
			steps[kept++] = steps[i];
	g_array_set_size(changes->steps, kept);
	return changes;
}

const Trend *series_trend(const PeriodSeries *series, const Measurement *like)
{
	for (guint i = 0; i < series->trends->len; i++)
		if (metrics_are_alike(((Trend *)series->trends->pdata[i])->metric, like))
			return series->trends->pdata[i];
	return NULL;
}
