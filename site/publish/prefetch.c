#include "site/publish/prefetch.h"

#include "core/base/text.h"
#include "core/store/manifest.h"
#include "site/attributes.h"
#include "site/links.h"
#include "site/pages/pages.h"

/* A site this small costs less to fetch than another request does. */
#define SMALL_SITE_BYTES 4000000

static GPtrArray *derived_of(const Prefetch *prefetch, Span slug)
{
	g_autofree char *key = span_dup(slug);

	return g_hash_table_lookup(prefetch->derived, key);
}

/* The array for the revision whose slug is a name in `path`, with or without extensions. */
static GPtrArray *find_revision(const Prefetch *prefetch, const char *path)
{
	GPtrArray *files = NULL;
	Span rest = span_of(path), name, extension;

	/* Benchmarks and labels have names of their own, which may be like a revision's. */
	if (!span_take_prefix(&rest, "rev/") && !span_take_prefix(&rest, "reports/") &&
	    !span_take_prefix(&rest, "catalog/"))
		return NULL;
	while (!files && span_next_field(&rest, '/', &name))
		do
			files = derived_of(prefetch, name);
		while (!files && span_split_last(name, '.', &name, &extension));
	return files;
}

void prefetch_init(Prefetch *prefetch, SparseCopy *copy)
{
	g_autoptr(GPtrArray) paths = text_sorted_keys(copy->remote->files);

	*prefetch = (Prefetch){ .copy = copy,
				.derived = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
								 (GDestroyNotify)g_ptr_array_unref),
				.unsure = g_ptr_array_new(),
				.reach = PREFETCH_LEAST_REACH };
	for (guint i = 0; i < paths->len; i++) {
		Span path = span_of(paths->pdata[i]), slug, rest;

		if (span_take_prefix(&path, "rev/") && span_split_first(path, '/', &slug, &rest) &&
		    span_is(rest, MANIFEST_NAME))
			g_hash_table_insert(prefetch->derived, span_dup(slug), g_ptr_array_new());
	}
	for (guint i = 0; i < paths->len; i++) {
		GPtrArray *files = find_revision(prefetch, paths->pdata[i]);

		if (files)
			g_ptr_array_add(files, paths->pdata[i]);
	}
}

void prefetch_clear(Prefetch *prefetch)
{
	g_clear_pointer(&prefetch->derived, g_hash_table_unref);
	g_clear_pointer(&prefetch->unsure, g_ptr_array_unref);
	history_free(prefetch->outline);
}

static bool has_extension(const char *path, const char *const *extensions)
{
	return strrchr(path, '.') && g_strv_contains(extensions, strrchr(path, '.'));
}

void prefetch_want_derived(const Prefetch *prefetch, char *path)
{
	g_autofree char *manifest = manifest_path_of(path);

	if (!g_hash_table_contains(prefetch->copy->remote->files, manifest))
		return;
	sparse_copy_want(prefetch->copy, manifest);
	if (has_extension(path, TEXT_LIST(".txt", ".json")))
		sparse_copy_want(prefetch->copy, path);
	else if (!g_str_has_prefix(path, "assets/") &&
		 !has_extension(path,
				TEXT_LIST(".html", ".js", ".csv", ".svg", ".png", ".gz", ".md")))
		g_ptr_array_add(prefetch->unsure, path);
}

bool prefetch_is_wide(const Prefetch *prefetch)
{
	return g_hash_table_contains(prefetch->copy->remote->files, PAGE_RECORDS "/" WIDE_RECORD);
}

void prefetch_want_benchmarks(const Prefetch *prefetch)
{
	g_autoptr(GPtrArray) paths = text_sorted_keys(prefetch->copy->remote->files);

	for (guint i = 0; i < paths->len; i++)
		if (g_str_has_prefix(paths->pdata[i], PREFETCH_BENCHMARKS))
			prefetch_want_derived(prefetch, paths->pdata[i]);
}

