/*
 * `go test -bench`, by the Go Benchmark Data Format (go.dev/design/14313-benchmark-format):
 *
 *   pkg: example.org/cart
 *   BenchmarkAdd/items=10-8   2400000   498.5 ns/op   320 B/op   4 allocs/op
 */
#include "collect/results/lines.h"
#include "collect/results/name.h"
#include "core/base/text.h"

typedef struct {
	ResultSet *set;
	GString *package;
	GString *running; /* a name whose figures were pushed to a later line by other output */
	guint process;
	GHashTable *declared; /* "UNIT KEY=VALUE", from lines that start with "Unit" */
} Log;

static const struct {
	const char *unit;
	const char *metric;
	Better better;
} standard[] = {
	{ "ns/op", METRIC_TIME, BETTER_LOWER },
	{ "MB/s", METRIC_THROUGHPUT, BETTER_HIGHER },
	{ "B/op", METRIC_ALLOCATED, BETTER_LOWER },
	{ "allocs/op", METRIC_ALLOCATIONS, BETTER_LOWER },
};

static bool is_name(Span word)
{
	return span_take_prefix(&word, "Benchmark") &&
	       (word.length == 0 || !g_ascii_islower(word.data[0]));
}

/* A count of iterations, then pairs of value and unit. Go's numbers follow no locale. */
static bool are_figures(Span text)
{
	Span word, unit;
	double value;
	bool any = false;

	if (!span_next_word(&text, &word) || !span_is_digits(word))
		return false;
	for (; span_next_word(&text, &word); any = true)
		if (!span_to_double(word, &value) || !span_next_word(&text, &unit) ||
		    span_to_double(unit, &value))
			return false;
	return any;
}

/* Whether `line` ends part of the way through one of the standard units. */
static bool ends_inside_unit(Span line)
{
	Span last;

	span_last_word(&line, &last);
	for (size_t i = 0; i < G_N_ELEMENTS(standard); i++)
		if (last.length < strlen(standard[i].unit) &&
		    span_common_prefix(last, span_of(standard[i].unit)) == last.length)
			return true;
	return false;
}

static bool is_failure(Span line, Span *name)
{
	const char *mark = span_find(line, "--- FAIL: ");
	Span rest = mark ? span_between(mark + strlen("--- FAIL: "), span_end(line)) : SPAN("");

	return span_next_word(&rest, name) && is_name(*name);
}

static bool is_result(Span line)
{
	Span name;

	return is_failure(line, &name) ||
	       (span_next_word(&line, &name) && is_name(name) && are_figures(line));
}

static bool is_lone_figures(Span line)
{
	return span_find(line, "\t") && are_figures(line);
}

static Confidence sniff_go(Span text)
{
	return lines_any(text, "Benchmark", is_result) || lines_any(text, " ns/op", is_lone_figures)
		       ? CONFIDENCE_STRONG
		       : CONFIDENCE_NONE;
}

/* As in benchstat, a final "-8" is taken for GOMAXPROCS, which Go leaves out when it is 1. */
static Result *find_result(const Log *log, Span name)
{
	g_autoptr(GArray) params = params_new();
	Span path = name, front, processors;

	if (span_split_last(name, '-', &front, &processors) && span_is_digits(processors)) {
		name_set_param(params, SPAN("gomaxprocs"), processors);
		path = front;
	}

	const char *dot = log->package->len ? "." : "";
	g_autofree char *bare = name_split_path(path, params);
	g_autofree char *benchmark = g_strconcat(log->package->str, dot, bare, NULL);
	g_autofree char *title =
		g_strdup_printf("%s%s%.*s", log->package->str, dot, SPAN_FORMAT(name));

	return result_set_get(log->set, (ResultName){ .title = span_of(title),
						      .benchmark = span_of(benchmark),
						      .params = params });
}

static bool is_declared(const Log *log, const char *unit, const char *property)
{
	g_autofree char *key = g_strconcat(unit, " ", property, NULL);

	return g_hash_table_contains(log->declared, key);
}

static Measurement *reading_of(const Log *log, double value, const char *unit)
{
	const char *metric = unit;
	Better better = better_for_unit(unit);

	for (size_t i = 0; i < G_N_ELEMENTS(standard); i++)
		if (g_str_equal(unit, standard[i].unit)) {
			metric = standard[i].metric;
			better = standard[i].better;
		}
	if (is_declared(log, unit, "better=higher"))
		better = BETTER_HIGHER;
	else if (is_declared(log, unit, "better=lower"))
		better = BETTER_LOWER;

	Measurement *reading = reading_new(metric, value, unit, better);
	reading->exact = g_str_equal(unit, "allocs/op") || is_declared(log, unit, "assume=exact");
	return reading;
}

static void add_figures(Log *log, Span figures)
{
	Result *result = find_result(log, span_of_string(log->running));
	Span word, unit;
	double value;

	span_next_word(&figures, &word);
	while (span_next_word(&figures, &word) && span_to_double(word, &value) &&
	       span_next_word(&figures, &unit)) {
		g_autofree char *text = span_dup(unit);

		result_add_iteration_take(result, log->process, reading_of(log, value, text));
	}
	g_string_truncate(log->running, 0);
}

static void read_setting(Log *log, Span first, Span rest)
{
	Span unit, property;

	if (span_is(first, "Unit") && span_next_word(&rest, &unit)) {
		while (span_next_word(&rest, &property))
			g_hash_table_add(log->declared,
					 g_strdup_printf("%.*s %.*s", SPAN_FORMAT(unit),
							 SPAN_FORMAT(property)));
	} else if (span_is(first, "pkg:")) {
		span_assign(log->package, span_trim(rest));
		log->process++;
	} else if (span_is(first, "goos:")) {
		g_string_truncate(log->package, 0);
		log->process++;
	}
}

static bool read_line(Input *in, Log *log, Span line, GError **error)
{
	Span rest = line, first, second, name;

	span_next_word(&rest, &first);
	if (is_failure(line, &name)) {
		result_fail(find_result(log, name), SPAN("go test reported FAIL"));
		return true;
	}
	if (!is_name(first)) {
		if (log->running->len && are_figures(line))
			add_figures(log, line);
		read_setting(log, first, rest);
		return true;
	}
	span_assign(log->running, first);
	if (are_figures(rest) && !(input_line_is_unterminated(in) && ends_inside_unit(rest)))
		add_figures(log, rest);
	else if (span_next_word(&rest, &second) && span_is_digits(second) &&
		 !span_is(first, "Benchmark"))
		return line_reject(
			in, "expected pairs of a plain number and a unit after the count", error);
	return true;
}

static bool read_go(Input *in, ResultSet *set, GError **error)
{
	g_autoptr(GString) package = g_string_new(NULL), running = g_string_new(NULL);
	g_autoptr(GHashTable) declared = text_table_new();
	Log log = { set, package, running, 1, declared };

	for (Span line; lines_next(in, &line);)
		if (!read_line(in, &log, line, error))
			return false;
	return true;
}

const ResultReader go_results = {
	.name = "go",
	.tool = "go",
	.rounded = true,
	.sniff = sniff_go,
	.read = read_go,
};
