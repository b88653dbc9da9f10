/*
 * Java Flight Recorder files, from the JDK or from async-profiler. Each kind of event that the
 * file holds gives a column that counts it and, if it has a size or duration, one that sums that.
 */
#include "core/base/order.h"
#include "core/model/unit.h"
#include "fold/reader.h"
#include "fold/readers/jfr/stacks.h"

typedef struct {
	const char *event;
	const char *count_column;
	const char *amount_column, *amount_unit, *amount_field;
	bool in_ticks;
	const char *count_field; /* if one event stands for several */
	const char *yields_to;	 /* an event that measures the same thing */
} EventKind;

#define ALLOCATION "alloc_samples", "alloc_space", UNIT_BYTES
#define LOCK "lock_samples", "lock_time", UNIT_NANOSECONDS

/* The first of these that a file holds gives its default column. */
static const EventKind kinds[] = {
	{ .event = "jdk.ExecutionSample", "samples" },
	{ .event = "jdk.CPUTimeSample",
	  "cpu_samples",
	  "cpu",
	  UNIT_NANOSECONDS,
	  "samplingPeriod",
	  .in_ticks = true },
	{ .event = "profiler.WallClockSample", "wall_samples", .count_field = "samples" },
	/* The object that starts a thread-local buffer stands for all that will fill it. */
	{ .event = "jdk.ObjectAllocationInNewTLAB", ALLOCATION, "tlabSize" },
	{ .event = "jdk.ObjectAllocationOutsideTLAB", ALLOCATION, "allocationSize" },
	{ .event = "jdk.ObjectAllocationSample",
	  ALLOCATION,
	  "weight",
	  .yields_to = "jdk.ObjectAllocationInNewTLAB" },
	{ .event = "profiler.LiveObject",
	  "live_samples",
	  "live_space",
	  UNIT_BYTES,
	  "allocationSize" },
	{ .event = "profiler.Malloc", "malloc_samples", "malloc_space", UNIT_BYTES, "size" },
	{ .event = "jdk.JavaMonitorEnter", LOCK, "duration", .in_ticks = true },
	{ .event = "profiler.NativeLock", LOCK, "duration", .in_ticks = true },
	{ .event = "jdk.ThreadPark",
	  "park_samples",
	  "park_time",
	  UNIT_NANOSECONDS,
	  "duration",
	  .in_ticks = true },
	{ .event = "jdk.NativeMethodSample", "native_samples" },
};
#define KIND_COUNT G_N_ELEMENTS(kinds)

typedef struct {
	const JfrType *type; /* in the present chunk, or NULL */
	ColumnId count_column, amount_column;
	uint64_t events, truncated_events;
} EventCount;

typedef struct {
	Input *in;
	Profile *profile;
	EventCount counts[KIND_COUNT];
	const JfrChunk *chunk;
	JfrStacks *stacks;
} Recording;

static void add_columns(Recording *recording)
{
	for (size_t i = 0; i < KIND_COUNT; i++) {
		const EventKind *kind = &kinds[i];
		EventCount *counted = &recording->counts[i];

		counted->type = jfr_chunk_event_type(recording->chunk, kind->event);
		if (kind->yields_to && jfr_chunk_event_type(recording->chunk, kind->yields_to))
			counted->type = NULL;
		if (!counted->type)
			continue;
		counted->count_column =
			profile_add_column(recording->profile, kind->count_column, UNIT_SAMPLES);
		if (kind->amount_column)
			counted->amount_column = profile_add_column(
				recording->profile, kind->amount_column, kind->amount_unit);
	}
}

/* The index into `kinds`, or KIND_COUNT. */
static size_t kind_of(const Recording *recording, JfrValue event)
{
	size_t index = 0;

	while (index < KIND_COUNT && recording->counts[index].type != event.type)
		index++;
	return index;
}

static int64_t amount_of(const Recording *recording, const EventKind *kind, JfrValue event)
{
	int64_t amount = (int64_t)jfr_number(event, kind->amount_field);

	/* async-profiler leaves the buffer's size out when the JVM does not tell it. */
	if (amount == 0 && !kind->in_ticks)
		amount = (int64_t)jfr_number(event, "allocationSize");
	/* Clocks of different cores disagree, which can make a short wait negative. */
	amount = MAX(amount, 0);
	if (kind->in_ticks)
		return llround(MIN((double)amount * jfr_chunk_tick_ns(recording->chunk), 0x1p62));
	return amount;
}

