#include "analysis/edge_steps.h"

#include "analysis/comparison.h"
#include "core/base/order.h"

/* Judging a revision takes its runs, so only the newest few are asked. */
#define MOST_JUDGED 8

typedef struct {
	const Trend *trend;
	const Step *jump;
} Suspect;

static void add_step(GHashTable *steps, const Suspect *suspect, const Row *row)
{
	Step step = *suspect->jump;

	step.unmeasured = row->unmeasured;
	step.before = row->judgement.before;
	step.after = row->judgement.after;
	step.verdict = row->judgement.verdict;
	if (!g_hash_table_contains(steps, suspect->trend))
		g_hash_table_insert(steps, (void *)suspect->trend,
				    g_array_new(false, false, sizeof(Step)));
	g_array_append_val(g_hash_table_lookup(steps, suspect->trend), step);
}

/* The suspects are those of one revision. */
static void judge(GHashTable *steps, Analysis *analysis, const Suspect *suspects, guint count)
{
	g_autoptr(Comparison) comparison = comparison_of_revision(analysis, suspects->jump->head);

	for (guint i = 0; i < comparison->rows->len; i++) {
		const Row *row = comparison->rows->pdata[i];

		if (!verdict_is_move(row->judgement.verdict))
			continue;

		const Series *series = analysis_series(analysis, row->key);
		for (const Suspect *suspect = suspects; suspect < suspects + count; suspect++)
			if (suspect->trend->series == series &&
			    suspect->jump->base == row->base_entry &&
			    metrics_are_alike(suspect->trend->metric, row->metric))
				add_step(steps, suspect, row);
	}
}

static int compare_newest_first(const void *a, const void *b)
{
	return ORDER_OF(((const Suspect *)b)->jump->position, ((const Suspect *)a)->jump->position);
}

GHashTable *edge_steps_find(Analysis *analysis, const GPtrArray *trends)
{
	GHashTable *steps = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
	g_autoptr(GArray) suspects = g_array_new(false, false, sizeof(Suspect));

	for (guint i = 0; i < trends->len; i++) {
		const Trend *trend = trends->pdata[i];

		for (guint j = 0; j < trend->jumps->len; j++)
			g_array_append_vals(
				suspects,
				&(Suspect){ trend, &g_array_index(trend->jumps, Step, j) }, 1);
	}
	g_array_sort(suspects, compare_newest_first);
	for (guint first = 0, end = 0, judged = 0; first < suspects->len && judged < MOST_JUDGED;
	     first = end, judged++) {
		const Suspect *group = &g_array_index(suspects, Suspect, first);
		const Entry *head = group->jump->head, *base = group->jump->base;
		bool had_head = head->runs->len > 0, had_base = base->runs->len > 0;

		while (end < suspects->len && group[end - first].jump->head == head)
			end++;
		judge(steps, analysis, group, end - first);
		if (!had_head)
			analysis_release(analysis, head);
		if (!had_base)
			analysis_release(analysis, base);
	}
	return steps;
}
