/* The pages of one benchmark with its parameters: its recent revisions, and each month's. */
#include "core/base/interrupt.h"
#include "core/base/text.h"
#include "core/store/run_json.h"
#include "site/links.h"
#include "site/pages/pages.h"
#include "site/pages/trend_chart.h"
#include "site/pages/variables.h"

#define RECENT_NAME "index"
#define STEPS_LISTED 50
#define STEPS_EXPLAINED 3
/* More would be no tabs, but a second overview. */
#define MOST_SIBLINGS 24

Run *benchmark_run_new(json_t *series)
{
	Run *run = run_new();

	run->benchmark = g_strdup(json_tree_get_text(series, "benchmark", ""));
	run->variant = g_strdup(DEFAULT_NAME);
	run->environment = g_strdup(DEFAULT_NAME);
	params_from_json(run->params, json_object_get(series, "params"));
	return run;
}

static json_t *list_charts(const Builder *builder, const Period *period)
{
	g_autoptr(GHashTable) drawn = text_table_new();
	json_t *charts = json_array();

	for (guint i = 0; i < period->series->len; i++) {
		const PeriodSeries *series = period->series->pdata[i];

		for (guint j = 0; j < series->trends->len; j++) {
			const Measurement *metric = ((Trend *)series->trends->pdata[j])->metric;

			if (g_hash_table_add(drawn,
					     g_strjoin("\n", metric->metric, metric->unit, NULL)))
				json_array_append_new(
					charts, trend_chart_describe(builder, period, metric));
		}
	}
	return charts;
}

/* The nearest earlier run of the series that did not fail. It may have no runs. */
static Batch find_previous(const Builder *builder, const Window *window, const Series *series,
			   guint position)
{
	while (position-- > window->read.first) {
		const Level *level = window_level(window, position, series);

		if (level && level->context->status == STATUS_OK)
			return batch_find(builder, window_entry(window, position), series->like);
	}
	return (Batch){ 0 };
}

static json_t *describe_revision(const Builder *builder, const Window *window, const Series *series,
				 guint position)
{
	const Entry *entry = window_entry(window, position);
	Batch batch = batch_find(builder, entry, series->like);
	Batch base = find_previous(builder, window, series, position);

	return json_pack("{s:o,s:o,s:o,s:b,s:s,s:o,s:o,s:o}", "name", variables_name(entry),
			 "subject", json_tree_text(entry->revision->subject), "url",
			 variables_run_link(batch.runs[0]), "ok", !batch_failed(batch), "status",
			 status_name(batch.runs[0]->status), "headline",
			 variables_headline(batch_headline(batch)), "view_url",
			 batch_view_link(batch), "diff_url", batch_diff_link(base, batch));
}

static json_t *list_series(const Builder *builder, const Period *period)
{
	json_t *list = json_array();

	for (guint i = 0; i < period->series->len; i++) {
		const PeriodSeries *series = period->series->pdata[i];
		json_t *json = variables_of_series(series->like), *revisions = json_array();

		for (guint at = period->shown.end; at-- > period->shown.first;)
			if (window_level(period->window, at, series->series))
				json_array_append_new(revisions,
						      describe_revision(builder, period->window,
									series->series, at));
		json_object_set_new(json, "revisions", revisions);
		json_array_append_new(list, json);
	}
	return list;
}

/* Writes NAME.html and NAME.csv. */
static bool write_period(Builder *builder, const Period *period, const Run *like, const char *name,
			 json_t *data, GError **error)
{
	g_autofree char *folder = site_benchmark_folder(like);
	g_autofree char *page = g_strdup_printf("%s/%s.html", folder, name);
	g_autofree char *table = g_strdup_printf("%s/%s.csv", folder, name);
	g_autofree char *params = params_format(like->params);
	g_autoptr(GString) csv = period_format_csv(builder, period);
	guint explained = g_str_equal(name, RECENT_NAME) ? STEPS_EXPLAINED : 0;

	json_object_update_new(data, json_pack("{s:s,s:s,s:s,s:o,s:o,s:b}", "benchmark",
					       like->benchmark, "params", params, "csv_url", table,
					       "charts", list_charts(builder, period), "series",
					       list_series(builder, period), "has_many_series",
					       period->series->len > 1));
	steps_describe(builder, period, STEPS_LISTED, explained, data);
	return builder_write_file(builder, table, span_of_string(csv), error) &&
	       builder_write_page(builder, PAGE_BENCHMARK, page, data, error);
}

