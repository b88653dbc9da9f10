#include "tests/analysis/sample_site.h"

#include "core/store/derived.h"

#define COMMITS 40

/* Each job draws a runner up to 40% faster or slower, and pairs its commit with the parent. */
static void measure_on_any_runner(SampleSite *site, const double *costs, guint every_far)
{
	for (guint i = 1; i <= COMMITS; i++) {
		Outcome *outcome = sample_measure(
			site, "work", costs[i] * g_rand_double_range(site->random, 0.6, 1.4));

		sample_pair(site, outcome, i, 1, costs[i] / costs[i - 1]);
		if (every_far && i % every_far == 0 && i >= 20)
			sample_pair(site, outcome, i, 20, costs[i] / costs[i - 20]);
		sample_commit(site, i);
	}
}

/* Commits from `first` to `last` each add `growth`. */
static void fill_costs(double *costs, guint first, guint last, double growth)
{
	costs[0] = 1e8;
	for (guint i = 1; i <= COMMITS; i++)
		costs[i] = costs[i - 1] * (i >= first && i <= last ? 1 + growth : 1);
}

TEST(pairs_flag_one_commit_on_runners_of_any_speed)
{
	g_auto(SampleSite) site;
	double costs[COMMITS + 1];

	sample_site_init(&site, 1);
	fill_costs(costs, COMMITS, COMMITS, 0.05);
	measure_on_any_runner(&site, costs, 4);
	assert_steps(&site, "paired regressed 39..40; ");

	g_autoptr(Comparison) own = comparison_of_revision(
		site.analysis, analysis_entry(site.analysis, commit_id(COMMITS).text));
	const Row *row = own->rows->pdata[0];
	assert_int_equal(row->judgement.verdict, VERDICT_REGRESSED);
	assert_int_equal(commit_number(row->base_id), COMMITS - 1);
}

TEST(a_chained_trend_follows_the_code_and_keeps_the_raw_values)
{
	g_auto(SampleSite) site;
	double costs[COMMITS + 1], widest = 0;

	sample_site_init(&site, 2);
	fill_costs(costs, 25, 25, 0.2);
	measure_on_any_runner(&site, costs, 4);

	g_autoptr(Window) window = window_of_all(sample_analyse(&site));
	LevelKey key = window_summary(window, 0)->keys[0];
	g_autoptr(Trend) trend = trend_new(window, key.series, key.metric);
	double height = trend_point(trend, 0)->value / costs[1];

	for (guint i = 0; i < COMMITS; i++) {
		assert_float_equal(trend_point(trend, i)->value / costs[i + 1] / height, 1, 0.04);
		widest = fmax(widest, fabs((trend_point(trend, i)->raw / costs[i + 1]) - 1));
	}
	assert_true(trend->is_chained && widest > 0.3);
}

TEST(an_excerpt_has_the_chained_values_of_a_trend_that_dropped_its_points)
{
	g_auto(SampleSite) site;
	double costs[COMMITS + 1];

	sample_site_init(&site, 2);
	fill_costs(costs, 25, 25, 0.2);
	measure_on_any_runner(&site, costs, 4);

	g_autoptr(Window) all = window_of_all(sample_analyse(&site));
	g_autoptr(Window) part = window_new(all->analysis, (Range){ 20, 30 });
	LevelKey key = window_summary(all, 0)->keys[0];
	g_autoptr(Trend) whole = trend_new(all, key.series, key.metric);
	g_autoptr(GArray) points = g_array_copy(whole->points);

	trend_drop_points(whole);

	g_autoptr(Trend) excerpt = trend_excerpt(whole, part);
	assert_int_equal(excerpt->first_shown, 1);
	assert_int_equal(excerpt->points->len, 11);
	for (guint i = 0; i < excerpt->points->len; i++) {
		const Point *own = trend_point(excerpt, i),
			    *former = &g_array_index(points, Point, 19 + i);

		assert_true(own->is_chained && own->value == former->value &&
			    own->raw == former->raw);
	}
}

TEST(a_revision_without_pairs_does_not_break_the_chain)
{
	g_auto(SampleSite) site;

	sample_site_init(&site, 2);
	for (guint i = 1; i <= 6; i++) {
		Outcome *outcome =
			sample_measure(&site, "work", (i < 4 ? 1e8 : 1.3e8) * (i % 2 ? 0.7 : 1.3));

		if (i != 4)
			sample_pair(&site, outcome, i, 1, 1);
		sample_commit(&site, i);
	}

	g_autoptr(Window) window = window_of_all(sample_analyse(&site));
	LevelKey key = window_summary(window, 0)->keys[0];
	g_autoptr(Trend) trend = trend_new(window, key.series, key.metric);

	assert_float_equal(trend_point(trend, 5)->value / trend_point(trend, 0)->value, 1, 0.04);
}

