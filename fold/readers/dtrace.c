/*
 * DTrace aggregations keyed by stack(), ustack() or jstack(). A record is its keys, the frames of
 * a stack being "module`function+0x1f" from the leaf down, and then a value on a line of its own.
 */
#include "core/model/unit.h"
#include "fold/reader.h"
#include "fold/support/stacks.h"
#include "fold/tidy.h"

/* DTrace indents frames by 14 blanks, and other keys by 2. */
#define LEAST_FRAME_INDENT 8

typedef struct {
	Input *in;
	const ReadOptions *options;
	Profile *profile;
	ColumnId column;
	NodeId base;	 /* the record's other keys, such as execname */
	GArray *frames;	 /* leaf first */
	GString *number; /* a line of digits before any frame: a key, or the value of no stack */
	GString *label, *function;
} Dtrace;

static bool is_address(Span text)
{
	return span_take_prefix(&text, "0x") && span_is_hex(text);
}

static bool has_module(Span text)
{
	Span module, function;

	return span_split_first(text, '`', &module, &function) && module.length &&
	       function.length && !g_ascii_isspace(span_end(module)[-1]) &&
	       !span_find(function, "`");
}

/* What is printed when a probe fires: "CPU ID FUNCTION:NAME", then "0 64091 :tick-60s". */
static bool is_probe_line(Span text)
{
	Span cpu, id;

	if (!span_next_word(&text, &cpu) || !span_next_word(&text, &id))
		return false;
	return span_find(text, ":") && ((span_is(cpu, "CPU") && span_is(id, "ID")) ||
					(span_is_digits(cpu) && span_is_digits(id)));
}

static FrameKind kind_of(Span module)
{
	static const char *const kernels[] = { "unix",	      "genunix", "kernel",
					       "mach_kernel", "vmlinux", NULL };

	if (span_is_any(module, kernels))
		return FRAME_KERNEL;
	if (span_starts_with(module, "kernel.") || span_ends_with(module, ".ko"))
		return FRAME_KERNEL;
	return module.length ? FRAME_NATIVE : FRAME_UNKNOWN;
}

static void add_frame(Dtrace *dtrace, Frame frame, Span symbol, Span offset)
{
	Span rest = symbol, note;

	/* In "name::h0123456789abcdef (.llvm.123)", the note would hide the hash. */
	if (label_take_bracket(&rest, &note) && span_starts_with(note, "."))
		symbol = rest;
	if (span_starts_with(symbol, "L") && span_find(symbol, ";"))
		symbol = span_after(symbol, 1);
	tidy_symbol(dtrace->function, symbol);
	g_string_truncate(dtrace->label, 0);
	if (frame.module.length && frame.kind != FRAME_INLINED) {
		span_append(dtrace->label, frame.module);
		g_string_append_c(dtrace->label, '`');
	}
	g_string_append_len(dtrace->label, dtrace->function->str, (gssize)dtrace->function->len);
	span_append(dtrace->label, offset);
	frame.name = span_of_string(dtrace->label);

	FrameId id = profile_intern(dtrace->profile, &frame);
	g_array_append_val(dtrace->frames, id);
}

/* "outer->inner" is a function and one inlined into it. A leaf's offset is always dropped. */
static void read_frame(Dtrace *dtrace, Span text)
{
	Span symbol = tidy_drop_offset(text), module = SPAN(""), offset = SPAN("");

	if (dtrace->options->offsets && dtrace->frames->len)
		offset = span_after(text, symbol.length);
	span_split_first(symbol, '`', &module, &symbol);

	/* C++ has arrows too, in operator-> and decltype. */
	bool may_inline = !span_find(symbol, "operator->") && !span_find(symbol, "decltype") &&
			  !span_find(symbol, " -> ");
	for (size_t at = symbol.length; may_inline && at-- > 1;) {
		if (!span_starts_with(span_after(symbol, at), "->"))
			continue;
		add_frame(dtrace, (Frame){ .module = module, .kind = FRAME_INLINED, .mark = 'i' },
			  span_after(symbol, at + 2), offset);
		symbol = span_first(symbol, at);
		offset = SPAN("");
	}
	add_frame(dtrace, (Frame){ .module = module, .kind = kind_of(module) }, symbol, offset);
}

static bool end_record(Dtrace *dtrace, Span digits, GError **error)
{
	NodeId node = stack_descend(dtrace->profile, dtrace->base, dtrace->frames);
	int64_t value;

	if (!span_to_i64(digits, &value))
		return error_set(error, ERROR_INPUT, "the value is more than 2^63 - 1");
	if (node == PROFILE_ROOT)
		input_skip(dtrace->in, "this value has an empty stack");
	dtrace->base = PROFILE_ROOT;
	g_array_set_size(dtrace->frames, 0);
	return profile_add_count(dtrace->profile, node, dtrace->column, value, error);
}

