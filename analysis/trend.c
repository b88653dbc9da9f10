#include "analysis/trend.h"

#include "analysis/trend_parts.h"
#include "core/base/order.h"

/* The band follows the median of the points this near, so that it bends with a slow drift. */
#define BAND_REACH 7
/* Noise changes slowly, so one estimate serves this many points. */
#define NOISE_STRIDE 5

typedef struct {
	double value;
	guint position;
	bool is_chained;
} ChainedValue;

bool link_find_start(const Window *window, const Point *point, const Link *link, LinkStart *start)
{
	const Entry *base = analysis_entry(window->analysis, link->base);
	int commits = 0, position = (int)point->position;

	for (int i = 0; i < FURTHEST_PAIR; i++) {
		const Entry *entry = window_entry(window, (guint)position--);

		*start = (LinkStart){ base, position };
		if (position < 0 || (!base && entry->unmeasured == UNMEASURED_UNKNOWN))
			return !base && link->distance;
		commits += 1 + MAX(entry->unmeasured, 0);
		if (base ? window_entry(window, (guint)position) == base
			 : commits >= (int)link->distance)
			return base || link->distance;
	}
	return false;
}

/* Of the links that pass no earlier point, the one that goes furthest back. */
static void join(const Window *window, Point *point, const Point *previous)
{
	int furthest = G_MAXINT;
	LinkStart start;

	for (const Link *link = point->level->context->links; link; link = link->next) {
		if (!link_find_start(window, point, link, &start) ||
		    (previous && start.position < (int)previous->position))
			continue;

		bool is_joined = previous && start.entry == previous->entry;
		/* Before the first entry, positions cannot tell a parent from a far ancestor. */
		if (is_joined ||
		    (!point->is_joined &&
		     (start.position < furthest ||
		      (start.position == furthest && link->distance < point->link->distance)))) {
			point->link = link;
			point->is_joined = is_joined;
			furthest = start.position;
		}
	}
}

static void note_novelties(Point *point, const Point *previous)
{
	const Run *before = previous->level->context->conditions,
		  *now = point->level->context->conditions;

	if (before == now)
		return;
	point->new_workload = !run_same_workload(before, now);
	point->new_machine = !machine_equal(&before->machine, &now->machine);
	point->new_toolchain = toolchain_changed(before, now);
}

static void add_points(Trend *trend, const Window *window, Range range)
{
	const Summary *last = NULL;
	const Level *level = NULL;
	guint count = 0;

	g_array_set_size(trend->points, range.end - range.first);
	for (guint position = range.first; position < range.end; position++) {
		const Summary *summary = window_summary(window, position);

		if (!last || summary->keys != last->keys)
			level = summary_find(summary, trend->series, trend->metric);
		else if (level)
			level = summary->levels + (level - last->levels);
		last = summary;

		Point point = { .position = position,
				.level = level ? level
					       : window_level(window, position, trend->series),
				.metric = level ? summary_metric(summary, level) : NULL,
				.raw = level ? level->value : NAN,
				.middle = NAN,
				.noise = NAN };

		if (!level && (!point.level || point.level->context->status == STATUS_OK))
			continue;
		point.entry = window_entry(window, position);
		point.value = point.raw;
		*trend_point(trend, count++) = point;
		trend->first_shown += position < window->shown.first;
		trend->end_shown += position < window->shown.end;
	}
	g_array_set_size(trend->points, count);
}

static Point **list_valued(const Trend *trend, guint *count)
{
	Point **points = g_new(Point *, (size_t)trend->points->len + 1);

	*count = 0;
	for (guint i = 0; i < trend->points->len; i++)
		if (trend_point(trend, i)->metric)
			points[(*count)++] = trend_point(trend, i);
	return points;
}

static int compare_steps(const void *step_a, const void *step_b)
{
	return ORDER_OF(((const Step *)step_a)->position, ((const Step *)step_b)->position);
}

static void keep_shown_steps(const TrendWork *work)
{
	g_array_sort(work->steps, compare_steps);
	for (guint i = 0; i < work->steps->len; i++) {
		const Step *step = &g_array_index(work->steps, Step, i);

		if (step->other_cause == OTHER_CAUSE_SUITE)
			g_array_append_val(work->trend->suite_steps, *step);
		else if (range_has(work->window->shown, step->position))
			g_array_append_val(work->trend->steps, *step);
	}
}

