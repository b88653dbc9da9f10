/*
 * The data/ directory of a site, from which everything else in it derives. Files are only added,
 * each under a temporary name first, and a run after all that it refers to. docs/store.md has the
 * format.
 */
#pragma once

#include "core/base/json_tree.h"
#include "core/model/run.h"
#include "core/store/reserve.h"

typedef struct store Store;

/* The names at the top of a site that are its own, NULL-terminated. */
extern const char *const store_top_names[];

/*
 * Writes nothing. Refuses a newer format, and a directory whose other contents pages would replace.
 */
Store *store_open(const char *site, const Reporter *reporter, GError **error);
void store_free(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)

const char *store_site(const Store *store);
const Reporter *store_reporter(const Store *store);
bool store_exists(const Store *store);

/* Creates the store if need be, and keeps other writers out until it is freed. Needed to put. */
bool store_begin_writing(Store *store, GError **error);
/* Keeps writers out until it is freed, and changes nothing. Writing cannot follow. */
bool store_begin_reading(Store *store, GError **error);

/* Removes a file, and the folders that this leaves empty. Paths are from the top of the site. */
bool store_remove(Store *store, const char *path, GError **error);

/* While pages are being updated, and after that was cut short, they may have dead links. */
bool store_mark_pages_unfinished(Store *store, bool unfinished, GError **error);
bool store_pages_are_unfinished(const Store *store);

/* Borrows it. Such a store cannot be pruned, and store_has_any_form() sees only the disk. */
void store_set_reserve(Store *store, const Reserve *reserve);
const Reserve *store_reserve(const Store *store);

/* For summaries.c: the rows that have been read, by folder. */
json_t *store_summaries(const Store *store);

/* Files and profiles are named by their contents. Each put returns that id. */
char *store_put_file(Store *store, Span contents, GError **error);
GBytes *store_get_file(const Store *store, const char *id, GError **error);
/* Where a stored file lies, from the top of the site. */
char *store_file_path(const char *id);

char *store_put_profile(Store *store, const Profile *profile, GError **error);
Profile *store_get_profile(const Store *store, const char *id, GError **error);
bool store_has_profile(const Store *store, const char *id);
char *store_profile_path(const char *id);

/* Runs and events are records: JSON objects in files whose names are unique in every store. */
typedef enum {
	RECORD_RUN,
	RECORD_EVENT,
} RecordKind;

/* A fresh name for a record, derived from `identity`. */
char *store_record_id(Span identity);

/* The path of every record of that kind, sorted. A thinned run stands in for its original. */
GPtrArray *store_list_records(const Store *store, RecordKind kind, GError **error);
json_t *store_get_record(const Store *store, const char *path, GError **error);
/* True also of a run whose thinned copy is there. */
bool store_has_record(const Store *store, const char *path);
bool store_put_record(Store *store, const char *path, const json_t *record, GError **error);

char *store_run_path(const char *revision, const char *id);
char *store_event_path(int64_t time_ms, const char *id);
/* Any other file among the records is a write that was cut short, or is not ours. */
bool store_is_record_name(Span name);
/* The id in a path that store_list_records() gave. */
char *store_id_of_path(const char *path);

/*
 * Pruning replaces a run by a thinned copy: its numbers without its profiles. The copy's id is the
 * run's with its end zeroed, so that either is found from the other without reading a file.
 */
bool store_id_is_thinned(const char *id);
char *store_thinned_path(const char *run_path);
/* Whether the store has that run in either form. */
bool store_has_any_form(const Store *store, const char *run_path);
/* Takes out of sorted paths the originals that outlived their thinning, as after a crash. */
void store_leave_out_replaced(GPtrArray *paths);
