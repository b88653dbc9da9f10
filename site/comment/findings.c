#include "site/comment/findings.h"

#include <math.h>

#include "core/base/order.h"

#define REMEDY "; make the report with 'flamedex compare --format json'"

const Verdict verdicts_by_importance[] = { VERDICT_REGRESSED, VERDICT_IMPROVED,
					   VERDICT_INCOMPARABLE, VERDICT_INCONCLUSIVE,
					   VERDICT_UNCHANGED };

static bool read_verdict(const json_t *row, Verdict *verdict)
{
	const char *word = json_tree_get_text(row, "verdict", "");

	for (*verdict = 0; *verdict < VERDICT_COUNT; (*verdict)++)
		if (g_str_equal(word, verdict_name(*verdict)))
			return true;
	return false;
}

bool findings_check(const json_t *report, GError **error)
{
	const json_t *rows = json_object_get(report, "rows");
	Verdict verdict;

	if (!json_is_array(rows) || !json_tree_get_text(report, "base", NULL) ||
	    !json_tree_get_text(report, "head", NULL))
		return error_set(error, ERROR_INPUT,
				 "expected an object with \"base\", \"head\" and \"rows\"" REMEDY);
	for (size_t i = 0; i < json_array_size(rows); i++)
		if (!read_verdict(json_array_get(rows, i), &verdict))
			return error_set(error, ERROR_INPUT, "row %zu has no known verdict" REMEDY,
					 i + 1);
	return true;
}

/* A regression or an improvement has no relative change if it started from nothing. */
static double size_of_change(const RowFinding *finding)
{
	return fabs(json_tree_get_number(finding->row, "change", INFINITY));
}

static int rank_of(Verdict verdict)
{
	int rank = 0;

	while (verdicts_by_importance[rank] != verdict)
		rank++;
	return rank;
}

static int compare_importance(const void *first, const void *second)
{
	const RowFinding *a = first, *b = second;

	if (a->verdict != b->verdict)
		return rank_of(a->verdict) - rank_of(b->verdict);
	return ORDER_OF(size_of_change(b), size_of_change(a));
}

GArray *findings_by_importance(const json_t *report)
{
	const json_t *rows = json_object_get(report, "rows");
	GArray *findings = g_array_new(false, false, sizeof(RowFinding));

	for (size_t i = 0; i < json_array_size(rows); i++) {
		RowFinding finding = { .row = json_array_get(rows, i) };

		if (read_verdict(finding.row, &finding.verdict))
			g_array_append_val(findings, finding);
	}
	g_array_sort(findings, compare_importance);
	return findings;
}

FindingCounts findings_count(const json_t *report)
{
	const json_t *rows = json_object_get(report, "rows");
	FindingCounts counts = { 0 };
	Verdict verdict;

	for (size_t i = 0; i < json_array_size(rows); i++) {
		const json_t *row = json_array_get(rows, i);

		if (read_verdict(row, &verdict))
			counts.of_verdict[verdict]++;
		counts.failed += json_is_true(json_object_get(row, "failed"));
	}
	return counts;
}
