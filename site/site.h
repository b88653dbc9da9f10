/* Derives every page of a site from its data/. The same data always gives the same bytes. */
#pragma once

#include "core/store/store.h"
#include "site/theme.h"

typedef enum {
	SITE_CHANGED_PAGES,
	SITE_ALL_PAGES,
} SiteScope;

/* The store must be open for writing. Pages of revisions and labels that are gone are removed. */
bool site_update(Store *store, SiteScope scope, GError **error);

/* Whether every template of `theme` compiles. */
bool site_check_theme(const Theme *theme, GError **error);
