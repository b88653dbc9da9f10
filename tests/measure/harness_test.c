#include "core/base/text.h"
#include "core/model/unit.h"
#include "measure/filter.h"
#include "measure/harness.h"
#include "tests/lib/unit.h"

static void assert_cut_take(const char *tool, Profile *whole_take, const char *expected)
{
	g_autoptr(Outcome) reported = outcome_new("case");
	g_autoptr(Profile) profile = whole_take;

	reported->collector = g_strdup(tool);

	HarnessCase *harness_case = harness_case_new(reported, "case");
	g_autoptr(Profile) part = harness_case_cut(harness_case, profile, NULL);

	harness_case_free(harness_case);
	assert_folded(part, expected);
}

static void assert_cut(const char *tool, const char *whole, const char *expected)
{
	assert_cut_take(tool, read_text(whole, NULL), expected);
}

static NodeId add_call(Profile *profile, NodeId caller, const char *name, uint32_t line)
{
	NodeId node = profile_child(profile, caller,
				    profile_intern(profile, &(Frame){ .name = span_of(name),
								      .file = SPAN("a.go"),
								      .line = line }));

	assert_true(profile_add_count(profile, node, 0, 1, NULL));
	return node;
}

TEST(other_threads_count_but_no_other_line_of_what_calls_the_loop)
{
	Profile *profile = profile_new();

	profile_add_column(profile, "samples", UNIT_SAMPLES);
	add_call(profile, PROFILE_ROOT, "launch", 10);
	add_call(profile, add_call(profile, PROFILE_ROOT, "launch", 20), "testing.(*B).runN", 5);
	add_call(profile, PROFILE_ROOT, "worker", 30);
	assert_cut_take("go", profile, "testing.(*B).runN 1\nworker 1\n");
}

TEST(a_case_is_what_ran_inside_the_measuring_loop)
{
	assert_cut("libtest", "main;start 7\nmain;test::bench::iter;work 5\nmain;report 3\n",
		   "test::bench::iter;work 5\n");
}

TEST(the_chores_of_a_harness_are_left_out_even_inside_its_loop)
{
	assert_cut("benchmarkjs",
		   "main;clock (lib/benchmark.js);escape (index.js) 5\n"
		   "main;clock (lib/benchmark.js);getRes (lib/benchmark.js);now 9\n"
		   "main;clock (lib/benchmark.js);createCompiled (lib/benchmark.js) 4\n",
		   "clock (lib/benchmark.js);escape (index.js) 5\n");
}

TEST(a_benchmark_is_asked_for_by_the_word_that_tells_it_apart)
{
	static const char *const cases[][2] = {
		{ "example.org/cart.BenchmarkFill/big-2", "BenchmarkFill" },
		{ "BM_Hash/real_time", "BM_Hash" },
		{ "BM_Fill<int>", "BM_Fill" },
		{ "shop.Speed.scan", "scan" },
		{ "tests/test_speed.py::test_scan", "test_scan" },
		{ "cart.bench.js > cart > scan 4", "scan" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func(g_free);
		g_autofree char *expected =
			g_strconcat(FILTER_KEYWORDS_VARIABLE "=", cases[i][1], NULL);

		assert_true(filter_set_variables(changes, TEXT_LIST(cases[i][0])));
		assert_string_equal(changes->pdata[1], expected);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(other_threads_count_but_no_other_line_of_what_calls_the_loop),
		cmocka_unit_test(a_case_is_what_ran_inside_the_measuring_loop),
		cmocka_unit_test(the_chores_of_a_harness_are_left_out_even_inside_its_loop),
		cmocka_unit_test(a_benchmark_is_asked_for_by_the_word_that_tells_it_apart),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
