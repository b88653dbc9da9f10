#include "collect/results/result.h"

#include "collect/results/distinct.h"
#include "collect/results/merge.h"
#include "collect/results/name.h"
#include "collect/results/reader.h"
#include "core/base/text.h"
#include "core/model/unit.h"

/* Keeps the search short for a benchmark with an absurd number of metrics. */
#define MOST_METRICS_JOINED 256

struct result_set {
	char *default_name;
	const ResultReader *reader;
	GPtrArray *results;
	GHashTable *by_name;
	GHashTable *absorbed; /* digests of readings */
};

void result_free(Result *result)
{
	if (!result)
		return;
	g_free(result->title);
	g_free(result->scope);
	g_free(result->origin);
	outcome_free(result->outcome);
	g_ptr_array_unref(result->readings);
	g_free(result);
}

ResultSet *result_set_new(const char *default_name)
{
	ResultSet *set = g_new0(ResultSet, 1);

	set->default_name = g_strdup(default_name);
	set->results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
	set->by_name = text_table_new();
	set->absorbed = text_table_new();
	return set;
}

void result_set_free(ResultSet *set)
{
	if (!set)
		return;
	g_free(set->default_name);
	g_ptr_array_unref(set->results);
	g_hash_table_unref(set->by_name);
	g_hash_table_unref(set->absorbed);
	g_free(set);
}

Span result_set_default_name(const ResultSet *set)
{
	return span_of(set->default_name);
}

void result_set_begin_reader(ResultSet *set, const ResultReader *reader)
{
	set->reader = reader;
}

/* The length in front keeps fields apart, whatever they hold. */
static void append_field(GString *key, const char *text)
{
	g_string_append_printf(key, "%zu:%s", strlen(text), text);
}

char *result_identity(const char *benchmark, const GArray *params)
{
	GString *key = g_string_new(NULL);

	append_field(key, benchmark);
	for (guint i = 0; params && i < params->len; i++) {
		append_field(key, params_at(params, i)->name);
		append_field(key, params_at(params, i)->value);
	}
	return g_string_free(key, false);
}

Result *result_set_get(ResultSet *set, ResultName name)
{
	g_autofree char *title =
		span_dup_valid(name.title.length ? name.title : result_set_default_name(set));
	g_autofree char *scope = span_dup_valid(name.scope);
	g_autofree char *identity = result_identity(title, name.params);
	g_autofree char *key = g_strjoin("/", set->reader->name, identity, scope, NULL);
	Result *result = g_hash_table_lookup(set->by_name, key);

	if (result)
		return result;

	g_autofree char *benchmark = span_dup_valid(name.benchmark);
	result = g_new0(Result, 1);
	result->outcome = outcome_new(*benchmark ? benchmark : title);
	result->outcome->collector = g_strdup(set->reader->tool);
	if (name.params)
		params_set_all(result->outcome->params, name.params);
	result->title = g_steal_pointer(&title);
	result->scope = g_steal_pointer(&scope);
	result->readings = measurement_array_new();
	result->reader = set->reader;
	g_ptr_array_add(set->results, result);
	g_hash_table_insert(set->by_name, g_steal_pointer(&key), result);
	return result;
}

Result *result_set_get_path(ResultSet *set, Span title, Span scope)
{
	g_autoptr(GArray) params = params_new();
	g_autofree char *benchmark = name_split_path(title, params);

	return result_set_get(set, (ResultName){ title, span_of(benchmark), params, scope });
}

/* Text that is equal where two files say the same of one result, being copies of one run. */
static char *digest_readings(const Result *about, const GPtrArray *readings)
{
	g_autoptr(GString) text = g_string_new(NULL);

	g_string_printf(text, "%p", (const void *)about);
	for (guint i = 0; i < readings->len; i++) {
		const Measurement *reading = readings->pdata[i];

		append_field(text, reading->metric);
		g_string_append_len(text, reading->values->data,
				    (gssize)(reading->values->len * sizeof(double)));
	}
	return text_sha256(span_of_string(text));
}

