#include "core/base/span.h"

#include <math.h>

#include "core/base/order.h"

bool span_next_line(Span *rest, Span *line)
{
	if (!span_next_field(rest, '\n', line))
		return false;
	span_take_suffix(line, "\r");
	return true;
}

bool span_next_word(Span *rest, Span *word)
{
	Span text = span_trim_start(*rest);
	size_t length = 0;

	while (length < text.length && !g_ascii_isspace(text.data[length]))
		length++;
	*word = span_first(text, length);
	*rest = span_after(text, length);
	return length > 0;
}

bool span_last_word(Span *rest, Span *word)
{
	Span text = span_trim_end(*rest);
	size_t start = text.length;

	while (start > 0 && !g_ascii_isspace(text.data[start - 1]))
		start--;
	*word = span_after(text, start);
	*rest = span_trim_end(span_first(text, start));
	return word->length > 0;
}

Span span_take_digits(Span *rest)
{
	Span digits = span_first(*rest, 0);

	while (digits.length < rest->length && g_ascii_isdigit(rest->data[digits.length]))
		digits.length++;
	*rest = span_after(*rest, digits.length);
	return digits;
}

bool span_next_hex(Span *rest, uint64_t *value)
{
	Span word;

	return span_next_word(rest, &word) && span_hex_to_u64(word, value);
}

bool span_is_any(Span span, const char *const *texts)
{
	while (*texts && !span_is(span, *texts))
		texts++;
	return *texts != NULL;
}

bool span_starts_with_any(Span span, const char *const *prefixes)
{
	while (*prefixes && !span_starts_with(span, *prefixes))
		prefixes++;
	return *prefixes != NULL;
}

int span_compare(Span a, Span b)
{
	size_t shorter = MIN(a.length, b.length);
	int order = shorter ? memcmp(a.data, b.data, shorter) : 0;

	return order ? order : ORDER_OF(a.length, b.length);
}

size_t span_common_prefix(Span a, Span b)
{
	size_t shorter = MIN(a.length, b.length);
	size_t same = 0;

	/* A memcmp of constant size compiles to a few wide loads. */
	while (same + 32 <= shorter && memcmp(a.data + same, b.data + same, 32) == 0)
		same += 32;
	while (same < shorter && a.data[same] == b.data[same])
		same++;
	return same;
}

char *span_dup(Span span)
{
	return span.length ? g_strndup(span.data, span.length) : g_strdup("");
}

char *span_dup_valid(Span span)
{
	return span.length ? g_utf8_make_valid(span.data, (gssize)span.length) : g_strdup("");
}

Span span_basename(Span path)
{
	Span directory, name;

	return span_split_last(path, '/', &directory, &name) ? name : path;
}

Span span_of_bytes(GBytes *bytes)
{
	size_t length = 0;
	const char *data = g_bytes_get_data(bytes, &length);

	return length ? (Span){ data, length } : SPAN("");
}

static bool span_is_all(Span span, GAsciiType type)
{
	for (size_t i = 0; i < span.length; i++)
		if (!(g_ascii_table[(guchar)span.data[i]] & type))
			return false;
	return span.length > 0;
}

bool span_is_digits(Span span)
{
	return span_is_all(span, G_ASCII_DIGIT);
}

bool span_is_hex(Span span)
{
	return span_is_all(span, G_ASCII_XDIGIT);
}

bool span_is_made_of(Span span, const char *alphabet)
{
	for (size_t i = 0; i < span.length; i++)
		if (!span.data[i] || !strchr(alphabet, span.data[i]))
			return false;
	return span.length > 0;
}

bool span_to_u64(Span span, uint64_t *value)
{
	uint64_t total = 0;

	for (size_t i = 0; i < span.length; i++) {
		unsigned digit = (unsigned char)span.data[i] - (unsigned)'0';

		if (digit > 9 || __builtin_mul_overflow(total, 10, &total) ||
		    __builtin_add_overflow(total, digit, &total))
			return false;
	}
	*value = total;
	return span.length > 0;
}

bool span_to_i64(Span span, int64_t *value)
{
	bool negative = span_take_prefix(&span, "-");
	uint64_t size;

	if (!span_to_u64(span, &size) || size > (uint64_t)INT64_MAX + negative)
		return false;
	*value = (int64_t)(negative ? 0 - size : size);
	return true;
}

bool span_hex_to_u64(Span span, uint64_t *value)
{
	uint64_t total = 0;

	span_take_prefix(&span, "0x");
	if (!span_is_hex(span))
		return false;
	for (size_t i = 0; i < span.length; i++) {
		if (total >> 60)
			return false;
		total = total << 4 | (uint64_t)g_ascii_xdigit_value(span.data[i]);
	}
	*value = total;
	return true;
}

bool span_to_double(Span span, double *value)
{
	char text[400];
	char *end = NULL;

	if (span.length == 0 || span.length >= sizeof(text))
		return false;
	memcpy(text, span.data, span.length);
	text[span.length] = '\0';
	/* strtod would also take blanks, "nan" and hexadecimal. */
	if (strspn(text, "0123456789+-.eE") != span.length)
		return false;
	*value = g_ascii_strtod(text, &end);
	return end == text + span.length && isfinite(*value);
}
