#include "tests/lib/unit.h"

#include "analysis/cause_search.h"
#include "core/model/unit.h"

typedef struct {
	const char *stack; /* "main:3;work:18;qsort": without a line libc's, and "f():3" in a.js */
	int samples;
} Stack;

#define STACKS(...) ((const Stack[]){ __VA_ARGS__, { 0 } })

static GPtrArray *make_side(const Stack *stacks)
{
	GPtrArray *side = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
	Profile *profile = profile_new();

	profile_add_column(profile, "samples", UNIT_SAMPLES);
	for (; stacks->stack; stacks++) {
		NodeId node = PROFILE_ROOT;

		for (Span rest = span_of(stacks->stack), name, line;
		     span_next_field(&rest, ';', &name);) {
			Frame frame = { .name = name, .module = SPAN("libc.so.6") };
			uint64_t number;

			if (span_split_first(name, ':', &name, &line) && span_to_u64(line, &number))
				frame = (Frame){ .name = name,
						 .file = span_ends_with(name, "()") ? SPAN("a.js")
										    : SPAN("a.c"),
						 .line = (uint32_t)number };
			node = profile_child(profile, node, profile_intern(profile, &frame));
		}
		assert_true(profile_add_count(profile, node, 0, stacks->samples, NULL));
	}
	g_ptr_array_add(side, profile);
	return side;
}

/* The hunks end with one of zeros. With NULL there is no diff. */
static Cause find(const Stack *before, const Stack *after, const Hunk *hunks, bool rise)
{
	g_autoptr(GPtrArray) base = make_side(before), head = make_side(after);
	g_autoptr(SourceDiff) diff = hunks ? source_diff_new("base") : NULL;
	const char *file = strstr(before->stack, "()") ? "a.js" : "a.c";
	GArray *list = hunks ? source_diff_add(diff, file, file)->hunks : NULL;

	for (; hunks && hunks->before; hunks++)
		g_array_append_vals(list, hunks, 1);
	return cause_search(&(CauseQuery){ { base, head }, "samples", diff, rise, NAN });
}

#define HUNKS(...) ((const Hunk[]){ __VA_ARGS__, { 0 } })

static void assert_cause(Cause cause, const char *function, uint32_t line, LineChange change)
{
	assert_non_null(cause.function);
	assert_string_equal(cause.function, function);
	assert_int_equal(cause.line, line);
	assert_int_equal(cause.change, change);
}

TEST(a_new_call_is_named_rather_than_the_library_or_its_callback)
{
	const Stack *before =
		STACKS({ "main:90;merge:17;qsort;order:5", 1000 }, { "main:91;scan:40", 3000 });
	const Stack *after =
		STACKS({ "main:91;merge:17;qsort;order:5", 1000 },
		       { "main:91;merge:18;qsort;order:5", 600 }, { "main:92;scan:41", 3000 });
	g_auto(Cause) cause = find(before, after, HUNKS({ 18, 0, 18, 1 }, { 40, 1, 41, 1 }), true);

	assert_cause(cause, "merge", 18, LINE_CHANGED);
	assert_string_equal(cause.spent_in, "qsort");
	assert_true(cause.after - cause.before == 600);

	/* The costlier line above it is touched too. */
	g_auto(Cause) beside = find(before, after, HUNKS({ 17, 1, 17, 2 }), true);
	assert_cause(beside, "merge", 18, LINE_CHANGED);
}

TEST(code_that_only_moved_into_a_new_function_is_innocent)
{
	const Stack *before = STACKS({ "main:90;parse:20", 3000 }, { "main:91;print:60", 1000 });
	const Stack *after =
		STACKS({ "main:95;parse:25;helper:3", 3000 }, { "main:96;print:65", 1700 });
	g_auto(Cause) cause = find(before, after, HUNKS({ 1, 0, 1, 5 }, { 20, 1, 25, 1 }), true);

	assert_cause(cause, "print", 65, LINE_UNCHANGED);
}

TEST(a_loops_bound_answers_for_its_body_though_its_caller_was_touched_too)
{
	const Stack *before = STACKS({ "main:90;scan:11", 1000 }, { "main:99;print:60", 3000 });
	const Stack *after = STACKS({ "main:90;scan:11", 1600 }, { "main:99;print:60", 3000 });
	const Hunk *hunks = HUNKS({ 10, 1, 10, 1 }, { 90, 1, 90, 1 });
	g_auto(Cause) rise = find(before, after, hunks, true);
	g_auto(Cause) fall = find(after, before, hunks, false);

	assert_cause(rise, "scan", 10, LINE_CHANGED);
	assert_cause(fall, "scan", 10, LINE_CHANGED);
}

