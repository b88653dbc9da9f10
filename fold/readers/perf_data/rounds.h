/*
 * Puts the records of a perf.data file in order of time. perf empties each processor's ring in turn
 * and then marks a round; nothing after a mark is older than what came before the previous one.
 */
#pragma once

#include "core/base/span.h"

/* `position` is the one given with the record. Returning false stops the queue. */
typedef bool (*RecordSink)(Span record, uint64_t position, void *context);

typedef struct {
	GArray *waiting;
	size_t waiting_bytes;
	uint64_t sequence;
	uint64_t latest_time, safe_time;
	RecordSink sink;
	void *context;
} Rounds;

void rounds_init(Rounds *rounds, RecordSink sink, void *context);
void rounds_clear(Rounds *rounds);

/* Each is false if the sink refused a record. One without a time is passed on at once. */
bool rounds_add(Rounds *rounds, Span record, uint64_t time, uint64_t position);
bool rounds_mark(Rounds *rounds);
bool rounds_finish(Rounds *rounds);
