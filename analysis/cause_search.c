#include "analysis/cause_search.h"

#include "analysis/edit_reach.h"
#include "core/model/tree.h"
#include "core/model/unit.h"
#include "core/model/weights.h"

/* In standard errors. An unchanged line is one of many more that chance could pick. */
#define SCORE_IF_CHANGED 3.0
#define SCORE_IF_UNCHANGED 3.5
/* So far above those that asking again and again adds no false cause. */
#define SCORE_IF_PLAIN 6.0
/* How much of the profile's growth a cause must hold, and how much of the metric's. */
#define SHARE_IF_CHANGED 0.3
#define MOST 0.55
#define SHARE_OF_EXPECTED 0.2
#define DOMINANT 0.6
#define SLOWEST_MACHINE 2

typedef struct {
	const CauseQuery *query;
	const LineTree *tree;
	uint32_t line_count, function_count;
	double sign;
	double whole;	    /* the profile's growth */
	double least;	    /* the least that could account for the metric's */
	bool follows_speed; /* a slower machine makes every weight larger */
	const Hunk **edits; /* by line: the hunk that answers for it, or NULL */
} Search;

/* Some lines of one function. */
typedef struct {
	FunctionId function;
	bool *lines;
	MeanCost cost;
	double score;
} Suspect;

