#include "analysis/separate_jobs.h"

#include "analysis/chain.h"
#include "analysis/suite_shift.h"

typedef struct {
	Analysis *analysis;
	const Entry *base, *head;
	GPtrArray *summaries; /* of the base and its ancestors, as far as they have been needed */
	const Entry *next;
	/* The slowdown of the variant and environment that were last asked about. */
	const Run *setting;
	double slowdown;
} Past;

static const Summary *summary_before(Past *past, guint back)
{
	if (back == past->summaries->len && back < HISTORY_REACH && past->next) {
		g_ptr_array_add(past->summaries,
				(void *)analysis_summary(past->analysis, past->next));
		past->next = past->next->older;
	}
	return back < past->summaries->len ? past->summaries->pdata[back] : NULL;
}

/* Only the base and its ancestors count, so that a verdict does not change when more come. */
static void add_history(Past *past, Row *row, const Series *series)
{
	double values[CHANGE_POINT_REACH];
	guint first = CHANGE_POINT_REACH;
	const Summary *summary;

	for (guint back = 0; first > 0 && (summary = summary_before(past, back)); back++) {
		const Level *level = summary_find(summary, series, row->before.measurement);

		if (level && run_same_workload(level->context->conditions, row->before.run))
			values[--first] = level->value;
	}
	g_array_append_vals(row->history, values + first, CHANGE_POINT_REACH - first);
	row->evidence.history = values_of(row->history);
}

static double find_slowdown(Past *past, const Run *like)
{
	if (!past->setting || !g_str_equal(like->variant, past->setting->variant) ||
	    !g_str_equal(like->environment, past->setting->environment)) {
		const Summary *before = summary_before(past, 0);
		const Summary *after = analysis_summary(past->analysis, past->head);

		past->setting = like;
		past->slowdown = suite_slowdown((Jobs){ &before, 1 }, (Jobs){ &after, 1 }, like);
	}
	return past->slowdown;
}

static bool is_from_separate_jobs(const Row *row)
{
	return row->metric && !row->obstacle && !row->evidence.interleaved && row->base_entry &&
	       row->head_entry;
}

static void add_evidence(Past *past, Row *row, const Series *series)
{
	Evidence *evidence = &row->evidence;
	int sign = slowdown_sign(row->metric);

	evidence->chained = chain_between(past->analysis, past->base, past->head, series,
					  row->metric, &evidence->chain);
	add_history(past, row, series);
	if (sign && !evidence->chained)
		evidence->common_shift = sign * find_slowdown(past, row->key);
}

/* A row that did not move has nothing to be explained. */
static bool moved_with_suite(const Row *row)
{
	const Judgement *judgement = &row->judgement;
	double common = row->evidence.common_shift;

	return judgement->verdict == VERDICT_INCONCLUSIVE && !row->other_cause &&
	       fabs(common) > 2 * log1p(row->policy.tolerance.relative) &&
	       suite_explains(common, log1p(judgement->change));
}

void separate_jobs_judge(Analysis *analysis, const GPtrArray *rows)
{
	const Row *first = rows->len ? rows->pdata[0] : NULL;
	g_autoptr(GPtrArray) summaries = g_ptr_array_new();
	Past past = { .analysis = analysis, .summaries = summaries };
	const Series *series = NULL;

	if (!first)
		return;
	past.base = past.next = first->base_entry;
	past.head = first->head_entry;
	for (guint i = 0; i < rows->len; i++) {
		Row *row = rows->pdata[i];

		if (!is_from_separate_jobs(row))
			continue;
		if (!series || run_compare_series(series->like, row->key) != 0)
			series = analysis_series(analysis, row->key);
		add_evidence(&past, row, series);
	}
	rows_judge(rows);
	for (guint i = 0; i < rows->len; i++)
		if (moved_with_suite(rows->pdata[i]))
			((Row *)rows->pdata[i])->other_cause = OTHER_CAUSE_SUITE;
}
