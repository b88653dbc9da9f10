#include "fold/readers/heaptrack/replay.h"

#include "core/model/unit.h"

#define NO_KIND UINT64_MAX

typedef struct {
	NodeId node;
	int64_t size_bytes;
	int64_t allocations, temporary, held;
	/* What was held at peak number `peak`, noted at the first change after that peak. */
	int64_t held_at_peak;
	uint64_t peak;
} Kind;

struct heap_replay {
	GArray *kinds;
	int64_t allocated_bytes, held_bytes, peak_bytes;
	uint64_t peak; /* how many times the heap has been larger than ever before */
	uint64_t just_allocated;
};

HeapReplay *heap_replay_new(void)
{
	HeapReplay *heap = g_new0(HeapReplay, 1);

	heap->kinds = g_array_new(false, false, sizeof(Kind));
	heap->just_allocated = NO_KIND;
	return heap;
}

void heap_replay_free(HeapReplay *heap)
{
	g_array_unref(heap->kinds);
	g_free(heap);
}

void heap_replay_define(HeapReplay *heap, NodeId node, int64_t size_bytes)
{
	Kind kind = { .node = node, .size_bytes = size_bytes };

	g_array_append_val(heap->kinds, kind);
}

static int64_t held_at_peak(const HeapReplay *heap, const Kind *kind)
{
	return kind->peak == heap->peak ? kind->held_at_peak : kind->held;
}

static Kind *kind_to_change(HeapReplay *heap, uint64_t index)
{
	if (index >= heap->kinds->len)
		return NULL;

	Kind *kind = &g_array_index(heap->kinds, Kind, index);
	kind->held_at_peak = held_at_peak(heap, kind);
	kind->peak = heap->peak;
	return kind;
}

bool heap_replay_allocate(HeapReplay *heap, uint64_t kind)
{
	Kind *own = kind_to_change(heap, kind);

	/* No other sum of sizes is larger than this one. */
	if (!own || own->size_bytes > INT64_MAX - heap->allocated_bytes)
		return false;
	heap->allocated_bytes += own->size_bytes;
	heap->held_bytes += own->size_bytes;
	heap->just_allocated = kind;
	own->allocations++;
	own->held++;
	if (heap->held_bytes > heap->peak_bytes) {
		heap->peak_bytes = heap->held_bytes;
		heap->peak++;
	}
	return true;
}

bool heap_replay_release(HeapReplay *heap, uint64_t kind)
{
	Kind *own = kind_to_change(heap, kind);

	if (!own || own->held == 0)
		return false;
	own->temporary += heap->just_allocated == kind;
	own->held--;
	heap->held_bytes -= own->size_bytes;
	heap->just_allocated = NO_KIND;
	return true;
}

bool heap_replay_to_profile(const HeapReplay *heap, Profile *profile, GError **error)
{
	ColumnId peak = profile_add_column(profile, "peak", UNIT_BYTES);
	ColumnId leaked = profile_add_column(profile, "leaked", UNIT_BYTES);
	ColumnId allocated = profile_add_column(profile, "allocated", UNIT_BYTES);
	ColumnId allocations = profile_add_column(profile, "allocations", UNIT_COUNT);
	ColumnId temporary = profile_add_column(profile, "temporary", UNIT_COUNT);

	for (guint i = 0; i < heap->kinds->len; i++) {
		const Kind *kind = &g_array_index(heap->kinds, Kind, i);
		int64_t size = kind->size_bytes;
		NodeId node = kind->node;

		if (!profile_add_count(profile, node, peak, held_at_peak(heap, kind) * size,
				       error) ||
		    !profile_add_count(profile, node, leaked, kind->held * size, error) ||
		    !profile_add_count(profile, node, allocated, kind->allocations * size, error) ||
		    !profile_add_count(profile, node, allocations, kind->allocations, error) ||
		    !profile_add_count(profile, node, temporary, kind->temporary, error))
			return false;
	}
	return true;
}
