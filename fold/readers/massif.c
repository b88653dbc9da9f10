/*
 * Valgrind's Massif (ms_main.c writes it, and ms_print reads it): snapshots of the heap, some with
 * a tree that runs from the allocator out to its callers. The tree at the peak is the profile.
 */
#include <inttypes.h>

#include "core/model/transform.h"
#include "core/model/unit.h"
#include "fold/reader.h"
#include "fold/support/outline.h"
#include "fold/support/stacks.h"

/* "  n2: 400000 0x109221: xalloc (tree.c:7)" */
typedef struct {
	size_t depth;
	uint64_t child_count, bytes;
	Span label;
} TreeLine;

typedef struct {
	GString *text;
	uint64_t position; /* of its first line */
	uint64_t bytes;
	bool is_peak;
} Tree;

static bool parse_tree_line(Span text, TreeLine *line)
{
	Span children, bytes;

	line->depth = line_indent(text);
	if (!span_next_word(&text, &children) || !span_take_prefix(&children, "n") ||
	    !span_take_suffix(&children, ":") || !span_to_u64(children, &line->child_count) ||
	    line->child_count > UINT32_MAX || !span_next_word(&text, &bytes) ||
	    !span_to_u64(bytes, &line->bytes))
		return false;
	line->label = span_trim(text);
	return true;
}

static bool refuse_cut(GError **error)
{
	return error_set(error, ERROR_INPUT,
			 "the file is cut off inside a snapshot; let Massif finish, or copy the "
			 "file again");
}

/* Keeps the text of the tree that starts on the next line. Child counts say where it ends. */
static bool read_tree(Input *in, Tree *tree, GError **error)
{
	uint64_t awaited = 1;
	TreeLine line;
	Span text;

	g_string_truncate(tree->text, 0);
	tree->position = input_position(in) + 1;
	tree->bytes = 0;
	while (awaited) {
		if (!input_next_line(in, &text))
			return refuse_cut(error);
		if (parse_tree_line(text, &line)) {
			awaited += line.child_count - 1;
			tree->bytes = MAX(tree->bytes, line.bytes);
			span_append(tree->text, text);
		} else if (span_starts_with(text, "snapshot=")) {
			return error_set(error, ERROR_INPUT,
					 "the tree before this snapshot lacks lines; use the file "
					 "as Massif wrote it");
		} else if (span_trim(text).length) {
			input_skip(in, "expected a line of the heap tree");
		}
		g_string_append_c(tree->text, '\n');
	}
	return true;
}

static bool is_header(Span line)
{
	static const char *const starts[] = { "#",     "desc:", "cmd:", "time_unit:",
					      "time=", "mem_",	NULL };

	if (span_starts_with_any(line, starts))
		return true;
	return line.length == 0;
}

/* Leaves the peak's tree in `best`, or else the largest. */
static bool find_tree(Input *in, Tree *best, Tree *latest, uint64_t *largest_bytes, GError **error)
{
	bool in_snapshot = false;
	uint64_t bytes;
	Span line;

	while (input_next_line(in, &line)) {
		line = span_trim(line);
		if (span_starts_with(line, "snapshot=")) {
			in_snapshot = true;
		} else if (span_take_prefix(&line, "mem_heap_B=") && span_to_u64(line, &bytes)) {
			*largest_bytes = MAX(*largest_bytes, bytes);
		} else if (span_is(line, "heap_tree=empty")) {
			in_snapshot = false;
		} else if (span_is(line, "heap_tree=peak") || span_is(line, "heap_tree=detailed")) {
			in_snapshot = false;
			latest->is_peak = span_ends_with(line, "peak");
			if (!read_tree(in, latest, error))
				return false;
			if (latest->is_peak == best->is_peak ? latest->bytes > best->bytes
							     : latest->is_peak) {
				Tree former = *best;

				*best = *latest;
				*latest = former;
			}
		} else if (!is_header(line)) {
			input_skip(in, "this is no line of a Massif file");
		}
	}
	return !in_snapshot || refuse_cut(error);
}

