/*
 * Google Benchmark's console output, as its src/console_reporter.cc writes it:
 *
 *   Benchmark            Time             CPU   Iterations UserCounters...
 *   BM_Sort/64        3.62 us         1.14 us        23856 items_per_second=56.2M/s
 */
#include <math.h>

#include "collect/results/gbench.h"
#include "collect/results/lines.h"

#define HEADER "Benchmark Time CPU Iterations"
#define HEADER_WORDS 4

typedef struct {
	Span name, unit, counters;
	double real, cpu;
} Row;

static bool is_header(Span line)
{
	return line_starts_with_words(line, HEADER);
}

static Confidence sniff_gbench_text(Span text)
{
	return lines_any(text, "Iterations", is_header) ? CONFIDENCE_STRONG : CONFIDENCE_NONE;
}

static bool take_time(Span *text, double *value, Span *unit)
{
	Span number;

	return span_next_word(text, &number) && span_next_word(text, unit) &&
	       (span_is(*unit, "ns") || span_is(*unit, "us") || span_is(*unit, "ms") ||
		span_is(*unit, "s")) &&
	       number_parse(number, COMMA_DECIMAL, value);
}

/*
 * A name may hold blanks, as in "BM_Copy<int, 256>", so it ends where two times and a count begin.
 */
static bool parse_row(Span line, Row *row)
{
	Span rest = line, word, iterations;

	while (span_next_word(&rest, &word)) {
		row->name = span_trim(span_between(line.data, rest.data));
		row->counters = rest;
		if (take_time(&row->counters, &row->real, &row->unit) &&
		    take_time(&row->counters, &row->cpu, &row->unit) &&
		    span_next_word(&row->counters, &iterations) && span_is_digits(iterations))
			return true;
	}
	return false;
}

/* "56.2M/s", "1.5Ki" or "3.1ns". Before 1.8.1, powers of 1024 had no "i". */
static bool parse_counter(Span name, Span text, double *value)
{
	static const char prefixes[] = "afpnum kMGTPE";
	double base = span_is(name, "bytes_per_second") ? 1024 : 1000;
	int power = 0;

	(void)(span_take_suffix(&text, "/s") || span_take_suffix(&text, "s"));
	if (span_take_suffix(&text, "i"))
		base = 1024;
	if (text.length && g_ascii_isalpha(span_end(text)[-1])) {
		char letter = span_end(text)[-1];
		const char *prefix = strchr(prefixes, letter == 'K' ? 'k' : letter);

		if (!prefix)
			return false;
		power = (int)(prefix - strchr(prefixes, ' '));
		text.length--;
	}
	if (!number_parse(text, COMMA_DECIMAL, value))
		return false;
	*value *= pow(base, power);
	return true;
}

/* Counters are NAME=VALUE or, with --benchmark_counters_tabular, named by the header. */
static void add_counters(Result *result, guint process, Span counters, Span columns)
{
	Span word, name, text;
	double value;

	while (span_next_word(&counters, &word)) {
		text = word;
		if (!span_split_first(word, '=', &name, &text) && !span_next_word(&columns, &name))
			continue;
		/* What is left over is the benchmark's label. */
		if (parse_counter(name, text, &value))
			gbench_add_counter(result, process, name, value);
	}
}

static bool read_row(Input *in, Span line, guint process, Span columns, ResultSet *set,
		     GError **error)
{
	const char *failure = span_find(line, " ERROR OCCURRED: ");
	Span name;
	Row row;

	if (failure) {
		name = span_trim(span_between(line.data, failure));
		result_fail(gbench_result(set, name, GBENCH_RUN),
			    span_between(failure + strlen(" ERROR OCCURRED: "), span_end(line)));
	} else if (parse_row(line, &row)) {
		GbenchRow kind = gbench_take_suffix(&row.name);
		Result *result = gbench_result(set, row.name, kind);

		if (result) {
			gbench_add_times(result, process, row.real, row.cpu, row.unit);
			add_counters(result, process, row.counters, columns);
		}
	} else if (span_starts_with(line, "BM_") && !span_find(line, "_BigO ") &&
		   !span_find(line, " % ")) {
		return line_reject(in, "expected two times and a count after the name", error);
	}
	return true;
}

static bool read_gbench_text(Input *in, ResultSet *set, GError **error)
{
	g_autoptr(GString) columns = g_string_new(NULL);
	guint process = 0;

	for (Span line; lines_next(in, &line);) {
		if (is_header(line)) {
			Span names = line, word;

			for (int i = 0; i < HEADER_WORDS; i++)
				span_next_word(&names, &word);
			names = span_trim(names);
			span_take_prefix(&names, "UserCounters...");
			span_assign(columns, names);
			process++;
		} else if (process && !read_row(in, span_trim(line), process,
						span_of_string(columns), set, error)) {
			return false;
		}
	}
	return true;
}

const ResultReader gbench_text_results = {
	.name = "google-benchmark-text",
	.tool = "google-benchmark",
	.rounded = true,
	.sniff = sniff_gbench_text,
	.read = read_gbench_text,
};
