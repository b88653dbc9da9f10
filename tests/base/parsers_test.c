#include "core/base/csv.h"
#include "tests/lib/unit.h"

#include "core/base/decimal.h"
#include "core/base/escape.h"
#include "core/base/ini.h"
#include "core/base/json_tree.h"
#include "core/base/xml.h"

static char *json_again(const char *text)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(json_t) tree = json_tree_parse("text", span_of(text), &error);

	return tree ? g_strchomp(g_string_free(json_tree_format(tree, false), false))
		    : g_strdup(error->message);
}

TEST(json_takes_what_tools_write_and_names_the_line_of_a_fault)
{
	static const char *const cases[][2] = {
		{ "[NaN, -Infinity, 18446744073709551615, 1e2, -3]",
		  "[null,null,1.84467440737096e19,100.0,-3]" },
		{ "{\"a\\n\": \"\\ud83d\\ude00 \\ud83d \xff\"}",
		  "{\"a\\n\":\"😀 \xef\xbf\xbd \xef\xbf\xbd\"}" },
		{ "{\"a\": [1,\n2", "text:2: the JSON is cut off; copy or write the file again" },
		{ "[1,\n\n]", "text:3: expected a value in the JSON, found ']'" },
		{ "{\"a\" 1}", "text:1: expected ':' in the JSON, found '1'" },
		{ "[1}", "text:1: expected ',' or ']' in the JSON, found '}'" },
		{ "1 2", "text:1: expected the end of the file in the JSON, found a number" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *text = json_again(cases[i][0]);

		assert_string_equal(text, cases[i][1]);
	}
}

TEST(json_tokens_may_straddle_the_buffer)
{
	g_autoptr(GString) text = g_string_new("[");

	for (int i = 0; i < 40000; i++)
		g_string_append_printf(text, "{\"k\\t%d\":%d.5},", i, i);
	g_string_append(text, "true]");

	g_autofree char *again = json_again(text->str);
	assert_string_equal(again, text->str);
}

TEST(deep_json_is_refused_as_a_tree)
{
	g_autofree char *deep = g_strnfill(100000, '[');
	g_autofree char *message = json_again(deep);

	assert_contains(message, "nests deeper than the limit of 512");
}

static char *ini_again(const char *text)
{
	g_autoptr(Input) in = input_new_from_memory("text", span_of(text), NULL);
	g_autoptr(GError) error = NULL;
	g_autoptr(GArray) entries = ini_read(in, &error);
	GString *summary = g_string_new(error ? error->message : "");

	for (guint i = 0; entries && i < entries->len; i++) {
		const IniEntry *entry = &g_array_index(entries, IniEntry, i);

		if (entry->key)
			g_string_append_printf(summary, "%d:%s/%s/%s=%s|", (int)entry->line,
					       entry->section, entry->name, entry->key,
					       entry->value);
	}
	return g_string_free(summary, false);
}

TEST(ini_follows_configparser)
{
	static const char *const cases[][2] = {
		{ "# c\r\n[bench \"a b\"]\r\ncommand = x # kept\r\n  y\r\n\r\n; c\r\n  z\r\nk: v=w",
		  "3:bench/a b/command=x # kept\ny\n\nz|8:bench/a b/k=v=w|" },
		{ "[a]\n  k = 1\n  l =\n     2\n", "2:a//k=1|3:a//l=2|" },
		{ "k = v\n", "text:1: a setting must follow a heading, such as [project]" },
		{ "[a]\nk = v\nw\n",
		  "text:3: expected 'key = value'; to continue a value, indent the line" },
		{ "[a \"b]\n", "text:1: the section's name lacks its closing quote" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *text = ini_again(cases[i][0]);

		assert_string_equal(text, cases[i][1]);
	}
}

TEST(xml_entities_are_refused)
{
	g_autoptr(Input) in = input_new_from_memory(
		"text", SPAN("chatter\n<!DOCTYPE a [\n<!ENTITY x \"y\">]><a>&x;</a>"), NULL);
	g_autoptr(GError) error = NULL;

	input_begin_text(in);
	assert_false(input_finish(in, xml_parse(in, &(XmlHandlers){ 0 }, NULL, &error), &error));
	assert_string_equal(error->message,
			    "text:3: the XML declares the entity 'x', and entities are not read");
}

TEST(decimals_read_back_the_same)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	char text[DECIMAL_TEXT_SIZE], again[DECIMAL_TEXT_SIZE];
	Decimal read;

	for (int i = 0; i < 10000; i++) {
		int64_t digits = (int64_t)g_rand_int(random) << g_rand_int_range(random, 0, 28);
		Span spelt =
			decimal_format((Decimal){ digits, g_rand_int_range(random, 0, 10) }, text);

		assert_int_equal(decimal_parse(spelt, &read), DECIMAL_OK);
		assert_string_equal(decimal_format(read, again).data, spelt.data);
	}
	assert_int_equal(decimal_parse(SPAN("9223372036854775808"), &read), DECIMAL_TOO_LARGE);
	assert_int_equal(decimal_parse(SPAN("-1"), &read), DECIMAL_INVALID);
	assert_int_equal(decimal_parse(SPAN("1.2.3"), &read), DECIMAL_INVALID);
}

static void assert_fields(const char *line, char separator, const char *expected)
{
	g_autoptr(GString) fields = g_string_new(NULL), room = g_string_new(NULL);
	CsvRow row = { .rest = span_of(line), .separator = separator };

	for (Span field; csv_next_field(&row, &field);)
		span_append(g_string_append_c(fields, '|'), csv_undouble_quotes(field, room));
	assert_string_equal(fields->str, expected);
}

TEST(csv_fields_may_be_quoted_or_empty)
{
	assert_fields("a, b ,,c,", ',', "|a|b||c|");
	assert_fields("\"a,b\",\"say \"\"c\"\"\",\"\"", ',', "|a,b|say \"c\"|");
	assert_fields("1,5;\"d;e\"", ';', "|1,5|d;e");
}

static void assert_escaped(void (*escape)(GString *, Span), const char *text, const char *expected)
{
	g_autoptr(GString) out = g_string_new(NULL);

	escape(out, span_of(text));
	assert_string_equal(out->str, expected);
}

TEST(text_stays_text)
{
	assert_escaped(escape_markup, "<a b='\"'>&\x01\xff",
		       "&lt;a b=&#39;&quot;&#39;&gt;&amp;\xef\xbf\xbd\xef\xbf\xbd");
	assert_escaped(escape_json, "</script>\"\\\n", "\"\\u003c/script\\u003e\\\"\\\\\\u000a\"");
	assert_escaped(escape_printable, "a\033[2J\tb", "a\xef\xbf\xbd[2J b");
	assert_escaped(escape_csv, "=SUM(\"a\",1)", "\"'=SUM(\"\"a\"\",1)\"");
	assert_escaped(escape_csv, "-1.5", "-1.5");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(json_takes_what_tools_write_and_names_the_line_of_a_fault),
		cmocka_unit_test(json_tokens_may_straddle_the_buffer),
		cmocka_unit_test(deep_json_is_refused_as_a_tree),
		cmocka_unit_test(ini_follows_configparser),
		cmocka_unit_test(xml_entities_are_refused),
		cmocka_unit_test(decimals_read_back_the_same),
		cmocka_unit_test(csv_fields_may_be_quoted_or_empty),
		cmocka_unit_test(text_stays_text),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