bool prefetch_first(const Prefetch *prefetch, GError **error)
{
	if (!sparse_copy_fetch(prefetch->copy, error))
		return false;
	for (guint i = 0; i < prefetch->unsure->len; i++) {
		const char *path = prefetch->unsure->pdata[i];
		g_autofree char *folder = manifest_folder_of(path);
		g_auto(Manifest) manifest = { 0 };

		manifest_read(&manifest, prefetch->copy->directory, folder);
		if (g_hash_table_contains(manifest.names, span_basename(span_of(path)).data))
			sparse_copy_want(prefetch->copy, path);
	}
	g_ptr_array_set_size(prefetch->unsure, 0);
	return true;
}

/* A union compares the files that both have, and reads all the runs of a revision that gains any.
 */
static bool want_for_union(SparseCopy *copy, const Store *from, const GPtrArray *paths,
			   GError **error)
{
	g_autoptr(GHashTable) folders = text_table_new();
	g_auto(Remote) ours = { 0 };

	remote_init(&ours, store_site(from), SITE_DATA);
	remote_list_directory(&ours, NULL);

	g_autoptr(GPtrArray) stored = text_sorted_keys(ours.files);
	for (guint i = 0; i < stored->len; i++) {
		const char *path = stored->pdata[i];
		bool is_shared = partial_lacks(&copy->partial, path);
		g_autoptr(GBytes) contents = is_shared ? store_read(from, path, NULL) : NULL;

		if (contents && !sparse_copy_want_like(copy, path, span_of_bytes(contents), error))
			return false;
		if (g_str_has_prefix(path, "data/runs/"))
			g_hash_table_add(folders, manifest_folder_of(path));
	}
	for (guint i = 0; i < paths->len; i++) {
		g_autofree char *folder = manifest_folder_of(paths->pdata[i]);

		if (store_owns_path(paths->pdata[i]) &&
		    (g_hash_table_contains(folders, folder) ||
		     g_str_equal(folder, STORE_FORGOTTEN_FOLDER)))
			sparse_copy_want(copy, paths->pdata[i]);
	}
	return true;
}

bool prefetch_basics(Prefetch *prefetch, const Store *from, GError **error)
{
	SparseCopy *copy = prefetch->copy;
	g_autoptr(GPtrArray) paths = text_sorted_keys(copy->remote->files);
	bool is_small = copy->remote->size_bytes <= SMALL_SITE_BYTES && !copy->remote->knows_ids;

	if (!want_for_union(copy, from, paths, error))
		return false;
	for (guint i = 0; i < paths->len; i++) {
		char *path = paths->pdata[i];

		if (is_small || g_str_equal(path, STORE_FORMAT_PATH) ||
		    g_str_equal(path, ATTRIBUTES_PATH))
			sparse_copy_want(copy, path);
		else if (!g_str_has_prefix(path, "data/") &&
			 !g_str_has_prefix(path, PREFETCH_BENCHMARKS) &&
			 !find_revision(prefetch, path))
			prefetch_want_derived(prefetch, path);
	}
	if (!prefetch_is_wide(prefetch))
		prefetch_want_benchmarks(prefetch);
	return prefetch_first(prefetch, error) && sparse_copy_fetch(copy, error);
}

bool prefetch_for_rebuild(Prefetch *prefetch, GError **error)
{
	g_autoptr(GPtrArray) paths = text_sorted_keys(prefetch->copy->remote->files);

	for (guint i = 0; i < paths->len; i++)
		if (g_str_has_suffix(paths->pdata[i], "/index.html") ||
		    g_str_has_suffix(paths->pdata[i], "/" SITE_STAMP_NAME) ||
		    g_str_has_prefix(paths->pdata[i], "catalog/"))
			sparse_copy_want(prefetch->copy, paths->pdata[i]);
	return sparse_copy_fetch_own(prefetch->copy, error);
}
