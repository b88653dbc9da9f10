#include "fold/support/perf_frames.h"

#include "core/base/interner.h"
#include "core/base/limits.h"
#include "core/model/mark.h"
#include "fold/support/perf_lines.h"
#include "fold/tidy.h"

/* The cache starts again at this size, so that memory follows stacks and not addresses. */
#define CACHE_BYTES (12 * MEBIBYTE)

typedef struct {
	uint32_t first; /* in `ids` */
	uint32_t count;
	bool unnamed;
	bool has_module;
} Entry;

struct perf_frames {
	Profile *profile;
	const ReadOptions *options;
	Interner *lines; /* their ids index `entries` */
	GArray *entries;
	GArray *ids;
	GString *name;

	/* For the lines being looked up. */
	char *key_text;
	size_t key_text_capacity;
	Span *keys;
	uint32_t *key_ids;
	LineFrames *found;
	size_t line_capacity;
};

PerfFrames *perf_frames_new(Profile *profile, const ReadOptions *options)
{
	PerfFrames *frames = g_new(PerfFrames, 1);

	*frames = (PerfFrames){
		.profile = profile,
		.options = options,
		.lines = interner_new(),
		.entries = g_array_new(false, false, sizeof(Entry)),
		.ids = g_array_new(false, false, sizeof(FrameId)),
		.name = g_string_new(NULL),
	};
	return frames;
}

void perf_frames_free(PerfFrames *frames)
{
	if (!frames)
		return;
	interner_free(frames->lines);
	g_array_unref(frames->entries);
	g_array_unref(frames->ids);
	g_string_free(frames->name, true);
	g_free(frames->key_text);
	g_free(frames->keys);
	g_free(frames->key_ids);
	g_free(frames->found);
	g_free(frames);
}

static FrameKind kind_of_module(Span module)
{
	Span name = span_basename(module);

	if (span_is(module, "inlined"))
		return FRAME_INLINED;
	if ((span_starts_with(name, "perf-") && span_ends_with(name, ".map")) ||
	    (span_starts_with(name, "jitted-") && span_ends_with(name, ".so")) ||
	    span_starts_with(module, "[JIT"))
		return FRAME_JIT;
	if (span_is(module, "[unknown]"))
		return FRAME_UNKNOWN;
	/* Brackets mark the kernel, its modules, and the code that it maps into processes. */
	if (span_starts_with(module, "[") || span_starts_with(name, "vmlinux") ||
	    span_ends_with(name, ".ko") || span_find(name, ".ko."))
		return FRAME_KERNEL;
	return module.length ? FRAME_NATIVE : FRAME_UNKNOWN;
}

/* A JVM type descriptor: "Ljava/io/File;". V8's "LazyCompile:f /a/b.js" is none. */
static bool is_java_class(const char *name)
{
	size_t length = strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_$/");

	return name[0] == 'L' && memchr(name, '/', length);
}

/* Takes one call off "a->b->c". The arrow of "operator->" or a lambda's type joins nothing. */
static Span take_call(Span *calls)
{
	Span call = *calls, rest = *calls;

	for (const char *arrow; (arrow = span_find(rest, "->"));) {
		Span before = span_between(call.data, arrow);

		rest = span_between(arrow + 2, span_end(call));
		if (before.length && rest.length && !span_ends_with(before, "operator") &&
		    rest.data[0] != ' ') {
			*calls = rest;
			return before;
		}
	}
	*calls = span_after(call, call.length);
	return call;
}

static void add_frame(PerfFrames *frames, const Frame *frame)
{
	FrameId id = profile_intern(frames->profile, frame);

	g_array_append_val(frames->ids, id);
}

static void add_unnamed(PerfFrames *frames, const PerfFrame *line, Frame frame)
{
	Span module = frame.module.length ? span_basename(frame.module) : SPAN("unknown");

	span_append(g_string_assign(frames->name, "["), module);
	if (frames->options->addresses)
		g_string_append_printf(frames->name, " <%.*s>", SPAN_FORMAT(line->address));
	frame.name = span_of_string(g_string_append_c(frames->name, ']'));
	add_frame(frames, &frame);
}