static void suspect_clear(Suspect *suspect)
{
	g_clear_pointer(&suspect->lines, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Suspect, suspect_clear)

static const SourceLine *line_at(const Search *search, FrameId id)
{
	return line_tree_line(search->tree, id);
}

static double growth_of(const Search *search, MeanCost cost)
{
	return search->sign * (cost.after - cost.before);
}

/* By line: its function if it is the project's, and with `edited` an edit answers for it. */
static uint32_t *group_own_lines(const Search *search, bool edited)
{
	uint32_t *groups = g_new(uint32_t, (size_t)search->line_count + 1);

	for (FrameId id = 0; id < search->line_count; id++)
		groups[id] = line_at(search, id)->is_own && (!edited || search->edits[id])
				     ? line_at(search, id)->function
				     : GROUP_NONE;
	return groups;
}

static bool *lines_in(const Search *search, const uint32_t *groups, uint32_t group)
{
	bool *lines = g_new(bool, (size_t)search->line_count + 1);

	for (FrameId id = 0; id < search->line_count; id++)
		lines[id] = groups[id] == group;
	return lines;
}

static MeanCost *costs_by_function(const Search *search, const uint32_t *groups, Counting counting,
				   const bool *within)
{
	return line_tree_costs(search->tree, groups, search->function_count, counting, within);
}

/* The group that grew most, or GROUP_NONE if none grew by more than `least`. */
static uint32_t find_largest(const Search *search, const MeanCost *costs, uint32_t count,
			     double least)
{
	uint32_t found = GROUP_NONE;

	for (uint32_t id = 0; id < count; id++) {
		if (growth_of(search, costs[id]) > least) {
			least = growth_of(search, costs[id]);
			found = id;
		}
	}
	return found;
}

/* Of the functions whose growth is in a range, the deepest: a callee costs no more than its caller.
 */
static FunctionId find_deepest(const Search *search, const MeanCost *costs, double low, double high)
{
	FunctionId found = FUNCTION_NONE;
	double smallest = INFINITY;

	for (FunctionId id = 0; id < search->function_count; id++) {
		double growth = growth_of(search, costs[id]),
		       size = costs[id].before + costs[id].after;
		bool ties = fabs(size - smallest) <= 1e-9 * size;

		if (growth > 0 && growth >= low && growth <= high &&
		    (ties ? costs[id].depth > costs[found].depth : size < smallest)) {
			smallest = size;
			found = id;
		}
	}
	return found;
}

/* A side with few samples has no sure shares, but a cost can grow by more than any machine varies.
 */
static double score_beyond_speed(const Search *search, GArray *before, GArray *after)
{
	g_autoptr(GArray) slowed = g_array_copy(search->query->rise ? before : after);

	for (guint i = 0; i < slowed->len; i++)
		g_array_index(slowed, Part, i).cost *= SLOWEST_MACHINE;
	return growth_score(slowed, search->query->rise ? after : before, false);
}

/*
 * A share cannot grow much if it is most of the profile already. But it would have shrunk had the
 * rest grown, so it is held against that. `own` is the part of its cost that must be so large.
 */
static double score_of(const Search *search, const bool *lines, MeanCost own)
{
	g_autoptr(GArray) before = g_array_new(false, false, sizeof(Part));
	g_autoptr(GArray) after = g_array_new(false, false, sizeof(Part));
	MeanCost whole = line_tree_whole(search->tree);

	line_tree_parts(search->tree, lines, (GArray *const[]){ before, after });

	bool as_shares = search->follows_speed && g_array_index(after, Part, 0).grain > 0;
	double plain = as_shares && growth_of(search, own) >= MOST * search->whole
			       ? score_beyond_speed(search, before, after)
			       : -INFINITY;

	if (as_shares && search->whole > search->least && own.before >= DOMINANT * whole.before &&
	    own.after >= DOMINANT * whole.after)
		for (guint i = 0; i < before->len; i++)
			g_array_index(before, Part, i).cost *= whole.before / whole.after;
	return fmax(plain, search->sign * growth_score(before, after, as_shares));
}

/*
 * Each stack goes to its outermost edit, so that code which only moved into a new function adds up
 * to no growth. An edit further down takes the blame if it accounts for that growth.
 */
static bool suspect_edit(const Search *search, Suspect *suspect)
{
	g_autofree uint32_t *groups = group_own_lines(search, true);
	g_autofree MeanCost *outer = costs_by_function(search, groups, COUNT_OUTERMOST, NULL);
	FunctionId first = find_largest(search, outer, search->function_count, 0);

	if (first == GROUP_NONE)
		return false;

	g_autofree bool *within = lines_in(search, groups, first);
	g_autofree MeanCost *inner = costs_by_function(search, groups, COUNT_ANYWHERE, within);
	g_autofree MeanCost *all = costs_by_function(search, groups, COUNT_ANYWHERE, NULL);
	double growth = growth_of(search, outer[first]);

	/* A function that is gone has no line to name. */
	for (FunctionId id = 0; id < search->function_count; id++)
		if (inner[id].after == 0)
			inner[id] = (MeanCost){ 0 };

	FunctionId deepest = find_deepest(search, inner, MOST * growth, growth / MOST);
	suspect->function = deepest != FUNCTION_NONE ? deepest : first;
	suspect->lines = lines_in(search, groups, suspect->function);
	suspect->cost = all[suspect->function];
	suspect->score = score_of(search, suspect->lines, suspect->cost);
	return growth_of(search, suspect->cost) >=
	       fmax(SHARE_IF_CHANGED * search->whole, search->least);
}

static bool suspect_frame(const Search *search, Suspect *suspect)
{
	g_autofree uint32_t *groups = group_own_lines(search, false);
	g_autofree MeanCost *own = costs_by_function(search, groups, COUNT_INNERMOST, NULL);

	/* Changed lines have had their turn, and a new function would seem to have grown. */
	for (FrameId id = 0; id < search->line_count; id++)
		if (line_at(search, id)->hunk)
			groups[id] = GROUP_NONE;

	g_autofree MeanCost *all = costs_by_function(search, groups, COUNT_ANYWHERE, NULL);
	FunctionId largest = find_largest(search, all, search->function_count, 0);

	if (largest == GROUP_NONE)
		return false;
	/* Where others fell meanwhile, one function may have grown by more than the whole. */
	suspect->function = find_deepest(
		search, all,
		fmax(MOST * fmax(search->whole, growth_of(search, all[largest])), search->least),
		INFINITY);
	if (suspect->function == FUNCTION_NONE)
		return false;
	suspect->lines = lines_in(search, groups, suspect->function);
	suspect->cost = all[suspect->function];
	suspect->score = score_of(search, suspect->lines, own[suspect->function]);
	return true;
}

/* The suspect's line that grew most. Those that one edit answers for count as one. */
static FrameId find_growing_line(const Search *search, const Suspect *suspect, bool by_edit)
{
	g_autofree uint32_t *groups = g_new(uint32_t, (size_t)search->line_count + 1);
	g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);

	for (FrameId id = 0; id < search->line_count; id++) {
		void *edit = by_edit ? (void *)search->edits[id] : NULL;

		groups[id] = suspect->lines[id] ? id : GROUP_NONE;
		if (!edit || !suspect->lines[id])
			continue;
		if (!g_hash_table_contains(firsts, edit))
			g_hash_table_insert(firsts, edit, GUINT_TO_POINTER(id));
		groups[id] = GPOINTER_TO_UINT(g_hash_table_lookup(firsts, edit));
	}

	/* In a recursion, the line that recurses would otherwise hold all that the others do. */
	g_autofree MeanCost *costs =
		line_tree_costs(search->tree, groups, search->line_count, COUNT_INNERMOST, NULL);
	return find_largest(search, costs, search->line_count, 0);
}

