/*
 * A theme's files: those built into the program, with the user's in place of any of the same path.
 */
#pragma once

#include "core/store/store.h"
#include "site/template.h"

#define THEME_LOGO "assets/logo.svg"

typedef struct theme Theme;

/* A built-in theme by name, or the default one overridden by the files of a directory. */
Theme *theme_open(const char *name_or_directory, GError **error);
/* The theme that a value of theme_save() describes. NULL describes the default. */
Theme *theme_restore(const Store *store, json_t *setting, GError **error);
void theme_free(Theme *theme);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Theme, theme_free)

/*
 * Stores the user's files, so that the site can be rebuilt from data/ alone, and describes the
 * theme.
 */
json_t *theme_save(const Theme *theme, Store *store, GError **error);

/* Every path, sorted. The array borrows them. */
GPtrArray *theme_paths(const Theme *theme);
/* Empty if there is none. */
Span theme_file(const Theme *theme, const char *path);
Template *theme_compile(const Theme *theme, const char *path, GError **error);
