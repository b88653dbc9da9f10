#include "analysis/suite_mean.h"
#include "core/base/text.h"
#include "core/model/unit.h"
#include "site/links.h"
#include "site/pages/axis.h"
#include "site/pages/overview.h"
#include "site/pages/pages.h"
#include "site/pages/trend_chart.h"
#include "site/pages/variables.h"

#define TABLE_PATH "catalog/suite.js"
/* More series make a table. Cards then serve only readers who run no script. */
#define MOST_WITHOUT_TABLE 12
#define MOST_CARDS 48
#define FEWEST_IN_A_MEAN 5
#define LEAST_MEAN_SPAN 0.06

static json_t *describe_card(const Builder *builder, const PeriodSeries *series, Range shown)
{
	json_t *card = variables_of_series(series->like);
	Batch newest = batch_find(builder, builder->main_line->pdata[series->newest], series->like);

	json_object_update_new(
		card,
		json_pack("{s:b,s:s,s:o,s:O?,s:o}", "ok", !batch_failed(newest), "status",
			  status_name(newest.runs[0]->status), "view_url", batch_view_link(newest),
			  "scaling_url",
			  json_object_get(builder->scalings, series->like->benchmark), "trend",
			  series->trends->len
				  ? sparkline_describe(builder, series->trends->pdata[0], shown)
				  : json_null()));
	return card;
}

/* Whatever gets no card is still named, so that every benchmark's page can be reached. */
static void add_cards(const Builder *builder, const Period *recent, json_t *data)
{
	g_autoptr(GPtrArray) benchmarks = benchmarks_list(builder);
	g_autoptr(GHashTable) named = text_table_new();
	json_t *cards = json_array(), *others = json_array(), *removed = json_array();

	for (guint i = 0; i < recent->series->len; i++) {
		const PeriodSeries *series = recent->series->pdata[i];

		if (window_count_missed(recent->window, series->series))
			continue;
		if (json_array_size(cards) < MOST_CARDS)
			json_array_append_new(cards, describe_card(builder, series, recent->shown));
		else
			json_array_append_new(others, variables_of_series(series->like));
		g_hash_table_add(named, site_benchmark_folder(series->like));
	}
	for (guint i = 0; i < benchmarks->len; i++)
		if (g_hash_table_add(named, site_benchmark_folder(benchmarks->pdata[i])))
			json_array_append_new(removed, variables_of_series(benchmarks->pdata[i]));
	json_array_extend(others, removed);
	json_object_update_new(data, json_pack("{s:o,s:o,s:o}", "cards", cards, "other_benchmarks",
					       others, "removed", removed));
	json_object_set_new(data, "lacks_cards",
			    json_boolean(json_array_size(others) > json_array_size(removed)));
}

static json_t *describe_mean(const Builder *builder, const Period *recent)
{
	g_autoptr(GPtrArray) trends = period_trends(recent);
	g_autoptr(SuiteMean) mean = suite_mean_new(recent->window, trends);
	guint count = recent->shown.end - recent->shown.first;

	if (!mean || mean->count < FEWEST_IN_A_MEAN || count < 2)
		return json_null();

	g_autoptr(GString) path = g_string_new(NULL);
	json_t *json = chart_describe_frame(builder, recent->shown);
	Axis axis = axis_new();

	for (guint i = 0; i < count; i++)
		axis_cover(&axis, 100 * mean->levels[i]);
	axis_pad(&axis, LEAST_MEAN_SPAN);
	for (guint i = 0; i < count; i++)
		path_append(path, i ? 'L' : 'M',
			    chart_place_position(recent->shown, recent->shown.first + i),
			    axis_place(axis, 100 * mean->levels[i]));
	json_object_update_new(json,
			       json_pack("{s:s,s:o,s:o,s:o,s:s}", "metric", mean->metric->metric,
					 "count", variables_amount(mean->count, UNIT_COUNT),
					 "change", variables_change(mean->levels[count - 1] - 1),
					 "ticks", axis_ticks(axis, "%"), "path", path->str));
	return json;
}

bool overview_add_suite(const Builder *builder, const Period *recent,
			const Outstanding *outstanding, json_t *data, GError **error)
{
	bool has_table = builder->is_wide ||
			 (builder->has_scripts && recent->series->len > MOST_WITHOUT_TABLE);

	if (!builder->is_wide)
		add_cards(builder, recent, data);
	json_object_set_new(data, "has_table", json_boolean(has_table));
	json_object_set_new(data, "mean", describe_mean(builder, recent));
	if (!has_table)
		return builder_remove(builder, TABLE_PATH, error);

	g_autoptr(json_t) table = suite_table_describe(builder, recent, outstanding);
	return builder_write_data(builder, TABLE_PATH, table, error);
}