/* The line of the hunk that grew most against the one whose place it took, or else its first. */
static uint32_t find_line_in(const Search *search, const Suspect *suspect, const Hunk *hunk)
{
	g_autofree uint32_t *groups = g_new(uint32_t, (size_t)search->line_count + 1);
	uint32_t count = 0;

	for (FrameId id = 0; id < search->line_count; id++) {
		const SourceLine *line = line_at(search, id);
		bool is_in = suspect->lines[id] && line->hunk == hunk;

		groups[id] = is_in ? line->line - hunk->after : GROUP_NONE;
		count = is_in ? MAX(count, groups[id] + 1) : count;
	}

	g_autofree MeanCost *costs =
		line_tree_costs(search->tree, groups, count, COUNT_INNERMOST, NULL);
	uint32_t found = find_largest(search, costs, count, 0);

	return hunk->after + (found == GROUP_NONE ? 0 : found);
}

static const Function *function_at(const Search *search, FunctionId id)
{
	return function_table_get(line_tree_functions(search->tree), id);
}

/* glibc's debug information has its inner aliases, such as "__GI___libc_malloc" or "__strchr_avx2".
 */
static char *name_as_called(const Function *function)
{
	static const char *const variants[] = { "_avx", "_evex", "_sse", "_ssse" };
	Span name = span_of(function->label);

	if (function->frame->kind == FRAME_KERNEL)
		return g_strdup("the kernel");
	if (span_starts_with(span_basename(function->frame->module), "libc.so")) {
		span_take_prefix(&name, "__GI_");
		name = span_after(name, strspn(name.data, "_"));
		span_take_prefix(&name, "libc_");
		span_take_prefix(&name, "isoc99_");
		for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
			if (span_find(name, variants[i]))
				name = span_between(name.data, span_find(name, variants[i]));
	}
	return span_dup(name);
}

/* The function that the suspect calls in which most of its growth lies, or NULL. */
static char *find_callee(const Search *search, const Suspect *suspect)
{
	g_autofree uint32_t *groups = g_new(uint32_t, (size_t)search->line_count + 1);

	for (FrameId id = 0; id < search->line_count; id++)
		groups[id] = line_at(search, id)->function == suspect->function
				     ? GROUP_NONE
				     : line_at(search, id)->function;

	g_autofree MeanCost *costs =
		costs_by_function(search, groups, COUNT_OUTERMOST, suspect->lines);
	FunctionId found = find_largest(search, costs, search->function_count,
					MOST * growth_of(search, suspect->cost));
	return found == GROUP_NONE ? NULL : name_as_called(function_at(search, found));
}

static const char *explain_gaps(const Search *search, const SourceLine *line)
{
	if (!line->file.length && line->line)
		return "The profile does not name its file, and no checkout had one for its class.";
	if (!line->line)
		return "The profile has no lines for it: the build may lack debug information "
		       "(-g), "
		       "or the profiler's format has none.";
	if (!search->query->diff)
		return "Whether the line changed is unknown: git tracks none of the profile's "
		       "files, "
		       "or the runs were stored without a checkout that has both revisions.";
	if (!line->diff)
		return "Whether the line changed is unknown: its file is generated, or is not in "
		       "the "
		       "repository.";
	return line->diff->is_binary ? "Whether the line changed is unknown: its file is not text."
				     : NULL;
}

