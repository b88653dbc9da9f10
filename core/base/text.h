/* Small jobs on strings. */
#pragma once

#include "core/base/span.h"

/* A NULL-terminated list of the strings given, for as long as the enclosing block. */
#define TEXT_LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Sorts an array of strings by bytes. */
void text_sort(GPtrArray *strings);

bool text_is_among(const char *text, const GPtrArray *strings);

/* An empty table or set that owns its keys, which are strings, and borrows any values. */
GHashTable *text_table_new(void);

/* The keys of a table, which are strings, sorted by bytes. The array borrows them. */
GPtrArray *text_sorted_keys(GHashTable *table);

/* "a, b, c" for an array of strings. */
char *text_join(const GPtrArray *strings, const char *separator);

/* Adds each of a NULL-terminated list, which may itself be NULL. */
void text_builder_add_all(GStrvBuilder *builder, const char *const *strings);

/* The string in `choices` that `word` is probably a misspelling of, or NULL. */
const char *text_nearest(const char *word, const GPtrArray *choices);

/* Frees `*field` and sets it to a copy of `value`, which may be NULL. */
void text_replace(char **field, const char *value);

/* The SHA-256 of `bytes`, in lower-case hexadecimal. */
char *text_sha256(Span bytes);
/* The first `digits` of that. */
char *text_sha256_start(Span bytes, size_t digits);

/* How many cells a character, or a text, takes in a terminal or a font of fixed width. */
size_t text_character_cells(gunichar character);
size_t text_cells(const char *text);

/* "" for 1, else "s". */
static inline const char *text_plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}
