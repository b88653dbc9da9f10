/*
 * The data in an async-profiler page, which is JavaScript: one call for each box, in the order of
 * a depth-first walk. src/res/flame.html in its source defines the functions called.
 *
 *   2.x       f(level, left, width, type, 'name')
 *   from 3.0  f(key, level, left, width), u(key, width) one level up, n(key, width) on the same
 *             level. A width left out is the last one. A key is a type and a place in `cpool`.
 */
#pragma once

#include "core/base/error.h"
#include "core/base/span.h"

typedef struct {
	uint64_t level, width, type;
	Span name; /* valid until the next line is read */
} AsyncBox;

typedef struct async_calls AsyncCalls;

AsyncCalls *async_calls_new(void);
void async_calls_free(AsyncCalls *calls);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AsyncCalls, async_calls_free)

/* Reads one trimmed line of the page. `is_box` says whether it set `box`. */
bool async_calls_read(AsyncCalls *calls, Span line, AsyncBox *box, bool *is_box, GError **error);
