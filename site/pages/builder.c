#include "site/pages/builder.h"

#include "analysis/settings.h"
#include "config.h"
#include "site/pages/period.h"
#include "site/upkeep/budget.h"

#define DEFAULT_ILLUSTRATED 50
/* The part of the budget that the pictures of revisions with many profiles may take. */
#define PICTURES_SHARE 0.25
/* The overview judges these revisions again, after their pages. */
#define NEWEST_KEPT 3

static const char *const template_paths[PAGE_KIND_COUNT] = {
	[PAGE_INDEX] = "index.html",	     [PAGE_MONTH] = "month.html",
	[PAGE_BENCHMARK] = "benchmark.html", [PAGE_SCALING] = "scaling.html",
	[PAGE_REVISION] = "revision.html",   [PAGE_REDIRECT] = "redirect.html",
	[PAGE_VIEWER] = "viewer.html",	     [PAGE_BISECTION] = "bisect.html",
	[PAGE_COMPARE] = "compare.html",     [PAGE_WIDE_BENCHMARK] = "wide_benchmark.html",
};

bool site_check_theme(const Theme *theme, GError **error)
{
	for (size_t kind = 0; kind < PAGE_KIND_COUNT; kind++) {
		g_autoptr(Template) template = theme_compile(theme, template_paths[kind], error);

		if (!template)
			return false;
	}
	return true;
}

Digest digest_add_json(Digest digest, const json_t *json)
{
	g_autoptr(GString) text = json_tree_format(json ? json : json_null(), false);

	return digest_add(digest, span_of_string(text));
}

Digest digest_add_entry(Digest digest, const Entry *entry)
{
	if (!entry)
		return digest_add_number(digest, 0);
	digest = digest_add_text(digest_add_number(digest, entry->digest), entry->month);
	digest = digest_add_number(digest_add_text(digest, entry->branch), entry->standing);
	digest = digest_add_number(digest, (uint64_t)entry->unmeasured);
	for (guint i = 0; i < entry->labels->len; i++)
		digest = digest_add_text(digest, entry->labels->pdata[i]);
	return digest;
}

static json_t *setting(const Builder *builder, const char *name)
{
	return events_get(builder->history->events, EVENT_SETTING, name);
}

static void digest_inputs(Builder *builder)
{
	g_autoptr(GPtrArray) paths = theme_paths(builder->theme);
	Digest digest = digest_add_text(0, PACKAGE_VERSION);

	digest = digest_add_json(digest, setting(builder, SETTING_RENAME));
	builder->image_inputs = digest_add(digest, theme_file(builder->theme, THEME_LOGO));
	digest = digest_add_json(builder->image_inputs, builder->project);
	digest = digest_add_json(digest, setting(builder, SETTING_THRESHOLDS));
	for (guint i = 0; i < paths->len; i++)
		if (g_str_has_suffix(paths->pdata[i], ".html"))
			digest = digest_add(digest, theme_file(builder->theme, paths->pdata[i]));
	builder->page_inputs = digest;
}

static void gather_notes(Builder *builder)
{
	g_autoptr(json_t) notes = events_of_type(builder->history->events, EVENT_NOTE);
	const char *subject;
	json_t *note;

	json_object_foreach(notes, subject, note) {
		const char *revision = json_tree_get_text(note, "revision", "");

		if (!json_object_get(builder->notes, revision))
			json_object_set_new(builder->notes, revision, json_array());
		json_array_append(json_object_get(builder->notes, revision), note);
	}
}

static void divide_history(Builder *builder)
{
	Entry **entries = (Entry **)builder->history->entries->pdata;
	guint count = builder->history->entries->len;

	for (guint i = 0, position = builder->main_line->len; i < count;) {
		Month month = { entries[i]->month, entries + i, 0, { position, position } };

		for (; i < count && g_str_equal(entries[i]->month, month.name); i++, month.count++)
			position -= entry_is_on_main_line(entries[i]);
		month.range.first = position;
		g_array_append_val(builder->months, month);
	}
}

