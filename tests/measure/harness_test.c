#include "measure/harness.h"
#include "tests/lib/unit.h"

static void assert_cut(const char *tool, const char *whole, const char *expected)
{
	g_autoptr(Outcome) reported = outcome_new("case");
	g_autoptr(Profile) profile = read_text(whole, NULL);

	reported->collector = g_strdup(tool);

	HarnessCase *harness_case = harness_case_new(reported, "case");
	g_autoptr(Profile) part = harness_case_cut(harness_case, profile, NULL);

	harness_case_free(harness_case);
	assert_folded(part, expected);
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

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_case_is_what_ran_inside_the_measuring_loop),
		cmocka_unit_test(the_chores_of_a_harness_are_left_out_even_inside_its_loop),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
