#include "fold/readers/perf_data/rounds.h"

#include "core/base/limits.h"
#include "core/base/order.h"

/* Two rounds of full rings on 128 processors. Beyond it, the older half is taken to be in order. */
#define WAITING_BYTES (128 * MEBIBYTE)

typedef struct {
	uint64_t time, sequence, position;
	char *bytes;
	size_t length;
} Waiting;

static void waiting_clear(void *waiting)
{
	g_free(((Waiting *)waiting)->bytes);
}

void rounds_init(Rounds *rounds, RecordSink sink, void *context)
{
	*rounds = (Rounds){ .waiting = g_array_new(false, false, sizeof(Waiting)),
			    .sink = sink,
			    .context = context };
	g_array_set_clear_func(rounds->waiting, waiting_clear);
}

void rounds_clear(Rounds *rounds)
{
	g_array_unref(rounds->waiting);
}

static int compare_waiting(const void *left, const void *right)
{
	const Waiting *a = left, *b = right;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return ORDER_OF(a->sequence, b->sequence);
}

/* Passes on the oldest records, up to `time` and until only `kept_bytes` wait. */
static bool release(Rounds *rounds, uint64_t time, size_t kept_bytes)
{
	bool accepted = true;
	guint count = 0;

	g_array_sort(rounds->waiting, compare_waiting);
	for (; accepted && count < rounds->waiting->len; count++) {
		const Waiting *next = &g_array_index(rounds->waiting, Waiting, count);

		if (next->time > time || rounds->waiting_bytes <= kept_bytes)
			break;
		rounds->waiting_bytes -= sizeof(Waiting) + next->length;
		accepted = rounds->sink((Span){ next->bytes, next->length }, next->position,
					rounds->context);
	}
	if (count)
		g_array_remove_range(rounds->waiting, 0, count);
	return accepted;
}

bool rounds_add(Rounds *rounds, Span record, uint64_t time, uint64_t position)
{
	if (time == 0 || time == UINT64_MAX)
		return rounds->sink(record, position, rounds->context);

	Waiting waiting = { time, rounds->sequence++, position,
			    g_memdup2(record.data, record.length), record.length };

	g_array_append_val(rounds->waiting, waiting);
	rounds->waiting_bytes += sizeof(Waiting) + record.length;
	rounds->latest_time = MAX(rounds->latest_time, time);
	return rounds->waiting_bytes <= WAITING_BYTES ||
	       release(rounds, UINT64_MAX, WAITING_BYTES / 2);
}

bool rounds_mark(Rounds *rounds)
{
	uint64_t time = rounds->safe_time;

	rounds->safe_time = rounds->latest_time;
	return release(rounds, time, 0);
}

bool rounds_finish(Rounds *rounds)
{
	return release(rounds, UINT64_MAX, 0);
}
