#include "site/alert/row.h"

#include "core/base/text.h"
#include "site/findings_json.h"
#include "site/links.h"

#define KEY_DIGITS 12

json_t *alert_row_key(const Step *step)
{
	g_autofree char *series = site_series_key(step->series->like);
	g_autofree char *name = g_strconcat(series, "\n", step->metric->metric, NULL);
	g_autofree char *key = text_sha256_start(span_of(name), KEY_DIGITS);

	return json_string(key);
}

/* A profile that cannot be read costs only the cause. */
static void explain(json_t *json, Analysis *analysis, const Step *step)
{
	const Level *level =
		summary_find(analysis_summary(analysis, step->head), step->series, step->metric);
	g_autoptr(Row) row =
		level && level->context->has_profiles ? step_row(analysis, step) : NULL;
	g_autoptr(Explanation) explanation =
		row ? explanation_new(analysis, row, NULL, NULL) : NULL;

	if (!explanation)
		return;
	row_add_explanation(json, explanation, 1);

	g_autofree char *link = site_row_link(row, explanation->name, NULL);
	json_tree_set_text(json, "diff_url", link);
}

json_t *alert_row_describe(Analysis *analysis, const Step *step, bool explains)
{
	bool had_head = step->head->runs->len, had_base = !step->base || step->base->runs->len;
	json_t *json = step_to_json(step);

	json_object_set_new(json, "key", alert_row_key(step));
	if (!explains) {
		json_tree_set_text(json, "cause_note", "The site has the details.");
		return json;
	}
	explain(json, analysis, step);
	if (!had_head && step->head->runs->len)
		analysis_release(analysis, step->head);
	if (!had_base && step->base->runs->len)
		analysis_release(analysis, step->base);
	return json;
}
