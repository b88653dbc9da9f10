/* Reads the fields of a CSV row (RFC 4180). escape_csv() writes them. */
#pragma once

#include "core/base/span.h"

typedef struct {
	Span rest;
	char separator;
	bool ended;
} CsvRow;

/* The first comma, semicolon or tab in a header, since spreadsheets save with any; else a comma. */
char csv_separator(Span header);

/* Takes the next field, trimmed and without its outer quotes. Inner ones stay doubled. */
bool csv_next_field(CsvRow *row, Span *field);

/* `field` with its doubled quotes made single, for which it may use `room`. */
Span csv_undouble_quotes(Span field, GString *room);