static Cause describe(const Search *search, const Suspect *suspect, bool by_edit)
{
	FrameId id = find_growing_line(search, suspect, by_edit);
	const SourceLine *line = id != GROUP_NONE ? line_at(search, id) : &(const SourceLine){ 0 };
	const Hunk *hunk = by_edit && id != GROUP_NONE ? search->edits[id] : NULL;
	Cause cause = {
		.function = g_strdup(function_at(search, suspect->function)->label),
		.file = line->file.length ? span_dup(line->file) : NULL,
		.line = hunk ? find_line_in(search, suspect, hunk) : line->line,
		.before = suspect->cost.before,
		.after = suspect->cost.after,
		.spent_in = find_callee(search, suspect),
		.note = g_strdup(explain_gaps(search, line)),
	};

	if (!cause.note)
		cause.change = hunk ? LINE_CHANGED : LINE_UNCHANGED;
	return cause;
}

static Cause explain_absence(const Search *search)
{
	g_autofree uint32_t *groups = group_own_lines(search, false);
	g_autofree MeanCost *costs = costs_by_function(search, groups, COUNT_OUTERMOST, NULL);
	double own = 0, growth = 0;

	for (FunctionId id = 0; id < search->function_count; id++) {
		own += costs[id].before + costs[id].after;
		growth += growth_of(search, costs[id]);
	}
	if (search->whole <= search->least)
		return (Cause){ .note = g_strdup("The profiles do not show the change.") };
	if (own == 0)
		return (Cause){ .note = g_strdup(
					"The profiles name none of the project's own code; "
					"build it with symbols and debug information (-g).") };
	if (growth < (1 - MOST) * search->whole)
		return (Cause){ .note = g_strdup("The change lies in stacks that hold none of the "
						 "project's own code.") };
	return (Cause){ .note = g_strdup(
				"No part of the project's code stands out from the rest.") };
}

static bool follows_speed(const CauseQuery *query)
{
	const Profile *profile = query->sides[1]->pdata[0];
	ColumnId id = 0;

	profile_find_column(profile, query->column, &id);
	return !unit_is_memory(profile_column(profile, id)->unit) &&
	       !g_str_equal(query->column, WEIGHT_WAIT);
}

static Search search_in(const LineTree *tree, const CauseQuery *query)
{
	Search search = { .query = query,
			  .tree = tree,
			  .line_count = line_tree_line_count(tree),
			  .function_count = function_table_count(line_tree_functions(tree)),
			  .sign = query->rise ? 1 : -1,
			  .least = fmax(SHARE_OF_EXPECTED * query->expected, 0),
			  .follows_speed = follows_speed(query) };

	search.whole = growth_of(&search, line_tree_whole(tree));
	return search;
}

bool cause_is_plain(const CauseQuery *query)
{
	g_autoptr(LineTree) tree = line_tree_new(query->sides, query->column, query->diff);
	g_auto(Suspect) frame = { 0 };

	if (!tree)
		return false;

	const Search search = search_in(tree, query);
	/* A function that was only renamed seems to grow by far more than the whole. */
	return suspect_frame(&search, &frame) && frame.score >= SCORE_IF_PLAIN &&
	       MOST * growth_of(&search, frame.cost) <= search.whole;
}

Cause cause_search(const CauseQuery *query)
{
	g_autoptr(LineTree) tree = line_tree_new(query->sides, query->column, query->diff);

	if (!tree)
		return (Cause){ .note = g_strdup(
					"The profiles are too large to compare by line.") };

	Search search = search_in(tree, query);
	g_autofree const Hunk **edits = edit_reach_find(tree);
	g_auto(Suspect) edit = { 0 };
	g_auto(Suspect) frame = { 0 };

	search.edits = edits;
	if (suspect_edit(&search, &edit) && edit.score >= SCORE_IF_CHANGED)
		return describe(&search, &edit, true);
	if (suspect_frame(&search, &frame) && frame.score >= SCORE_IF_UNCHANGED)
		return describe(&search, &frame, false);
	return explain_absence(&search);
}

void cause_clear(Cause *cause)
{
	g_free(cause->function);
	g_free(cause->file);
	g_free(cause->spent_in);
	g_free(cause->note);
	*cause = (Cause){ 0 };
}
