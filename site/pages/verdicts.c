#include "site/pages/verdicts.h"

#include "analysis/gap.h"
#include "analysis/outstanding.h"
#include "core/base/order.h"
#include "site/pages/movers.h"
#include "site/pages/variables.h"

/* Each needs two profiles read. */
#define MOST_EXPLAINED 8

static const char *describe_pairing(const Row *row)
{
	if (!row->pair)
		return NULL;
	return row->pair->mode == PAIRING_TOGETHER ? "together" : "in turns";
}

static json_t *describe_row(const Row *row)
{
	const Judgement *judgement = &row->judgement;
	const Measurement *metric = row->metric;
	bool has_base = judgement->verdict != VERDICT_INCOMPARABLE;
	bool has_interval = has_base && judgement->method != METHOD_EXACT;

	return json_pack(
		"{s:s?,s:s,s:s,s:o,s:o,s:o,s:o,s:s?,s:o}", "pairing", describe_pairing(row),
		"metric", metric->metric, "verdict", verdict_name(judgement->verdict), "before",
		has_base ? variables_amount(judgement->before, metric->unit) : json_null(), "after",
		variables_amount(judgement->after, metric->unit), "change",
		has_base ? variables_change(judgement->change) : json_null(), "interval",
		has_interval ? json_pack("{s:o,s:o}", "low", variables_change(judgement->low),
					 "high", variables_change(judgement->high))
			     : json_null(),
		"method", has_base ? method_name(judgement->method) : NULL, "reason",
		variables_text_take(row_describe_reason(row)));
}

json_t *verdicts_describe_base(const Builder *builder, const Row *row)
{
	if (!row->pair && (!row->base.count || run_group_failed(row->base)))
		return json_null();
	return variables_of_revision(builder, row->base_id);
}

static json_t *describe_series(const Builder *builder, SeriesRows rows, guint *explanations)
{
	const Row *lead = series_lead(rows);
	bool moved = verdict_is_move(lead->judgement.verdict), explains = moved && *explanations;
	json_t *series = variables_of_series(lead->key), *metrics = json_array();
	json_t *base = verdicts_describe_base(builder, lead);
	bool has_base = !json_is_null(base);

	*explanations -= explains;
	movers_add_cause(series, builder, explains ? lead : NULL);
	json_object_update_new(series, variables_of_run(lead->key));
	json_object_update_new(
		series,
		json_pack("{s:o,s:o,s:n,s:b,s:o,s:o,s:b,s:o}", "view_url",
			  batch_view_link(batch_find(builder, lead->head_entry, lead->key)),
			  "metrics", metrics, "lead", "notable", moved || row_failed(lead), "base",
			  base, "diff_url", variables_text_take(site_row_link(lead, NULL, NULL)),
			  "skips_revisions",
			  has_base && lead->base_entry != lead->head_entry->older, "gap",
			  variables_text_take(has_base
						      ? gap_describe(lead->base_id,
								     lead->head_entry->revision->id,
								     lead->unmeasured)
						      : NULL)));
	for (guint i = 0; i < rows.count && rows.rows[i]->after.run; i++) {
		json_array_append_new(metrics, describe_row(rows.rows[i]));
		if (rows.rows[i] == lead)
			json_object_set(series, "lead", json_array_get(metrics, i));
	}
	return series;
}

enum {
	RANK_REGRESSED,
	RANK_FAILED,
	RANK_IMPROVED,
	RANK_STEADY,
};

static int rank_of(const Row *lead)
{
	if (row_failed(lead))
		return RANK_FAILED;
	if (!verdict_is_move(lead->judgement.verdict))
		return RANK_STEADY;
	return lead->judgement.verdict == VERDICT_REGRESSED ? RANK_REGRESSED : RANK_IMPROVED;
}

static int compare_series(const void *series_a, const void *series_b)
{
	const Row *a = series_lead(*(const SeriesRows *)series_a);
	const Row *b = series_lead(*(const SeriesRows *)series_b);

	if (rank_of(a) != rank_of(b) || !verdict_is_move(a->judgement.verdict))
		return ORDER_OF(rank_of(a), rank_of(b));
	return ORDER_OF(change_size(b->judgement.change), change_size(a->judgement.change));
}

void verdicts_init(Verdicts *verdicts, const Builder *builder, const Comparison *comparison,
		   guint most)
{
	guint explanations = MOST_EXPLAINED;

	*verdicts = (Verdicts){ comparison, g_array_new(false, false, sizeof(SeriesRows)), 0,
				json_array() };
	for (SeriesRows rows = { 0 }; comparison_next_series(comparison, &rows);) {
		g_array_append_val(verdicts->series, rows);
		verdicts->notable_count += rank_of(series_lead(rows)) != RANK_STEADY;
	}
	g_array_sort(verdicts->series, compare_series);
	most = most == VERDICTS_ALL ? verdicts->series->len : MIN(most, verdicts->notable_count);
	for (guint i = 0; i < most; i++)
		json_array_append_new(
			verdicts->described,
			describe_series(builder, g_array_index(verdicts->series, SeriesRows, i),
					&explanations));
}

void verdicts_clear(Verdicts *verdicts)
{
	g_clear_pointer(&verdicts->series, g_array_unref);
	json_decref(verdicts->described);
}

static json_t *count_series(const Verdicts *verdicts)
{
	json_t *counts = json_object();

	for (guint i = 0; i < verdicts->series->len; i++) {
		const Row *lead = series_lead(g_array_index(verdicts->series, SeriesRows, i));
		const char *name =
			lead->after.run ? verdict_name(lead->judgement.verdict) : "unmeasured";

		name = row_failed(lead) ? "failed" : name;
		json_object_set_new(
			counts, name,
			json_integer(json_integer_value(json_object_get(counts, name)) + 1));
	}
	return counts;
}

/* What holds for every series is said once. */
static json_t *find_shared_gap(const json_t *list)
{
	json_t *gap = json_object_get(json_array_get(list, 0), "gap"), *series;
	size_t index;

	if (json_array_size(list) < 2 || !json_is_string(gap))
		return json_null();
	json_array_foreach(list, index, series)
		if (!json_equal(gap, json_object_get(series, "gap")))
			return json_null();
	return json_incref(gap);
}

json_t *verdicts_describe(const Verdicts *verdicts)
{
	json_t *moved = json_array(), *steady = json_array(), *series;
	size_t index;

	json_array_foreach(verdicts->described, index, series)
		json_array_append(index < verdicts->notable_count ? moved : steady, series);
	return json_pack("{s:O,s:o,s:o,s:o,s:o,s:o,s:o}", "changes", verdicts->described,
			 "shared_gap", find_shared_gap(verdicts->described), "moved", moved,
			 "steady", steady, "more_moved",
			 variables_more(verdicts->notable_count, (guint)json_array_size(moved)),
			 "counts", count_series(verdicts), "suite_shift",
			 variables_change(comparison_suite_shift(verdicts->comparison)));
}
