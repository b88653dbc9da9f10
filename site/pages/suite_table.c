#include "core/base/text.h"
#include "site/links.h"
#include "site/pages/axis.h"
#include "site/pages/overview.h"
#include "site/pages/pages.h"
#include "site/pages/variables.h"

#define SPARK_POINTS 50
#define SPARK_LEVELS 26

/* A letter for each point's height, 'a' at the top; "!" for a failure, and " " for no point. */
static json_t *spell_sparkline(const Trend *trend, Range shown)
{
	guint span = shown.end - shown.first, count = MIN(span, SPARK_POINTS);
	char letters[SPARK_POINTS + 1] = { 0 };
	Axis axis = axis_new();

	memset(letters, ' ', count);
	for (guint i = trend->first_shown; i < trend->end_shown; i++)
		axis_cover(&axis, trend_point(trend, i)->value);
	axis_pad_for(&axis, trend->metric);
	for (guint i = trend->first_shown; i < trend->end_shown; i++) {
		const Point *point = trend_point(trend, i);
		long level =
			point->metric
				? lround(axis_place(axis, point->value) * (SPARK_LEVELS - 1) / 100)
				: 0;

		letters[(point->position - shown.first) * count / span] =
			(char)(point->metric ? 'a' + level : '!');
	}
	return json_string(letters);
}

/* Keeps each series' largest move, unless an earlier call gave it one of the other verdict. */
static void index_moves(GHashTable *by_series, const GArray *commits)
{
	for (guint i = 0; i < commits->len; i++) {
		const GArray *moves = g_array_index(commits, CommitMoves, i).moves;

		for (guint j = 0; j < moves->len; j++) {
			const Move *move = &g_array_index(moves, Move, j);
			const Move *other = g_hash_table_lookup(by_series, move->step.series);

			if (!other ||
			    (other->step.verdict == move->step.verdict &&
			     change_size(other->remaining) < change_size(move->remaining)))
				g_hash_table_insert(by_series, (void *)move->step.series,
						    (void *)move);
		}
	}
}

/* A row that has a move shows the metric that made it. */
static json_t *describe_row(const Period *recent, const PeriodSeries *series, const Move *move)
{
	const Level *newest = window_level(recent->window, series->newest, series->series);
	const Trend *whole = series->trends->len ? series->trends->pdata[0] : NULL;
	json_t *row = variables_series_names(series->like);

	if (move)
		whole = series_trend(series, move->step.metric);

	g_autoptr(Trend) trend = whole ? trend_excerpt(whole, recent->window) : NULL;
	if (trend)
		json_object_update_new(
			row, json_pack("{s:s,s:s,s:o,s:o}", "metric", trend->metric->metric, "unit",
				       trend->metric->unit, "value",
				       json_tree_number(trend_latest(trend)->value), "spark",
				       spell_sparkline(trend, recent->shown)));
	if (move)
		json_object_update_new(row, json_pack("{s:s,s:o}", "verdict",
						      verdict_name(move->step.verdict), "change",
						      json_tree_number(move->remaining)));
	if (newest->context->status != STATUS_OK)
		json_tree_set_text(row, "failure", status_name((Status)newest->context->status));
	if (window_count_missed(recent->window, series->series))
		json_object_set_new(row, "isRemoved", json_true());
	return row;
}

json_t *suite_table_describe(const Builder *builder, const Period *recent,
			     const Outstanding *outstanding)
{
	g_autoptr(GHashTable) moves = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) named = text_table_new();
	json_t *rows = json_array(), *benchmark;
	const char *folder;

	index_moves(moves, outstanding->regressions);
	index_moves(moves, outstanding->improvements);
	for (guint i = 0; i < recent->series->len; i++) {
		const PeriodSeries *series = recent->series->pdata[i];

		json_array_append_new(
			rows,
			describe_row(recent, series, g_hash_table_lookup(moves, series->series)));
		g_hash_table_add(named, site_benchmark_folder(series->like));
	}
	json_object_foreach(builder->benchmarks, folder, benchmark) {
		if (g_hash_table_contains(named, folder))
			continue;

		g_autoptr(Run) like = benchmark_run_new(json_object_get(benchmark, "series"));
		json_t *row = variables_series_names(like);

		json_object_set_new(row, "isRemoved", json_true());
		json_array_append_new(rows, row);
	}
	return rows;
}
