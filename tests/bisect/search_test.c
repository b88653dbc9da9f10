#include "tests/bisect/history.h"
#include "tests/lib/unit.h"

static void assert_finding(const Bisection *result, guint index, FindingKind kind, guint from,
			   guint to)
{
	assert_true(index < result->findings->len);
	assert_int_equal(bisection_finding(result, index)->kind, kind);
	assert_int_equal(bisection_finding(result, index)->from, from);
	assert_int_equal(bisection_finding(result, index)->to, to);
}

static void assert_culprit(Past *past, guint culprit, Verdict verdict)
{
	g_autoptr(Bisection) result = past_search(past);

	assert_int_equal(result->outcome, BISECT_CULPRIT);
	assert_int_equal(result->ends.verdict, verdict);
	assert_finding(result, 0, FINDING_STEP, culprit - 1, culprit);
}

static BisectOutcome outcome_of(Past past)
{
	g_autoptr(Bisection) result = past_search(&past);

	return result->outcome;
}

TEST(an_exact_step_takes_ten_builds)
{
	for (guint culprit = 1; culprit < LENGTH; culprit++) {
		Past past = past_flat();

		past_step(&past, culprit, 1.2);
		assert_culprit(&past, culprit, VERDICT_REGRESSED);
		assert_in_range(past.build_count, 2, 10);
	}
}

TEST(a_step_is_found_through_noise_in_either_direction)
{
	for (guint seed = 0; seed < 12; seed++) {
		g_autoptr(GArray) noise = make_up_noise(seed, 0.1, 4000);
		bool falls = seed & 1, prefers_higher = seed & 2;
		Past past = past_flat();

		past.noise = values_of(noise);
		past.metric.better = prefers_higher ? BETTER_HIGHER : BETTER_LOWER;
		past_step(&past, 1 + 18 * seed, falls ? 0.8 : 1.25);
		assert_culprit(&past, 1 + 18 * seed,
			       falls == prefers_higher ? VERDICT_REGRESSED : VERDICT_IMPROVED);
	}
}

TEST(ends_that_do_not_differ_stop_the_search)
{
	g_autoptr(GArray) noise = make_up_noise(1, 0.1, 4000);
	Past past = past_flat();

	past_step(&past, 50, 1.01);
	assert_int_equal(outcome_of(past), BISECT_NO_CHANGE);
	past.noise = values_of(noise);

	g_autoptr(Bisection) result = past_search(&past);
	assert_int_equal(result->outcome, BISECT_NO_CHANGE);
	assert_int_equal(past.build_count, 2);
	past.kinds[0] = PROBE_BROKEN;
	assert_int_equal(outcome_of(past), BISECT_BROKEN_END);
}

TEST(broken_builds_are_stepped_round_or_give_the_smallest_range)
{
	Past past = past_flat();

	past_step(&past, 170, 1.2);
	for (guint i = 60; i < 140; i++)
		past.kinds[i] = PROBE_BROKEN;
	assert_culprit(&past, 170, VERDICT_REGRESSED);
	assert_in_range(past.build_count, 2, 14);
	past.kinds[169] = past.kinds[170] = PROBE_BROKEN;

	g_autoptr(Bisection) result = past_search(&past);
	assert_int_equal(result->outcome, BISECT_RANGE);
	assert_finding(result, 0, FINDING_STEP, 168, 171);
}

TEST(a_history_that_never_builds_is_given_up)
{
	Past past = past_flat();

	past_step(&past, 100, 1.2);
	for (guint i = 1; i < LENGTH - 1; i++)
		past.kinds[i] = PROBE_BROKEN;

	g_autoptr(Bisection) result = past_search(&past);
	assert_finding(result, 0, FINDING_UNSEARCHED, 0, LENGTH - 1);
	assert_in_range(past.build_count, 2, 40);
}

TEST(a_time_out_counts_as_slow)
{
	Past hangs = past_flat(), recovers = past_flat(), stumbles = past_flat();

	for (guint i = 0; i < LENGTH; i++)
		(i < 77 ? &recovers : &hangs)->kinds[i] = PROBE_TIMEOUT;
	assert_culprit(&hangs, 77, VERDICT_REGRESSED);
	assert_culprit(&recovers, 77, VERDICT_IMPROVED);
	past_step(&stumbles, 30, 1.2);
	stumbles.kinds[99] = stumbles.kinds[100] = PROBE_TIMEOUT;
	assert_culprit(&stumbles, 30, VERDICT_REGRESSED);
}

