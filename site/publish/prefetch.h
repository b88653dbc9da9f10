/*
 * Guesses which files of a sparse copy an update will read, so that they come in a few requests.
 * A wrong guess costs another round, and never a page.
 */
#pragma once

#include "core/store/history.h"
#include "site/publish/sparse_copy.h"

#define PREFETCH_LEAST_REACH 2
#define PREFETCH_BENCHMARKS "bench/"

typedef struct {
	SparseCopy *copy;
	/* By a revision's slug: an array of the derived files that are named after it. */
	GHashTable *derived;
	GPtrArray *unsure; /* files that an update reads if they are ours */
	History *outline;  /* set by prefetch_surroundings() */
	guint reach;	   /* runs are fetched for this many revisions on either side of one */
} Prefetch;

void prefetch_init(Prefetch *prefetch, SparseCopy *copy);
void prefetch_clear(Prefetch *prefetch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Prefetch, prefetch_clear)

/* Fetches what every update reads, and what a union with `from` does. */
bool prefetch_basics(Prefetch *prefetch, const Store *from, GError **error);
/* Fetches every stored file, and what tells the pages of a site without manifests from others'. */
bool prefetch_for_rebuild(Prefetch *prefetch, GError **error);
/* After that union, fetches what lies near the revisions that gained runs. It takes `outline`. */
bool prefetch_surroundings_take(Prefetch *prefetch, History *outline, GError **error);
/* Fetches what was missed, and more around it each time. */
bool prefetch_missed(Prefetch *prefetch, GError **error);

/* Whether the remote site is a wide one. Few updates then touch the folders of its benchmarks. */
bool prefetch_is_wide(const Prefetch *prefetch);
void prefetch_want_benchmarks(const Prefetch *prefetch);
/* Wants a derived file unless it is for browsers, and its manifest in any case. Borrows `path`. */
void prefetch_want_derived(const Prefetch *prefetch, char *path);
/* Fetches what is wanted. The manifests then tell which of the unsure files to want next. */
bool prefetch_first(const Prefetch *prefetch, GError **error);
