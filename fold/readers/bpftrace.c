/*
 * The maps that bpftrace prints: "@name[key, key]: value", where a key that is a stack has an
 * indented line for each frame. Each map that holds a stack becomes a column.
 */
#include "core/base/interner.h"
#include "core/model/unit.h"
#include "fold/reader.h"
#include "fold/readers/bpftrace/entry.h"
#include "fold/support/stacks.h"

/* An empty stack prints as nothing, so a map's first entries may not show that it holds stacks. */
typedef struct {
	uint32_t map;
	NodeId node;
	int64_t value;
	uint64_t position;
} Stackless;

typedef struct {
	Input *in;
	Profile *profile;
	BpftraceEntry *entry;
	Interner *maps;
	uint32_t map;
	bool in_entry;
	GArray *stackless;
} Bpftrace;

/* Takes "@name[" off a line. */
static bool take_opening(Span *line, Span *name)
{
	Span rest = *line;

	if (!span_take_prefix(&rest, "@") || !span_split_first(rest, '[', name, &rest))
		return false;
	for (size_t at = 0; at < name->length; at++)
		if (!g_ascii_isalnum(name->data[at]) && name->data[at] != '_')
			return false;
	*line = rest;
	return true;
}

/* Takes "]: value" off a line. A histogram's value is on the lines that follow. */
static bool take_closing(Span *line, Span *value)
{
	Span keys, rest;

	if (!span_split_last(*line, ']', &keys, &rest) || !span_take_prefix(&rest, ":"))
		return false;
	*line = keys;
	*value = span_trim(rest);
	return true;
}

static const char *column_name(const Bpftrace *bpftrace, uint32_t map)
{
	Span name = interner_get(bpftrace->maps, map);

	return name.length ? name.data : "samples";
}

static bool end_entry(Bpftrace *bpftrace, Span text, GError **error)
{
	bool has_frames = bpftrace_entry_has_frames(bpftrace->entry);
	NodeId node = bpftrace_entry_finish(bpftrace->entry);
	int64_t value;

	bpftrace->in_entry = false;
	if (!span_is_digits(text)) {
		input_skip(bpftrace->in, "expected the value of count() or sum()");
		return true;
	}
	if (!span_to_i64(text, &value))
		return error_set(error, ERROR_INPUT, "the value is more than 2^63 - 1");
	if (!has_frames) {
		Stackless later = { bpftrace->map, node, value, input_position(bpftrace->in) };

		g_array_append_val(bpftrace->stackless, later);
		return true;
	}

	/*
	 * A script may sum anything, so only the unnamed map of a one-liner is taken for samples.
	 */
	const char *name = column_name(bpftrace, bpftrace->map);
	ColumnId column = profile_add_column(
		bpftrace->profile, name, g_str_equal(name, "samples") ? UNIT_SAMPLES : UNIT_COUNT);
	return profile_add_count(bpftrace->profile, node, column, value, error);
}

static bool read_line(Bpftrace *bpftrace, Span line, GError **error)
{
	Span text = span_trim(line), name, value;
	bool indented = line_indent(line) > 0;

	if (text.length == 0)
		return true;
	if (!indented && take_opening(&text, &name)) {
		if (bpftrace->in_entry)
			input_skip(bpftrace->in, "the entry before this one has no value");
		bpftrace_entry_finish(bpftrace->entry);
		bpftrace->map = interner_add(bpftrace->maps, name);
		bpftrace->in_entry = true;
	} else if (bpftrace->in_entry && indented) {
		bpftrace_entry_add_frame(bpftrace->entry, text);
		return true;
	} else if (!bpftrace->in_entry || (text.data[0] != ',' && text.data[0] != ']')) {
		if (!span_starts_with(text, "Attaching ") && !span_starts_with(text, "Attached ") &&
		    !span_is(text, "^C"))
			input_skip(bpftrace->in, "expected an entry of a map");
		return true;
	}

	bool closes = take_closing(&text, &value);
	bpftrace_entry_add_keys(bpftrace->entry, text);
	return !closes || end_entry(bpftrace, value, error);
}

static bool add_stackless(Bpftrace *bpftrace, GError **error)
{
	for (guint i = 0; i < bpftrace->stackless->len; i++) {
		Stackless entry = g_array_index(bpftrace->stackless, Stackless, i);
		ColumnId column;

		input_set_position(bpftrace->in, entry.position);
		if (!profile_find_column(bpftrace->profile, column_name(bpftrace, entry.map),
					 &column))
			input_skip(bpftrace->in, "this map holds no stacks");
		else if (entry.node == PROFILE_ROOT)
			input_skip(bpftrace->in, "this value has an empty stack");
		else if (!profile_add_count(bpftrace->profile, entry.node, column, entry.value,
					    error))
			return false;
	}
	return true;
}

static bool read_bpftrace(Input *in, const ReadOptions *options, Profile *profile, GError **error)
{
	g_autoptr(BpftraceEntry) entry = bpftrace_entry_new(profile, options->offsets);
	g_autoptr(Interner) maps = interner_new();
	g_autoptr(GArray) stackless = g_array_new(false, false, sizeof(Stackless));
	Bpftrace bpftrace = {
		.in = in, .profile = profile, .entry = entry, .maps = maps, .stackless = stackless
	};
	Span line;

	while (input_next_line(in, &line))
		if (!read_line(&bpftrace, line, error))
			return false;
	if (bpftrace.in_entry)
		return error_set(
			error, ERROR_INPUT,
			"the last entry has no value, so the file is cut off; " REMEDY_COPY_AGAIN);
	return add_stackless(&bpftrace, error);
}

/* An entry that stays open at the end of its line, and then a frame. */
static Confidence sniff_bpftrace(Span head)
{
	bool open = false;
	Span line, name;

	while (span_next_line(&head, &line)) {
		if (span_trim(line).length == 0)
			continue;
		if (open && line_indent(line) > 0)
			return CONFIDENCE_STRONG;
		line = span_trim_end(line);
		open = take_opening(&line, &name) &&
		       (line.length == 0 || span_ends_with(line, ","));
	}
	return CONFIDENCE_NONE;
}

const ProfileReader bpftrace_reader = { .name = "bpftrace",
					.sniff = sniff_bpftrace,
					.read = read_bpftrace };
