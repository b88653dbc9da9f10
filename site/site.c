#include "site/site.h"

#include "core/base/text.h"
#include "core/model/slug.h"
#include "site/bisect/page.h"
#include "site/links.h"
#include "site/pages/pages.h"
#include "site/report/report.h"

static bool write_assets(const Builder *builder, GError **error)
{
	g_autoptr(GPtrArray) paths = theme_paths(builder->theme);
	g_autoptr(GHashTable) kept = text_table_new();

	for (guint i = 0; i < paths->len; i++) {
		Span path = span_of(paths->pdata[i]), name;

		if (!span_take_prefix(&path, "assets/") || !span_next_field(&path, '/', &name))
			continue;
		if (!builder_write_file(builder, paths->pdata[i],
					theme_file(builder->theme, paths->pdata[i]), error))
			return false;
		g_hash_table_add(kept, span_dup(name));
	}
	return builder_sweep(builder, "assets", kept, error);
}

static bool write_redirect(const Builder *builder, const char *folder, const Entry *entry,
			   GError **error)
{
	g_autofree char *path = g_strconcat(folder, "/index.html", NULL);
	g_autofree char *target = site_revision_page(entry->revision->id);
	g_autofree char *name = revision_short_name(entry->revision->id);
	g_autoptr(json_t) data = json_pack("{s:s,s:s}", "url", target, "name", name);

	return builder_write_page(builder, PAGE_REDIRECT, path, data, error);
}

static bool write_redirects(const Builder *builder, GError **error)
{
	g_autoptr(GHashTable) labels = text_table_new();
	const Entry *latest = history_latest(builder->history);

	for (guint i = 0; i < builder->history->entries->len; i++) {
		const Entry *entry = builder->history->entries->pdata[i];

		for (guint j = 0; j < entry->labels->len; j++) {
			char *slug = slug_of(entry->labels->pdata[j]);
			g_autofree char *folder = g_strconcat("label/", slug, NULL);

			g_hash_table_add(labels, slug);
			if (!write_redirect(builder, folder, entry, error))
				return false;
		}
	}
	return builder_sweep(builder, "label", labels, error) &&
	       (latest ? write_redirect(builder, "latest", latest, error)
		       : builder_remove(builder, "latest", error));
}

static bool write_viewer(const Builder *builder, GError **error)
{
	g_autoptr(json_t) data = json_object();

	return catalog_write_index(builder, error) &&
	       builder_write_page(builder, PAGE_VIEWER, "view/index.html", data, error);
}

static bool sweep_revisions(const Builder *builder, GError **error)
{
	const GPtrArray *entries = builder->history->entries;
	g_autoptr(GHashTable) kept = text_table_new();

	for (guint i = 0; i < entries->len; i++)
		g_hash_table_add(kept, revision_slug(((Entry *)entries->pdata[i])->revision->id));
	return builder_sweep(builder, "rev", kept, error);
}

bool site_update(Store *store, SiteScope scope, GError **error)
{
	g_auto(Builder) builder = { 0 };

	/* The overview comes after all that it links to, and before revisions are removed. */
	return builder_init(&builder, store, scope, error) &&
	       store_mark_pages_unfinished(store, true, error) && write_assets(&builder, error) &&
	       months_write(&builder, error) && write_viewer(&builder, error) &&
	       scaling_pages_write(&builder, error) && benchmark_pages_write(&builder, error) &&
	       bisection_pages_write(&builder, error) &&
	       reports_update(builder.history, scope == SITE_ALL_PAGES, error) &&
	       write_redirects(&builder, error) && index_page_write(&builder, error) &&
	       sweep_revisions(&builder, error) &&
	       history_write_summaries(builder.history, error) &&
	       store_mark_pages_unfinished(store, false, error);
}
