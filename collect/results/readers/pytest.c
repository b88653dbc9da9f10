/* pytest-benchmark's `--benchmark-json` and saved runs. Times are in seconds. */
#include "collect/results/documents.h"
#include "collect/results/name.h"

static Confidence sniff_pytest(Span text)
{
	return document_has_key(text, "machine_info") || (document_has_key(text, "fullname") &&
							  document_has_key(text, "stats"))
		       ? CONFIDENCE_STRONG
		       : CONFIDENCE_NONE;
}

/* An object is written as its repr(), whose address changes from run to run. */
static bool are_plain(json_t *params)
{
	const char *key;
	json_t *value;

	json_object_foreach(params, key, value)
		if (json_is_array(value) || json_is_object(value) ||
		    span_starts_with(span_of(json_string_value(value)), "UNSERIALIZABLE["))
			return false;
	return json_object_size(params) > 0;
}

static Result *find_result(ResultSet *set, json_t *benchmark)
{
	g_autoptr(GArray) params = params_new();
	Span title = document_text(benchmark, "fullname"), name = title;
	g_autofree char *id = g_strdup_printf("[%s]", json_tree_get_text(benchmark, "param", ""));

	if (span_take_suffix(&name, id)) {
		if (are_plain(json_object_get(benchmark, "params")))
			document_copy_params(params, json_object_get(benchmark, "params"));
		else
			name_set_param(params, SPAN("id"), document_text(benchmark, "param"));
	}
	return result_set_get(set,
			      (ResultName){ .title = title, .benchmark = name, .params = params });
}

static bool read_session(Input *in, json_t *session, void *set, G_GNUC_UNUSED GError **error)
{
	static const char *const figures[] = { "mean",	 "mean",   "median", "median",
					       "stddev", "stddev", "min",    "min",
					       "max",	 "max",	   NULL };
	const json_t *benchmarks = json_object_get(session, "benchmarks");

	for (size_t i = 0; i < json_array_size(benchmarks); i++) {
		json_t *benchmark = json_array_get(benchmarks, i);
		const json_t *stats = json_object_get(benchmark, "stats");

		if (!document_text(benchmark, "fullname").length ||
		    !json_is_number(json_object_get(stats, "mean"))) {
			input_skip(in, "a benchmark lacks its fullname or its mean");
			continue;
		}

		Measurement *reading = measurement_new(METRIC_TIME, "s", BETTER_LOWER);
		document_copy_figures(reading, stats, figures);
		document_copy_values(reading, json_object_get(stats, "data"));
		measurement_end_process(reading);
		result_add_take(find_result(set, benchmark), reading);
	}
	return true;
}

static bool read_pytest(Input *in, ResultSet *set, GError **error)
{
	return documents_read(in, sniff_pytest, read_session, set, error);
}

const ResultReader pytest_results = {
	.name = "pytest-benchmark",
	.tool = "pytest-benchmark",
	.sniff = sniff_pytest,
	.read = read_pytest,
};
