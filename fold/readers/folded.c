/*
 * Folded stacks: "main;parse;read 12", root first. FlameGraph's stackcollapse scripts, py-spy,
 * async-profiler and heaptrack write it. With two counts on every line, it is a diff.
 */
#include "core/base/limits.h"
#include "core/model/transform.h"
#include "core/model/unit.h"
#include "fold/parts.h"
#include "fold/readers/folded/stacks.h"

/* Names may hold blanks, so the count is the last word. Takes it off `stack`. */
static DecimalStatus take_count(Span *stack, Decimal *count)
{
	Span word;

	if (!span_last_word(stack, &word))
		return DECIMAL_INVALID;
	/* In "a;  3" the leaf is a blank, which old perf gives for no name; in "a; 3" it is a. */
	if (span_ends_with(*stack, ";") && word.data - span_end(*stack) > 1)
		stack->length++;
	return decimal_parse(word, count);
}

static bool is_remark(Span line)
{
	return line.length == 0 || span_starts_with(line, "# ") || span_is(line, "#");
}

/* Whether the file is a diff is known only at its end, so both readings are kept until then. */
typedef struct {
	Profile *plain, *diff;
	FoldedStacks *plain_stacks, *diff_stacks;
	ColumnId count, before, after;
	bool may_be_diff;
} Folded;

static void *folded_new(Profile *profile, const ReadOptions *options)
{
	const char *unit = options->count_name ? options->count_name : UNIT_SAMPLES;
	Folded *folded = g_new(Folded, 1);

	*folded = (Folded){ .plain = profile,
			    .diff = profile_new_like(profile),
			    .may_be_diff = true };
	folded->plain_stacks = folded_stacks_new(folded->plain);
	folded->diff_stacks = folded_stacks_new(folded->diff);
	folded->count = profile_add_column(folded->plain, unit, unit);
	folded->before = profile_add_column(folded->diff, "before", unit);
	folded->after = profile_add_column(folded->diff, "after", unit);
	profile_set_default_column(folded->diff, folded->after);
	return folded;
}

static void folded_free(void *state)
{
	Folded *folded = state;

	folded_stacks_free(folded->plain_stacks);
	folded_stacks_free(folded->diff_stacks);
	profile_free(folded->diff);
	g_free(folded);
}

static bool add_as_diff(Folded *folded, Span stack, Decimal after, GError **error)
{
	Decimal before;

	folded->may_be_diff = take_count(&stack, &before) == DECIMAL_OK && stack.length > 0;
	if (!folded->may_be_diff)
		return true;

	NodeId node = folded_stacks_node(folded->diff_stacks, stack);
	return profile_add(folded->diff, node, folded->before, before, error) &&
	       profile_add(folded->diff, node, folded->after, after, error);
}

static bool read_line(Folded *folded, Input *in, Span line, GError **error)
{
	Span stack = line;
	Decimal count;
	DecimalStatus status = take_count(&stack, &count);

	if (status == DECIMAL_TOO_LARGE)
		return error_set(error, ERROR_INPUT, "the count is more than 2^63 - 1");
	if (status == DECIMAL_INVALID && input_line_is_unterminated(in) &&
	    input_skipped_count(in) == 0)
		return error_set(
			error, ERROR_INPUT,
			"the last line has no count, so the file is cut off; " REMEDY_COPY_AGAIN);
	if (status == DECIMAL_INVALID || stack.length == 0) {
		input_skip(in, stack.length || status != DECIMAL_OK
				       ? "expected a count after the stack"
				       : "expected a stack before the count");
		return true;
	}
	if (folded->may_be_diff && !add_as_diff(folded, stack, count, error))
		return false;
	return profile_add(folded->plain, folded_stacks_node(folded->plain_stacks, stack),
			   folded->count, count, error);
}

static bool read_lines(void *state, Input *in, GError **error)
{
	Span line;

	while (input_next_line(in, &line)) {
		line = span_trim(line);
		if (!is_remark(line) && !read_line(state, in, line, error))
			return false;
	}
	return true;
}

/* Only plain readings are joined. */
static bool join_folded(void *state, G_GNUC_UNUSED const void *later)
{
	return !((const Folded *)state)->may_be_diff;
}

static bool read_folded(Input *in, const ReadOptions *options, Profile *profile, GError **error)
{
	/* Each line is a stack of its own, so joining a part costs half as much as reading it. */
	static const PartReader parts = { "\n",	       128 * MEBIBYTE, folded_new,
					  folded_free, read_lines,     join_folded };
	Folded *folded = folded_new(profile, options);
	bool read = parts_read(&parts, folded, in, options, profile, error);

	if (folded->may_be_diff)
		profile_swap(profile, folded->diff);
	folded_free(folded);
	return read;
}

/* Much text has lines that end in a number, so this never claims more than LIKELY. */
static Confidence sniff_folded(Span head)
{
	bool cut = head.length == INPUT_HEAD_BYTES;
	size_t lines = 0, counted = 0, nested = 0;
	Span line;

	while (span_next_line(&head, &line)) {
		Decimal count;

		line = span_trim(line);
		if (is_remark(line))
			continue;
		/* A stack can be longer than the whole head, but so can a line of JSON. */
		if (cut && head.length == 0 && lines == 0)
			return span_find(line, ";") && !span_find(span_first(line, 4), "\"")
				       ? CONFIDENCE_WEAK
				       : CONFIDENCE_NONE;
		lines++;
		if (take_count(&line, &count) != DECIMAL_INVALID && line.length) {
			counted++;
			nested += span_find(line, ";") != NULL;
		}
	}
	if (nested * 2 >= lines && nested)
		return CONFIDENCE_LIKELY;
	return nested || (counted * 2 >= lines && counted) ? CONFIDENCE_WEAK : CONFIDENCE_NONE;
}

const ProfileReader folded_reader = { .name = "folded",
				      .sniff = sniff_folded,
				      .read = read_folded };