static bool add_event(Recording *recording, JfrValue event, GError **error)
{
	size_t index = kind_of(recording, event);

	if (index == KIND_COUNT)
		return true;

	const EventKind *kind = &kinds[index];
	EventCount *counted = &recording->counts[index];
	JfrStack stack = jfr_stacks_of_event(recording->stacks, event);
	int64_t count = kind->count_field ? (int64_t)jfr_number(event, kind->count_field) : 1;

	if (stack.missing)
		input_skip(recording->in, "an event's stack trace is not in its chunk");
	if (stack.node == PROFILE_ROOT)
		return true;
	counted->events++;
	counted->truncated_events += stack.truncated;
	return profile_add_count(recording->profile, stack.node, counted->count_column, count,
				 error) &&
	       (!kind->amount_column ||
		profile_add_count(recording->profile, stack.node, counted->amount_column,
				  amount_of(recording, kind, event), error));
}

static bool add_events(Recording *recording, GError **error)
{
	JfrValue event;

	for (size_t offset = 0; jfr_chunk_next_event(recording->chunk, &offset, &event);)
		if (!add_event(recording, event, error))
			return false;
	return true;
}

static int compare_start_times(const void *a, const void *b)
{
	uint64_t first = jfr_number(*(const JfrValue *)a, "startTime");
	uint64_t second = jfr_number(*(const JfrValue *)b, "startTime");

	return ORDER_OF(first, second);
}

/* Events reach the file one thread's buffer at a time. */
static bool add_events_by_time(Recording *recording, GError **error)
{
	g_autoptr(GArray) events = g_array_new(false, false, sizeof(JfrValue));
	JfrValue event;

	for (size_t offset = 0; jfr_chunk_next_event(recording->chunk, &offset, &event);)
		if (kind_of(recording, event) < KIND_COUNT)
			g_array_append_val(events, event);
	g_array_sort(events, compare_start_times);
	for (guint i = 0; i < events->len; i++)
		if (!add_event(recording, g_array_index(events, JfrValue, i), error))
			return false;
	return true;
}

static bool add_chunk(Recording *recording, const JfrChunk *chunk, bool keep_order, GError **error)
{
	g_autoptr(JfrStacks) stacks = jfr_stacks_new(chunk, recording->profile);

	recording->chunk = chunk;
	recording->stacks = stacks;
	add_columns(recording);
	return keep_order ? add_events_by_time(recording, error) : add_events(recording, error);
}

static void choose_default(const Recording *recording)
{
	for (size_t i = 0; i < KIND_COUNT; i++) {
		const EventCount *counted = &recording->counts[i];
		Quality quality = QUALITY_UNKNOWN;

		if (counted->events == 0)
			continue;
		quality.truncated = (double)counted->truncated_events / (double)counted->events;
		profile_set_quality(recording->profile, quality);
		profile_set_default_column(recording->profile, kinds[i].amount_column
								       ? counted->amount_column
								       : counted->count_column);
		return;
	}
}

static Confidence sniff_jfr(Span head)
{
	return span_equal(span_first(head, JFR_MAGIC.length), JFR_MAGIC) ? CONFIDENCE_CERTAIN
									 : CONFIDENCE_NONE;
}

static bool read_jfr(Input *in, const ReadOptions *options, Profile *profile, GError **error)
{
	Recording recording = { .in = in, .profile = profile };

	while (input_peek(in, 1).length > 0) {
		g_autoptr(JfrChunk) chunk = jfr_chunk_read(in, error);

		if (!chunk || !add_chunk(&recording, chunk, options->keep_order, error))
			return false;
		if (!jfr_chunk_is_finished(chunk) && sniff_jfr(input_head(in)) == CONFIDENCE_NONE) {
			input_warn(
				in,
				"the recording was not stopped, so its last moments are missing");
			break;
		}
	}
	choose_default(&recording);
	return true;
}

const ProfileReader jfr_reader = {
	.name = "jfr",
	.binary = true,
	.sniff = sniff_jfr,
	.read = read_jfr,
};
