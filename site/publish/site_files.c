#include "site/publish/site_files.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/store/store.h"

const char *const *site_files_names(SitePart part)
{
	static const char *const data[] = { "data", NULL };

	return part == SITE_DATA ? data : store_top_names;
}

bool site_files_include(SitePart part, Span path)
{
	Span top;

	if (span_starts_with(span_basename(path), ".") || !span_next_field(&path, '/', &top))
		return false;
	for (const char *const *name = site_files_names(part); *name; name++)
		if (span_is(top, *name))
			return true;
	return false;
}

bool site_files_check_path(const char *origin, Span path, GError **error)
{
	bool leaves = span_starts_with(path, "/");
	Span name;

	for (Span rest = path; span_next_field(&rest, '/', &name);)
		leaves |= span_is(name, "..");
	return !leaves ||
	       error_set(error, ERROR_INPUT,
			 "%s: the path '%.*s' leads out of the site; flamedex did not write it, so "
			 "remove it",
			 origin, SPAN_FORMAT(path));
}

bool site_files_refuse_link(const char *origin, Span path, GError **error)
{
	return error_set(error, ERROR_INPUT,
			 "%s: '%.*s' is a link or a special file, which could lead out of the "
			 "site; remove it, or put a plain file in its place",
			 origin, SPAN_FORMAT(path));
}

static bool add_children(GPtrArray *pending, const char *full, const char *path, GError **error)
{
	g_autoptr(GPtrArray) names = directory_list(full, error);

	for (guint i = 0; names && i < names->len; i++)
		g_ptr_array_add(pending, g_build_filename(path, names->pdata[i], NULL));
	return names != NULL;
}

static bool visit(const char *directory, const char *path, GPtrArray *pending, GPtrArray *files,
		  GError **error)
{
	g_autofree char *full = g_build_filename(directory, path, NULL);
	GStatBuf status;

	if (g_lstat(full, &status) != 0)
		return errno == ENOENT || errno == ENOTDIR ||
		       error_set_errno(error, "%s: cannot read", full);
	if (S_ISDIR(status.st_mode))
		return add_children(pending, full, path, error);
	if (!S_ISREG(status.st_mode))
		return site_files_refuse_link(directory, span_of(path), error);
	if (site_files_include(SITE_WHOLE, span_of(path)))
		g_ptr_array_add(files, g_strdup(path));
	return true;
}

GPtrArray *site_files_list(const char *directory, SitePart part, GError **error)
{
	g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) pending = g_ptr_array_new_with_free_func(g_free);

	for (const char *const *name = site_files_names(part); *name; name++)
		g_ptr_array_add(pending, g_strdup(*name));
	while (pending->len) {
		g_autofree char *path = g_ptr_array_steal_index(pending, pending->len - 1);

		if (!visit(directory, path, pending, files, error))
			return NULL;
	}
	text_sort(files);
	return g_steal_pointer(&files);
}
