/*
 * The table that ends JMH's log, from org.openjdk.jmh.results.format.TextResultFormat:
 *
 *   Benchmark     (size)   Mode  Cnt     Score    Error  Units
 *   Cart.add          10  thrpt    5  1234.567 ± 12.345  ops/s
 */
#include <math.h>

#include "collect/results/jmh.h"
#include "collect/results/lines.h"
#include "collect/results/name.h"

typedef struct {
	char *header; /* of the table being read, or NULL */
	/*
	 * The table shortens names. From "Class.method" to the name in the log; "" if not unique.
	 */
	GHashTable *full_names;
} Log;

typedef struct {
	Span name, params, mode, unit;
	double score, error;
} Row;

static bool is_header(Span line)
{
	return line_starts_with_words(line, "Benchmark") && span_find(line, " Mode ") &&
	       span_find(line, " Score ") && span_ends_with(span_trim(line), " Units");
}

static Confidence sniff_jmh_text(Span text)
{
	return lines_any(text, " Units", is_header) ? CONFIDENCE_STRONG : CONFIDENCE_NONE;
}

static char *class_and_method(Span name)
{
	Span front, method, package, class;

	if (span_split_last(name, '.', &front, &method) &&
	    span_split_last(front, '.', &package, &class))
		name = span_between(class.data, span_end(name));
	return span_dup(name);
}

static void note_full_name(Log *log, Span name)
{
	char *key = class_and_method(name);
	const char *known = g_hash_table_lookup(log->full_names, key);

	g_hash_table_insert(log->full_names, key,
			    known && !span_is(name, known) ? g_strdup("") : span_dup(name));
}

/* Splits a row at its mode, which is the last word of that kind. */
static bool split_row(Span line, Row *row, Span *figures)
{
	Span rest = line;

	while (span_last_word(&rest, &row->mode) && !jmh_is_mode(row->mode)) {
	}
	*figures = span_between(span_end(row->mode), span_end(line));
	row->params = rest;
	return span_next_word(&row->params, &row->name);
}

/* "[COUNT] SCORE [± ERROR] UNIT". The sign is mangled wherever Java's encoding is not UTF-8. */
static bool parse_figures(Span figures, Row *row)
{
	Span last, sign;
	double number;

	row->error = NAN;
	if (!span_last_word(&figures, &row->unit) || !span_last_word(&figures, &last) ||
	    number_parse(row->unit, COMMA_DECIMAL, &number))
		return false;
	if (span_last_word(&figures, &sign) && !number_parse(sign, COMMA_DECIMAL, &number)) {
		/* Zero is "≈ 0". Other approximations, such as "≈ 10⁻⁴", give no number. */
		if (span_is(last, "0"))
			return number_parse(last, COMMA_DECIMAL, &row->score);
		number_parse(last, COMMA_DECIMAL, &row->error);
		span_last_word(&figures, &last);
	}
	return !span_is_digits(last) && number_parse(last, COMMA_DECIMAL, &row->score);
}

static size_t count_words(Span text)
{
	size_t count = 0;

	for (Span word; span_next_word(&text, &word);)
		count++;
	return count;
}

/* Takes text off `rest` up to where `*column`, counted in characters, reaches `end`. */
static Span take_columns(Span *rest, size_t *column, size_t end)
{
	size_t length = 0;

	for (; length < rest->length; length++)
		if (((guchar)rest->data[length] & 0xc0) != 0x80 && (*column)++ == end) {
			(*column)--;
			break;
		}

	Span taken = span_first(*rest, length);
	*rest = span_after(*rest, length);
	return span_trim(taken);
}

/* A value ends in the column where its "(name)" does, which matters if values hold blanks. */
static void read_params(const char *header, Span line, const Row *row, GArray *params)
{
	Span keys = span_between(header, strstr(header, " Mode ")), values = row->params, key,
	     value;
	size_t column = (size_t)(values.data - line.data);

	span_next_word(&keys, &key);

	bool plain = count_words(keys) == count_words(values);
	while (span_next_word(&keys, &key)) {
		if (plain)
			span_next_word(&values, &value);
		else
			value = take_columns(&values, &column, (size_t)(span_end(key) - header));
		if (span_take_prefix(&key, "(") && span_take_suffix(&key, ")") &&
		    !span_is(value, "N/A"))
			name_set_param(params, key, value);
	}
}

static bool read_row(Input *in, const Log *log, Span line, ResultSet *set, GError **error)
{
	g_autoptr(GArray) params = params_new();
	Span figures, secondary = SPAN("");
	Row row;

	if (!split_row(line, &row, &figures))
		return true;
	span_split_first(row.name, ':', &row.name, &secondary);
	/* Profilers that write files have a row with no number. */
	if (secondary.length && span_find(figures, "NaN"))
		return true;
	if (!parse_figures(figures, &row))
		return line_reject(
			in, "expected an exact JMH score and its unit; -rf json has them", error);

	g_autofree char *key = class_and_method(row.name);
	const char *full = g_hash_table_lookup(log->full_names, key);

	read_params(log->header, line, &row, params);
	result_add_take(jmh_result(set, full && *full ? span_of(full) : row.name, params, 1),
			jmh_reading_new(row.mode, secondary, row.unit, row.score, row.error));
	return true;
}

/* No header is near this long, and each row is compared with it. */
#define LONGEST_HEADER 8192

static bool read_jmh_text(Input *in, ResultSet *set, GError **error)
{
	Log log = { NULL, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free) };
	bool fine = true;

	for (Span line; fine && lines_next(in, &line);) {
		if (span_take_prefix(&line, "# ")) {
			g_clear_pointer(&log.header, g_free);
			if (span_take_prefix(&line, "Benchmark: "))
				note_full_name(&log, span_trim(line));
		} else if (line.length < LONGEST_HEADER && is_header(line) &&
			   !memchr(line.data, '\0', line.length)) {
			g_free(log.header);
			log.header = span_dup(line);
		} else if (log.header) {
			fine = read_row(in, &log, line, set, error);
		}
	}
	g_free(log.header);
	g_hash_table_unref(log.full_names);
	return fine;
}

const ResultReader jmh_text_results = {
	.name = "jmh-text",
	.tool = "jmh",
	.rounded = true,
	.sniff = sniff_jmh_text,
	.read = read_jmh_text,
};
