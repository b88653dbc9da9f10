#include "fold/writers/folded.h"

#include <stdlib.h>

#include "core/model/mark.h"
#include "core/model/tree.h"

/*
 * A node stands for two runs of lines, which need not be neighbours in byte order: its own line
 * ("a"), and those below it ("a;..."). "a::b" sorts between them.
 */
typedef struct {
	NodeId node;
	bool below;
	size_t prefix_length; /* of the stack text above the node */
} Entry;

typedef struct {
	const Profile *profile;
	const ProfileNode *nodes;
	const int64_t *weights[FOLDED_MOST_COLUMNS];
	int scales[FOLDED_MOST_COLUMNS];
	size_t column_count;
	GString *label_text; /* every frame's label, each followed by ';' */
	size_t *label_start;
	Children children;
	Entry *pending; /* the next one last */
	size_t pending_count, pending_capacity;
	GString *stack;
	Output *out;
} Writer;

static void spell_labels(Writer *writer)
{
	uint32_t count = profile_frame_count(writer->profile);
	GString *text = writer->label_text;

	writer->label_start = g_new(size_t, (size_t)count + 1);
	for (FrameId id = 0; id < count; id++) {
		writer->label_start[id] = text->len;
		mark_append_label(text, profile_frame(writer->profile, id));
		for (char *at = text->str + writer->label_start[id]; (at = strpbrk(at, ";\n\r"));)
			*at = *at == ';' ? ':' : ' ';
		g_string_append_c(text, ';');
	}
	writer->label_start[count] = text->len;
}

static Span text_of(const Writer *writer, const Entry *entry)
{
	const size_t *start = &writer->label_start[writer->nodes[entry->node].frame];

	return (Span){ writer->label_text->str + start[0], start[1] - start[0] - !entry->below };
}

static int compare_backwards(const void *a, const void *b, void *writer)
{
	return span_compare(text_of(writer, b), text_of(writer, a));
}

static bool has_line(const Writer *writer, NodeId node)
{
	for (size_t i = 0; i < writer->column_count; i++)
		if (writer->weights[i][node])
			return true;
	return false;
}

static void push(Writer *writer, Entry entry)
{
	if (writer->pending_count == writer->pending_capacity) {
		writer->pending_capacity = 2 * writer->pending_capacity + 64;
		writer->pending = g_renew(Entry, writer->pending, writer->pending_capacity);
	}
	writer->pending[writer->pending_count++] = entry;
}

/* Replaces the entries from `group` on, which read the same, by those of all their children. */
static void expand(Writer *writer, size_t group)
{
	const uint32_t *first = writer->children.first;
	size_t end = writer->pending_count;

	for (size_t at = group; at < end; at++) {
		NodeId parent = writer->pending[at].node;

		for (uint32_t i = first[parent]; i < first[parent + 1]; i++) {
			NodeId node = writer->children.nodes[i];

			if (has_line(writer, node))
				push(writer, (Entry){ node, false, writer->stack->len });
			if (first[node] < first[node + 1])
				push(writer, (Entry){ node, true, writer->stack->len });
		}
	}

	size_t count = writer->pending_count - end;
	memmove(writer->pending + group, writer->pending + end, count * sizeof(Entry));
	writer->pending_count = group + count;
	if (count > 1)
		qsort_r(writer->pending + group, count, sizeof(Entry), compare_backwards, writer);
}

/* Takes the entries from `group` on, which read the same, and writes their one line. */
static void write_line(Writer *writer, size_t group)
{
	char text[DECIMAL_TEXT_SIZE];

	for (size_t i = 0; i < writer->column_count; i++) {
		Decimal weight = { 0, writer->scales[i] };

		for (size_t at = group; at < writer->pending_count; at++)
			weight.digits += writer->weights[i][writer->pending[at].node];

		Span digits = decimal_format(weight, text);
		g_string_append_c(writer->stack, ' ');
		span_append(writer->stack, digits);
	}
	output_write(writer->out, span_of_string(g_string_append_c(writer->stack, '\n')));
	writer->pending_count = group;
}

/* Frames that differ only in what a label leaves out meet here, which spares merging the tree. */
static void take_next(Writer *writer)
{
	size_t group = writer->pending_count - 1;
	Entry next = writer->pending[group];
	Span text = text_of(writer, &next);

	while (group && writer->pending[group - 1].prefix_length == next.prefix_length &&
	       span_equal(text_of(writer, &writer->pending[group - 1]), text))
		group--;
	g_string_set_size(writer->stack, next.prefix_length + text.length);
	memcpy(writer->stack->str + next.prefix_length, text.data, text.length);
	if (next.below)
		expand(writer, group);
	else
		write_line(writer, group);
}

void folded_write(const Profile *profile, const ColumnId *columns, size_t column_count, Output *out)
{
	g_autoptr(GString) label_text = g_string_new(NULL);
	g_autoptr(GString) stack = g_string_new(NULL);
	Writer writer = { .profile = profile,
			  .nodes = profile_nodes(profile),
			  .column_count = column_count,
			  .label_text = label_text,
			  .stack = stack,
			  .out = out };

	g_assert(column_count <= FOLDED_MOST_COLUMNS);
	for (size_t i = 0; i < column_count; i++) {
		writer.weights[i] = profile_weights(profile, columns[i]);
		writer.scales[i] = profile_column(profile, columns[i])->scale;
	}
	spell_labels(&writer);
	children_init(&writer.children, profile, NULL);
	push(&writer, (Entry){ PROFILE_ROOT, true, 0 });
	expand(&writer, 0);
	while (writer.pending_count)
		take_next(&writer);
	children_clear(&writer.children);
	g_free(writer.pending);
	g_free(writer.label_start);
}
