/* The cause of a bisection's step, found as that of any other change is. */
#include "measure/bisect/search.h"

#include "analysis/cause.h"
#include "core/base/text.h"
#include "core/model/masking.h"
#include "core/store/class_files.h"

#define MOST_FUNCTIONS 10
/* A function that moved less than this share of what the first did explains nothing. */
#define LEAST_SHARE 0.02

static json_t *list_functions(const GArray *changes)
{
	json_t *functions = json_array();
	double first = 0;

	for (guint i = 0; i < MIN(changes->len, MOST_FUNCTIONS); i++) {
		const FunctionChange *function = &g_array_index(changes, FunctionChange, i);
		double change = function->self.after - function->self.before;

		first = i ? first : change;
		if (change == 0 || change / first < LEAST_SHARE)
			break;
		json_array_append_new(functions,
				      json_pack("{s:o,s:o,s:o,s:b}", "name",
						json_tree_text(function->name), "before",
						json_tree_number(function->self.before), "after",
						json_tree_number(function->self.after),
						"significant", function->self.significant));
	}
	return functions;
}

/* Gives them the paths and names that they would have in the store. */
static bool normalize(GPtrArray *const named[2], const Renamer *renamer, GError **error)
{
	for (int side = 0; side < 2; side++) {
		for (guint i = 0; i < named[side]->len; i++) {
			Profile *profile = ((NamedProfile *)named[side]->pdata[i])->profile;

			profile_mask(profile);
			if (!renamer_apply(renamer, profile, error))
				return false;
		}
	}
	return true;
}

/* Also gives the frames of a JVM their files. */
static SourceDiff *read_diff(const CommitRange *range, const Finding *step,
			     GPtrArray *const named[2])
{
	const char *head = range_commit(range, step->to)->id;
	g_autoptr(TrackedFiles) files = tracked_files_read(range->repository, head);
	g_autoptr(GHashTable) found = g_hash_table_new(g_str_hash, g_str_equal);

	for (int side = 0; files && side < 2; side++) {
		for (guint i = 0; i < named[side]->len; i++) {
			Profile *profile = ((NamedProfile *)named[side]->pdata[i])->profile;

			class_files_place(files, profile);
			tracked_files_add_named(files, profile, found);
		}
	}

	g_autoptr(GPtrArray) paths = text_sorted_keys(found);
	return git_diff_read(range->repository, range_commit(range, step->from)->id, head, paths);
}

static void add_explanation(json_t *result, const Explanation *explanation,
			    GPtrArray *const named[2], GPtrArray *const profiles[2])
{
	json_object_set_new(result, "cause", cause_to_json(explanation));
	json_object_set_new(result, "cause_note", json_tree_text(explanation->cause.note));
	json_object_set_new(result, "functions",
			    list_functions(explanation->attribution->functions));
	json_tree_set_text(result, "function_unit", explanation->unit);
	for (int side = 0; side < 2; side++) {
		for (guint i = 0; i < named[side]->len; i++) {
			NamedProfile *one = named[side]->pdata[i];
			ColumnId column;

			if (!g_str_equal(one->name, explanation->name) ||
			    !profile_find_column(one->profile, explanation->column, &column))
				continue;
			profile_set_default_column(one->profile, column);
			g_ptr_array_add(profiles[side], g_steal_pointer(&one->profile));
		}
	}
}

bool search_explain(Evaluator *evaluator, const CommitRange *range, const Renamer *renamer,
		    GPtrArray *const profiles[2], json_t *result, GError **error)
{
	const Finding *step = range_sole_step(range);

	json_object_update_new(result, json_pack("{s:n,s:n}", "cause", "cause_note"));
	if (!step || !bench_is_profiled(evaluator->job->bench) ||
	    evaluator_checks_success(evaluator) || isnan(step->judgement.before))
		return true;

	g_autoptr(GPtrArray) before = named_profiles_new(), after = named_profiles_new();
	GPtrArray *const named[] = { before, after };
	const Measurement metric = { .metric = evaluator->metric, .unit = evaluator->unit };
	MetricMove move = { .metric = &metric, .judgement = step->judgement };
	const Revision *head = range_commit(range, step->to);
	g_autoptr(GError) problem = NULL;

	report(evaluator_reporter(evaluator), REPORT_NOTE,
	       "the change came %s %.12s (%s); looking for its cause",
	       step->to == step->from + 1 ? "with" : "no later than", head->id,
	       head->subject ? head->subject : "");
	if (!evaluator_profile(evaluator, range, (Interval){ step->from, step->to }, &move, named,
			       error))
		return false;

	g_autoptr(Explanation) explanation =
		normalize(named, renamer, &problem)
			? explanation_of_commit(&move, named, read_diff(range, step, named),
						&problem)
			: NULL;
	if (explanation)
		add_explanation(result, explanation, named, profiles);
	else if (problem)
		report(evaluator_reporter(evaluator), REPORT_WARNING,
		       "cannot compare the profiles: %s", problem->message);
	else
		json_tree_set_text(result, "cause_note", move_describe_missing_profile(&move));
	return true;
}