/* A number that a frame follows directly was a key, such as a pid. */
static bool settle_number(Dtrace *dtrace, bool frame_follows, GError **error)
{
	Span digits = span_of_string(dtrace->number);
	bool settled = true;

	if (digits.length && frame_follows)
		dtrace->base = stack_descend_thread(dtrace->profile, dtrace->base, digits);
	else if (digits.length)
		settled = end_record(dtrace, digits, error);
	g_string_truncate(dtrace->number, 0);
	return settled;
}

static void read_keys(Dtrace *dtrace, Span text)
{
	/* Several keys share a line, each padded to a column. */
	for (const char *gap; (gap = span_find(text, "  "));) {
		dtrace->base = stack_descend_thread(dtrace->profile, dtrace->base,
						    span_between(text.data, gap));
		text = span_trim_start(span_between(gap, span_end(text)));
	}
	dtrace->base = stack_descend_thread(dtrace->profile, dtrace->base, text);
}

/* With a stack as the first key, the last key and the value share a line: "  bash     12". */
static bool read_last_keys(Dtrace *dtrace, Span text, GError **error)
{
	Span keys = text, value;

	if (!span_last_word(&keys, &value) || !span_is_digits(value)) {
		read_keys(dtrace, text);
		return true;
	}
	read_keys(dtrace, keys);
	return end_record(dtrace, value, error);
}

static bool read_line(Dtrace *dtrace, Span line, GError **error)
{
	Span text = span_trim(line);
	size_t indent = line_indent(line);
	bool is_number = span_is_digits(text), is_probe = is_probe_line(text);
	bool is_frame = text.length && !is_number && !is_probe &&
			(indent >= LEAST_FRAME_INDENT || has_module(text) || is_address(text));

	if (!settle_number(dtrace, is_frame, error))
		return false;
	if (text.length == 0 || is_probe)
		return true;
	if (is_frame && span_find(text, "- Distribution -"))
		return error_set(error, ERROR_INPUT,
				 "a histogram gives a stack no single weight; aggregate with "
				 "count() or sum()");
	if (is_frame) {
		read_frame(dtrace, text);
	} else if (is_number && dtrace->frames->len) {
		return end_record(dtrace, text, error);
	} else if (is_number) {
		span_append(dtrace->number, text);
	} else if (indent == 0) {
		input_skip(dtrace->in, "expected a frame or a value");
		if (dtrace->frames->len == 0)
			dtrace->base = PROFILE_ROOT;
	} else if (dtrace->frames->len) {
		return read_last_keys(dtrace, text, error);
	} else {
		/* Keys fill one line, so an earlier one belonged to a record without a stack. */
		if (dtrace->base != PROFILE_ROOT)
			input_skip(dtrace->in, "the line before this one has no stack");
		dtrace->base = PROFILE_ROOT;
		read_keys(dtrace, text);
	}
	return true;
}

static bool read_dtrace(Input *in, const ReadOptions *options, Profile *profile, GError **error)
{
	g_autoptr(GArray) frames = g_array_new(false, false, sizeof(FrameId));
	g_autoptr(GString) number = g_string_new(NULL);
	g_autoptr(GString) label = g_string_new(NULL);
	g_autoptr(GString) function = g_string_new(NULL);
	Dtrace dtrace = { .in = in,
			  .options = options,
			  .profile = profile,
			  .column = profile_add_column(profile, "samples", UNIT_SAMPLES),
			  .frames = frames,
			  .number = number,
			  .label = label,
			  .function = function };
	Span line;

	while (input_next_line(in, &line))
		if (!read_line(&dtrace, line, error))
			return false;
	if (frames->len)
		return error_set(
			error, ERROR_INPUT,
			"the last stack has no value, so the file is cut off; " REMEDY_COPY_AGAIN);
	if (dtrace.base != PROFILE_ROOT && number->len == 0)
		input_skip(in, "expected a stack after this line");
	return settle_number(&dtrace, false, error);
}

static Confidence sniff_dtrace(Span head)
{
	Confidence confidence = CONFIDENCE_NONE;
	bool after_symbol = false, after_frame = false;
	size_t run = 0;
	Span line;

	while (span_next_line(&head, &line)) {
		Span text = span_trim(line);

		if (text.length == 0)
			continue;
		if (span_starts_with(text, "CPU ") && is_probe_line(text))
			confidence = CONFIDENCE_LIKELY;
		if (span_is_digits(text) && after_symbol)
			return CONFIDENCE_STRONG;
		after_symbol = line_indent(line) > 0 && has_module(text);
		run = after_symbol ? run + 1 : 0;
		/* A stack may have no names, or be longer than the head. */
		if ((span_is_digits(text) && after_frame) || run > 2)
			confidence = CONFIDENCE_LIKELY;
		after_frame = line_indent(line) >= LEAST_FRAME_INDENT && is_address(text);
	}
	return confidence;
}

const ProfileReader dtrace_reader = { .name = "dtrace",
				      .sniff = sniff_dtrace,
				      .read = read_dtrace };
