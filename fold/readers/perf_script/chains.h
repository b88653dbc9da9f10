/*
 * Turns a whole call chain of `perf script` into a node at once. A thread's next sample mostly
 * ends in the same lines as its last, byte for byte, and those are not looked at again.
 */
#pragma once

#include "fold/support/perf_frames.h"

typedef struct perf_chains PerfChains;

typedef struct {
	NodeId node;
	size_t line_count;
	bool leaf_is_unnamed;
	bool has_module; /* on any line that was looked at */
} PerfChain;

/* Borrows both. */
PerfChains *perf_chains_new(Profile *profile, PerfFrames *frames);
void perf_chains_free(PerfChains *chains);

/*
 * `text` is one or more lines, leaf first, each with its newline. They go below the node `thread`,
 * and `thread_id` says which samples are likely to be alike. If a line is no frame, this returns
 * false and adds no node.
 */
bool perf_chains_read(PerfChains *chains, Span text, NodeId thread, uint64_t thread_id,
		      PerfChain *chain);