TEST(two_revisions_are_compared_through_the_pairs_between_them)
{
	g_auto(SampleSite) site;
	double costs[COMMITS + 1];

	sample_site_init(&site, 3);
	fill_costs(costs, 12, 12, 0.1);
	measure_on_any_runner(&site, costs, 0);
	sample_analyse(&site);

	g_autoptr(Comparison) across = sample_compare(&site, 9, 14);
	g_autoptr(Comparison) after = sample_compare(&site, 14, 18);
	g_autoptr(Comparison) backwards = sample_compare(&site, 12, 11);
	const Judgement *judgement = &((Row *)across->rows->pdata[0])->judgement;

	assert_int_equal(judgement->method, METHOD_CHAINED);
	assert_int_equal(judgement->verdict, VERDICT_REGRESSED);
	assert_float_equal(judgement->change, 0.1, 0.025);
	assert_int_equal(((Row *)after->rows->pdata[0])->judgement.verdict, VERDICT_UNCHANGED);
	assert_int_equal(((Row *)backwards->rows->pdata[0])->judgement.verdict, VERDICT_IMPROVED);
}

/* Twenty commits add 10.5% in all. Returns the size of the one creep that is reported, or NAN. */
static double reported_creep(guint32 seed, guint every_far)
{
	g_auto(SampleSite) site;
	double costs[COMMITS + 1];

	sample_site_init(&site, seed);
	fill_costs(costs, 11, 30, 0.005);
	measure_on_any_runner(&site, costs, every_far);

	g_autoptr(Window) window = window_of_all(sample_analyse(&site));
	g_autoptr(Changes) changes = changes_find(window);
	if (changes->steps->len == 0)
		return NAN;
	assert_int_equal(changes->steps->len, 1);

	const Step *step = &g_array_index(changes->steps, Step, 0);
	assert_int_equal(step->kind, STEP_CREEP);
	assert_int_equal(step->verdict, VERDICT_REGRESSED);
	return step_change(step);
}

TEST(twenty_small_commits_are_reported_once_as_creep)
{
	for (guint32 seed = 1; seed <= 4; seed++)
		assert_true(fabs(reported_creep(seed, 4) - 0.1) < 0.015);
}

/* The sum of twenty links has a standard error of nearly 2%, so one history says little. */
TEST(creep_shows_in_the_pairs_with_parents_alone)
{
	double sum = 0;
	guint found = 0;

	for (guint32 seed = 1; seed <= 10; seed++) {
		double size = reported_creep(seed, 0);

		found += !isnan(size);
		sum += isnan(size) ? 0 : size;
	}
	assert_in_range(found, 9, 10);
	assert_true(fabs((sum / found) - 0.105) < 0.015);
}

TEST(pairs_overrule_a_lasting_change_of_runner)
{
	for (int is_paired = 0; is_paired <= 1; is_paired++) {
		g_auto(SampleSite) site;

		sample_site_init(&site, 5);
		for (guint i = 1; i <= 16; i++) {
			Outcome *outcome = sample_measure(&site, "work", i > 8 ? 2e8 : 1e8);

			if (is_paired)
				sample_pair(&site, outcome, i, 1, 1);
			sample_commit(&site, i);
		}
		assert_steps(&site, is_paired ? "" : "jobs regressed 8..9; ");
	}
}

TEST(a_change_of_toolchain_is_marked_and_blamed_on_no_commit)
{
	g_auto(SampleSite) site;

	sample_site_init(&site, 6);
	for (guint i = 1; i <= 16; i++) {
		sample_measure(&site, "work", i > 10 ? 2e8 : 1e8)->toolchain =
			g_strdup(i > 10 ? "cc 13" : "cc 12");
		sample_commit(&site, i);
	}
	assert_steps(&site, "jobs inconclusive 10..11; ");

	g_autoptr(Comparison) comparison = sample_compare(&site, 10, 11);
	g_autofree char *reason = row_describe_reason(comparison->rows->pdata[0]);
	assert_int_equal(((Row *)comparison->rows->pdata[0])->judgement.verdict,
			 VERDICT_INCONCLUSIVE);
	assert_contains(reason, "from cc 12 to cc 13");
}

static void measure_suite(SampleSite *site, guint width, guint commit, double all, double first)
{
	for (guint j = 0; j < width; j++) {
		g_autofree char *name = g_strdup_printf("work%u", j);

		sample_measure(site, name,
			       1e8 * all * (j ? 1 : first) *
				       (1 + (0.005 * random_normal(site->random))));
	}
	sample_commit(site, commit);
}

