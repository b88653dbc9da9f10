/* Replays allocations and releases in one pass, and finds what each stack held at the peak. */
#pragma once

#include "core/model/profile.h"

typedef struct heap_replay HeapReplay;

HeapReplay *heap_replay_new(void);
void heap_replay_free(HeapReplay *heap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeapReplay, heap_replay_free)

/* Adds a kind of block: a size from one stack. Kinds are numbered from 0. */
void heap_replay_define(HeapReplay *heap, NodeId node, int64_t size_bytes);

/* False for an unknown kind, for more than 2^63 - 1 bytes, or to release what is not held. */
bool heap_replay_allocate(HeapReplay *heap, uint64_t kind);
bool heap_replay_release(HeapReplay *heap, uint64_t kind);

/*
 * Adds the columns peak, leaked and allocated, in bytes, and the counts allocations and temporary:
 * those released before anything else happened.
 */
bool heap_replay_to_profile(const HeapReplay *heap, Profile *profile, GError **error);
