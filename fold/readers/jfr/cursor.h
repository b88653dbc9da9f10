/*
 * Decodes the numbers and strings of Java Flight Recorder files. Reading past the end yields
 * zeros and sets `damaged`, so callers test once, after a whole record.
 */
#pragma once

#include "core/base/span.h"

typedef struct {
	Span rest;
	bool damaged;
} JfrCursor;

/* Marks the cursor as damaged and leaves it nothing to read. */
void jfr_cursor_fail(JfrCursor *cursor);

Span jfr_cursor_bytes(JfrCursor *cursor, uint64_t count);
uint8_t jfr_cursor_byte(JfrCursor *cursor);
/* A char, short, int or long. Negative ones come out as their unsigned bits. */
uint64_t jfr_cursor_number(JfrCursor *cursor);
/* The length of a list, which cannot exceed the bytes that are left. */
size_t jfr_cursor_count(JfrCursor *cursor);

/*
 * Appends a string to `text` as UTF-8, or passes over it if that is NULL. If the string is kept
 * in the pool of strings, this returns false and sets `key` instead.
 */
bool jfr_cursor_string(JfrCursor *cursor, GString *text, uint64_t *key);
