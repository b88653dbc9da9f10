#include "tests/lib/unit.h"

#include <math.h>

#include "core/model/functions.h"
#include "core/model/normalize.h"
#include "core/model/revision.h"
#include "core/model/short_name.h"
#include "core/model/unit.h"

static char *normalized(const Renamer *renamer, const char *name, FrameKind kind)
{
	g_autoptr(Profile) profile = profile_new();
	FrameId frame = profile_intern(profile, &(Frame){ .name = span_of(name), .kind = kind });

	profile_add_count(profile, profile_child(profile, PROFILE_ROOT, frame),
			  profile_add_column(profile, "n", ""), 1, NULL);
	assert_true(renamer_apply(renamer, profile, NULL));
	return span_dup(profile_frame(profile, 0)->name);
}

/* The viewer's tests read the same vectors: a kind of frame, a name, and its normal form. */
TEST(what_differs_between_builds_is_removed_and_nothing_else)
{
	g_autofree char *path = fixture_path("names.tsv");
	g_autofree char *text = NULL;
	g_autoptr(Renamer) renamer = renamer_new();

	assert_true(g_file_get_contents(path, &text, NULL, NULL));
	renamer_add_normalizing(renamer);

	g_auto(GStrv) rows = g_strsplit(g_strchomp(text), "\n", -1);
	for (char **row = rows; *row; row++) {
		g_auto(GStrv) cells = g_strsplit(*row, "\t", 3);
		FrameKind kind = g_str_equal(cells[0], "thread") ? FRAME_THREAD : FRAME_UNKNOWN;
		g_autofree char *once = normalized(renamer, cells[1], kind);
		g_autofree char *twice = normalized(renamer, once, kind);

		assert_string_equal(once, cells[2]);
		assert_string_equal(twice, once);
	}
}

/* The viewer's tests read these too: a name, its short form, and that among all the others. */
TEST(short_names_keep_what_tells_them_apart)
{
	g_autofree char *path = fixture_path("short-names.tsv");
	g_autofree char *text = NULL;
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	assert_true(g_file_get_contents(path, &text, NULL, NULL));

	g_auto(GStrv) cells = g_strsplit_set(g_strchomp(text), "\t\n", -1);
	for (char **row = cells; *row; row += 3)
		g_ptr_array_add(names, row[0]);

	g_autoptr(GPtrArray) listed = short_names(names);
	for (size_t i = 0; i < names->len; i++) {
		g_autofree char *alone = short_name(cells[3 * i]);

		assert_string_equal(alone, cells[(3 * i) + 1]);
		assert_string_equal(listed->pdata[i], cells[(3 * i) + 2]);
	}
}

TEST(a_recursive_function_counts_once_in_each_stack)
{
	g_autoptr(Profile) profile = read_text("main;f;g;f 3\nmain;f 2\nmain;g 1\n", NULL);
	g_autoptr(GArray) costs = functions_by_self_cost(profile, 0);
	g_autoptr(GString) text = g_string_new(NULL);

	for (guint i = 0; i < costs->len; i++) {
		FunctionCost cost = g_array_index(costs, FunctionCost, i);

		g_string_append_printf(text, "%s %d/%d ", cost.frame->name.data, (int)cost.self,
				       (int)cost.total);
	}
	assert_string_equal(text->str, "f 5/5 g 1/4 main 0/6 ");
}

TEST(values_are_shown_in_a_fitting_unit)
{
	static const struct {
		double value;
		const char *unit, *text;
	} cases[] = {
		{ 12345678, "ns", "12.3 ms" },
		{ 999999, "ns", "1.00 ms" },
		{ 1.5, "us/op", "1.50 µs/op" },
		{ 90, "s", "90.0 s" },
		{ 0, "ms", "0 ns" },
		{ 1572864, "bytes", "1.50 MiB" },
		{ 512, "B", "512 B" },
		{ 1234567, "samples", "1,234,567 samples" },
		{ 1, "samples", "1 sample" },
		{ 2, "ops/ms", "2,000 ops/s" },
		{ 0.25, "count", "0.25" },
		{ -2500, "ns", "-2.50 µs" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *text = unit_format(cases[i].value, cases[i].unit);

		assert_string_equal(text, cases[i].text);
	}
}

TEST(a_change_has_a_sign_unless_it_rounds_to_none)
{
	static const struct {
		double change;
		const char *text;
	} cases[] = { { 0.05, "+5.0%" },   { -0.125, "−12.5%" }, { -0.0004, "0.0%" },
		      { 0.9996, "+100%" }, { 9.99, "+999%" },	 { 9.996, "×11.0" },
		      { 2e4, "×20,001" },  { 1e300, "×1e+300" }, { INFINITY, "+∞" } };

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *text = unit_format_change(cases[i].change);

		assert_string_equal(text, cases[i].text);
	}
}

/* Published links depend on these very strings. */
TEST(slugs_neither_nest_nor_collide)
{
	static const char *const cases[][2] = {
		{ "0123456789abcdef0123456789abcdef01234567", "0123456789ab" },
		{ "0123456789ab", "0123456789ab--d407ad9018" },
		{ ".", "working-tree" },
		{ "v1.2.3", "v1.2.3" },
		{ "release-1.2", "release-1.2" },
		{ "release/1.2", "release-1.2--bacdc8a67e" },
		{ "Release-1.2", "release-1.2--d82360cd1e" },
		{ "../_x", "x--a7f8a596ca" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *slug = revision_slug(cases[i][0]);

		assert_string_equal(slug, cases[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_differs_between_builds_is_removed_and_nothing_else),
		cmocka_unit_test(short_names_keep_what_tells_them_apart),
		cmocka_unit_test(a_recursive_function_counts_once_in_each_stack),
		cmocka_unit_test(values_are_shown_in_a_fitting_unit),
		cmocka_unit_test(a_change_has_a_sign_unless_it_rounds_to_none),
		cmocka_unit_test(slugs_neither_nest_nor_collide),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
