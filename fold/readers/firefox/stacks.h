/* Turns the stack table of a Firefox Profiler file into nodes of a profile. */
#pragma once

#include "core/model/profile.h"
#include "fold/readers/firefox/tables.h"

/* What threads refer to outside themselves. Names may be NULL. */
typedef struct {
	FirefoxTables *shared; /* NULL before processed version 56 */
	GPtrArray *library_names;
	GPtrArray *category_names;
} FirefoxContext;

/* The NodeId of each row in the stack table of `owner`: a thread, or the shared tables. */
GArray *firefox_stacks_resolve(const FirefoxTables *owner, const FirefoxContext *context,
			       Profile *profile, GError **error);
