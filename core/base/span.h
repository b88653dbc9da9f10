/* A borrowed run of bytes, not NUL-terminated. Nothing here reads past its end. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
	const char *data;
	size_t length;
} Span;

#define SPAN(literal) ((Span){ "" literal, sizeof(literal) - 1 })
/* The bytes of an array, or of a variable that has no padding: a key for an Interner, say. */
#define SPAN_OF_OBJECT(object) ((Span){ (const char *)&(object), sizeof(object) })

/* The arguments for "%.*s". */
#define SPAN_FORMAT(span) (int)(span).length, (span).data

/* NULL gives the empty span. */
static inline Span span_of(const char *text)
{
	return text ? (Span){ text, strlen(text) } : SPAN("");
}

static inline Span span_of_string(const GString *string)
{
	return (Span){ string->str, string->len };
}

static inline Span span_between(const char *start, const char *end)
{
	return (Span){ start, (size_t)(end - start) };
}

/* A zeroed span is empty, and not even 0 may be added to its NULL. Compilers drop the test. */
static inline const char *span_end(Span span)
{
	return span.length ? span.data + span.length : span.data;
}

/* The first `count` bytes, or all if there are fewer. */
static inline Span span_first(Span span, size_t count)
{
	return (Span){ span.data, MIN(count, span.length) };
}

/* What follows the first `count` bytes, which may be nothing. */
static inline Span span_after(Span span, size_t count)
{
	count = MIN(count, span.length);
	return (Span){ span_end(span_first(span, count)), span.length - count };
}

static inline bool span_equal(Span a, Span b)
{
	return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool span_is(Span span, const char *text)
{
	return span_equal(span, span_of(text));
}

static inline bool span_starts_with(Span span, const char *prefix)
{
	return span_is(span_first(span, strlen(prefix)), prefix);
}

static inline bool span_ends_with(Span span, const char *suffix)
{
	size_t length = strlen(suffix);

	return span.length >= length && span_is(span_after(span, span.length - length), suffix);
}

/* Removes `prefix` if `span` starts with it, and says whether it did. */
static inline bool span_take_prefix(Span *span, const char *prefix)
{
	if (!span_starts_with(*span, prefix))
		return false;
	*span = span_after(*span, strlen(prefix));
	return true;
}

static inline bool span_take_suffix(Span *span, const char *suffix)
{
	if (!span_ends_with(*span, suffix))
		return false;
	span->length -= strlen(suffix);
	return true;
}

static inline Span span_trim_start(Span span)
{
	while (span.length && g_ascii_isspace(span.data[0]))
		span = span_after(span, 1);
	return span;
}

static inline Span span_trim_end(Span span)
{
	while (span.length && g_ascii_isspace(span.data[span.length - 1]))
		span.length--;
	return span;
}

static inline Span span_trim(Span span)
{
	return span_trim_end(span_trim_start(span));
}

/* The first occurrence of `text`, or NULL. */
static inline const char *span_find(Span span, const char *text)
{
	return span.length ? memmem(span.data, span.length, text, strlen(text)) : NULL;
}

/* Splits round the first `separator`. Without one it returns false and sets nothing. */
static inline bool span_split_first(Span span, char separator, Span *before, Span *after)
{
	const char *at = span.length ? memchr(span.data, separator, span.length) : NULL;

	if (!at)
		return false;
	*before = span_between(span.data, at);
	*after = span_between(at + 1, span_end(span));
	return true;
}

static inline bool span_split_last(Span span, char separator, Span *before, Span *after)
{
	const char *at = span.length ? memrchr(span.data, separator, span.length) : NULL;

	if (!at)
		return false;
	*before = span_between(span.data, at);
	*after = span_between(at + 1, span_end(span));
	return true;
}

/* Takes the text up to the next `separator` off `rest`. False once `rest` is empty. */
static inline bool span_next_field(Span *rest, char separator, Span *field)
{
	if (rest->length == 0)
		return false;
	if (!span_split_first(*rest, separator, field, rest)) {
		*field = *rest;
		*rest = span_after(*rest, rest->length);
	}
	return true;
}

static inline GString *span_append(GString *string, Span span)
{
	return g_string_append_len(string, span.data, (gssize)span.length);
}

/* Replaces the text of `string`, which `span` must be no part of. */
static inline GString *span_assign(GString *string, Span span)
{
	return span_append(g_string_truncate(string, 0), span);
}

/* Takes the next line off `rest`, without its LF or CRLF. */
bool span_next_line(Span *rest, Span *line);
/* Takes the next run of non-blank bytes off the start of `rest`. */
bool span_next_word(Span *rest, Span *word);
/* Takes the last run of non-blank bytes, and the blanks round it, off the end of `rest`. */
bool span_last_word(Span *rest, Span *word);

/* Takes the digits that `rest` starts with, which may be none. */
Span span_take_digits(Span *rest);

/* Takes the next word off `rest`. False unless it is a hexadecimal number. */
bool span_next_hex(Span *rest, uint64_t *value);

/* Each takes a NULL-terminated list. */
bool span_is_any(Span span, const char *const *texts);
bool span_starts_with_any(Span span, const char *const *prefixes);

/* Orders by bytes, as strcmp does. */
int span_compare(Span a, Span b);
/* How many bytes the two start with in common. */
size_t span_common_prefix(Span a, Span b);
/* A NUL-terminated copy. */
char *span_dup(Span span);
/* The same, mended to UTF-8. */
char *span_dup_valid(Span span);

/* What follows the last '/'. */
Span span_basename(Span path);
Span span_of_bytes(GBytes *bytes);

#define SPAN_IDENTIFIER_BYTES G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* All three are false for the empty span. */
bool span_is_digits(Span span);
bool span_is_hex(Span span);
bool span_is_made_of(Span span, const char *alphabet);

/* Each needs the whole span to be one number that fits, and ignores the locale. */
bool span_to_u64(Span span, uint64_t *value);
bool span_to_i64(Span span, int64_t *value);
bool span_hex_to_u64(Span span, uint64_t *value); /* "0x" is optional */
bool span_to_double(Span span, double *value);	  /* finite values only */
