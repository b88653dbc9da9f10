/*
 * Finds the files of an import, and sets aside those whose names or bytes show them to be copies.
 */
#pragma once

#include "collect/import/source.h"

/*
 * An array of Source for `paths`, in an order that depends only on the files' names. Links below
 * a directory are not followed, and hidden files and flamedex sites are passed over.
 */
GPtrArray *listing_make(const char *const *paths, const Reporter *reporter, GError **error);

bool listing_is_site(const char *directory);