TEST(several_steps_are_each_named)
{
	g_autoptr(GArray) noise = make_up_noise(1, 0.03, 4000);

	for (int noisy = 0; noisy < 2; noisy++) {
		Past past = past_flat();

		past.noise = noisy ? values_of(noise) : (Values){ 0 };
		past_step(&past, 40, 1.2);
		past_step(&past, 150, 1.2);

		g_autoptr(Bisection) result = past_search(&past);
		assert_int_equal(result->outcome, BISECT_SEVERAL);
		assert_int_equal(result->findings->len, 2);
		assert_finding(result, 0, FINDING_STEP, 39, 40);
		assert_finding(result, 1, FINDING_STEP, 149, 150);
	}
}

TEST(a_small_step_beside_a_large_one_is_reported_too)
{
	for (guint seed = 0; seed < 20; seed++) {
		g_autoptr(GArray) noise = make_up_noise(seed, 0.01, 4000);
		guint small = seed & 1 ? 170 : 40;
		Past past = past_flat();

		past.noise = values_of(noise);
		past_step(&past, small, seed & 2 ? 1 / 1.05 : 1.044);
		past_step(&past, 150, seed & 2 ? 1.25 : 1.146);

		g_autoptr(Bisection) result = past_search(&past);
		assert_int_equal(result->outcome, BISECT_CULPRIT);
		assert_finding(result, small > 150, FINDING_STEP, small - 1, small);
		assert_finding(result, small < 150, FINDING_STEP, 149, 150);
		assert_ptr_equal(bisection_sole_finding(result),
				 bisection_finding(result, small < 150));
	}
}

/* Eight probes, and the two ends and the suspect with some ten pairs each. */
TEST(pairs_that_ran_together_place_a_probe_in_two_or_three)
{
	const guint histories = 100;
	guint run_count = 0;

	for (guint seed = 0; seed < histories; seed++) {
		g_autoptr(GArray) noise = make_up_noise(seed, 0.015, 1000);
		Past past = past_flat();

		past.noise = values_of(noise);
		past_step(&past, 1 + (2 * seed), 1.05);
		assert_culprit(&past, 1 + (2 * seed), VERDICT_REGRESSED);
		run_count += past.run_count;
	}
	assert_in_range(run_count / histories, 1, 2 * ((8 * 3) + (2 * 10)));
}

TEST(steps_that_cancel_are_reported_if_a_probe_fell_between_them)
{
	Past past = past_flat();

	past_step(&past, 90, 1.05);
	past_step(&past, 110, 1 / 1.05);
	past_step(&past, 170, 1.5);

	g_autoptr(Bisection) result = past_search(&past);
	assert_finding(result, 0, FINDING_STEP, 89, 90);
	assert_finding(result, 1, FINDING_STEP, 109, 110);
	assert_finding(result, 2, FINDING_STEP, 169, 170);
}

TEST(a_drift_blames_no_commit)
{
	g_autoptr(GArray) noise = make_up_noise(1, 0.05, 4000);
	Past past = past_flat();

	for (guint i = 1; i < LENGTH; i++)
		past_step(&past, i, 1.002);
	assert_int_equal(outcome_of(past), BISECT_DRIFT);
	past.noise = values_of(noise);
	assert_int_equal(outcome_of(past), BISECT_DRIFT);
}

/* The first commit to be probed seems slow the first time. */
static bool compare_misleadingly(const Question *question, Answer *answer, void *context,
				 GError **error)
{
	Past *past = context;

	past->levels[99] = past->built[99] ? past->levels[0] : 1.2 * past->levels[0];
	return past_compare(question, answer, context, error);
}

TEST(a_misplaced_commit_is_caught_by_the_confirmation)
{
	g_autoptr(GArray) noise = make_up_noise(1, 0.01, 4000);
	Past past = past_flat();

	past.noise = values_of(noise);
	past_step(&past, 150, 1.2);

	g_autoptr(Bisection) result = bisect_search(
		&(BisectProblem){ LENGTH, &past.metric, compare_misleadingly, &past }, NULL);
	assert_true(past.built[98]);
	assert_int_equal(result->outcome, BISECT_CULPRIT);
	assert_finding(result, 0, FINDING_STEP, 149, 150);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_exact_step_takes_ten_builds),
		cmocka_unit_test(a_step_is_found_through_noise_in_either_direction),
		cmocka_unit_test(ends_that_do_not_differ_stop_the_search),
		cmocka_unit_test(broken_builds_are_stepped_round_or_give_the_smallest_range),
		cmocka_unit_test(a_history_that_never_builds_is_given_up),
		cmocka_unit_test(a_time_out_counts_as_slow),
		cmocka_unit_test(several_steps_are_each_named),
		cmocka_unit_test(a_small_step_beside_a_large_one_is_reported_too),
		cmocka_unit_test(pairs_that_ran_together_place_a_probe_in_two_or_three),
		cmocka_unit_test(steps_that_cancel_are_reported_if_a_probe_fell_between_them),
		cmocka_unit_test(a_drift_blames_no_commit),
		cmocka_unit_test(a_misplaced_commit_is_caught_by_the_confirmation),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