TEST(a_function_with_only_its_first_line_answers_for_an_edit_in_its_body)
{
	const Stack *before =
		STACKS({ "main():90;scan():10", 1000 }, { "main():90;print():60", 3000 });
	const Stack *after =
		STACKS({ "main():91;scan():10", 1700 }, { "main():91;print():61", 3000 });
	g_auto(Cause) inside = find(before, after, HUNKS({ 35, 0, 35, 1 }), true);

	assert_cause(inside, "scan()", 35, LINE_CHANGED);

	after = STACKS({ "main():91;scan():10", 1700 }, { "main():91;print():60", 3000 });
	g_auto(Cause) elsewhere = find(before, after, HUNKS({ 65, 0, 65, 1 }), true);
	assert_cause(elsewhere, "scan()", 10, LINE_UNCHANGED);
}

TEST(without_a_diff_it_is_the_deepest_own_frame)
{
	g_auto(Cause) cause =
		find(STACKS({ "main:9;load:4;read", 10 }, { "main:8;scan:2", 900 }),
		     STACKS({ "main:9;load:4;read", 400 }, { "main:8;scan:2", 900 }), NULL, true);

	assert_cause(cause, "load", 4, LINE_CHANGE_UNKNOWN);
	assert_contains(cause.note, "is unknown");
}

TEST(a_cost_that_was_hardly_seen_before_is_no_noise)
{
	g_auto(Cause) cause =
		find(STACKS({ "main:9;look:4;strcmp", 2 }, { "main:8;scan:2", 2 }),
		     STACKS({ "main:9;look:4;strcmp", 50 }, { "main:8;scan:2", 2 }), NULL, true);

	assert_cause(cause, "look", 4, LINE_CHANGE_UNKNOWN);
}

TEST(a_slower_machine_or_a_few_samples_name_nothing)
{
	const Hunk *hunks = HUNKS({ 2, 1, 2, 1 });
	g_auto(Cause) even =
		find(STACKS({ "main:8;scan:2", 2000 }, { "main:30;load:24", 2000 }),
		     STACKS({ "main:8;scan:2", 2600 }, { "main:30;load:24", 2600 }), hunks, true);
	g_auto(Cause) few =
		find(STACKS({ "main:8;scan:2", 20 }, { "main:30;load:24", 60 }),
		     STACKS({ "main:8;scan:2", 30 }, { "main:30;load:24", 60 }), hunks, true);

	assert_null(even.function);
	assert_contains(even.note, "stands out");
	assert_null(few.function);
}

static bool is_plain(const Stack *before, const Stack *after)
{
	g_autoptr(GPtrArray) base = make_side(before), head = make_side(after);

	return cause_is_plain(&(CauseQuery){ { base, head }, "samples", NULL, true, NAN });
}

TEST(a_cause_is_plain_only_far_beyond_doubt_and_not_for_a_new_name)
{
	const Stack *before = STACKS({ "main:90;scan:11", 1000 }, { "main:99;print:60", 3000 });
	const Stack *likely = STACKS({ "main:90;scan:11", 1350 }, { "main:99;print:60", 3000 });
	g_auto(Cause) cause = find(before, likely, NULL, true);

	assert_string_equal(cause.function, "scan");
	assert_false(is_plain(before, likely));
	assert_true(is_plain(before,
			     STACKS({ "main:90;scan:11", 1800 }, { "main:99;print:60", 3000 })));
	assert_false(is_plain(before,
			      STACKS({ "main:90;seek:11", 1000 }, { "main:99;print:60", 3200 })));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_new_call_is_named_rather_than_the_library_or_its_callback),
		cmocka_unit_test(code_that_only_moved_into_a_new_function_is_innocent),
		cmocka_unit_test(
			a_loops_bound_answers_for_its_body_though_its_caller_was_touched_too),
		cmocka_unit_test(
			a_function_with_only_its_first_line_answers_for_an_edit_in_its_body),
		cmocka_unit_test(without_a_diff_it_is_the_deepest_own_frame),
		cmocka_unit_test(a_cost_that_was_hardly_seen_before_is_no_noise),
		cmocka_unit_test(a_slower_machine_or_a_few_samples_name_nothing),
		cmocka_unit_test(a_cause_is_plain_only_far_beyond_doubt_and_not_for_a_new_name),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
