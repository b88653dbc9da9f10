/* Everything in a store, as revisions in order. */
#pragma once

#include "core/store/events.h"

typedef struct entry Entry;

/* One measured revision. */
struct entry {
	Revision *revision;
	GPtrArray *runs;   /* borrowed; by series, and within one the newest first */
	GPtrArray *labels; /* sorted */
	/* Its pull request, if no run of it was made for the main line; else 0. */
	int64_t pull_request;
	int64_t time_ms;      /* the commit's time, else that of its first run */
	int64_t first_run_ms; /* breaks ties */
	/* "2026-12": that of its time, or a later one, so that months never go backwards. */
	char month[sizeof("2026-12")];
	const Entry *ancestor; /* the nearest one along first parents, if that is known */
	/* Neighbours on the main line. For an entry off it, `older` is the ancestor. */
	const Entry *older, *newer;
	/*
	 * Only in an outline: a digest of its runs' paths, those paths, and once loaded the runs.
	 */
	uint64_t digest;
	GPtrArray *unread, *loaded;
};

typedef struct {
	/* Newest first: each before its first-parent ancestors, and otherwise by time. */
	GPtrArray *entries;
	Events *events;
	GHashTable *first_parents; /* by commit id, for measured commits and those between them */
	GHashTable *by_id;
	GPtrArray *runs; /* NULL in an outline */
	const Store *store;
} History;

History *history_read(const Store *store, GError **error);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* Pull requests and the working tree stand apart from it. */
bool entry_is_on_main_line(const Entry *entry);

/* The newest entry on the main line, or failing that any, or NULL. */
const Entry *history_latest(const History *history);

/* Finds an entry by id, label, or the start of a commit id. */
const Entry *history_find(const History *history, const char *name, GError **error);
