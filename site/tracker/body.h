/*
 * The body of POST /api/upload-run: WorkerRunUpload, in memory.python.org's backend/app/schemas.py.
 */
#pragma once

#include "site/tracker/upload.h"

/* What to say in place of what is stored. Each is borrowed, and may be NULL. */
typedef struct {
	const char *binary_id;	    /* for the variant's name */
	const char *environment_id; /* for the environment's */
	json_t *version;	    /* from body_parse_version() */
	const char *configure_flags;
} BodyOverrides;

/* "3.14.0" as the tracker wants it, or NULL if it is no such version. */
json_t *body_parse_version(const char *text);

/* All but the results, which are slow to draw. Fails if the version of Python is unknown. */
json_t *body_begin(const Store *store, const Upload *upload, const BodyOverrides *overrides,
		   GError **error);

/* Adds each run's statistics and its flamegraph, as a page that loads nothing else. */
bool body_add_results(json_t *body, const Store *store, const Upload *upload, GError **error);
