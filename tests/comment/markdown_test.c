#include "site/comment/markdown.h"

#include "site/comment/quoting.h"
#include "tests/lib/unit.h"

#define SITE "https://site.example/project"

static const char mixed[] =
	"{'base': '1111111111111111111111111111111111111111', 'head': 'v2', 'rows': ["
	"{'benchmark': 'calm', 'metric': 'wall', 'verdict': 'unchanged', 'change': 0.0001},"
	"{'benchmark': 'slight', 'metric': 'wall', 'verdict': 'regressed', 'change': 0.04},"
	"{'benchmark': 'vague', 'metric': 'wall', 'verdict': 'inconclusive', 'change': 0.9,"
	" 'reason': 'Only 12.5% could be detected.'},"
	"{'benchmark': 'quick', 'metric': 'wall', 'verdict': 'improved', 'change': -0.5, "
	"'cause_note': 'No profile.'},"
	"{'benchmark': 'parse', 'params': {'n': '4'}, 'variant': 'default', 'metric': 'cpu',"
	" 'verdict': 'regressed', 'unit': 'ns', 'before': 2e6, 'after': 2.5e6, 'change': 0.25,"
	" 'interval': [0.2, 0.3], 'profile': {'unit': 'ns'}, 'diff_url': 'diff.html', 'cause': "
	" {'function': 'lex', 'file': 'lex.c', 'line': 18, 'before': 1e5, 'after': 5e5,"
	"  'status': 'changed in this commit', 'spent_in': 'qsort'}}]}";

/* Apostrophes stand for quotation marks, and the result has plain blanks for hard ones. */
static char *markdown_of(const char *json, size_t limit, size_t *length)
{
	g_autofree char *text = g_strdelimit(g_strdup(json), "'", '"');
	g_autoptr(json_t) report = json_tree_parse("report", span_of(text), NULL);

	assert_non_null(report);

	GString *markdown = comment_markdown(report, &(CommentOptions){ SITE, NULL, limit });
	if (length)
		*length = markdown->len;
	g_string_replace(markdown, "\u00a0", " ", 0);
	return g_string_free(markdown, false);
}

TEST(changes_come_first_with_their_figures_and_the_rest_is_folded)
{
	g_autofree char *text = markdown_of(mixed, 0, NULL);

	assert_contains(text, "### Performance: 2 regressions, 1 improvement\n\n"
			      "From `111111111111` to `v2`\n");
	assert_contains(
		text, "| 🔴 regressed | `parse` `n=4` | `cpu` | 2.00 ms | 2.50 ms | "
		      "**+25.0%** (+20.0% to +30.0%) | `lex`, `lex.c:18`, changed in this commit, "
		      "+400 µs, spent in `qsort` · "
		      "[flamegraph](" SITE "/diff.html) |\n| 🔴 regressed | `slight` |");
	assert_contains(
		text,
		"**−50.0%** | No profile. |\n\n<details><summary>1 inconclusive, 1 unchanged<");
	assert_contains(text, "| +90.0% | Only 12.5% could be detected. |\n");
}

TEST(at_any_limit_whole_rows_go_from_the_least_important_and_are_counted)
{
	static const char *const names[] = { "`parse`", "`slight`", "`quick`", "`vague`",
					     "`calm`" };
	size_t whole, length, shown = 0;

	g_free(markdown_of(mixed, 0, &whole));
	for (size_t limit = 200; limit <= whole; limit++) {
		g_autofree char *text = markdown_of(mixed, limit, &length);

		while (shown < 5 && strstr(text, names[shown]))
			shown++;
		for (size_t i = 0; i < 5; i++)
			assert_int_equal(strstr(text, names[i]) != NULL, i < shown);

		g_autofree char *count = g_strdup_printf("\n%zu row", 5 - shown);
		assert_true(length <= limit);
		assert_int_equal(strstr(text, count) != NULL, shown < 5);
		assert_int_equal(!strstr(text, "<details"), !strstr(text, "</details>"));
	}
	assert_int_equal(shown, 5);
}

TEST(the_heading_never_takes_doubt_or_failure_for_no_change)
{
	static const char *const cases[][2] = {
		{ "{'rows': []}", ": nothing could be compared\n" },
		{ "{'rows': [{'verdict': 'incomparable'}]}", ": nothing could be compared\n" },
		{ "{'rows': [{'verdict': 'incomparable', 'failed': true}]}", ": 1 failure\n" },
		{ "{'rows': [{'verdict': 'inconclusive'}]}", ": no change detected\n" },
		{ "{'rows': [{'verdict': 'unchanged'}]}", ": no change\n" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *text = markdown_of(cases[i][0], 0, NULL);

		assert_contains(text, cases[i][1]);
	}
}

TEST(values_of_the_wrong_type_or_size_are_borne)
{
	g_autofree char *text = markdown_of(
		"{'base': 1, 'rows': [7, {'verdict': 'regressed', 'benchmark': [], 'params': 'x', "
		"'before': 'x', 'change': 1e300, 'interval': [null, 1], 'cause': {'line': 'x', "
		"'function': 1}}]}",
		0, NULL);

	assert_contains(text, "| `?` | – | – | – | **×1e+300** | `?` |\n");
}

TEST(a_long_name_is_cut_between_characters_and_shows_what_is_invisible)
{
	g_autoptr(GString) name = g_string_new("a\u200fb\xff");
	g_autoptr(GString) quoted = g_string_new(NULL);

	for (int i = 0; i < 500; i++)
		g_string_append(name, "漢");
	quote_name(quoted, name->str);
	assert_true(g_str_has_prefix(quoted->str, "`a\ufffdb\ufffd漢"));
	assert_true(g_str_has_suffix(quoted->str, "漢…`"));
	assert_int_equal(g_utf8_strlen(quoted->str, -1), 103);
}

TEST(a_link_must_stay_within_the_site)
{
	static const char *const refused[] = {
		"https://other.example/",
		"//other.example/",
		"/other",
		SITE ".example/a",
		SITE "-other/a",
		SITE "/../other",
		SITE "/%2e%2E/other",
		SITE "/.&#46/other",
		SITE "/a) [b](c",
		SITE "/a|b",
		"javascript:a",
		"",
	};
	g_autofree char *absolute = quote_site_link(SITE "/", SITE "/a.html#b=1&c=2");

	assert_string_equal(absolute, SITE "/a.html#b=1&c=2");
	assert_null(quote_site_link(NULL, SITE "/a.html"));
	for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
		assert_null(quote_site_link(SITE, refused[i]));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(changes_come_first_with_their_figures_and_the_rest_is_folded),
		cmocka_unit_test(
			at_any_limit_whole_rows_go_from_the_least_important_and_are_counted),
		cmocka_unit_test(the_heading_never_takes_doubt_or_failure_for_no_change),
		cmocka_unit_test(values_of_the_wrong_type_or_size_are_borne),
		cmocka_unit_test(a_long_name_is_cut_between_characters_and_shows_what_is_invisible),
		cmocka_unit_test(a_link_must_stay_within_the_site),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
