#include "site/links.h"

#include "core/model/slug.h"
#include "core/store/run_json.h"

char *site_revision_page(const char *id)
{
	g_autofree char *slug = revision_slug(id);

	return g_strdup_printf("rev/%s/index.html", slug);
}

/* Titles can be alike where what they name is not, so the hash is of the parts. */
static char *name_parts_take(const char *title, json_t *parts_take)
{
	g_autoptr(json_t) parts = parts_take;
	g_autoptr(GString) text = json_tree_format(parts, false);

	return slug_with_hash(title, span_of_string(text));
}

char *site_benchmark_folder(const Run *run)
{
	g_autofree char *params = params_format(run->params);
	g_autofree char *title = g_strjoin(" ", run->benchmark, params, NULL);
	g_autofree char *slug =
		*params ? name_parts_take(title, json_pack("[o,o]", json_tree_text(run->benchmark),
							   params_to_json(run->params)))
			: slug_of(run->benchmark);

	return g_strconcat("bench/", slug, NULL);
}

char *site_series_key(const Run *run)
{
	g_autofree char *title = run_title(run);

	if (g_str_equal(title, run->benchmark))
		return slug_of(title);
	return name_parts_take(title,
			       json_pack("[o,o,o,o]", json_tree_text(run->benchmark),
					 params_to_json(run->params), json_tree_text(run->variant),
					 json_tree_text(run->environment)));
}

const Reference *site_find_profile(const Run *run, const char *name)
{
	for (guint i = 0; i < run->profiles->len; i++) {
		const Reference *profile = &g_array_index(run->profiles, Reference, i);

		if (!name || g_str_equal(profile->name, name))
			return profile;
	}
	return NULL;
}

/* The name of the first profile of `head` that `base` has too, or NULL. */
static const char *shared_profile(const Run *base, const Run *head)
{
	for (guint i = 0; i < head->profiles->len; i++) {
		const char *name = g_array_index(head->profiles, Reference, i).name;

		if (site_find_profile(base, name))
			return name;
	}
	return NULL;
}

static void append_key(GString *link, const char *key, const char *value)
{
	if (!value)
		return;
	g_string_append_printf(link, "&%s=", key);
	g_string_append_uri_escaped(link, value, NULL, false);
}

static GString *start_link(EntryRun at, const Reference *profile)
{
	g_autofree char *slug = revision_slug(at.entry->revision->id);
	g_autofree char *series = site_series_key(at.run);
	GString *link = g_string_new("view/index.html#rev=");

	g_string_append(link, slug);
	append_key(link, "month", at.entry->month);
	append_key(link, "series", series);
	append_key(link, "profile", profile->name);
	append_key(link, "id", profile->id);
	return link;
}

char *site_profile_link(EntryRun at, const Reference *profile, const char *function)
{
	GString *link = start_link(at, profile);

	append_key(link, "function", function);
	return g_string_free(link, false);
}

char *site_diff_link(EntryRun base, EntryRun head, const char *profile, const char *function)
{
	const char *name = profile ? profile : shared_profile(base.run, head.run);
	const Reference *before = name ? site_find_profile(base.run, name) : NULL;
	const Reference *after = name ? site_find_profile(head.run, name) : NULL;

	if (!before || !after)
		return NULL;

	GString *link = start_link(head, after);
	g_autofree char *slug = revision_slug(base.entry->revision->id);
	g_autofree char *series =
		run_compare_series(base.run, head.run) ? site_series_key(base.run) : NULL;

	append_key(link, "base", slug);
	append_key(link, "basemonth", base.entry->month);
	append_key(link, "baseseries", series);
	append_key(link, "baseid", before->id);
	append_key(link, "function", function);
	return g_string_free(link, false);
}
