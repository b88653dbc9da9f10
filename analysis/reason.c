/* What a reader should know of a row besides its verdict. */
#include "analysis/row.h"
#include "core/model/unit.h"

static char *describe_failure(const char *side, const Run *run)
{
	static const char *const verbs[] = { [STATUS_BUILD_FAILED] = "failed to build",
					     [STATUS_FAILED] = "failed",
					     [STATUS_TIMEOUT] = "timed out" };

	return g_strdup_printf("The %s %s%s%s.", side, verbs[run->status], run->message ? ": " : "",
			       run->message ? run->message : "");
}

/* Why the job that measured the head could not pair it with the base, or NULL. */
static const char *find_pairing_problem(const Row *row)
{
	const PairedRun *pair = row->head.count && row->base_id
					? paired_run_find(row->head.runs[0]->pairs, row->base_id)
					: NULL;

	return pair ? pair->problem : NULL;
}

static char *describe_missing_base(const Row *row)
{
	if (find_pairing_problem(row))
		return g_strdup_printf("There is no baseline: %s.", find_pairing_problem(row));
	if (row->other_environment)
		return g_strdup_printf("The base ran in environment '%s', and the head in '%s'.",
				       row->other_environment, row->key->environment);
	return g_strdup("There is no baseline: the base has no run of this benchmark.");
}

static char *describe_obstacle(const Row *row)
{
	switch (row->obstacle) {
	case OBSTACLE_HEAD_FAILED:
		return describe_failure("head", row->head.runs[0]);
	case OBSTACLE_BASE_FAILED:
		return describe_failure("base", row->base.runs[0]);
	case OBSTACLE_NO_BASE_RUN:
		return describe_missing_base(row);
	case OBSTACLE_NO_HEAD_RUN:
		return g_strdup("The head has no run of this benchmark.");
	case OBSTACLE_NO_BASE_METRIC:
		return g_strdup("There is no baseline: the base lacks this metric.");
	case OBSTACLE_NO_HEAD_METRIC:
		return g_strdup("The head lacks this metric.");
	case OBSTACLE_UNIT:
		return g_strdup_printf("The unit changed from '%s' to '%s'.",
				       row->before.measurement->unit, row->after.measurement->unit);
	default:
		return g_strdup("The command changed, so the work may have too; --any-command "
				"compares them anyway.");
	}
}

static char *describe_doubt(const Row *row)
{
	const Judgement *judgement = &row->judgement;
	GString *text = g_string_new(NULL);

	if (judgement->method == METHOD_ASSUMED)
		g_string_append(text, "Separate jobs, with little history: ");
	else if (judgement->method == METHOD_HISTORY)
		g_string_append(text, "Separate jobs: ");
	if (row->evidence.machine_changed && text->len)
		g_string_append(text, "the machine changed, and ");
	if (isfinite(judgement->detectable) && judgement->detectable > 0) {
		g_autofree char *detectable = unit_format_change(judgement->detectable);

		g_string_append_printf(text, "only a change of %s or more would show",
				       detectable + (*detectable == '+'));
	} else {
		g_string_append(text, "the runs are too few to show a change");
	}
	if (row->evidence.interleaved)
		g_string_append_printf(text, "; try --run --runs %u.", judgement->runs_needed);
	else
		g_string_append(text, "; try --run.");
	text->str[0] = g_ascii_toupper(text->str[0]);
	return g_string_free(text, false);
}

char *row_describe_reason(const Row *row)
{
	const Judgement *judgement = &row->judgement;

	if (row->obstacle)
		return describe_obstacle(row);
	if (row->is_whole_harness)
		return g_strdup(
			"A profile of the whole harness, whose benchmarks have the verdicts.");
	if (!row->metric)
		return g_strdup("Profiles alone give no verdict; measure a time or a count too.");
	if (row->policy.is_side_figure)
		return g_strdup("A side figure, which is shown and gates nothing.");
	if (row->other_cause == OTHER_CAUSE_TOOLCHAIN)
		return g_strdup_printf("The toolchain changed from %s to %s; try --run.",
				       row->before.run->toolchain, row->after.run->toolchain);
	if (row->other_cause == OTHER_CAUSE_SUITE)
		return g_strdup(
			"The whole suite moved, so it was probably the machine; try --run.");
	if (judgement->moved && row->policy.better == BETTER_UNKNOWN)
		return g_strdup("The tool did not say which way is better; set 'better' under "
				"[metric].");
	if (judgement->verdict == VERDICT_INCONCLUSIVE)
		return describe_doubt(row);
	if (judgement->moved && !row->policy.gates)
		return g_strdup("This metric gates nothing.");
	if (row->evidence.machine_changed && judgement->method != METHOD_CHAINED)
		return g_strdup("The machine changed between the two runs.");
	return NULL;
}