TEST(a_whole_suite_that_moves_is_said_once_and_hides_no_benchmark_that_moved_further)
{
	g_auto(SampleSite) site;

	sample_site_init(&site, 7);
	for (guint i = 1; i <= 20; i++)
		measure_suite(&site, 8, i, i > 12 ? 1.4 : 1, i > 12 ? 3 : 1);
	assert_steps(&site, "jobs regressed 12..13; suite 13; ");

	g_autoptr(Comparison) comparison = sample_compare(&site, 12, 13);
	assert_float_equal(comparison_suite_shift(comparison), 0.4, 0.03);
	for (guint i = 0; i < comparison->rows->len; i++)
		assert_int_equal(((Row *)comparison->rows->pdata[i])->judgement.verdict,
				 i ? VERDICT_INCONCLUSIVE : VERDICT_REGRESSED);
}

/* A dense series, a sparse one and a paired one, each with steps and spikes at random. */
static void measure_random_history(SampleSite *site, guint count)
{
	double costs[3] = { 1e8, 1e8, 1e8 };

	for (guint i = 1; i <= count; i++) {
		double former = costs[2];

		for (size_t j = 0; j < G_N_ELEMENTS(costs); j++)
			costs[j] *= g_rand_int_range(site->random, 0, 25) ? 1.002 : 1.3;
		sample_measure(site, "dense",
			       costs[0] * (1 + (0.03 * random_normal(site->random))));
		if (i % 4 == 0)
			sample_measure(site, "sparse", costs[1]);
		sample_pair(site, sample_measure(site, "paired", costs[2]), i, 1,
			    costs[2] / former);
		sample_commit(site, i);
	}
}

TEST(windows_find_what_the_whole_history_does)
{
	g_auto(SampleSite) site;
	const guint count = 240, width = 30;

	sample_site_init(&site, 8);
	measure_random_history(&site, count);

	g_autoptr(Window) all = window_of_all(sample_analyse(&site));
	g_autofree char *whole = describe_steps(all);
	g_autoptr(GString) parts = g_string_new(NULL);

	for (guint end = count; end > 0; end -= width) {
		g_autoptr(Window) window = window_new(site.analysis, range_ending(end, width));
		g_autofree char *part = describe_steps(window);

		g_string_append(parts, part);
	}
	assert_true(strstr(whole, "jobs") && strstr(whole, "paired"));
	assert_string_equal(parts->str, whole);
}

/* Whether a fresh analysis could get the first commit's summary with its runs gone. */
static bool is_recalled(SampleSite *site, Span file)
{
	g_autofree char *slug = revision_slug(commit_id(1).text);
	g_autofree char *path = g_build_filename("rev", slug, SUMMARY_FILE, NULL);
	g_autoptr(Analysis) fresh = analysis_new(site->history, NULL, ANALYSIS_FROM_SUMMARIES);

	assert_true(derived_write(site->store, path, file, NULL));
	return analysis_summary(fresh, site->history->entries->pdata[0])->count == 50;
}

TEST(a_wide_revision_is_known_from_its_summary_unless_that_is_damaged)
{
	g_auto(SampleSite) site;

	sample_site_init(&site, 9);
	measure_suite(&site, 50, 1, 1, 1);
	sample_analyse(&site);

	const Entry *entry = site.history->entries->pdata[0];
	g_autoptr(GBytes) file = analysis_pack_summary(site.analysis, entry);
	g_autoptr(GString) damaged =
		g_string_new_len(g_bytes_get_data(file, NULL), (gssize)g_bytes_get_size(file));
	g_autofree char *runs = g_build_filename(site.directory, "data", NULL);

	analysis_release(site.analysis, entry);
	assert_true(directory_remove(runs, NULL));
	assert_true(is_recalled(&site, span_of_bytes(file)));
	damaged->str[damaged->len / 2] ^= 1;
	assert_false(is_recalled(&site, span_of_string(damaged)));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(pairs_flag_one_commit_on_runners_of_any_speed),
		cmocka_unit_test(a_chained_trend_follows_the_code_and_keeps_the_raw_values),
		cmocka_unit_test(
			an_excerpt_has_the_chained_values_of_a_trend_that_dropped_its_points),
		cmocka_unit_test(a_revision_without_pairs_does_not_break_the_chain),
		cmocka_unit_test(two_revisions_are_compared_through_the_pairs_between_them),
		cmocka_unit_test(twenty_small_commits_are_reported_once_as_creep),
		cmocka_unit_test(creep_shows_in_the_pairs_with_parents_alone),
		cmocka_unit_test(pairs_overrule_a_lasting_change_of_runner),
		cmocka_unit_test(a_change_of_toolchain_is_marked_and_blamed_on_no_commit),
		cmocka_unit_test(
			a_whole_suite_that_moves_is_said_once_and_hides_no_benchmark_that_moved_further),
		cmocka_unit_test(windows_find_what_the_whole_history_does),
		cmocka_unit_test(a_wide_revision_is_known_from_its_summary_unless_that_is_damaged),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
