#include "analysis/changes.h"

#include "core/base/order.h"

/* Noise puts one change of runner a few revisions apart in different series. */
#define SUITE_BLUR 3

static Changes *changes_new(void)
{
	Changes *changes = g_new(Changes, 1);

	*changes = (Changes){ g_array_new(false, false, sizeof(Step)),
			      g_array_new(false, false, sizeof(SuiteShift)) };
	return changes;
}

/* Until the end, `suite_shifts` has one for each position and direction at which a metric stepped.
 */
static void add_trend(Changes *changes, const Trend *trend)
{
	GArray *shifts = changes->suite_shifts;

	g_array_append_vals(changes->steps, trend->steps->data, trend->steps->len);
	for (guint i = 0; i < trend->suite_steps->len; i++) {
		const Step *step = &g_array_index(trend->suite_steps, Step, i);
		SuiteShift shift = { step->entry->older, step->entry, step->position,
				     expm1(step->suite_slowdown), 0 };
		guint at = 0;

		while (at < shifts->len &&
		       (g_array_index(shifts, SuiteShift, at).position != shift.position ||
			g_array_index(shifts, SuiteShift, at).slowdown * shift.slowdown < 0))
			at++;
		if (at == shifts->len)
			g_array_append_val(shifts, shift);
		g_array_index(shifts, SuiteShift, at).count++;
	}
}

/* How many metrics stepped near it the same way, or 0 if more did at another of those places. */
static guint count_near(const GArray *shifts, const SuiteShift *shift)
{
	guint count = 0;

	for (guint i = 0; i < shifts->len; i++) {
		const SuiteShift *other = &g_array_index(shifts, SuiteShift, i);

		if (abs((int)other->position - (int)shift->position) > SUITE_BLUR ||
		    other->slowdown * shift->slowdown < 0)
			continue;
		if (other->count > shift->count ||
		    (other->count == shift->count && other->position < shift->position))
			return 0;
		count += other->count;
	}
	return count;
}

static int compare_steps(const void *a, const void *b)
{
	return ORDER_OF(((const Step *)b)->position, ((const Step *)a)->position);
}

static int compare_shifts(const void *a, const void *b)
{
	return ORDER_OF(((const SuiteShift *)b)->position, ((const SuiteShift *)a)->position);
}

/* GLib's sort is stable, so the steps at one revision stay in order of series and metric. */
static Changes *finish(Changes *changes, Range shown)
{
	g_autoptr(GArray) all = changes->suite_shifts;

	changes->suite_shifts = g_array_new(false, false, sizeof(SuiteShift));
	for (guint i = 0; i < all->len; i++) {
		SuiteShift shift = g_array_index(all, SuiteShift, i);

		shift.count = count_near(all, &shift);
		if (shift.count && range_has(shown, shift.position))
			g_array_append_val(changes->suite_shifts, shift);
	}
	g_array_sort(changes->steps, compare_steps);
	g_array_sort(changes->suite_shifts, compare_shifts);
	return changes;
}

Changes *changes_find(const Window *window)
{
	g_autoptr(GPtrArray) series = window_list_series(window, NULL);
	Changes *changes = changes_new();

	for (guint i = 0; i < series->len; i++) {
		g_autoptr(GPtrArray) metrics = window_list_metrics(window, series->pdata[i]);

		for (guint j = 0; j < metrics->len; j++) {
			g_autoptr(Trend) trend =
				trend_new(window, series->pdata[i], metrics->pdata[j]);

			add_trend(changes, trend);
		}
	}
	return finish(changes, window->shown);
}

Changes *changes_at_entry(Analysis *analysis, const Entry *entry)
{
	guint position;

	if (!g_ptr_array_find((GPtrArray *)analysis_main_line(analysis), entry, &position))
		return changes_new();

	g_autoptr(Window) window = window_new(analysis, (Range){ position, position + 1 });
	return changes_find(window);
}

Changes *changes_of_trends(const GPtrArray *trends, Range shown)
{
	Changes *changes = changes_new();

	for (guint i = 0; i < trends->len; i++)
		add_trend(changes, trends->pdata[i]);
	return finish(changes, shown);
}

void changes_free(Changes *changes)
{
	if (!changes)
		return;
	g_array_unref(changes->steps);
	g_array_unref(changes->suite_shifts);
	g_free(changes);
}

const char *step_describe_other_cause(const Step *step)
{
	static const char *const causes[] = {
		[OTHER_CAUSE_TOOLCHAIN] = "the toolchain changed",
		[OTHER_CAUSE_MACHINE] = "the machine changed",
		[OTHER_CAUSE_LOAD] = "the machine's load changed as much",
		[OTHER_CAUSE_SUITE] = "the whole suite moved",
	};

	return causes[step->other_cause];
}

Row *step_row(Analysis *analysis, const Step *step)
{
	const Run *like = step->series->like;
	RunGroup head = run_group_find(analysis_runs(analysis, step->head), like), base = { 0 };

	if (step->base)
		base = run_group_find(analysis_runs(analysis, step->base), like);
	if (!head.count)
		return NULL;

	Row *row =
		row_new(base, head, step->metric, &(RowOptions){ analysis_rules(analysis), true });
	for (guint i = 0; i < head.count && !row->pair; i++) {
		const PairedRun *pair = paired_run_find(head.runs[i]->pairs, step->base_id);

		if (pair && paired_run_values(pair, step->metric->metric)) {
			row->pair = pair;
			row->head = (RunGroup){ head.runs + i, 1 };
		}
	}
	row->base_id = step->base_id;
	row->base_entry = step->base;
	row->head_entry = step->head;
	row->judgement.verdict = step->verdict;
	return row;
}
