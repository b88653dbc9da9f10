#include "core/base/csv.h"

char csv_separator(Span header)
{
	header = span_trim(header);
	for (size_t at = 0; at < header.length; at++)
		if (header.data[at] && strchr(",;\t", header.data[at]))
			return header.data[at];
	return ',';
}

bool csv_next_field(CsvRow *row, Span *field)
{
	Span rest = row->rest;
	bool quoted = false;
	size_t length = 0;

	if (row->ended)
		return false;
	for (; length < rest.length && (quoted || rest.data[length] != row->separator); length++)
		quoted ^= rest.data[length] == '"';
	row->ended = length == rest.length;
	row->rest = span_after(rest, length + 1);
	*field = span_trim(span_first(rest, length));
	if (span_take_prefix(field, "\""))
		span_take_suffix(field, "\"");
	return true;
}

Span csv_undouble_quotes(Span field, GString *room)
{
	if (!span_find(field, "\""))
		return field;
	g_string_truncate(room, 0);
	for (size_t at = 0; at < field.length; at += field.data[at] == '"' ? 2 : 1)
		g_string_append_c(room, field.data[at]);
	return span_of_string(room);
}
