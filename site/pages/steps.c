/* The list of a period's change points. Metrics of a series that step together share an item. */
#include "analysis/gap.h"
#include "site/bisect/page.h"
#include "site/pages/movers.h"
#include "site/pages/trend_chart.h"
#include "site/pages/variables.h"

json_t *step_summarize(const Step *step)
{
	return json_pack("{s:o,s:s}", "change", variables_change(step_change(step)), "verdict",
			 verdict_name(step->verdict));
}

static const Level *head_level(const Builder *builder, const Step *step)
{
	return summary_find(analysis_summary(builder->analysis, step->head), step->series,
			    step->metric);
}

/* Without profiles, the runs have nothing to add and are not loaded. */
static Row *profiled_row(const Builder *builder, const Step *step)
{
	return head_level(builder, step)->context->has_profiles ? step_row(builder->analysis, step)
								: NULL;
}

/* On a wide site the viewer looks the profiles up, which spares loading two revisions. */
json_t *step_diff_link(const Builder *builder, const Step *step)
{
	if (builder->is_wide && step->base)
		return variables_text_take(
			head_level(builder, step)->context->has_profiles
				? site_series_diff_link(step->base, step->head, step->series->like)
				: NULL);

	g_autoptr(Row) row = profiled_row(builder, step);
	return variables_text_take(row ? site_row_link(row, NULL, NULL) : NULL);
}

json_t *step_describe_metric(const Step *step)
{
	json_t *json = step_summarize(step);

	json_object_set_new(json, "metric", json_string(step->metric->metric));
	json_object_set_new(json, "before", variables_amount(step->before, step->metric->unit));
	json_object_set_new(json, "after", variables_amount(step->after, step->metric->unit));
	return json;
}

json_t *step_describe(const Builder *builder, const Step *step, bool explain)
{
	g_autoptr(Row) row = explain ? profiled_row(builder, step) : NULL;
	guint suspects = step->head_position - step->base_position;
	const Run *like = step->series->like;
	bool can_be_run = head_level(builder, step)->context->conditions->recipe;
	bool is_settled = step->kind == STEP_PAIRED && !step->unmeasured && suspects <= 1;
	json_t *json = step_describe_metric(step);

	json_object_update_new(json, variables_of_series(like));
	json_object_set_new(json, "bisection_url", json_null());
	json_object_update_new(
		json,
		json_pack("{s:b,s:b,s:s?,s:b,s:b,s:o,s:o}", "load_changed",
			  step->other_cause == OTHER_CAUSE_LOAD, "new_machine",
			  step->machine_changed, "other_cause", step_describe_other_cause(step),
			  "is_paired", step->kind == STEP_PAIRED, "is_creep",
			  step->kind == STEP_CREEP, "gap",
			  variables_text_take(gap_describe(step->base_id, step->head->revision->id,
							   step->unmeasured)),
			  "bisect_command",
			  step->base && step->kind != STEP_CREEP && can_be_run && !is_settled
				  ? bisection_command(step->base, step->head, like,
						      step->metric->metric)
				  : json_null()));
	json_object_update_new(
		json, json_pack("{s:o,s:o,s:o,s:o,s:o,s:[]}", "revision",
				variables_of_entry(builder, step->entry), "base",
				variables_of_revision(builder, step->base_id), "head",
				variables_of_entry(builder, step->head), "suspects",
				suspects > 1 && step->kind != STEP_CREEP ? json_integer(suspects)
									 : json_null(),
				"diff_url", step_diff_link(builder, step), "also"));
	movers_add_cause(json, builder, row);
	return json;
}

json_t *step_list_describe(const Builder *builder, const GArray *steps, guint most, guint explained)
{
	json_t *list = json_array();

	for (guint i = 0; i < steps->len; i++) {
		const Step *step = &g_array_index(steps, Step, i);
		size_t count = json_array_size(list);

		if (i && step[-1].series == step->series && step[-1].entry == step->entry &&
		    step[-1].kind == step->kind)
			json_array_append_new(
				json_object_get(json_array_get(list, count - 1), "also"),
				step_describe_metric(step));
		else if (count < most)
			json_array_append_new(list,
					      step_describe(builder, step, count < explained));
		else
			break;
	}
	return list;
}

json_t *suite_shifts_describe(const Builder *builder, const Changes *changes, guint most)
{
	json_t *shifts = json_array();

	for (guint i = 0; i < MIN(changes->suite_shifts->len, most); i++) {
		const SuiteShift *shift = &g_array_index(changes->suite_shifts, SuiteShift, i);

		json_array_append_new(shifts,
				      json_pack("{s:o,s:o}", "revision",
						variables_of_entry(builder, shift->entry), "change",
						variables_change(shift->slowdown)));
	}
	return shifts;
}

void steps_describe(const Builder *builder, const Period *period, guint most, guint explained,
		    json_t *data)
{
	g_autoptr(Changes) changes = period_changes(period);

	json_object_set_new(data, "steps",
			    step_list_describe(builder, changes->steps, most, explained));
	json_object_set_new(data, "suite_shifts", suite_shifts_describe(builder, changes, most));
}
