/* assets/pages/data.js has the types of what is written here. */
#include "site/pages/trend_data.h"

#include "analysis/gap.h"
#include "core/base/text.h"
#include "site/links.h"
#include "site/pages/trend_chart.h"
#include "site/pages/variables.h"

#define SHARDS 12

guint trend_data_shard(const char *benchmark_folder)
{
	return (guint)(digest_add_text(0, benchmark_folder) % SHARDS);
}

static json_t *describe_step(const Builder *builder, const Step *step)
{
	json_t *json = step_summarize(step);

	json_object_update_new(
		json, json_pack("{s:o,s:s,s:o,s:o,s:o,s:o,s:o,s:s,s:o}", "key",
				variables_text_take(site_series_key(step->series->like)), "metric",
				step->metric->metric, "at",
				variables_text_take(revision_slug(step->entry->revision->id)),
				"ratio", json_tree_number(step->after / step->before), "before",
				variables_amount(step->before, step->metric->unit), "after",
				variables_amount(step->after, step->metric->unit), "base",
				variables_text_take(revision_short_name(step->base_id)), "kind",
				step_kind_name(step->kind), "diff",
				builder->is_wide ? step_diff_link(builder, step) : json_null()));
	g_autofree char *gap =
		gap_describe(step->base_id, step->head->revision->id, step->unmeasured);
	json_tree_set_text(json, "gap", gap);
	json_tree_set_text(json, "otherCause", step_describe_other_cause(step));
	if (step->head_position > step->base_position + 1 && step->kind != STEP_CREEP)
		json_object_set_new(json, "suspects",
				    json_integer(step->head_position - step->base_position));
	return json;
}

bool trend_data_write_changes(const Builder *builder, const Period *period, const char *folder,
			      GError **error)
{
	g_autofree char *path = g_build_filename(folder, "changes.js", NULL);
	g_autoptr(Changes) changes = period_changes(period);
	json_t *revisions = json_array(), *steps = json_array();
	g_autoptr(json_t) data =
		json_pack("{s:o,s:o,s:o}", "revisions", revisions, "steps", steps, "shifts",
			  suite_shifts_describe(builder, changes, G_MAXUINT));

	for (guint i = period->shown.first; i < period->shown.end; i++) {
		const Entry *entry = builder->main_line->pdata[i];

		json_array_append_new(
			revisions,
			json_pack("{s:o,s:o,s:o,s:o,s:s,s:I,s:s?}", "id",
				  json_tree_text(entry->revision->id), "slug",
				  variables_text_take(revision_slug(entry->revision->id)), "name",
				  variables_name(entry), "subject",
				  json_tree_text(entry->revision->subject), "month", entry->month,
				  "time", (json_int_t)entry->time_ms, "label",
				  entry->labels->len ? entry->labels->pdata[0] : NULL));
	}
	for (guint i = 0; i < changes->steps->len; i++)
		json_array_append_new(
			steps, describe_step(builder, &g_array_index(changes->steps, Step, i)));
	return builder_write_data(builder, path, data, error);
}

/* Pairs that reach far back correct the ratios that they span, so chains depend on later points. */
Digest trend_data_digest(const Builder *builder, const Period *period)
{
	Digest digest =
		digest_add_number(builder->page_inputs, period->shown.end - period->shown.first);

	for (guint at = period->shown.first; at < period->shown.end; at++) {
		const Summary *summary = window_summary(period->window, at);

		for (guint i = 0; i < summary->count; i++)
			if (summary->levels[i].context->links)
				return period_digest(builder, period->shown);
	}
	for (guint at = period->window->read.first; at < period->shown.end; at++)
		digest = digest_add_entry(digest, builder->main_line->pdata[at]);
	return digest;
}

static void note(json_t *trend, const char *key, guint index, json_t *value_take)
{
	char name[sizeof("4294967295")];

	g_snprintf(name, sizeof(name), "%u", index);
	if (!json_object_get(trend, key))
		json_object_set_new(trend, key, json_object());
	json_object_set_new(json_object_get(trend, key), name, value_take);
}

static void note_novelties(json_t *json, guint index, const Point *point, const Point *previous)
{
	const Run *conditions = point->level->context->conditions;

	if (point->new_workload)
		note(json, "workloads", index, json_true());
	if (point->new_machine)
		note(json, "machines", index, json_tree_text(conditions->machine.cpu));
	if (point->new_toolchain)
		note(json, "toolchains", index, json_tree_text(conditions->toolchain));
	if (point->is_chained)
		note(json, "ratios", index, json_tree_number(point->value / previous->value));
}

static json_t *describe_trend(const Trend *whole, const Window *window)
{
	g_autoptr(Trend) trend = trend_excerpt(whole, window);
	const Point *previous = NULL, *newest = NULL;
	json_t *values = json_array(), *json = json_pack("{s:o}", "values", values);

	for (guint i = 0; i < trend->points->len; i++) {
		const Point *point = trend_point(trend, i);
		guint index = point->position - window->shown.first;

		if (!point->metric)
			continue;
		if (point->position >= window->shown.first) {
			while (json_array_size(values) < index)
				json_array_append_new(values, json_null());
			json_array_append_new(values, json_tree_number(point->raw));
			if (previous)
				note_novelties(json, index, point, previous);
			newest = point;
		}
		previous = point;
	}

	const Measurement *metric = newest ? newest->metric : trend->metric;
	json_object_update_new(json, json_pack("{s:s,s:s,s:b,s:b}", "metric", metric->metric,
					       "unit", metric->unit, "exact", metric->exact,
					       "higher", metric->better == BETTER_HIGHER));
	return json;
}

static json_t *describe_series(const PeriodSeries *series, const Window *window)
{
	json_t *trends = json_array();
	json_t *json = json_pack("{s:o,s:s,s:s,s:o}", "key",
				 variables_text_take(site_series_key(series->like)), "variant",
				 series->like->variant, "env", series->like->environment, "trends",
				 trends);

	for (guint i = 0; i < series->trends->len; i++)
		json_array_append_new(trends, describe_trend(series->trends->pdata[i], window));
	for (guint at = window->shown.first; at < window->shown.end; at++) {
		const Level *level = window_level(window, at, series->series);

		if (level && level->context->status != STATUS_OK)
			note(json, "failures", at - window->shown.first,
			     json_string(status_name((Status)level->context->status)));
		if (level && level->context->has_profiles)
			note(json, "profiles", at - window->shown.first, json_true());
	}
	return json;
}

bool trend_data_write_values(const Builder *builder, const Period *period, const char *folder,
			     GError **error)
{
	g_autoptr(json_t) shards = json_array();

	if (!builder->is_wide) {
		g_autoptr(GHashTable) kept = text_table_new();

		g_hash_table_add(kept, g_strdup("changes.js"));
		return builder_sweep(builder, folder, kept, error);
	}
	for (guint i = 0; i < SHARDS; i++)
		json_array_append_new(shards, json_object());
	for (guint i = 0; i < period->series->len; i++) {
		const PeriodSeries *series = period->series->pdata[i];
		g_autofree char *name = site_benchmark_folder(series->like);
		json_t *shard = json_array_get(shards, trend_data_shard(name));

		if (!json_object_get(shard, name))
			json_object_set_new(shard, name, json_array());
		json_array_append_new(json_object_get(shard, name),
				      describe_series(series, period->window));
	}
	for (guint i = 0; i < SHARDS; i++) {
		g_autofree char *path = g_strdup_printf("%s/%u.js", folder, i);

		if (!builder_write_data(builder, path, json_array_get(shards, i), error))
			return false;
	}
	return true;
}