void result_set_absorb(ResultSet *set, GPtrArray *results, const char *origin)
{
	for (guint i = 0; i < results->len; i++) {
		Result *from = results->pdata[i];
		const Outcome *outcome = from->outcome;

		result_set_begin_reader(set, from->reader);

		Result *into = result_set_get(
			set, (ResultName){ span_of(from->title), span_of(outcome->benchmark),
					   outcome->params, span_of(from->scope) });
		if (!into->origin)
			into->origin = g_strdup(origin);
		if (outcome->status != STATUS_OK)
			result_fail(into, span_of(outcome->message));
		if (g_hash_table_add(set->absorbed, digest_readings(into, from->readings)))
			g_ptr_array_extend_and_steal(into->readings,
						     g_ptr_array_ref(from->readings));
	}
	g_ptr_array_set_size(results, 0);
}

GPtrArray *result_set_finish(ResultSet *set)
{
	GPtrArray *results = set->results;

	set->results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
	g_hash_table_remove_all(set->by_name);
	g_hash_table_remove_all(set->absorbed);
	results_make_distinct(results);
	return results;
}

void result_add_take(Result *result, Measurement *reading)
{
	if (!reading->values->len && reading->figures->len)
		measurement_add(reading, g_array_index(reading->figures, NamedFigure, 0).value);
	if (!reading->values->len) {
		measurement_free(reading);
		return;
	}
	measurement_to_base_unit(reading);
	g_ptr_array_add(result->readings, reading);
}

Measurement *reading_new(const char *metric, double value, const char *unit, Better better)
{
	g_autofree char *valid_metric = g_utf8_make_valid(metric, -1);
	g_autofree char *valid_unit = g_utf8_make_valid(unit, -1);
	Measurement *reading = measurement_new(valid_metric, valid_unit, better);

	measurement_add(reading, value);
	return reading;
}

Better better_for_unit(const char *unit)
{
	double factor;
	g_autofree char *base = unit_base(unit, &factor);

	if (unit_is_rate(base))
		return BETTER_HIGHER;
	return unit_is_time(base) ? BETTER_LOWER : BETTER_UNKNOWN;
}

void result_add_iteration_take(Result *result, guint process, Measurement *reading)
{
	GPtrArray *readings = result->readings;

	if (result->process != process) {
		result->process = process;
		result->process_start = readings->len;
	}
	measurement_to_base_unit(reading);

	guint end = MIN(readings->len, result->process_start + MOST_METRICS_JOINED);
	for (guint i = result->process_start; reading->values->len && i < end; i++) {
		Measurement *earlier = readings->pdata[i];

		if (g_str_equal(earlier->metric, reading->metric) &&
		    g_str_equal(earlier->unit, reading->unit)) {
			measurement_add(earlier, g_array_index(reading->values, double, 0));
			g_array_set_size(earlier->processes, 0);
			measurement_end_process(earlier);
			measurement_free(reading);
			return;
		}
	}
	result_add_take(result, reading);
}

void result_add_value(Result *result, const char *metric, double value, const char *unit,
		      Better better)
{
	result_add_take(result, reading_new(metric, value, unit, better));
}

void result_add_exact(Result *result, const char *metric, double value, const char *unit)
{
	Measurement *reading = reading_new(metric, value, unit, BETTER_LOWER);

	reading->exact = true;
	result_add_take(result, reading);
}

void result_fail(Result *result, Span message)
{
	if (result->outcome->status != STATUS_OK)
		return;
	result->outcome->status = STATUS_FAILED;
	result->outcome->message = span_dup_valid(message);
}

const char *metric_for_unit(const char *unit)
{
	static const char *const metrics[] = { [BETTER_LOWER] = METRIC_TIME,
					       [BETTER_HIGHER] = METRIC_THROUGHPUT,
					       [BETTER_UNKNOWN] = METRIC_UNNAMED };

	return metrics[better_for_unit(unit)];
}

static void name_metrics(const Result *result)
{
	for (guint i = 0; result->reader == &custom_results && i < result->readings->len; i++) {
		Measurement *reading = result->readings->pdata[i];

		text_replace(&reading->metric, metric_for_unit(reading->unit));
	}
}

GPtrArray *results_to_outcomes(GPtrArray *results)
{
	GPtrArray *outcomes = outcome_array_new();

	for (guint i = 0; i < results->len; i++) {
		Result *result = results->pdata[i];

		name_metrics(result);
		readings_merge(result->outcome, result->readings);
		g_ptr_array_add(outcomes, g_steal_pointer(&result->outcome));
	}
	g_ptr_array_set_size(results, 0);
	return outcomes;
}
