#include "fold/readers/jfr/cursor.h"

/* As in the JDK's jdk.jfr.internal.consumer.StringParser. */
typedef enum {
	STRING_NULL,
	STRING_EMPTY,
	STRING_POOLED,
	STRING_UTF8,
	STRING_UTF16,
	STRING_LATIN1,
} StringEncoding;

void jfr_cursor_fail(JfrCursor *cursor)
{
	cursor->damaged = true;
	cursor->rest.length = 0;
}

Span jfr_cursor_bytes(JfrCursor *cursor, uint64_t count)
{
	if (count > cursor->rest.length)
		jfr_cursor_fail(cursor);

	Span bytes = span_first(cursor->rest, (size_t)count);
	cursor->rest = span_after(cursor->rest, bytes.length);
	return bytes;
}

uint8_t jfr_cursor_byte(JfrCursor *cursor)
{
	Span byte = jfr_cursor_bytes(cursor, 1);

	return byte.length ? (uint8_t)byte.data[0] : 0;
}

/* Seven bits a byte, low ones first, except that a ninth byte gives all its eight. */
uint64_t jfr_cursor_number(JfrCursor *cursor)
{
	uint64_t number = 0;

	for (int shift = 0; shift < 56; shift += 7) {
		uint64_t byte = jfr_cursor_byte(cursor);

		number |= (byte & 0x7f) << shift;
		if (byte < 0x80)
			return number;
	}
	return number | (uint64_t)jfr_cursor_byte(cursor) << 56;
}

size_t jfr_cursor_count(JfrCursor *cursor)
{
	uint64_t count = jfr_cursor_number(cursor);

	if (count <= cursor->rest.length)
		return (size_t)count;
	jfr_cursor_fail(cursor);
	return 0;
}

static void read_utf16(JfrCursor *cursor, GString *text)
{
	size_t count = jfr_cursor_count(cursor);
	gunichar2 *units = g_new(gunichar2, count + 1);

	for (size_t i = 0; i < count; i++)
		units[i] = (gunichar2)jfr_cursor_number(cursor);
	if (text) {
		g_autofree char *utf8 = g_utf16_to_utf8(units, (glong)count, NULL, NULL, NULL);

		g_string_append(text, utf8 ? utf8 : "\uFFFD");
	}
	g_free(units);
}

bool jfr_cursor_string(JfrCursor *cursor, GString *text, uint64_t *key)
{
	Span bytes;

	switch (jfr_cursor_byte(cursor)) {
	case STRING_NULL:
	case STRING_EMPTY:
		break;
	case STRING_POOLED:
		*key = jfr_cursor_number(cursor);
		return false;
	case STRING_UTF8:
		bytes = jfr_cursor_bytes(cursor, jfr_cursor_number(cursor));
		if (text)
			span_append(text, bytes);
		break;
	case STRING_UTF16:
		read_utf16(cursor, text);
		break;
	case STRING_LATIN1:
		bytes = jfr_cursor_bytes(cursor, jfr_cursor_number(cursor));
		for (size_t i = 0; text && i < bytes.length; i++)
			g_string_append_unichar(text, (uint8_t)bytes.data[i]);
		break;
	default:
		jfr_cursor_fail(cursor);
	}
	return true;
}
