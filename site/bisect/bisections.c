#include "site/bisect/bisections.h"

#include "core/base/text.h"
#include "core/model/slug.h"
#include "core/store/profile_file.h"
#include "site/diff_graph.h"

#define MOST_FUNCTIONS 10
#define SUBJECT_DIGITS 12
/* A function that moved less than this share of what the first did explains nothing. */
#define LEAST_SHARE 0.02

char *bisection_page(const char *subject)
{
	g_autofree char *slug = slug_of(subject);

	return g_strdup_printf("bisect/%s/index.html", slug);
}

char *bisection_file_key(int side, guint index)
{
	return g_strdup_printf("%s-%u", side ? "after" : "before", index + 1);
}

bool bisection_explain(json_t *report, GPtrArray *const sides[2], const json_t *rename_rules,
		       GError **error)
{
	if (!sides[0]->len || !sides[1]->len)
		return true;

	g_autoptr(DiffGraph) graph = diff_graph_new(
		sides[0], sides[1], &(DiffOptions){ .rename_rules = rename_rules }, error);
	if (!graph)
		return false;

	const Attribution *attribution = diff_graph_attribution(graph);
	json_t *functions = json_array();
	double first = 0;
	for (guint i = 0; i < MIN(attribution->functions->len, MOST_FUNCTIONS); i++) {
		const FunctionChange *function =
			&g_array_index(attribution->functions, FunctionChange, i);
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
	json_object_set_new(report, "functions", functions);
	json_tree_set_text(report, "function_unit", profile_column(attribution->tree, 0)->unit);
	return true;
}

/* They are files and no profiles of the store, which keeps a profile only for a run's sake. */
static json_t *put_profiles(Store *store, GPtrArray *const sides[2], GError **error)
{
	g_autoptr(json_t) files = json_object();

	for (int side = 0; side < 2; side++) {
		for (guint i = 0; i < sides[side]->len; i++) {
			g_autofree char *id = NULL, *key = bisection_file_key(side, i);
			g_autoptr(GString) text =
				profile_file_encode(sides[side]->pdata[i], &id, error);
			g_autofree char *file =
				text ? store_put_file(store, span_of_string(text), error) : NULL;

			if (!file)
				return NULL;
			json_tree_set_text(files, key, file);
		}
	}
	return g_steal_pointer(&files);
}

/* The same question has the same subject, so that its latest answer takes over its page. */
static char *subject_of(const json_t *report)
{
	static const char *const keys[] = {
		"good", "bad", "benchmark", "variant", "env", "metric"
	};
	g_autoptr(json_t) question = json_array();

	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
		json_array_append(question, json_object_get(report, keys[i]));

	g_autoptr(GString) text = json_tree_format(question, false);
	return text_sha256_start(span_of_string(text), SUBJECT_DIGITS);
}

char *bisection_put(Store *store, const json_t *report, GPtrArray *const sides[2], int64_t time_ms,
		    GError **error)
{
	g_autoptr(Events) events = events_read(store, error);
	json_t *files = events ? put_profiles(store, sides, error) : NULL;

	if (!files)
		return NULL;

	g_autofree char *subject = subject_of(report);
	json_t *value = json_deep_copy(report);

	json_object_set_new(value, "time_ms", json_integer(time_ms));
	json_object_set_new(value, "files", files);
	return events_put_take(events, store, EVENT_BISECTION, subject, value, time_ms, error)
		       ? bisection_page(subject)
		       : NULL;
}
