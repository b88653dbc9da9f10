/*
 * Names without what their language makes redundant: packages, type arguments and parameters. The
 * viewer restates the rule; tests/fixtures/short-names.tsv holds both to it.
 */
#pragma once

#include <glib.h>

/* "ns::Map<K>::find(K const&) const" gives "Map::find". `name` is UTF-8. */
char *short_name(const char *name);
/* Or just "find", if that would have more than `most` bytes. */
char *short_name_within(const char *name, size_t most);

/* The same for names that are listed together, but each keeps what tells it from the others. */
GPtrArray *short_names(const GPtrArray *names);
