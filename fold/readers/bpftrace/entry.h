/*
 * The keys of one entry of a bpftrace map, which become one stack: plain keys such as comm in
 * their order, then the user stack, then the kernel's.
 */
#pragma once

#include "core/model/profile.h"

typedef struct bpftrace_entry BpftraceEntry;

BpftraceEntry *bpftrace_entry_new(Profile *profile, bool keep_offsets);
void bpftrace_entry_free(BpftraceEntry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BpftraceEntry, bpftrace_entry_free)

/* Adds keys that are no stacks, separated by ", ". This also ends the stack before them. */
void bpftrace_entry_add_keys(BpftraceEntry *entry, Span keys);
/* Adds the next line of a stack, leaf first, in any of the modes bpftrace, perf and raw. */
void bpftrace_entry_add_frame(BpftraceEntry *entry, Span line);

bool bpftrace_entry_has_frames(const BpftraceEntry *entry);
/* Returns the entry's stack, and empties it for the next. */
NodeId bpftrace_entry_finish(BpftraceEntry *entry);
