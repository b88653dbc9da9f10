/* Sends a site's uploads to the memory tracker, one by one. */
#pragma once

#include "core/store/history_outline.h"
#include "site/tracker/body.h"
#include "site/tracker/client.h"

typedef struct {
	const Store *store;
	const Reporter *reporter;
	MemoryTracker tracker;
	BodyOverrides overrides;
	bool sends_partial;
	guint counts[DELIVERY_IMPOSSIBLE + 1];
} Sending;

/* The tracker's address without a final '/', or a usage error. */
char *sending_check_url(const char *given, GError **error);

typedef struct {
	GHashTable *revisions;		   /* a set of ids, or NULL for all */
	const char *variant, *environment; /* NULL for all */
} UploadChoice;

/* The uploads to send, in order. Their entries stay loaded. Having none is an error. */
GPtrArray *sending_choose(const Sending *sending, History *history, const UploadChoice *choice,
			  GError **error);

/* The body without its results, if the tracker would take the upload. */
json_t *sending_begin(const Sending *sending, Upload *upload, GError **error);

/* Goes on past an upload that is refused, and then fails. */
bool sending_run(Sending *sending, const GPtrArray *uploads, GError **error);