static void add_named(PerfFrames *frames, const PerfFrame *line, Frame base)
{
	Span calls = tidy_drop_offset(line->symbol);
	Span offset = span_after(line->symbol, calls.length);
	/* Only JIT agents join calls; in compiled code an arrow is part of a C++ or Rust type. */
	bool joined = base.kind == FRAME_JIT || base.kind == FRAME_UNKNOWN;

	for (bool inlined = false; calls.length; inlined = true) {
		Span call = calls;

		if (joined && !span_starts_with(call, "RegExp:"))
			call = take_call(&calls);
		else
			calls.length = 0;
		tidy_symbol(frames->name, call);
		if (is_java_class(frames->name->str))
			g_string_erase(frames->name, 0, 1);
		if (frames->options->offsets && !inlined)
			span_append(frames->name, offset);

		Frame frame = mark_parse(span_of_string(frames->name));
		frame.module = base.module;
		if (inlined)
			frame.mark = 'i';
		if (inlined || !frame.kind)
			frame.kind = inlined ? FRAME_INLINED : base.kind;
		add_frame(frames, &frame);
	}
}

static Entry parse_line(PerfFrames *frames, Span text)
{
	Entry entry = { .first = frames->ids->len };
	PerfFrame line;

	if (!perf_parse_frame(text, &line))
		return entry;

	Frame frame = { .kind = kind_of_module(line.module) };
	Span symbol = tidy_drop_offset(line.symbol);

	if (frame.kind != FRAME_UNKNOWN && frame.kind != FRAME_INLINED)
		frame.module = line.module;
	entry.has_module = line.has_module;
	entry.unnamed = symbol.length == 0 || span_is(symbol, "[unknown]");
	if (symbol.length == 0 && line.has_module) {
		/* Old perf leaves the name blank, and the stackcollapse scripts keep that blank. */
		frame.name = SPAN(" ");
		add_frame(frames, &frame);
	} else if (entry.unnamed) {
		add_unnamed(frames, &line, frame);
	} else {
		add_named(frames, &line, frame);
	}
	entry.count = frames->ids->len - entry.first;
	return entry;
}

static void forget_lines(PerfFrames *frames)
{
	interner_free(frames->lines);
	frames->lines = interner_new();
	g_array_set_size(frames->entries, 0);
	g_array_set_size(frames->ids, 0);
}

static void make_room(PerfFrames *frames, const Span *lines, size_t count)
{
	size_t bytes = 0;

	for (size_t i = 0; i < count; i++)
		bytes += lines[i].length;
	if (bytes > frames->key_text_capacity) {
		frames->key_text_capacity = 2 * bytes;
		frames->key_text = g_realloc(frames->key_text, frames->key_text_capacity);
	}
	if (count > frames->line_capacity) {
		frames->line_capacity = 2 * count;
		frames->keys = g_renew(Span, frames->keys, frames->line_capacity);
		frames->key_ids = g_renew(uint32_t, frames->key_ids, frames->line_capacity);
		frames->found = g_renew(LineFrames, frames->found, frames->line_capacity);
	}
	if (interner_size_bytes(frames->lines) > CACHE_BYTES)
		forget_lines(frames);
}

const LineFrames *perf_frames_lookup_all(PerfFrames *frames, const Span *lines, size_t count)
{
	bool keeps_numbers = frames->options->addresses || frames->options->offsets;
	size_t used = 0;

	make_room(frames, lines, count);
	for (size_t i = 0; i < count; i++) {
		frames->keys[i] = keeps_numbers ? lines[i]
						: perf_frame_key(lines[i], frames->key_text + used);
		used += frames->keys[i].length;
	}
	interner_add_all(frames->lines, frames->keys, count, frames->key_ids);
	for (size_t i = 0; i < count; i++) {
		if (frames->key_ids[i] == frames->entries->len) {
			Entry parsed = parse_line(frames, lines[i]);

			g_array_append_val(frames->entries, parsed);
		}
	}
	for (size_t i = 0; i < count; i++) {
		const Entry *entry = &g_array_index(frames->entries, Entry, frames->key_ids[i]);

		if (entry->count == 0)
			return NULL;
		frames->found[i] = (LineFrames){ &g_array_index(frames->ids, FrameId, entry->first),
						 entry->count, entry->unnamed, entry->has_module };
	}
	return frames->found;
}

bool perf_frames_lookup(PerfFrames *frames, Span line, LineFrames *found)
{
	const LineFrames *all = perf_frames_lookup_all(frames, &line, 1);

	if (all)
		*found = *all;
	return all != NULL;
}