/* "0x109221: f (file.c:7)", "0x48FA7B9: ??? (in libc.so.6)" or "in 3 places, all below ..." */
static Frame parse_label(Span label, Span *address)
{
	Frame frame = { .name = label, .kind = FRAME_NATIVE };
	Span place;

	*address = SPAN("");
	if (span_starts_with(label, "in ") && span_find(label, "threshold"))
		return (Frame){ .name = SPAN("[below threshold]") };
	if (span_starts_with(label, "0x"))
		span_split_first(label, ':', address, &label);
	frame.name = label = span_trim(label);
	if (!label_take_bracket(&label, &place))
		return frame;
	if (span_take_prefix(&place, "in "))
		frame.module = place;
	else if (!frame_set_source(&frame, place))
		return frame;
	frame.name = label;
	return frame;
}

/* An inlined function has the address of its caller, which is on the next line. */
static bool is_inlined(const TreeLine *line, Span address, Span following)
{
	TreeLine caller;
	Span text;

	return address.length && line->child_count == 1 && span_next_line(&following, &text) &&
	       parse_tree_line(text, &caller) && !span_equal(caller.label, line->label) &&
	       span_common_prefix(caller.label, line->label) > address.length;
}

static bool add_tree(Input *in, const Tree *tree, Profile *profile, GError **error)
{
	g_auto(Outline) outline = { 0 };
	Span rest = span_of_string(tree->text), text, address;
	TreeLine line;

	outline_init(&outline);
	for (uint64_t position = tree->position; span_next_line(&rest, &text); position++) {
		FrameId id = FRAME_NONE;

		if (!parse_tree_line(text, &line))
			continue;
		/* The top line stands for the allocation functions. */
		if (line.depth > 0) {
			Frame frame = parse_label(line.label, &address);

			if (is_inlined(&line, address, rest))
				frame.kind = FRAME_INLINED;
			id = profile_intern(profile, &frame);
		}
		input_set_position(in, position);
		if (!outline_add(&outline, line.depth, id, line.bytes, error))
			return false;
	}
	return outline_to_profile(&outline, profile,
				  profile_add_column(profile, "peak", UNIT_BYTES), error) &&
	       profile_reverse(profile, error);
}

static bool read_massif(Input *in, G_GNUC_UNUSED const ReadOptions *options, Profile *profile,
			GError **error)
{
	g_autoptr(GString) one = g_string_new(NULL);
	g_autoptr(GString) other = g_string_new(NULL);
	Tree best = { .text = one }, latest = { .text = other };
	uint64_t largest_bytes = 0;

	if (!find_tree(in, &best, &latest, &largest_bytes, error))
		return false;
	if (best.bytes == 0)
		return error_set(error, ERROR_INPUT,
				 "no snapshot has a heap tree with anything in it; run Massif with "
				 "--detailed-freq=1, or with --pages-as-heap=yes if the program "
				 "does not use malloc");
	/* Massif notes a peak only when memory is freed, and then only to within a percent. */
	if (largest_bytes - largest_bytes / 10 > best.bytes)
		input_warn(in,
			   "the heap reached %" PRIu64
			   " bytes, but the tree that is read holds %" PRIu64
			   "; run Massif with --detailed-freq=1 to get a tree in every snapshot",
			   largest_bytes, best.bytes);
	return add_tree(in, &best, profile, error);
}

static Confidence sniff_massif(Span head)
{
	bool has_unit = false;
	Span line;

	while (span_next_line(&head, &line)) {
		has_unit |= span_starts_with(line, "time_unit:");
		if (has_unit && span_starts_with(line, "snapshot="))
			return CONFIDENCE_CERTAIN;
	}
	return CONFIDENCE_NONE;
}

const ProfileReader massif_reader = { .name = "massif",
				      .sniff = sniff_massif,
				      .read = read_massif };
