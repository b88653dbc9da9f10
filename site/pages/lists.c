#include "site/pages/lists.h"

#include "analysis/outstanding.h"
#include "core/base/order.h"
#include "site/pages/pages.h"
#include "site/pages/trend_chart.h"
#include "site/pages/variables.h"

/* Failures and steps come first, and may take more room than plain figures. */
#define FIGURES_IN_A_ROW 3
#define MOST_FIGURES_IN_A_ROW 6
/* There, any few plain figures would say nothing. */
#define MOST_FIGURES_IN_A_WIDE_ROW 2

typedef struct {
	const Builder *builder;
	const Entry *entry;
	const Summary *summary;
	GHashTable *shown; /* series */
	json_t *figures;
} RowMaker;

static void add_figure(const RowMaker *maker, const Level *level, const Step *step, guint most)
{
	LevelKey key = maker->summary->keys[level - maker->summary->levels];

	if (json_array_size(maker->figures) >= most ||
	    !g_hash_table_add(maker->shown, (void *)key.series))
		return;

	json_t *figure = variables_of_title(key.series->like);
	json_object_update_new(
		figure,
		json_pack("{s:o,s:s,s:b,s:o,s:o}", "anchor",
			  variables_anchor(maker->builder, maker->entry, key.series->like),
			  "status", status_name((Status)level->context->status), "ok",
			  level->context->status == STATUS_OK, "headline",
			  key.metric ? json_pack("{s:s,s:o}", "metric", key.metric->metric, "value",
						 variables_amount(level->value, key.metric->unit))
				     : json_null(),
			  "step", step ? step_summarize(step) : json_null()));
	json_array_append_new(maker->figures, figure);
}

static int compare_steps(const void *step_a, const void *step_b)
{
	const Step *a = step_a, *b = step_b;

	if (a->verdict != b->verdict)
		return ORDER_OF(a->verdict, b->verdict);
	return ORDER_OF(change_size(step_change(b)), change_size(step_change(a)));
}

/* `steps` are in order of weight. */
static json_t *describe_row(const Builder *builder, const Entry *entry, const GArray *steps)
{
	const Summary *summary = analysis_summary(builder->analysis, entry);
	g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
	const RowMaker maker = { builder, entry, summary, shown, json_array() };
	guint most = builder->is_wide ? MOST_FIGURES_IN_A_WIDE_ROW : MOST_FIGURES_IN_A_ROW;
	json_t *row = variables_of_entry(builder, entry);
	guint count = 0;

	for (guint i = 0; i < summary->count; i++)
		if (summary->levels[i].context->status != STATUS_OK)
			add_figure(&maker, &summary->levels[i], NULL, most / 2);
	for (guint i = 0; i < steps->len; i++) {
		const Step *step = &g_array_index(steps, Step, i);

		if (step->entry == entry)
			add_figure(&maker, summary_find(summary, step->series, step->metric), step,
				   most);
	}
	for (guint i = 0; i < summary->count; i++) {
		if (i > 0 && summary->keys[i].series == summary->keys[i - 1].series)
			continue;
		count++;
		add_figure(&maker, &summary->levels[i], NULL,
			   builder->is_wide ? 0 : FIGURES_IN_A_ROW);
	}
	json_object_set_new(row, "runs", maker.figures);
	json_object_set_new(row, "more_runs", variables_more(count, g_hash_table_size(shown)));
	return row;
}

json_t *revision_list_describe(const Builder *builder, const GPtrArray *entries,
			       const Period *period)
{
	g_autoptr(Changes) changes = period_changes(period);
	json_t *rows = json_array();

	g_array_sort(changes->steps, compare_steps);
	for (guint i = 0; i < entries->len; i++)
		json_array_append_new(rows,
				      describe_row(builder, entries->pdata[i], changes->steps));
	return rows;
}

bool month_page_write(const Builder *builder, const Month *month, const json_t *rows,
		      const char *older, const char *newer, GError **error)
{
	g_autofree char *path = g_strdup_printf("month/%s/index.html", month->name);
	json_t *main_line = json_array(), *apart = json_array();
	g_autoptr(json_t) data =
		json_pack("{s:s,s:s?,s:s?,s:o,s:o}", "month", month->name, "older_month", older,
			  "newer_month", newer, "revisions", main_line, "unmerged", apart);

	for (guint i = 0; i < month->count; i++)
		json_array_append(entry_is_on_main_line(month->entries[i]) ? main_line : apart,
				  json_array_get(rows, i));
	return builder_write_page(builder, PAGE_MONTH, path, data, error);
}