/* The main line is counted by itself, so that a burst of pull requests costs it no pictures. */
static void choose_illustrated(Builder *builder)
{
	uint64_t most, on_main_line = 0;

	if (!span_to_u64(span_of(json_tree_get_text(builder->project, "images", "")), &most))
		most = DEFAULT_ILLUSTRATED;

	uint64_t budget = budget_get(builder->history->events);
	builder->picture_allowance_bytes =
		(uint64_t)(PICTURES_SHARE * (double)(budget ? budget : BUDGET_DEFAULT_BYTES)) /
		MAX(most, 1);

	json_int_t cap =
		json_integer_value(json_object_get(setting(builder, SETTING_IMAGES), "most"));
	if (cap > 0)
		most = MIN(most, (uint64_t)cap);
	for (guint i = 0; i < builder->history->entries->len; i++) {
		Entry *entry = builder->history->entries->pdata[i];
		uint64_t newer = entry_is_on_main_line(entry) ? on_main_line++ : i;

		if (newer < most || entry->labels->len)
			g_hash_table_add(builder->illustrated, entry);
	}
}

static bool load_settings(Builder *builder, GError **error)
{
	builder->project = setting(builder, SETTING_PROJECT);
	if (!(builder->theme =
		      theme_restore(builder->store, setting(builder, SETTING_THEME), error)) ||
	    !(builder->renamer = site_renamer(setting(builder, SETTING_RENAME), error)))
		return false;
	for (size_t kind = 0; kind < PAGE_KIND_COUNT; kind++)
		if (!(builder->templates[kind] =
			      theme_compile(builder->theme, template_paths[kind], error)))
			return false;
	return true;
}

bool builder_init(Builder *builder, Store *store, SiteScope scope, GError **error)
{
	*builder = (Builder){
		.store = store,
		.scope = scope,
		.months = g_array_new(false, false, sizeof(Month)),
		.illustrated = g_hash_table_new(NULL, NULL),
		.notes = json_object(),
		.series = json_object(),
		.benchmarks = json_object(),
		.scalings = json_object(),
	};
	builder->history = history_read_outline(
		store, scope == SITE_ALL_PAGES ? OUTLINE_FROM_RUNS : OUTLINE_FROM_SUMMARIES, error);
	if (!builder->history || !load_settings(builder, error))
		return false;
	builder->analysis = analysis_new(builder->history, NULL,
					 scope == SITE_ALL_PAGES ? ANALYSIS_FROM_RUNS
								 : ANALYSIS_FROM_SUMMARIES);
	builder->main_line = analysis_main_line(builder->analysis);
	builder->has_scripts = span_find(theme_file(builder->theme, "scripts.html"), "<script");
	gather_notes(builder);
	divide_history(builder);
	choose_illustrated(builder);
	digest_inputs(builder);
	return true;
}

void builder_clear(Builder *builder)
{
	for (size_t kind = 0; kind < PAGE_KIND_COUNT; kind++)
		template_free(builder->templates[kind]);
	theme_free(builder->theme);
	renamer_free(builder->renamer);
	g_clear_pointer(&builder->months, g_array_unref);
	g_clear_pointer(&builder->illustrated, g_hash_table_unref);
	json_decref(builder->notes);
	json_decref(builder->series);
	json_decref(builder->benchmarks);
	json_decref(builder->scalings);
	period_free(builder->period);
	analysis_free(builder->analysis);
	history_free(builder->history);
}

void builder_release_runs(const Builder *builder)
{
	for (guint i = NEWEST_KEPT; builder->is_wide && i < builder->history->entries->len; i++)
		analysis_release(builder->analysis, builder->history->entries->pdata[i]);
}

bool builder_write_page(const Builder *builder, PageKind kind, const char *path, json_t *data,
			GError **error)
{
	g_autoptr(GString) root = g_string_new(NULL);

	for (const char *at = path; (at = strchr(at, '/')); at++)
		g_string_append(root, "../");
	json_object_set_new(data, "root", json_string(root->str));
	json_object_set_new(
		data, "project",
		json_string(json_tree_get_text(builder->project, "name", UNNAMED_PROJECT)));
	json_object_set_new(data, "is_wide", json_boolean(builder->is_wide));
	json_object_set_new(data, "has_logo",
			    json_boolean(theme_file(builder->theme, THEME_LOGO).length));

	g_autoptr(GString) page = template_render(builder->templates[kind], data, error);
	return page && builder_write_file(builder, path, span_of_string(page), error);
}
