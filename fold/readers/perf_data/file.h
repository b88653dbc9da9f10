/*
 * Reads the records of a perf.data file that can seek. A DWARF sample is nearly all room for its
 * stack, of which unwinding needs a small part, so stacks stay on disk until they are unwound.
 */
#pragma once

#include "fold/native/stack_copy.h"
#include "fold/readers/perf_data/header.h"

typedef struct perf_file PerfFile;

/* `header` says how each event's samples are laid out, and must outlive the file. */
PerfFile *perf_file_open(const char *path, const RecordingHeader *header, GError **error);
void perf_file_free(PerfFile *file);

/* `size` bytes, at most a record's, or fewer if the file ends. Valid until the next call. */
Span perf_file_peek(PerfFile *file, uint64_t offset, size_t size);

/* The record of that size, or the stub of a large sample. Empty if the file ends in it. */
Span perf_file_record(PerfFile *file, uint64_t offset, size_t size);

/* The stack of the stub that came from `offset`, until the next call. NULL for a whole record. */
const StackSource *perf_file_stack(PerfFile *file, Span record, uint64_t offset);
