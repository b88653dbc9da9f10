#include "analysis/cause.h"

#include "analysis/changed_lines.h"
#include "core/base/text.h"
#include "core/model/outcome.h"
#include "core/model/weights.h"

/* More would cost time and memory, and tell little. */
#define MOST_PROFILES 30
/* A function with more of a cause's growth than this in its own code has itself moved. */
#define LEAST_OWN_PART 0.25

static bool load_references(Analysis *analysis, const Run *run, const GArray *references,
			    const char *name, ProfileSide *side, GError **error)
{
	for (guint i = 0; i < references->len && side->profiles->len < MOST_PROFILES; i++) {
		const Reference *reference = &g_array_index(references, Reference, i);

		if (!g_str_equal(reference->name, name))
			continue;

		Profile *profile = analysis_read_profile(analysis, reference->id, error);
		if (!profile)
			return false;
		g_ptr_array_add(side->profiles, profile);
		if (!side->newest)
			*side = (ProfileSide){ run, reference, side->profiles };
	}
	return true;
}

static bool load_group(Analysis *analysis, RunGroup group, const char *name, ProfileSide *side,
		       GError **error)
{
	for (guint i = 0; i < group.count; i++) {
		const Run *run = group.runs[i], *newest = side->run;

		if (run->status != STATUS_OK ||
		    (newest && (!run_same_workload(run, newest) ||
				g_strcmp0(run->collector, newest->collector) != 0)))
			continue;
		if (!load_references(analysis, run, run->profiles, name, side, error))
			return false;
	}
	return true;
}

/* The other side of a pair was profiled by the same job, which no stored run of it was. */
static bool load_side(Analysis *analysis, const Row *row, bool is_head, const char *name,
		      ProfileSide *side, GError **error)
{
	RunGroup group = is_head ? row->head : row->base, holder = is_head ? row->base : row->head;

	side->profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
	if (row->pair && row->pair_is_reversed == is_head &&
	    references_find(row->pair->stored_profiles, name))
		return load_references(analysis, holder.runs[0], row->pair->stored_profiles, name,
				       side, error);
	return load_group(analysis, group, name, side, error);
}

static bool all_have_column(const GPtrArray *profiles, const char *name)
{
	for (guint i = 0; i < profiles->len; i++)
		if (!profile_find_column(profiles->pdata[i], name, &(ColumnId){ 0 }))
			return false;
	return true;
}

/* How well the candidate's head suits the move. Sets its column. */
static int choose_column(Explanation *candidate, const MetricMove *move)
{
	const GPtrArray *profiles = candidate->after.profiles;
	ColumnId id = 0;
	int fit = profiles->len ? move_fit(move, candidate->name, profiles->pdata[0], &id) : 0;

	if (fit) {
		candidate->column = g_strdup(profile_column(profiles->pdata[0], id)->name);
		candidate->unit = g_strdup(profile_column(profiles->pdata[0], id)->unit);
	}
	return fit;
}

/* Wall profiles of earlier releases do not tell waiting from running. */
static void keep_if_shared(Explanation **candidate, int fit, Explanation **best, int *best_fit)
{
	Explanation *found = *candidate;

	if (!found->before.profiles->len)
		return;
	if (g_str_equal(found->column, WEIGHT_WAIT) &&
	    !(all_have_column(found->before.profiles, WEIGHT_WAIT) &&
	      all_have_column(found->after.profiles, WEIGHT_WAIT)))
		text_replace(&found->column,
			     profile_main_column(found->after.profiles->pdata[0])->name);
	explanation_free(*best);
	*best = g_steal_pointer(candidate);
	*best_fit = fit;
}

/* Takes the profiles called `name` if they suit the move better than `*best` does. */
static bool consider(Analysis *analysis, const Row *row, const MetricMove *move, const char *name,
		     Explanation **best, int *best_fit, GError **error)
{
	g_autoptr(Explanation) candidate = g_new0(Explanation, 1);

	candidate->name = name;
	if (!load_side(analysis, row, true, name, &candidate->after, error))
		return false;

	int fit = choose_column(candidate, move);
	if (fit <= *best_fit)
		return true;
	if (!load_side(analysis, row, false, name, &candidate->before, error))
		return false;
	keep_if_shared(&candidate, fit, best, best_fit);
	return true;
}

static GPtrArray *list_profile_names(RunGroup group)
{
	GPtrArray *names = g_ptr_array_new();

	for (guint i = 0; i < group.count; i++) {
		const GArray *references = group.runs[i]->profiles;

		for (guint j = 0; j < references->len; j++) {
			char *name = g_array_index(references, Reference, j).name;

			if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
				g_ptr_array_add(names, name);
		}
	}
	return names;
}

/* The cause passed a sharper test than the list's, which must not call its share of it noise. */
static void mark_cause(Explanation *explanation)
{
	const Cause *cause = &explanation->cause;
	GArray *functions = explanation->attribution->functions;

	for (guint i = 0; cause->function && i < functions->len; i++) {
		FunctionChange *function = &g_array_index(functions, FunctionChange, i);
		double part = (function->self.after - function->self.before) /
			      (cause->after - cause->before);

		if (!g_str_equal(function->name, cause->function) &&
		    !(cause->spent_in && strstr(function->name, cause->spent_in)))
			continue;
		function->total.significant = true;
		function->self.significant |= part > LEAST_OWN_PART;
	}
}