static Trend *trend_of_points(const Window *window, const Series *series, const Measurement *metric,
			      Range range)
{
	Trend *trend = g_new(Trend, 1);

	*trend = (Trend){ .series = series,
			  .metric = metric,
			  .points = g_array_new(false, false, sizeof(Point)),
			  .steps = g_array_new(false, false, sizeof(Step)),
			  .suite_steps = g_array_new(false, false, sizeof(Step)),
			  .jumps = g_array_new(false, false, sizeof(Step)) };
	add_points(trend, window, range);

	const Point *previous = NULL;
	for (guint i = 0; i < trend->points->len; i++) {
		Point *point = trend_point(trend, i);

		if (!point->metric)
			continue;
		if (previous)
			note_novelties(point, previous);
		if (point->level->context->links)
			join(window, point, previous);
		previous = point;
	}
	return trend;
}

static void keep_chain(Trend *trend)
{
	trend->chain = g_array_sized_new(false, false, sizeof(ChainedValue), trend->end_shown);
	for (guint i = 0; i < trend->end_shown; i++) {
		const Point *point = trend_point(trend, i);
		const ChainedValue value = { point->value, point->position, point->is_chained };

		g_array_append_val(trend->chain, value);
	}
}

Trend *trend_new(const Window *window, const Series *series, const Measurement *metric)
{
	Trend *trend = trend_of_points(window, series, metric, window->read);
	g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Step));
	TrendWork work = { .window = window, .trend = trend, .steps = steps };
	g_autofree Point **points = work.points = list_valued(trend, &work.count);

	if (!policy_of(analysis_rules(window->analysis), series->like->benchmark, metric)
		     .is_side_figure) {
		find_paired_steps(&work);
		find_unpaired_steps(&work);
		find_creep(&work);
	}
	chain_values(&work);
	keep_shown_steps(&work);
	find_jumps_at_edges(&work);
	if (trend->is_chained)
		keep_chain(trend);
	return trend;
}

void trend_drop_points(Trend *trend)
{
	g_clear_pointer(&trend->points, g_array_unref);
}

Trend *trend_excerpt(const Trend *whole, const Window *window)
{
	guint first = window->shown.first;

	while (first > window->read.first &&
	       !summary_find(window_summary(window, --first), whole->series, whole->metric)) {
	}

	Trend *trend = trend_of_points(window, whole->series, whole->metric,
				       (Range){ first, window->shown.end });
	for (guint i = 0, at = 0; whole->chain && i < whole->chain->len && at < trend->points->len;
	     i++) {
		const ChainedValue *chained = &g_array_index(whole->chain, ChainedValue, i);
		Point *point = trend_point(trend, at);

		if (chained->position != point->position)
			continue;
		point->value = chained->value;
		point->is_chained = chained->is_chained;
		at++;
	}
	return trend;
}

void trend_free(Trend *trend)
{
	if (!trend)
		return;
	trend_drop_points(trend);
	g_clear_pointer(&trend->chain, g_array_unref);
	g_array_unref(trend->jumps);
	g_array_unref(trend->steps);
	g_array_unref(trend->suite_steps);
	g_free(trend);
}

/* `points` are those of one workload, and those from `first` up to `end` have one level. */
static void add_level_band(const Trend *trend, Point *const *points, const Timeline *timeline,
			   Range level)
{
	double noise = NAN;

	for (guint i = level.first; i < level.end; i++) {
		guint first = i - MIN(i - level.first, BAND_REACH);
		guint end = MIN(i + BAND_REACH + 1, level.end);

		if (points[i] < trend_point(trend, trend->first_shown) ||
		    points[i] >= trend_point(trend, trend->end_shown) || points[i]->link)
			continue;
		points[i]->middle = (float)values_median(
			(Values){ timeline->values.data + first, end - first });
		if (isnan(noise) || (i - level.first) % NOISE_STRIDE == 0)
			noise = change_points_noise_at(timeline,
						       MIN(i + (NOISE_STRIDE / 2), level.end - 1));
		points[i]->noise = (float)noise;
	}
}

void trend_add_band(Trend *trend)
{
	TrendWork work = { 0 };
	g_autofree Point **points = work.points = list_valued(trend, &work.count);
	g_autofree double *values = g_new(double, (size_t)work.count + 1);

	for (guint i = 0; i < work.count; i++)
		values[i] = points[i]->raw;
	for (guint first = 0, end; first < work.count; first = end) {
		end = find_workload_end(&work, first);

		const Timeline timeline = { .values = { values + first, end - first } };
		if (points[first]->metric->exact || end - first < VERDICT_SHORTEST_HISTORY)
			continue;
		for (guint start = first, i = first + 1; i <= end; i++) {
			if (i < end && !points[i]->starts_level)
				continue;
			add_level_band(trend, points + first, &timeline,
				       (Range){ start - first, i - first });
			start = i;
		}
	}
}

const Point *trend_latest(const Trend *trend)
{
	for (guint i = trend->end_shown; i-- > trend->first_shown;)
		if (trend_point(trend, i)->metric)
			return trend_point(trend, i);
	return NULL;
}
