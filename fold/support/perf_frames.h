/* Turns the frame lines of `perf script` into a profile's frames, parsing each line only once. */
#pragma once

#include "fold/reader.h"

typedef struct perf_frames PerfFrames;

/* One line is several frames where a JIT agent joined inlined calls with "->". */
typedef struct {
	const FrameId *ids; /* caller first; valid until the next lookup */
	uint32_t count;
	bool unnamed;
	bool has_module;
} LineFrames;

PerfFrames *perf_frames_new(Profile *profile, const ReadOptions *options);
void perf_frames_free(PerfFrames *frames);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PerfFrames, perf_frames_free)

/* False if `line` is no frame. */
bool perf_frames_lookup(PerfFrames *frames, Span line, LineFrames *found);
/* The same for many lines at once, which is faster. NULL if any is no frame. */
const LineFrames *perf_frames_lookup_all(PerfFrames *frames, const Span *lines, size_t count);
