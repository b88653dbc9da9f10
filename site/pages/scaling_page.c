/*
 * How each benchmark scales with a numeric parameter, at the newest revision that tried several
 * values.
 */
#include "core/base/text.h"
#include "core/model/slug.h"
#include "site/pages/pages.h"
#include "site/pages/scaling.h"
#include "site/pages/variables.h"

/* Each needs two profiles read. */
#define MOST_EXPLAINED 12

static void sweep_free(void *data)
{
	Sweep *sweep = data;

	g_array_unref(sweep->stations);
	g_free(sweep->title);
	g_free(sweep);
}

static bool parameter_counts_workers(const char *name)
{
	static const char *const words[] = {
		"client", "concurren", "connection", "consumer", "core",   "cpu",    "goroutine",
		"job",	  "parallel",  "proc",	     "producer", "thread", "worker",
	};
	g_autofree char *lower = g_ascii_strdown(name, -1);

	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if (strstr(lower, words[i]))
			return true;
	return span_is_any(span_of(lower), TEXT_LIST("j", "np", "ranks", "nodes", "users", "vus"));
}

/* What stays the same along the sweep: "parse size=big [debug]". */
static char *title_without(const Run *run, const char *axis)
{
	g_autoptr(GArray) others = params_new();
	Run rest = *run;

	for (guint i = 0; i < run->params->len; i++)
		if (!g_str_equal(params_at(run->params, i)->name, axis))
			params_set(others, params_at(run->params, i)->name,
				   params_at(run->params, i)->value);
	rest.params = others;
	return run_title(&rest);
}

/* Series are in order of their parameters, numbers by size, so each sweep's stations are too. */
static void add_station(const Builder *builder, GPtrArray *sweeps, GHashTable *by_name,
			Station station, const Param *param)
{
	bool is_parallel = parameter_counts_workers(param->name);

	/* Each revision rewrites these pages, and a wide suite may have hundreds of sizes. */
	if ((builder->is_wide && !is_parallel) ||
	    !span_to_double(span_of(param->value), &station.number) || !isfinite(station.number) ||
	    station.number <= 0)
		return;

	g_autofree char *title = title_without(station.like, param->name);
	g_autofree char *name = g_strjoin("\n", param->name, title, NULL);
	Sweep *sweep = g_hash_table_lookup(by_name, name);

	if (!sweep) {
		sweep = g_new(Sweep, 1);
		*sweep = (Sweep){ param->name, is_parallel, g_steal_pointer(&title),
				  g_array_new(false, false, sizeof(Station)), false };
		g_ptr_array_add(sweeps, sweep);
		g_hash_table_insert(by_name, g_steal_pointer(&name), sweep);
	}
	station.value = param->value;
	sweep->has_result |= station.ok;
	g_array_append_val(sweep->stations, station);
}

/* Of the benchmarks that have no page yet, in order. Their stations lack their runs. */
static GPtrArray *find_sweeps(const Builder *builder, const Summary *summary)
{
	GPtrArray *sweeps = g_ptr_array_new_with_free_func(sweep_free);
	g_autoptr(GHashTable) by_name = text_table_new();

	for (guint i = 0; i < summary->count; i++) {
		const Run *like = summary->keys[i].series->like;
		Station station = { .like = like,
				    .ok = summary->levels[i].context->status == STATUS_OK };

		if (!like->params->len ||
		    summary_find_series(summary, summary->keys[i].series) != i ||
		    json_object_get(builder->scalings, like->benchmark))
			continue;
		for (guint j = 0; j < like->params->len; j++)
			add_station(builder, sweeps, by_name, station, params_at(like->params, j));
	}
	return sweeps;
}

static bool load_stations(const Builder *builder, const Entry *entry, const Sweep *sweep)
{
	for (guint i = 0; i < sweep->stations->len; i++) {
		Station *station = &g_array_index(sweep->stations, Station, i);

		station->batch = batch_find(builder, entry, station->like);
		if (!station->batch.count)
			return false;
	}
	return true;
}

static bool write_pages(Builder *builder, json_t *pages, GHashTable *kept, GError **error)
{
	const char *benchmark;
	json_t *data;

	json_object_foreach(pages, benchmark, data) {
		char *slug = slug_of(benchmark);
		g_autofree char *path = g_strdup_printf("scaling/%s/index.html", slug);

		g_hash_table_add(kept, slug);
		json_object_set_new(builder->scalings, benchmark, json_string(path));
		if (!builder_write_page(builder, PAGE_SCALING, path, data, error))
			return false;
	}
	return true;
}

static bool write_entry(Builder *builder, const Entry *entry, GHashTable *kept, GError **error)
{
	g_autoptr(GPtrArray) sweeps =
		find_sweeps(builder, analysis_summary(builder->analysis, entry));
	g_autoptr(json_t) pages = json_object();

	for (guint i = 0; i < sweeps->len; i++) {
		const Sweep *sweep = sweeps->pdata[i];
		const char *benchmark = sweep_station(sweep, 0)->like->benchmark;

		if (sweep->stations->len < 2 || !sweep->has_result ||
		    !load_stations(builder, entry, sweep))
			continue;
		if (!json_object_get(pages, benchmark))
			json_object_set_new(
				pages, benchmark,
				json_pack("{s:s,s:o,s:[]}", "benchmark", benchmark, "revision",
					  variables_of_entry(builder, entry), "sweeps"));

		json_t *list = json_object_get(json_object_get(pages, benchmark), "sweeps");
		json_array_append_new(list, sweep_describe(builder, sweep,
							   json_array_size(list) < MOST_EXPLAINED));
	}
	if (json_object_size(pages))
		builder_release_runs(builder);
	return write_pages(builder, pages, kept, error);
}

bool scaling_pages_write(Builder *builder, GError **error)
{
	const GPtrArray *entries = builder->history->entries;
	Range recent = range_ending(builder->main_line->len, RECENT_REVISIONS);
	g_autoptr(GHashTable) kept = text_table_new();

	for (guint i = recent.end; i-- > recent.first;)
		if (!write_entry(builder, builder->main_line->pdata[i], kept, error))
			return false;
	for (guint i = 0; i < MIN(entries->len, RECENT_REVISIONS); i++)
		if (!entry_is_on_main_line(entries->pdata[i]) &&
		    !write_entry(builder, entries->pdata[i], kept, error))
			return false;
	return builder_sweep(builder, "scaling", kept, error);
}
