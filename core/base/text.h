/* Small jobs on strings. */
#pragma once

#include "core/base/span.h"

/* Sorts an array of strings by bytes. */
void text_sort(GPtrArray *strings);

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

/* "" for 1, else "s". */
static inline const char *text_plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}
