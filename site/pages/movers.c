/* A revision's own page reports damage to its profiles, so here it only means that none is named.
 */
#include "site/pages/movers.h"

#include "analysis/cause.h"
#include "core/model/unit.h"
#include "site/pages/variables.h"

#define MOVERS_SHOWN 5

static json_t *describe_mover(const Row *row, const Explanation *explanation, const char *name,
			      double before, double after)
{
	return json_pack("{s:n,s:o,s:o,s:o,s:o,s:o}", "details", "name", json_tree_text(name),
			 "before", variables_amount(before, explanation->unit), "after",
			 variables_amount(after, explanation->unit), "change",
			 before ? variables_change((after - before) / before) : json_string("new"),
			 "url", variables_text_take(site_row_link(row, explanation->name, name)));
}

static json_t *describe_cause(const Builder *builder, const Row *row,
			      const Explanation *explanation)
{
	const Cause *cause = &explanation->cause;
	const Frame line = { .file = span_of(cause->file), .line = cause->line };
	json_t *json =
		describe_mover(row, explanation, cause->function, cause->before, cause->after);

	g_autofree char *plain = cause_describe_growth(explanation);
	g_autoptr(GString) growth = g_string_new(plain);

	if (plain[0] == '-')
		g_string_replace(growth, "-", "−", 1);
	json_object_set_new(
		json, "details",
		json_pack("{s:o,s:o,s:o,s:o,s:o,s:o}", "place",
			  variables_text_take(cause_describe_place(explanation)), "source_url",
			  explanation->cause.change && row->head_entry
				  ? variables_link(builder, "source-url",
						   row->head_entry->revision->id, &line)
				  : json_null(),
			  "status", variables_text_take(cause_describe_change(explanation)),
			  "growth", json_string(growth->str), "spent_in",
			  json_tree_text(cause->spent_in), "note", json_tree_text(cause->note)));
	return json;
}

static void add_movers(json_t *json, const Builder *builder, const Row *row,
		       Explanation *explanation, bool rise)
{
	const GArray *functions = explanation->attribution->functions;
	const Cause *cause = &explanation->cause;
	json_t *list = json_array();

	attribution_sort(explanation->attribution, rise);
	for (guint i = 0; i < functions->len && json_array_size(list) < MOVERS_SHOWN; i++) {
		const FunctionChange *function = &g_array_index(functions, FunctionChange, i);

		if (function->self.significant &&
		    (function->self.after > function->self.before) == rise)
			json_array_append_new(list, describe_mover(row, explanation, function->name,
								   function->self.before,
								   function->self.after));
	}
	json_object_set_new(json, rise ? "risen" : "fallen", list);
	json_object_set_new(json, rise ? "rise_leader" : "fall_leader",
			    cause->function && (cause->after > cause->before) == rise
				    ? describe_cause(builder, row, explanation)
				    : json_pack("O?", json_array_get(list, 0)));
}

json_t *movers_describe(const Builder *builder, const Row *row, const char *name)
{
	g_autoptr(Explanation) explanation = explanation_new(builder->analysis, row, name, NULL);

	if (!explanation)
		return json_null();

	json_t *movers = json_pack("{s:b}", "is_memory", unit_is_memory(explanation->unit));
	add_movers(movers, builder, row, explanation, true);
	add_movers(movers, builder, row, explanation, false);
	return movers;
}

void movers_add_cause(json_t *json, const Builder *builder, const Row *row)
{
	g_autoptr(Explanation) explanation =
		row ? explanation_new(builder->analysis, row, NULL, NULL) : NULL;
	bool is_known = explanation && explanation->cause.function;

	json_object_set_new(json, "cause",
			    is_known ? describe_cause(builder, row, explanation) : json_null());
	json_object_set_new(json, "cause_note",
			    json_tree_text(explanation ? explanation->cause.note : NULL));
}
