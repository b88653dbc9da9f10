/* What the writers of pages share. Private to site/. */
#pragma once

#include "analysis/window.h"
#include "core/base/parallel_try.h"
#include "core/model/normalize.h"
#include "core/store/digest.h"
#include "site/site.h"

#define UNNAMED_PROJECT "Profiles"
/* A site is wide if a revision has more series than this. Scripts then draw its long lists. */
#define WIDEST_STATIC_SITE 100

typedef struct period Period;

typedef enum {
	PAGE_INDEX,
	PAGE_MONTH,
	PAGE_BENCHMARK,
	PAGE_WIDE_BENCHMARK,
	PAGE_COMPARE,
	PAGE_SCALING,
	PAGE_REVISION,
	PAGE_REDIRECT,
	PAGE_VIEWER,
	PAGE_BISECTION,
	PAGE_KIND_COUNT,
} PageKind;

/* A part of the history's entries, newest first. */
typedef struct {
	const char *name;
	Entry **entries;
	guint count;
	Range range; /* of those on the main line */
} Month;

typedef struct {
	Store *store;
	History *history; /* an outline */
	Analysis *analysis;
	SiteScope scope;
	Theme *theme;
	Template *templates[PAGE_KIND_COUNT];
	Renamer *renamer;
	const json_t *project;
	const GPtrArray *main_line;	  /* entries, oldest first */
	GArray *months;			  /* newest first */
	GHashTable *illustrated;	  /* the entries whose pictures are kept */
	uint64_t picture_allowance_bytes; /* for each of those that has many profiles */
	json_t *notes; /* an array of note events for each revision that has any */
	/* Of all that images, and all that pages, depend on besides their own revisions. */
	Digest image_inputs, page_inputs;
	bool has_scripts; /* the theme's pages run any */

	/* These fill up as pages are written. */
	bool is_wide;
	Period *period; /* the last that builder_period() gave */
	json_t *series; /* as the catalog describes them, by key */
	/* By folder: one of its "series", its "months", and its "end" on the main line. */
	json_t *benchmarks;
	json_t *scalings; /* each scaling page's URL, by benchmark */
} Builder;

bool builder_init(Builder *builder, Store *store, SiteScope scope, GError **error);
void builder_clear(Builder *builder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Builder, builder_clear)

/* On a wide site, frees the runs of all but the newest entries. Nothing may still refer to them. */
void builder_release_runs(const Builder *builder);

/* Paths are from the top of the site. Only what flamedex wrote is replaced or removed. */

/* Adds the variables of every page to `data`, and writes the page. */
bool builder_write_page(const Builder *builder, PageKind kind, const char *path, json_t *data,
			GError **error);
bool builder_write_file(const Builder *builder, const char *path, Span contents, GError **error);
/* Writes a script that hands `data` to assets/pages/data.js. */
bool builder_write_data(const Builder *builder, const char *path, const json_t *data,
			GError **error);
/* False also after a write that was left out, for its size or for another's file in its place. */
bool builder_has_file(const Builder *builder, const char *path);
/* What an earlier update wrote. NULL if there is none, or if everything is to be made afresh. */
GBytes *builder_recall(const Builder *builder, const char *path);
bool builder_remove(const Builder *builder, const char *path, GError **error);

/* Removes what is in `folder`, other than the names in `kept`. */
bool builder_sweep(const Builder *builder, const char *folder, GHashTable *kept, GError **error);

Digest digest_add_json(Digest digest, const json_t *json);
/* Adds all that lists and charts show of an entry, which need not be loaded or exist. */
Digest digest_add_entry(Digest digest, const Entry *entry);
