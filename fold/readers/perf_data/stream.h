/* Splits the data of a perf.data file into records, unpacking what `perf record -z` packed. */
#pragma once

#include "core/base/input.h"
#include "fold/readers/perf_data/file.h"

#define PERF_STREAM_UNTIL_END UINT64_MAX

typedef struct perf_stream PerfStream;

/* Reads from offset `start` up to `end`, of `file` or, if that is NULL, of the pipe `in`. */
PerfStream *perf_stream_new(Input *in, PerfFile *file, uint64_t start, uint64_t end);
void perf_stream_free(PerfStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PerfStream, perf_stream_free)

/* Sets `record`, valid until the next call, or makes it empty at the end. False on damage. */
bool perf_stream_next(PerfStream *stream, Span *record, GError **error);
/* The offset of the latest record, or of the packed record that held its end. */
uint64_t perf_stream_position(const PerfStream *stream);
