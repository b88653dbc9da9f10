/* Regressions that someone has marked as intended. They leave lists, alerts and gates. */
#pragma once

#include "analysis/comparison.h"
#include "analysis/window.h"

/* "REVISION GLOB": {"revision": ID, "benchmark": GLOB, "reason"}, or {} once it is withdrawn */
#define EVENT_ACCEPTANCE "acceptance"

typedef struct {
	const char *revision, *benchmark;
	const char *reason; /* or NULL */
	bool is_withdrawn;
} Acceptance;

/* Each must match a benchmark of the revision, or a slip would accept nothing and seem to work. */
bool acceptance_check_globs(const Store *store, const char *revision, const char *const *globs,
			    GError **error);
bool acceptance_put(Events *events, Store *store, const Acceptance *acceptance, int64_t time_ms,
		    GError **error);

/* An array of the values of those that are not withdrawn. */
json_t *acceptances_list(const Events *events);
/* Puts another site's list with no time, so that it loses to the originals and to later changes. */
bool acceptances_copy(Events *events, Store *store, const json_t *list, GError **error);

/* Whether the row regressed, and one of that array accepts it for the revision `head`. */
bool row_is_accepted(const Row *row, const json_t *acceptances, const char *head);
/* Makes such rows gate nothing. */
void comparison_mark_accepted(Comparison *comparison, const Events *events, const char *head);

/*
 * Takes those that are accepted out of an array of Move, and returns them. A move that is not
 * pinned to one commit is accepted through any of its suspects that has no move of its own, since a
 * creep's last commit changes as others arrive.
 */
GArray *moves_take_accepted(GArray *moves, const Window *window);
