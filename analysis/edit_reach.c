#include "analysis/edit_reach.h"

/* An edit of a few lines, such as a loop's bound, answers for the lines that follow it. */
#define SMALL_EDIT_LINES 3
#define REACH_IF_SAMPLED 12
#define REACH_IF_UNSAMPLED 2
#define LONGEST_FUNCTION_LINES 150

static const Hunk *find_edit_above(const SourceLine *line, uint32_t first_line, GHashTable *sampled)
{
	const Hunk *hunk = NULL;
	uint32_t above = line->line;

	while (!hunk && above > 1 && line->line - above < REACH_IF_SAMPLED)
		hunk = file_diff_hunk_after(line->diff, --above);
	if (!hunk || hunk->after_count > SMALL_EDIT_LINES ||
	    (line->line - above > REACH_IF_UNSAMPLED && !g_hash_table_contains(sampled, hunk)))
		return NULL;
	/* Profiles do not say where a function starts, so its first sampled line stands in. */
	return (hunk->before_count ? above + 1 : hunk->after) >= first_line ? hunk : NULL;
}

/* V8 says on which line a function starts, and not which of its lines ran. */
static bool is_start_alone(const SourceLine *line, uint32_t first_line, uint32_t last_line)
{
	return first_line == last_line &&
	       (span_ends_with(line->file, ".js") || span_ends_with(line->file, ".mjs") ||
		span_ends_with(line->file, ".cjs"));
}

static guint hash_place(const void *line)
{
	return g_direct_hash(((const SourceLine *)line)->diff) + ((const SourceLine *)line)->line;
}

static gboolean is_same_place(const void *line_a, const void *line_b)
{
	const SourceLine *a = line_a, *b = line_b;

	return a->diff == b->diff && a->line == b->line;
}

/* The largest edit from there to the next function of the file that the profiles know. */
static const Hunk *find_edit_below(const SourceLine *start, GHashTable *known_lines)
{
	const GArray *hunks = start->diff->hunks;
	uint32_t end = start->line + 1;
	const Hunk *largest = NULL;

	while (hunks->len && end < start->line + LONGEST_FUNCTION_LINES &&
	       !g_hash_table_contains(known_lines,
				      &(SourceLine){ .diff = start->diff, .line = end }))
		end++;
	for (guint i = 0; i < hunks->len; i++) {
		const Hunk *hunk = &g_array_index(hunks, Hunk, i);

		if (hunk->after > start->line && hunk->after + MAX(hunk->after_count, 1) <= end &&
		    (!largest || hunk->after_count > largest->after_count))
			largest = hunk;
	}
	return largest;
}

const Hunk **edit_reach_find(const LineTree *tree)
{
	uint32_t count = line_tree_line_count(tree);
	const Hunk **edits = g_new0(const Hunk *, (size_t)count + 1);
	size_t function_count = function_table_count(line_tree_functions(tree));
	g_autofree uint32_t *first_lines = g_new0(uint32_t, function_count + 1);
	g_autofree uint32_t *last_lines = g_new0(uint32_t, function_count + 1);
	g_autoptr(GHashTable) sampled = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) known_lines = g_hash_table_new(hash_place, is_same_place);

	for (FrameId id = 0; id < count; id++) {
		const SourceLine *line = line_tree_line(tree, id);

		if (line->hunk)
			g_hash_table_add(sampled, (void *)line->hunk);
		if (!line->diff || !line->line)
			continue;
		g_hash_table_add(known_lines, (void *)line);
		if (!first_lines[line->function] || line->line < first_lines[line->function])
			first_lines[line->function] = line->line;
		last_lines[line->function] = MAX(last_lines[line->function], line->line);
	}
	for (FrameId id = 0; id < count; id++) {
		const SourceLine *line = line_tree_line(tree, id);

		if (line->hunk || !line->diff || !line->line)
			edits[id] = line->hunk;
		else if (is_start_alone(line, first_lines[line->function],
					last_lines[line->function]))
			edits[id] = find_edit_below(line, known_lines);
		else
			edits[id] = find_edit_above(line, first_lines[line->function], sampled);
	}
	return edits;
}
