/* The two kinds of line that `perf script` prints. Its -F option makes most columns optional. */
#pragma once

#include "core/base/span.h"

/* "comm pid/tid [cpu] time: period event: rest". Absent columns are empty. */
typedef struct {
	Span comm;
	Span pid, tid;
	Span event; /* without its modifiers */
	Span period;
	Span rest; /* a tracepoint's fields, or the only frame of a sample without a call chain */
	bool has_time;
} PerfHeader;

/* "address symbol+offset (module)". */
typedef struct {
	Span address;
	Span symbol;
	Span module;
	bool has_module;
} PerfFrame;

bool perf_parse_header(Span line, PerfHeader *header);

/* The last header that was parsed. It starts as zeros. */
typedef struct {
	char line[128];
	size_t length;
	PerfHeader header;
} PerfLastHeader;

/* As perf_parse_header(), but far faster if `line` differs from the last only in its digits. */
bool perf_parse_next_header(Span line, PerfLastHeader *last, PerfHeader *header);

bool perf_parse_frame(Span line, PerfFrame *frame);

/*
 * A frame's line without its address and offset, which leaves one key for each function: few enough
 * to stay in the processor's cache. Lines with one key differ in nothing else. The key is `line`
 * itself, or is built in `room`, which is as long.
 */
Span perf_frame_key(Span line, char *room);