bool benchmark_month_write(Builder *builder, const Period *period, const Run *like,
			   const char *month, GError **error)
{
	g_autoptr(GPtrArray) series = g_ptr_array_new();
	g_autoptr(json_t) data = json_pack("{s:s}", "month", month);

	for (guint i = 0; i < period->series->len; i++)
		if (runs_share_benchmark(((PeriodSeries *)period->series->pdata[i])->like, like))
			g_ptr_array_add(series, period->series->pdata[i]);
	return write_period(builder, &(Period){ period->window, period->shown, series }, like,
			    month, data, error);
}

static bool sweep_folder(const Builder *builder, const char *folder, const json_t *months,
			 GError **error)
{
	g_autoptr(GHashTable) kept = text_table_new();

	for (size_t i = 0; i <= json_array_size(months); i++) {
		const char *month = json_string_value(json_array_get(months, i));

		g_hash_table_add(kept, g_strconcat(month ? month : RECENT_NAME, ".html", NULL));
		g_hash_table_add(kept, g_strconcat(month ? month : RECENT_NAME, ".csv", NULL));
	}
	return builder_sweep(builder, folder, kept, error);
}

static bool write_recent(Builder *builder, const Run *like, json_t *siblings, GError **error)
{
	g_autofree char *folder = site_benchmark_folder(like);
	g_autofree char *stamp_path = g_build_filename(folder, SITE_STAMP_NAME, NULL);
	json_t *benchmark = json_object_get(builder->benchmarks, folder);
	json_t *months = json_object_get(benchmark, "months");
	Range shown = range_ending((guint)json_integer_value(json_object_get(benchmark, "end")),
				   RECENT_REVISIONS);
	g_autoptr(json_t) data =
		json_pack("{s:O,s:O,s:O?}", "months", months, "siblings", siblings, "scaling_url",
			  json_object_get(builder->scalings, like->benchmark));
	DigestText stamp = digest_format(digest_add_json(period_digest(builder, shown), data));
	g_autoptr(GBytes) former = builder_recall(builder, stamp_path);

	if (former && span_is(span_of_bytes(former), stamp.text))
		return true;

	/* The sweep takes the old stamp too, so a page that is cut short is made again. */
	g_autoptr(Period) period = period_new(builder, shown, like);
	return sweep_folder(builder, folder, months, error) &&
	       write_period(builder, period, like, RECENT_NAME, data, error) &&
	       builder_write_file(builder, stamp_path, span_of(stamp.text), error);
}

json_t *benchmark_list_siblings(const GPtrArray *benchmarks, guint index)
{
	Run *const *runs = (Run *const *)benchmarks->pdata;
	guint first = index, end = index + 1;
	json_t *list = json_array();

	while (first > 0 && end - first <= MOST_SIBLINGS &&
	       g_str_equal(runs[first - 1]->benchmark, runs[index]->benchmark))
		first--;
	while (end < benchmarks->len && end - first <= MOST_SIBLINGS &&
	       g_str_equal(runs[end]->benchmark, runs[index]->benchmark))
		end++;
	for (guint i = first; end - first > 1 && end - first <= MOST_SIBLINGS && i < end; i++) {
		json_t *sibling = variables_of_series(runs[i]);

		json_object_set_new(sibling, "is_current", json_boolean(i == index));
		json_array_append_new(list, sibling);
	}
	return list;
}

static int compare_benchmarks(const void *a, const void *b)
{
	return run_compare_series(*(Run *const *)a, *(Run *const *)b);
}

GPtrArray *benchmarks_list(const Builder *builder)
{
	GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
	const char *folder;
	json_t *benchmark;

	json_object_foreach(builder->benchmarks, folder, benchmark)
		g_ptr_array_add(runs, benchmark_run_new(json_object_get(benchmark, "series")));
	g_ptr_array_sort(runs, compare_benchmarks);
	return runs;
}

bool benchmark_pages_write(Builder *builder, GError **error)
{
	if (builder->is_wide)
		return wide_benchmark_pages_write(builder, error);

	g_autoptr(GPtrArray) benchmarks = benchmarks_list(builder);
	g_autoptr(GHashTable) kept = text_table_new();

	if (!builder_remove(builder, PAGE_RECORDS "/" WIDE_RECORD, error))
		return false;
	for (guint i = 0; i < benchmarks->len; i++) {
		g_autoptr(json_t) siblings = benchmark_list_siblings(benchmarks, i);
		g_autofree char *folder = site_benchmark_folder(benchmarks->pdata[i]);

		g_hash_table_add(kept, g_path_get_basename(folder));
		if (!interrupt_check(error) ||
		    !write_recent(builder, benchmarks->pdata[i], siblings, error))
			return false;
	}
	return builder_sweep(builder, "bench", kept, error);
}
