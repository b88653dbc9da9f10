/* The flame graph page of async-profiler 2.0 and later, read back into stacks. */

#include "core/model/transform.h"
#include "core/model/unit.h"
#include "fold/reader.h"
#include "fold/readers/async_profiler_html/calls.h"
#include "fold/support/outline.h"
#include "fold/support/stacks.h"

/* By frame type. C++ counts as native, and code from the C1 compiler as JIT. */
static const FrameKind kinds[8] = { FRAME_INTERPRETED, FRAME_JIT,    FRAME_INLINED, FRAME_NATIVE,
				    FRAME_NATIVE,      FRAME_KERNEL, FRAME_JIT };
static const FrameKind kinds_before_2_7[8] = { FRAME_JIT, FRAME_INLINED, FRAME_KERNEL, FRAME_NATIVE,
					       FRAME_NATIVE };

typedef struct {
	const char *label, *column, *unit;
} Counter;

/* What a title ends with in brackets, or `units` says. The first is the default. */
static const Counter counters[] = {
	{ "samples", "samples", UNIT_SAMPLES }, { "bytes", "bytes", UNIT_BYTES },
	{ "ns", "time", UNIT_NANOSECONDS },	{ "nanoseconds", "time", UNIT_NANOSECONDS },
	{ "calls", "calls", UNIT_COUNT },	{ "total", "total", UNIT_COUNT },
};

typedef struct {
	Input *in;
	Profile *profile;
	Outline outline;
	const FrameKind *kinds;
	const Counter *counter;
	bool reverse; /* before 4.0: the stacks run from leaf to root */
	/* From 4.0: either that, or the graph merely hangs downwards, but not both. */
	bool inverted;
	bool has_inverted;
} Page;

static void set_counter(Page *page, Span label)
{
	for (size_t i = 0; i < G_N_ELEMENTS(counters); i++)
		if (span_is(label, counters[i].label))
			page->counter = &counters[i];
}

static void read_setting(Page *page, Span line)
{
	Span before, label;

	if (span_take_suffix(&line, ")</h1>") && span_split_last(line, '(', &before, &label)) {
		set_counter(page, label);
	} else if (span_take_prefix(&line, "const units = '") && span_take_suffix(&line, "';")) {
		set_counter(page, line);
	} else if (span_take_prefix(&line, "var reverse = ") ||
		   span_take_prefix(&line, "let reverse = ")) {
		page->reverse = span_starts_with(line, "true");
	} else if (span_take_prefix(&line, "let inverted = ")) {
		page->inverted = span_starts_with(line, "true");
		page->has_inverted = true;
	} else if (!page->kinds && span_starts_with(line, "[0x")) {
		/* The palette's first colour tells the two numberings of types apart. */
		page->kinds = span_starts_with(line, "[0x50e150") ? kinds_before_2_7 : kinds;
	}
}

/* "[main tid=123]" or "[tid=123]" */
static bool is_thread(Span name)
{
	return span_starts_with(name, "[") && span_ends_with(name, "]") && span_find(name, "tid=");
}

static bool add_box(Page *page, const AsyncBox *box, GError **error)
{
	Frame frame = { .name = box->name };

	if (is_thread(box->name))
		frame.kind = FRAME_THREAD;
	else if (box->type < G_N_ELEMENTS(kinds))
		frame.kind = (page->kinds ? page->kinds : kinds)[box->type];

	/* Level 0 is "all". */
	FrameId id = box->level ? profile_intern(page->profile, &frame) : FRAME_NONE;
	return outline_add(&page->outline, box->level, id, box->width, error);
}

static bool read_page(Page *page, GError **error)
{
	g_autoptr(AsyncCalls) calls = async_calls_new();
	bool closed = false, is_box;
	AsyncBox box;
	Span line;

	while (input_next_line(page->in, &line)) {
		line = span_trim(line);
		if (!async_calls_read(calls, line, &box, &is_box, error))
			return false;
		if (is_box && !add_box(page, &box, error))
			return false;
		if (page->outline.items->len == 0)
			read_setting(page, line);
		closed = !is_box && (closed || span_starts_with(line, "</script>"));
	}
	return closed || error_set(error, ERROR_INPUT,
				   "the page is cut off before </script>; " REMEDY_COPY_AGAIN);
}

