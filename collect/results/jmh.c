#include "collect/results/jmh.h"

#include <math.h>

static const struct {
	const char *mode;
	const char *metric;
} modes[] = {
	{ "thrpt", METRIC_THROUGHPUT },
	{ "avgt", METRIC_TIME },
	{ "sample", "sample-time" },
	{ "ss", "single-shot-time" },
};

static const char *metric_of_mode(Span mode)
{
	for (size_t i = 0; i < G_N_ELEMENTS(modes); i++)
		if (span_is(mode, modes[i].mode))
			return modes[i].metric;
	return NULL;
}

bool jmh_is_mode(Span word)
{
	return metric_of_mode(word) != NULL;
}

Result *jmh_result(ResultSet *set, Span benchmark, const GArray *params, double threads)
{
	g_autofree char *spelt = params_format(params);
	g_autofree char *title =
		g_strdup_printf("%.*s%s%s", SPAN_FORMAT(benchmark), *spelt ? ":" : "", spelt);
	g_autoptr(GArray) all = params_new();
	char count[G_ASCII_DTOSTR_BUF_SIZE];

	if (threads > 1)
		params_set(all, "threads", g_ascii_dtostr(count, sizeof(count), threads));
	params_set_all(all, params);
	return result_set_get(
		set,
		(ResultName){ .title = span_of(title), .benchmark = benchmark, .params = all });
}

/* A profiler's rate, such as MB/sec allocated, rises with speed and is neither good nor bad. */
static Better better_of(Span unit)
{
	if (span_starts_with(unit, "ops/"))
		return BETTER_HIGHER;
	return span_ends_with(unit, "/op") ? BETTER_LOWER : BETTER_UNKNOWN;
}

Measurement *jmh_reading_new(Span mode, Span secondary, Span unit, double score, double error)
{
	/* Before 1.37, the names of a profiler's results began with a middle dot. */
	span_take_prefix(&secondary, "\u00b7");
	if (!secondary.length)
		secondary = jmh_is_mode(mode) ? span_of(metric_of_mode(mode)) : mode;

	g_autofree char *metric = span_dup(secondary), *unit_text = span_dup(unit);
	Measurement *reading = reading_new(metric, NAN, unit_text, better_of(unit));

	measurement_set_figure(reading, "mean", score);
	if (isfinite(score))
		measurement_set_figure(reading, "error", error);
	return reading;
}
