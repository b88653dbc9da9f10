#include "site/theme.h"

#include "core/base/embedded.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/store/run_json.h"

#define DEFAULT_THEME "default"

/* Paths start with their theme's name. */
extern const EmbeddedFile theme_files[];

struct theme {
	char *name;
	GHashTable *files; /* GBytes by path */
	GPtrArray *overridden;
};

static bool add_built_in(Theme *theme, const char *name)
{
	bool found = false;

	for (const EmbeddedFile *file = theme_files; file->path; file++) {
		Span path = span_of(file->path);

		if (!span_take_prefix(&path, name) || !span_take_prefix(&path, "/"))
			continue;
		g_hash_table_insert(theme->files, span_dup(path),
				    g_bytes_new_static(file->contents.data, file->contents.length));
		found = true;
	}
	return found;
}

/* A name that is not built in gives the default theme. */
static Theme *theme_new(const char *name)
{
	Theme *theme = g_new(Theme, 1);

	theme->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					     (GDestroyNotify)g_bytes_unref);
	theme->overridden = g_ptr_array_new_with_free_func(g_free);
	add_built_in(theme, DEFAULT_THEME);
	theme->name =
		g_strdup(!strchr(name, '/') && add_built_in(theme, name) ? name : DEFAULT_THEME);
	return theme;
}

void theme_free(Theme *theme)
{
	if (!theme)
		return;
	g_free(theme->name);
	g_hash_table_unref(theme->files);
	g_ptr_array_unref(theme->overridden);
	g_free(theme);
}

/* No part may climb out of the site, or start as the names that Jekyll hides do. */
static bool is_publishable(const char *path)
{
	Span rest = span_of(path), part;

	while (span_next_field(&rest, '/', &part))
		if (part.length == 0 || strchr("._#", part.data[0]))
			return false;
	return *path && !g_str_has_suffix(path, "/") && g_utf8_validate(path, -1, NULL);
}

static bool override_take(Theme *theme, const char *path, GBytes *contents)
{
	if (contents) {
		g_hash_table_insert(theme->files, g_strdup(path), contents);
		g_ptr_array_add(theme->overridden, g_strdup(path));
	}
	return contents != NULL;
}

Theme *theme_open(const char *name_or_directory, GError **error)
{
	g_autoptr(Theme) theme = theme_new(name_or_directory);

	if (g_str_equal(theme->name, name_or_directory))
		return g_steal_pointer(&theme);
	if (!g_file_test(name_or_directory, G_FILE_TEST_IS_DIR)) {
		error_set(error, ERROR_USAGE,
			  "there is no theme '%s'; name a directory, 'default' or 'plain'",
			  name_or_directory);
		return NULL;
	}

	g_autoptr(GPtrArray) paths = directory_walk(name_or_directory, error);
	for (guint i = 0; paths && i < paths->len; i++) {
		const char *path = paths->pdata[i];
		g_autofree char *full = g_build_filename(name_or_directory, path, NULL);
		bool used = g_str_has_prefix(path, "assets/") || g_str_has_suffix(path, ".html");

		if (used && is_publishable(path) &&
		    !override_take(theme, path, file_read(full, error)))
			return NULL;
	}
	return paths ? g_steal_pointer(&theme) : NULL;
}

Theme *theme_restore(const Store *store, json_t *setting, GError **error)
{
	g_autoptr(Theme) theme = theme_new(json_tree_get_text(setting, "name", DEFAULT_THEME));
	const char *path;
	json_t *id;

	json_object_foreach(json_object_get(setting, "files"), path, id)
		if (is_publishable(path) && content_id_is_valid(json_string_value(id)) &&
		    !override_take(theme, path,
				   store_get_file(store, json_string_value(id), error)))
			return NULL;
	return g_steal_pointer(&theme);
}

json_t *theme_save(const Theme *theme, Store *store, GError **error)
{
	g_autoptr(json_t) files = json_object();

	for (guint i = 0; i < theme->overridden->len; i++) {
		const char *path = theme->overridden->pdata[i];
		g_autofree char *id = store_put_file(store, theme_file(theme, path), error);

		if (!id)
			return NULL;
		json_tree_set_text(files, path, id);
	}
	return json_pack("{s:s,s:O}", "name", theme->name, "files", files);
}

GPtrArray *theme_paths(const Theme *theme)
{
	return text_sorted_keys(theme->files);
}

Span theme_file(const Theme *theme, const char *path)
{
	GBytes *contents = g_hash_table_lookup(theme->files, path);

	return contents ? span_of_bytes(contents) : SPAN("");
}

static bool load_file(const char *path, Span *text, const void *context)
{
	const Theme *theme = context;

	if (!g_hash_table_contains(theme->files, path))
		return false;
	*text = theme_file(theme, path);
	return true;
}

Template *theme_compile(const Theme *theme, const char *path, GError **error)
{
	return template_compile(path, load_file, theme, error);
}