/* Functions at which threads start: many stacks begin there, and hardly any end there. */
static bool starts_threads(Span name)
{
	static const char *const names[] = { "java/lang/Thread.run",
					     "java.lang.Thread.run",
					     "Thread.run",
					     "start_thread",
					     "thread_start",
					     "__clone",
					     "__clone3",
					     "clone3",
					     "_start",
					     "__libc_start_main",
					     NULL };

	if (span_is_any(name, names))
		return true;
	return span_ends_with(name, ".main");
}

static const Frame *frame_at(const Page *page, uint32_t index)
{
	FrameId id = outline_item(&page->outline, index)->frame;

	return id == FRAME_NONE ? NULL : profile_frame(page->profile, id);
}

/* By item: the first on its path that is a function, or OUTLINE_NO_PARENT if none is yet. */
static uint32_t *find_first_functions(const Page *page)
{
	uint32_t *first = g_new0(uint32_t, page->outline.items->len);

	for (uint32_t i = 0; i < page->outline.items->len; i++) {
		uint32_t parent = outline_item(&page->outline, i)->parent;
		const Frame *frame = frame_at(page, i);

		first[i] = parent == OUTLINE_NO_PARENT ? OUTLINE_NO_PARENT : first[parent];
		if (first[i] == OUTLINE_NO_PARENT && frame && frame->kind != FRAME_THREAD)
			first[i] = i;
	}
	return first;
}

static bool is_reversed(const Page *page, const uint32_t *first)
{
	double starting = 0, ending = 0;

	if (!page->has_inverted)
		return page->reverse;
	for (uint32_t i = 0; i < page->outline.items->len; i++) {
		double weight = (double)outline_item(&page->outline, i)->weight;

		if (weight == 0 || first[i] == OUTLINE_NO_PARENT)
			continue;
		starting += starts_threads(frame_at(page, first[i])->name) ? weight : 0;
		ending += starts_threads(frame_at(page, i)->name) ? weight : 0;
	}
	/* Few pages are both reversed and inverted, so one that does not hang needs plain proof. */
	if (!page->inverted)
		return ending > 0 && starting == 0;
	if (starting == ending)
		input_warn(page->in,
			   "the page does not say whether --reverse or --inverted made it hang "
			   "downwards; it is read as reversed, so if it is upside down, use the "
			   "forward page or collapsed stacks");
	return ending >= starting;
}

/* Thread frames come first even in a reversed graph, so they are moved to where its stacks end. */
static bool add_reversed(const Page *page, const uint32_t *first, ColumnId column, GError **error)
{
	NodeId *nodes = g_new0(NodeId, page->outline.items->len);
	bool added = true;

	for (uint32_t i = 0; added && i < page->outline.items->len; i++) {
		const OutlineItem *item = outline_item(&page->outline, i);
		uint32_t thread = i;

		if (first[i] != OUTLINE_NO_PARENT) {
			nodes[i] = profile_child(page->profile, nodes[item->parent], item->frame);
			thread = outline_item(&page->outline, first[i])->parent;
		}
		if (item->weight == 0)
			continue;

		FrameId frame = outline_item(&page->outline, thread)->frame;
		NodeId node = frame == FRAME_NONE ? nodes[i]
						  : profile_child(page->profile, nodes[i], frame);

		added = profile_add_count(page->profile, stack_or_placeholder(page->profile, node),
					  column, item->weight, error);
	}
	g_free(nodes);
	return added && profile_reverse(page->profile, error);
}

static bool add_stacks(const Page *page, GError **error)
{
	ColumnId column =
		profile_add_column(page->profile, page->counter->column, page->counter->unit);
	uint32_t *first = find_first_functions(page);
	bool added = is_reversed(page, first)
			     ? add_reversed(page, first, column, error)
			     : outline_to_profile(&page->outline, page->profile, column, error);

	g_free(first);
	return added;
}

static bool read_async_profiler_html(Input *in, G_GNUC_UNUSED const ReadOptions *options,
				     Profile *profile, GError **error)
{
	Page page = { .in = in, .profile = profile, .counter = &counters[0] };

	outline_init(&page.outline);

	bool read = read_page(&page, error) && add_stacks(&page, error);
	outline_clear(&page.outline);
	return read;
}

static Confidence sniff_async_profiler_html(Span head)
{
	return span_find(head, "<canvas id=") && span_find(head, "const levels = Array(")
		       ? CONFIDENCE_CERTAIN
		       : CONFIDENCE_NONE;
}

const ProfileReader async_profiler_html_reader = { .name = "async-profiler-html",
						   .sniff = sniff_async_profiler_html,
						   .read = read_async_profiler_html };