/* As a JVM's that was stored without a checkout. The other side's lines would all seem new. */
static bool has_lines_without_files(const GPtrArray *profiles)
{
	const Profile *profile = profiles->pdata[0];
	bool has_lines = false;

	for (FrameId id = 0; id < profile_frame_count(profile); id++) {
		if (profile_frame(profile, id)->file.length)
			return false;
		has_lines |= profile_frame(profile, id)->line > 0;
	}
	return has_lines;
}

static bool explain(Explanation *explanation, const MetricMove *move, GError **error)
{
	const GPtrArray *before = explanation->before.profiles,
			*after = explanation->after.profiles;
	/* A throughput falls when its cost rises, so it is the verdict that gives the direction. */
	bool rise = move->judgement.verdict == VERDICT_REGRESSED;
	ColumnId id = 0;

	explanation->attribution = attribution_new(before, after, explanation->column, error);
	if (!explanation->attribution || !move->metric || !verdict_is_move(move->judgement.verdict))
		return explanation->attribution != NULL;
	profile_find_column(before->pdata[0], explanation->column, &id);
	attribution_sort(explanation->attribution, rise);
	if (has_lines_without_files(before) || has_lines_without_files(after))
		g_clear_pointer(&explanation->diff, source_diff_free);
	explanation->cause = cause_search(
		&(CauseQuery){ { before, after },
			       explanation->column,
			       explanation->diff,
			       rise,
			       move_expected(move, profile_column(before->pdata[0], id)) });
	mark_cause(explanation);
	return true;
}

/* A harness repeats a slower benchmark less often, so its functions' costs say nothing of speed. */
static void mark_none(GArray *functions)
{
	for (guint i = 0; i < functions->len; i++) {
		FunctionChange *function = &g_array_index(functions, FunctionChange, i);

		function->self.significant = function->total.significant = false;
	}
}

static void add_diff(Analysis *analysis, const Row *row, Explanation *explanation)
{
	const Revision *head = NULL;

	if (row->head_entry)
		head = row->head_entry->revision;
	else if (row->head.count)
		head = row->head.runs[0]->revision;

	const char *head_id = row->pair_is_reversed ? row->pair->base : NULL;
	if (head)
		head_id = head->id;
	explanation->diff = changed_lines_between(analysis_history(analysis)->store,
						  (DiffSide){ row->base_id, row->base },
						  (DiffSide){ head_id, row->head });
	if (!head || g_strcmp0(revision_first_parent(head), row->base_id) != 0)
		explanation->commits = "these commits";
	else
		explanation->commits =
			revision_is_working_tree(head->id) ? "the working tree" : "this commit";
}

Explanation *explanation_new(Analysis *analysis, const Row *row, const char *name, GError **error)
{
	g_autoptr(GPtrArray) names =
		list_profile_names(row->pair_is_reversed ? row->base : row->head);
	g_autoptr(Explanation) best = NULL;
	MetricMove move = move_of_row(row), any = { 0 };
	int fit = 0;

	for (guint i = 0; i < names->len; i++)
		if ((!name || g_str_equal(name, names->pdata[i])) &&
		    !consider(analysis, row, name ? &any : &move, names->pdata[i], &best, &fit,
			      error))
			return NULL;
	if (!best)
		return NULL;
	if (name && !move_fit(&move, name, best->after.profiles->pdata[0], &(ColumnId){ 0 }))
		move = any;
	if (move.metric && verdict_is_move(move.judgement.verdict))
		add_diff(analysis, row, best);
	if (!explain(best, &move, error))
		return NULL;
	if (row->is_whole_harness)
		mark_none(best->attribution->functions);
	return g_steal_pointer(&best);
}

static GPtrArray *list_named(const GPtrArray *named, const char *name)
{
	GPtrArray *profiles = g_ptr_array_new();

	for (guint i = 0; i < named->len; i++)
		if (g_str_equal(((const NamedProfile *)named->pdata[i])->name, name))
			g_ptr_array_add(profiles, ((const NamedProfile *)named->pdata[i])->profile);
	return profiles;
}

Explanation *explanation_of_commit(const MetricMove *move, GPtrArray *const profiles[2],
				   SourceDiff *diff_take, GError **error)
{
	g_autoptr(SourceDiff) diff = diff_take;
	g_autoptr(Explanation) best = NULL;
	int best_fit = 0;

	for (guint i = 0; i < profiles[1]->len; i++) {
		g_autoptr(Explanation) candidate = g_new0(Explanation, 1);

		candidate->name = ((const NamedProfile *)profiles[1]->pdata[i])->name;
		candidate->before.profiles = list_named(profiles[0], candidate->name);
		candidate->after.profiles = list_named(profiles[1], candidate->name);

		int fit = choose_column(candidate, move);
		if (fit > best_fit)
			keep_if_shared(&candidate, fit, &best, &best_fit);
	}
	if (!best)
		return NULL;
	best->diff = g_steal_pointer(&diff);
	best->commits = "this commit";
	return explain(best, move, error) ? g_steal_pointer(&best) : NULL;
}

void explanation_free(Explanation *explanation)
{
	if (!explanation)
		return;
	cause_clear(&explanation->cause);
	source_diff_free(explanation->diff);
	attribution_free(explanation->attribution);
	g_clear_pointer(&explanation->before.profiles, g_ptr_array_unref);
	g_clear_pointer(&explanation->after.profiles, g_ptr_array_unref);
	g_free(explanation->column);
	g_free(explanation->unit);
	g_free(explanation);
}
