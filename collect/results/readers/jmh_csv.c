/* JMH's `-rf csv` and `-rf scsv`, as org.openjdk.jmh.results.format.XSVResultFormat writes them. */
#include <math.h>

#include "collect/results/jmh.h"
#include "collect/results/lines.h"
#include "collect/results/name.h"
#include "core/base/csv.h"

/* The parameters follow these. */
enum {
	BENCHMARK,
	MODE,
	THREADS,
	SAMPLES,
	SCORE,
	SCORE_ERROR,
	UNIT,
	FIXED_COLUMNS
};

static bool is_header(Span line)
{
	CsvRow row = { line, csv_separator(line), false };
	bool has_name = false, has_error = false;

	for (Span field; csv_next_field(&row, &field);) {
		has_name |= span_is(field, "Benchmark");
		has_error |= span_starts_with(field, "Score Error");
	}
	return has_name && has_error;
}

static Confidence sniff_jmh_csv(Span text)
{
	return lines_any(text, "Score Error", is_header) ? CONFIDENCE_STRONG : CONFIDENCE_NONE;
}

static GPtrArray *split_fields(Span line, char separator)
{
	GPtrArray *fields = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) room = g_string_new(NULL);
	CsvRow row = { line, separator, false };

	for (Span field; csv_next_field(&row, &field);)
		g_ptr_array_add(fields, span_dup(span_trim(csv_undouble_quotes(field, room))));
	return fields;
}

static Span field_at(const GPtrArray *fields, guint column)
{
	return span_of(column < fields->len ? fields->pdata[column] : NULL);
}

static double number_at(const GPtrArray *fields, guint column)
{
	double value;

	return number_parse(field_at(fields, column), COMMA_DECIMAL, &value) ? value : NAN;
}

static bool read_row(Input *in, const GPtrArray *header, const GPtrArray *row, ResultSet *set,
		     GError **error)
{
	g_autoptr(GArray) params = params_new();
	Span name = field_at(row, BENCHMARK), secondary = SPAN("");

	if (!jmh_is_mode(field_at(row, MODE))) {
		if (row->len == header->len && name.length)
			input_skip(in, "expected thrpt, avgt, sample or ss as the mode");
		return true;
	}
	span_split_first(name, ':', &name, &secondary);
	if (row->len < header->len || (!secondary.length && isnan(number_at(row, SCORE))))
		return line_reject(in, "expected a JMH score, and a field for each column", error);
	for (guint column = FIXED_COLUMNS; column < header->len; column++) {
		Span key = field_at(header, column);

		if (span_take_prefix(&key, "Param: ") && field_at(row, column).length)
			name_set_param(params, key, field_at(row, column));
	}
	result_add_take(jmh_result(set, name, params, number_at(row, THREADS)),
			jmh_reading_new(field_at(row, MODE), secondary, field_at(row, UNIT),
					number_at(row, SCORE), number_at(row, SCORE_ERROR)));
	return true;
}

static bool read_jmh_csv(Input *in, ResultSet *set, GError **error)
{
	g_autoptr(GPtrArray) header = NULL;
	char separator = 0;

	for (Span line; lines_next(in, &line);) {
		if (is_header(line)) {
			separator = csv_separator(line);
			g_clear_pointer(&header, g_ptr_array_unref);
			header = split_fields(line, separator);
			if (!span_is(field_at(header, BENCHMARK), "Benchmark") ||
			    !span_is(field_at(header, SCORE), "Score") ||
			    !span_is(field_at(header, UNIT), "Unit"))
				return error_set(error, ERROR_INPUT,
						 "the columns are not in JMH's order; use the file "
						 "as JMH wrote it");
		} else if (header) {
			g_autoptr(GPtrArray) row = split_fields(line, separator);

			if (!read_row(in, header, row, set, error))
				return false;
		}
	}
	return true;
}

const ResultReader jmh_csv_results = {
	.name = "jmh-csv",
	.tool = "jmh",
	.rounded = true,
	.sniff = sniff_jmh_csv,
	.read = read_jmh_csv,
};
