#include "collect/results/gbench.h"

GbenchRow gbench_take_suffix(Span *name)
{
	static const char *const others[] = { "_median", "_stddev", "_cv", "_BigO", "_RMS" };

	if (span_take_suffix(name, "_mean"))
		return GBENCH_MEAN;
	for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
		if (span_take_suffix(name, others[i]))
			return GBENCH_STATISTIC;
	return GBENCH_RUN;
}

Result *gbench_result(ResultSet *set, Span name, GbenchRow row)
{
	if (row == GBENCH_STATISTIC)
		return NULL;

	/* Aggregates follow their repetitions. */
	Result *result = result_set_get_path(set, name, SPAN(""));
	return row == GBENCH_MEAN && result->readings->len ? NULL : result;
}

void gbench_add_times(Result *result, guint process, double real, double cpu, Span unit)
{
	g_autofree char *text = span_dup(unit);

	result_add_iteration_take(result, process,
				  reading_new(METRIC_TIME, real, text, BETTER_LOWER));
	result_add_iteration_take(result, process,
				  reading_new("cpu-time", cpu, text, BETTER_LOWER));
}

void gbench_add_counter(Result *result, guint process, Span name, double value)
{
	g_autofree char *metric = span_dup(name);
	const char *unit = span_is(name, "bytes_per_second")   ? "bytes/s"
			   : span_is(name, "items_per_second") ? "items/s"
							       : "";

	result_add_iteration_take(result, process,
				  reading_new(metric, value, unit, better_for_unit(unit)));
}
