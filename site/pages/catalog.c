/* What the viewer knows of a site: scripts that list its series, and its revisions by month. */
#include "analysis/settings.h"
#include "site/links.h"
#include "site/pages/pages.h"
#include "site/pages/variables.h"

static bool write_script(const Builder *builder, const char *name, const json_t *contents,
			 GError **error)
{
	g_autofree char *path = g_strdup_printf("catalog/%s.js", name);
	g_autofree char *text = json_dumps(contents, JSON_COMPACT | JSON_ENSURE_ASCII);
	g_autofree char *script = g_strdup_printf("flamedexCatalog(\"%s\", %s);\n", name, text);

	return builder_write_file(builder, path, span_of(script), error);
}

void catalog_note_series(Builder *builder, const Run *like)
{
	g_autofree char *key = site_series_key(like);
	g_autofree char *folder = site_benchmark_folder(like);

	if (!json_object_get(builder->series, key))
		json_object_set_new(builder->series, key,
				    json_pack("{s:s,s:o,s:o}", "key", key, "title",
					      variables_text_take(run_title(like)), "url",
					      json_sprintf("%s/index.html", folder)));
}

/* The profile called `name` of the nearest ancestor that the run was paired with, or NULL. */
static json_t *describe_paired(const Run *run, const char *name)
{
	const PairedRun *nearest = NULL;

	for (guint i = 0; i < run->pairs->len; i++) {
		const PairedRun *pair = run->pairs->pdata[i];

		if (pair->distance && references_find(pair->stored_profiles, name) &&
		    (!nearest || pair->distance < nearest->distance))
			nearest = pair;
	}
	if (!nearest)
		return NULL;
	return json_pack("{s:o,s:s}", "base", variables_text_take(revision_slug(nearest->base)),
			 "id", references_find(nearest->stored_profiles, name)->id);
}

static json_t *describe_run(const Run *run)
{
	g_autofree char *key = site_series_key(run);
	json_t *profiles = json_array();

	for (guint i = 0; i < run->profiles->len; i++) {
		const Reference *profile = &g_array_index(run->profiles, Reference, i);

		json_array_append_new(profiles, json_pack("{s:s,s:s,s:o*}", "name", profile->name,
							  "id", profile->id, "paired",
							  describe_paired(run, profile->name)));
	}
	return json_pack("{s:s,s:o}", "series", key, "profiles", profiles);
}

/* Those that have profiles. Without any, the entry is not loaded. */
static json_t *list_runs(const Builder *builder, const Entry *entry)
{
	const Summary *summary = analysis_summary(builder->analysis, entry);
	json_t *list = json_array();
	guint level = 0;

	while (level < summary->count && !summary->levels[level].context->has_profiles)
		level++;
	if (level == summary->count)
		return list;

	const GPtrArray *runs = analysis_runs(builder->analysis, entry);
	for (guint i = 0; i < runs->len; i++)
		if (((const Run *)runs->pdata[i])->profiles->len)
			json_array_append_new(list, describe_run(runs->pdata[i]));
	return list;
}

json_t *catalog_describe_entry(const Builder *builder, const Entry *entry, guint order)
{
	json_t *labels = json_array(), *runs = list_runs(builder, entry);

	for (guint i = 0; i < entry->labels->len; i++)
		json_array_append_new(labels, json_string(entry->labels->pdata[i]));

	const Entry *older = entry->older;
	g_autofree char *older_slug = older ? revision_slug(older->revision->id) : NULL;

	return json_pack("{s:s,s:o,s:o,s:o,s:I,s:I,s:b,s:o,s:o,s:o,s:s*,s:s*,s:i}", "id",
			 entry->revision->id, "name", variables_name(entry), "slug",
			 variables_text_take(revision_slug(entry->revision->id)), "subject",
			 json_tree_text(entry->revision->subject), "time",
			 (json_int_t)entry->time_ms, "order", (json_int_t)order, "main",
			 entry_is_on_main_line(entry), "pr",
			 entry->pull_request ? json_integer(entry->pull_request) : json_null(),
			 "labels", labels, "runs", runs, "older", older_slug, "olderMonth",
			 older ? older->month : NULL, "unmeasured", entry->unmeasured);
}

bool catalog_write_month(const Builder *builder, const Month *month, json_t *revisions,
			 GError **error)
{
	g_autoptr(json_t) contents = json_pack("{s:O}", "revisions", revisions);

	return write_script(builder, month->name, contents, error);
}

bool catalog_write_index(const Builder *builder, GError **error)
{
	json_t *months = json_array(), *series = json_array(), *one;
	json_t *rules = json_object_get(
		events_get(builder->history->events, EVENT_SETTING, SETTING_RENAME), "rules");
	const char *key;

	for (guint i = 0; i < builder->months->len; i++)
		json_array_append_new(months,
				      json_string(g_array_index(builder->months, Month, i).name));
	json_object_foreach(builder->series, key, one)
		json_array_append(series, one);

	g_autoptr(json_t) contents =
		json_pack("{s:s,s:s,s:s,s:o,s:o,s:o}", "project",
			  json_tree_get_text(builder->project, "name", UNNAMED_PROJECT),
			  "sourceUrl", json_tree_get_text(builder->project, "source-url", ""),
			  "commitUrl", json_tree_get_text(builder->project, "commit-url", ""),
			  "renames", json_is_array(rules) ? json_incref(rules) : json_array(),
			  "series", series, "months", months);
	return write_script(builder, "index", contents, error);
}
