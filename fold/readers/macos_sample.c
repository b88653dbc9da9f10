/*
 * The "Call graph:" of macOS's sample(1), and of Activity Monitor's Sample Process: a tree for each
 * thread, with inclusive counts, drawn with two columns of " +!:|" for each level.
 */
#include "core/model/unit.h"
#include "fold/reader.h"
#include "fold/support/outline.h"
#include "fold/support/stacks.h"

#define COLUMNS_PER_LEVEL 2

typedef struct {
	Input *in;
	const ReadOptions *options;
	Profile *profile;
	Outline outline;
	size_t margin; /* where the count of a thread starts */
	bool has_margin;
} Report;

static size_t length_of_drawing(Span line)
{
	size_t length = 0;

	while (length < line.length && line.data[length] && strchr(" +!:|", line.data[length]))
		length++;
	return length;
}

/* "name  (in module) + 41,52,...  [0x10384b549,0x10384b554,...]  file.c:12" */
static Frame parse_frame(Span text, bool show_address)
{
	Frame frame = { .name = text, .kind = FRAME_NATIVE };
	const char *module = span_find(text, "  (in "), *addresses = span_find(text, "  [0x");
	Span address, source;

	if (addresses && span_split_first(span_between(addresses + strlen("  ["), span_end(text)),
					  ']', &address, &source)) {
		frame_set_source(&frame, span_trim(source));
		frame.name = span_between(text.data, addresses);
	} else {
		address = SPAN("???");
	}
	if (module && module < span_end(frame.name)) {
		Span rest = span_between(module, span_end(frame.name));

		span_split_last(span_after(rest, strlen("  (in ")), ')', &frame.module, &rest);
		frame.name = span_between(text.data, module);
	}
	if (show_address && span_is(frame.name, "???"))
		span_next_field(&address, ',', &frame.name);
	return frame;
}

/* Threads are no part of a stack unless asked for, as "Thread_15758523". */
static FrameId frame_of(const Report *report, Span text, size_t depth)
{
	Frame frame = { .kind = FRAME_THREAD };

	if (depth > 0 || span_find(text, "  (in ")) {
		frame = parse_frame(text, report->options->addresses);
	} else if (report->options->tid) {
		span_next_word(&text, &frame.name);
		span_take_suffix(&frame.name, ":");
	} else {
		return FRAME_NONE;
	}
	return profile_intern(report->profile, &frame);
}

static bool read_tree_line(Report *report, Span line, GError **error)
{
	size_t column = length_of_drawing(line);
	Span text = span_after(line, column), digits;
	uint64_t count;

	if (!report->has_margin)
		report->margin = column;
	report->has_margin = true;
	if (column < report->margin || (column - report->margin) % COLUMNS_PER_LEVEL)
		return error_set(error, ERROR_INPUT,
				 "this line is indented to no level of the call graph; use the "
				 "report as sample wrote it");
	if (!span_next_word(&text, &digits) || !span_to_u64(digits, &count) || text.length == 0)
		return error_set(error, ERROR_INPUT,
				 "expected a count of samples, then a function; use the report as "
				 "sample wrote it");

	size_t depth = (column - report->margin) / COLUMNS_PER_LEVEL;
	return outline_add(&report->outline, depth, frame_of(report, span_trim(text), depth), count,
			   error);
}

static bool ends_graph(Span line)
{
	return span_starts_with(line, "Total number in stack") ||
	       span_starts_with(line, "Sort by top of stack") ||
	       span_starts_with(line, "Binary Images:");
}

static bool read_report(Report *report, GError **error)
{
	bool in_graph = false;
	Span line;

	while (input_next_line(report->in, &line)) {
		line = span_trim_end(line);
		if (!in_graph || ends_graph(line))
			in_graph = span_is(line, "Call graph:");
		else if (length_of_drawing(line) > 0 && !read_tree_line(report, line, error))
			return false;
		else if (length_of_drawing(line) == 0 && line.length)
			input_skip(report->in, "expected a line of the call graph");
	}
	if (in_graph || !report->has_margin)
		return error_set(error, ERROR_INPUT,
				 "the report is cut off before the end of its call "
				 "graph; " REMEDY_COPY_AGAIN);
	return true;
}

static bool read_macos_sample(Input *in, const ReadOptions *options, Profile *profile,
			      GError **error)
{
	Report report = { .in = in, .options = options, .profile = profile };
	ColumnId column = profile_add_column(profile, "samples", UNIT_SAMPLES);

	outline_init(&report.outline);

	bool read = read_report(&report, error) &&
		    outline_to_profile(&report.outline, profile, column, error);
	outline_clear(&report.outline);
	return read;
}

static Confidence sniff_macos_sample(Span head)
{
	bool after_title = false;
	Span line;

	while (span_next_line(&head, &line)) {
		line = span_trim(line);
		if (span_starts_with(line, "Analysis of sampling ") && span_find(line, " (pid "))
			return CONFIDENCE_CERTAIN;
		if (after_title && span_find(line, " Thread_"))
			return CONFIDENCE_STRONG;
		after_title = span_is(line, "Call graph:");
	}
	return CONFIDENCE_NONE;
}

const ProfileReader macos_sample_reader = { .name = "macos-sample",
					    .sniff = sniff_macos_sample,
					    .read = read_macos_sample };
