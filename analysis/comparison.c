#include "analysis/comparison.h"

#include "analysis/gap.h"
#include "analysis/separate_jobs.h"
#include "core/base/text.h"

typedef struct {
	Analysis *analysis;
	Side base, head;
	RowOptions options;
	GHashTable *paired; /* rows that pairs decide, by the measurement that names them */
	GPtrArray *rows, *unpaired;
} Comparer;

/* A run's environment that would be in the series of `key` but for that, or NULL. */
static const char *find_other_environment(const GPtrArray *runs, const Run *key)
{
	Run least = *key;

	least.environment = "";

	RunGroup next = run_group_find(runs, &least);
	if (!next.runs)
		return NULL;
	least.environment = next.runs[0]->environment;
	return run_compare_series(next.runs[0], &least) == 0 ? least.environment : NULL;
}

static Row *steal_paired(const Comparer *comparer, RunGroup group, const Measurement *metric)
{
	void *row = NULL;

	if (metric)
		g_hash_table_steal_extended(comparer->paired,
					    run_group_read_like(group, metric).measurement, NULL,
					    &row);
	return row;
}

/* What a script of the user's own reports is "custom", and it may well do fixed work. */
static bool is_whole_harness(const GPtrArray *runs, const Run *key)
{
	for (guint i = 0; g_strcmp0(key->section, key->benchmark) == 0 && i < runs->len; i++) {
		const Run *run = runs->pdata[i];

		if (run->measurements->len && g_strcmp0(run->section, key->section) == 0 &&
		    g_strcmp0(run->collector, "custom") != 0)
			return true;
	}
	return false;
}

static void add_row(const Comparer *comparer, RunGroup base, RunGroup head,
		    const Measurement *metric)
{
	Row *row = steal_paired(comparer, head, metric);

	if (!row && !run_group_failed(head))
		row = steal_paired(comparer, base, metric);
	if (!row) {
		row = row_new(base, head, metric, &comparer->options);
		g_ptr_array_add(comparer->unpaired, row);
	}
	if (row->pair_is_reversed)
		row->head = head;
	else if (row->pair)
		row->base = base;
	row->is_whole_harness = !metric && is_whole_harness(comparer->head.runs, row->key);
	if (row->obstacle == OBSTACLE_NO_BASE_RUN)
		row->other_environment = find_other_environment(comparer->base.runs, row->key);
	g_ptr_array_add(comparer->rows, row);
}

static void add_series(const Comparer *comparer, RunGroup base, RunGroup head)
{
	g_autoptr(GPtrArray) metrics = g_ptr_array_new();

	run_group_gather_metrics(head, metrics);
	run_group_gather_metrics(base, metrics);
	for (guint i = 0; i < metrics->len; i++)
		add_row(comparer, base, head, metrics->pdata[i]);
	if (!metrics->len)
		add_row(comparer, base, head, NULL);
}

static char *setting_of(const Run *run)
{
	return g_strconcat(run->variant, "\n", run->environment, NULL);
}

/* A variant or environment in which the head never ran is another job's, and no loss. */
static void add_all_series(const Comparer *comparer)
{
	const GPtrArray *heads = comparer->head.runs, *bases = comparer->base.runs;
	g_autoptr(GHashTable) settings = text_table_new();

	for (RunGroup head = { 0 }; run_group_next(heads, &head);) {
		g_hash_table_add(settings, setting_of(head.runs[0]));
		add_series(comparer, run_group_find(bases, head.runs[0]), head);
	}
	for (RunGroup base = { 0 }; run_group_next(bases, &base);) {
		g_autofree char *setting = setting_of(base.runs[0]);

		if (g_hash_table_contains(settings, setting) &&
		    !run_group_find(heads, base.runs[0]).count)
			add_series(comparer, base, (RunGroup){ 0 });
	}
}

static void index_paired_take(const Comparer *comparer, GPtrArray *rows_take)
{
	g_autoptr(GPtrArray) rows = rows_take;

	for (guint i = 0; i < rows->len; i++) {
		Row *row = g_steal_pointer(&rows->pdata[i]);

		g_hash_table_insert(comparer->paired, (void *)row->metric, row);
	}
}

static void index_paired(const Comparer *comparer)
{
	const GArray *rules = comparer->options.rules;
	GPtrArray *reversed = paired_rows_judge(comparer->base.runs, comparer->head.id, rules);

	paired_rows_reverse(reversed);
	index_paired_take(comparer, reversed);
	index_paired_take(comparer,
			  paired_rows_judge(comparer->head.runs, comparer->base.id, rules));
}

static Side load_side(Analysis *analysis, Side side, GPtrArray *none)
{
	if (!side.runs)
		side.runs = side.entry ? (GPtrArray *)analysis_runs(analysis, side.entry) : none;
	return side;
}

static Comparison *comparison_new(GPtrArray *base_runs, GPtrArray *head_runs)
{
	Comparison *comparison = g_new(Comparison, 1);

	*comparison = (Comparison){ row_array_new(), base_runs ? g_ptr_array_ref(base_runs) : NULL,
				    head_runs ? g_ptr_array_ref(head_runs) : NULL };
	return comparison;
}

static int count_unmeasured(Analysis *analysis, const Row *row)
{
	if (!row->base_entry)
		return row->pair && row->pair->distance ? (int)row->pair->distance - 1 : 0;
	return gap_count(analysis, row->base_entry, row->head_entry, row->key, row->metric);
}

Comparison *comparison_between(Analysis *analysis, Side base, Side head, bool any_workload)
{
	g_autoptr(GPtrArray) none = g_ptr_array_new();
	g_autoptr(GPtrArray) unpaired = g_ptr_array_new();
	g_autoptr(GHashTable) paired =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)row_free);
	Comparison *comparison = comparison_new(base.runs, head.runs);
	const Comparer comparer = { analysis,
				    load_side(analysis, base, none),
				    load_side(analysis, head, none),
				    { analysis_rules(analysis), any_workload },
				    paired,
				    comparison->rows,
				    unpaired };

	if (base.id)
		index_paired(&comparer);
	add_all_series(&comparer);
	for (guint i = 0; i < comparison->rows->len; i++) {
		Row *row = comparison->rows->pdata[i];

		row->base_id = base.id;
		row->base_entry = base.entry;
		row->head_entry = head.entry;
		row->unmeasured = count_unmeasured(analysis, row);
	}
	separate_jobs_judge(analysis, unpaired);
	return comparison;
}

void comparison_free(Comparison *comparison)
{
	if (!comparison)
		return;
	g_ptr_array_unref(comparison->rows);
	g_clear_pointer(&comparison->base_runs, g_ptr_array_unref);
	g_clear_pointer(&comparison->head_runs, g_ptr_array_unref);
	g_free(comparison);
}
