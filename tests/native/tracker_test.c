/* The tracker, on processes that exist only as events. */
#include "fold/native/tracker.h"

#include "core/model/unit.h"
#include "tests/lib/unit.h"

/* Beyond the largest pid_max, so that no real process has left a map with this number. */
#define PID 5000000
#define STACK_START 0x70000
#define WORDS(...) \
	((Span){ (const char *)(uint64_t[]){ __VA_ARGS__ }, sizeof((uint64_t[]){ __VA_ARGS__ }) })

static void map(Tracker *tracker, pid_t pid, uint64_t start, uint64_t length, const char *path)
{
	tracker_on_map(tracker, pid,
		       &(MapEvent){ .start = start, .length = length, .path = span_of(path) });
}

/* A process called "app", with anonymous code from 0x1000 to 0x2000. */
static Tracker *start(void)
{
	Tracker *tracker = tracker_new(&(ReadOptions){ .addresses = true }, false, NULL);

	tracker_add_column(tracker, "cpu", UNIT_NANOSECONDS);
	tracker_on_name(tracker, PID, PID, SPAN("app"), true);
	map(tracker, PID, 0x1000, 0x1000, "//anon");
	return tracker;
}

static void sample_leaf(Tracker *tracker, pid_t pid, pid_t tid, uint64_t address)
{
	tracker_on_chains(tracker,
			  &(ChainSample){ .snapshot = { .pid = pid, .tid = tid, .weight = 1 },
					  .user_chain = WORDS(address),
					  .is_flat = true });
}

/* A sample at 0x1100, whose frame pointer points at the start of `stack`. */
static void sample_stack(Tracker *tracker, Span stack, Span chain)
{
	ChainSample sample = { .snapshot = { .pid = PID, .tid = PID, .stack = stack, .weight = 1 },
			       .has_registers = true,
			       .user_chain = chain };

	sample.snapshot.registers.pc = 0x1100;
	registers_set(&sample.snapshot.registers, ARCH_STACK_POINTER, STACK_START);
	registers_set(&sample.snapshot.registers, ARCH_FRAME_POINTER, STACK_START);
	tracker_on_chains(tracker, &sample);
}

static Quality expect_stacks(Tracker *tracker, const char *expected)
{
	g_autoptr(Profile) profile = profile_new();

	assert_true(tracker_finish(tracker, profile, NULL));
	assert_folded(profile, expected);
	return profile_quality(profile);
}

TEST(a_new_mapping_cuts_the_one_that_it_overlaps)
{
	g_autoptr(Tracker) tracker = start();

	map(tracker, PID, 0x10000, 0x3000, "/absent/old.so");
	map(tracker, PID, 0x11000, 0x1000, "/absent/new.so");
	for (uint64_t address = 0x10010; address < 0x14000; address += 0x1000)
		sample_leaf(tracker, PID, PID, address);
	expect_stacks(tracker, "app;[new.so <10>] 1\napp;[old.so <10>] 1\napp;[old.so <2010>] 1\n"
			       "app;[unknown <13010>] 1\n");
}

TEST(fork_copies_the_mappings_and_exec_drops_them)
{
	g_autoptr(Tracker) tracker = start();

	tracker_on_fork(tracker, PID + 1, PID + 1, PID, PID);
	sample_leaf(tracker, PID + 1, PID + 1, 0x1001);
	tracker_on_name(tracker, PID + 1, PID + 1, SPAN("new name"), true);
	sample_leaf(tracker, PID + 1, PID + 1, 0x1002);
	sample_leaf(tracker, PID, PID, 0x1003);
	expect_stacks(tracker,
		      "app;[JIT <1001>] 1\napp;[JIT <1003>] 1\nnew_name;[unknown <1002>] 1\n");
}

TEST(a_reused_pid_starts_afresh)
{
	g_autoptr(Tracker) tracker = start();

	tracker_on_fork(tracker, PID + 1, PID + 1, PID, PID);
	tracker_on_fork(tracker, PID + 1, PID + 2, PID + 1, PID + 1);
	map(tracker, PID + 1, 0x5000, 0x1000, "/absent/old.so");
	tracker_on_exit(tracker, PID + 1, PID + 2);
	tracker_on_exit(tracker, PID + 1, PID + 1);
	tracker_on_fork(tracker, PID + 1, PID + 1, PID, PID);
	sample_leaf(tracker, PID + 1, PID + 1, 0x5000);
	expect_stacks(tracker, "app;[unknown <5000>] 1\n");
}

TEST(exited_processes_are_forgotten_but_threads_outlive_their_leader)
{
	g_autoptr(Tracker) tracker = start();

	tracker_on_fork(tracker, PID, PID + 1, PID, PID);
	tracker_on_exit(tracker, PID, PID);
	for (pid_t pid = PID + 2; pid < PID + 1002; pid++) {
		tracker_on_fork(tracker, pid, pid, PID, PID + 1);
		tracker_on_exit(tracker, pid, pid);
	}
	sample_leaf(tracker, PID, PID + 1, 0x1001);
	sample_leaf(tracker, PID + 1001, PID + 1001, 0x1002);
	sample_leaf(tracker, PID + 2, PID + 2, 0x1003);
	expect_stacks(tracker,
		      ":5000002;[unknown <1003>] 1\napp;[JIT <1001>] 1\napp;[JIT <1002>] 1\n");
}

TEST(the_kernels_chain_goes_on_where_the_snapshot_ends)
{
	g_autoptr(Tracker) tracker = start();

	map(tracker, PID, 0x3000, 0x1000, "/absent/libc.so.6");
	sample_stack(tracker, WORDS(STACK_START + 0x9000, 0x1201),
		     WORDS(0x1100, 0x1201, 0x1301, 0x3001, 0xdead0000));

	Quality quality = expect_stacks(
		tracker, "app;[libc.so.6 <0>];[JIT <1300>];[JIT <1200>];[JIT <1100>] 1\n");
	assert_true(quality.truncated == 0);
}

TEST(a_loop_of_frame_pointers_ends)
{
	g_autoptr(Tracker) tracker = start();

	sample_stack(tracker, WORDS(STACK_START, 0x1201), WORDS(0x1100, 0x1201, 0x1201, 0x1201));
	expect_stacks(tracker, "app;[truncated];[JIT <1200>];[JIT <1100>] 1\n");
}

TEST(quality_counts_lost_truncated_and_unnamed_samples)
{
	g_autoptr(Tracker) tracker = start();

	for (int i = 0; i < 3; i++)
		sample_leaf(tracker, PID, PID, 0x1100);
	sample_stack(tracker, SPAN(""), SPAN(""));
	tracker_on_lost(tracker, 12);

	Quality quality =
		expect_stacks(tracker, "app;[JIT <1100>] 3\napp;[truncated];[JIT <1100>] 1\n");
	assert_true(quality.lost == 0.75 && quality.truncated == 0.25 && quality.unnamed == 1);
}

TEST(the_first_weight_with_samples_is_the_default)
{
	g_autoptr(Tracker) tracker = start();
	g_autoptr(Profile) profile = profile_new();
	ChainSample sample = { .snapshot = { .pid = PID, .tid = PID, .weight = 7 },
			       .user_chain = WORDS(0x1100) };
	ColumnId samples;

	sample.snapshot.column = tracker_add_column(tracker, "faults", "faults");
	tracker_on_chains(tracker, &sample);
	assert_true(tracker_finish(tracker, profile, NULL));
	assert_string_equal(profile_main_column(profile)->name, "faults");
	assert_true(profile_find_column(profile, "samples", &samples));
	assert_int_equal(profile_column(profile, samples)->total, 1);
}

TEST(the_symbols_of_another_kernel_are_not_used)
{
	g_autoptr(Tracker) tracker = start();

	tracker_origin(tracker)->kernel_release = g_strdup("2.6.0");
	tracker_on_chains(tracker, &(ChainSample){ .snapshot = { .weight = 1 },
						   .kernel_chain = WORDS(0xffffffff81000100) });
	expect_stacks(tracker, "swapper;[[kernel.kallsyms] <ffffffff81000100>] 1\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_new_mapping_cuts_the_one_that_it_overlaps),
		cmocka_unit_test(fork_copies_the_mappings_and_exec_drops_them),
		cmocka_unit_test(a_reused_pid_starts_afresh),
		cmocka_unit_test(exited_processes_are_forgotten_but_threads_outlive_their_leader),
		cmocka_unit_test(the_kernels_chain_goes_on_where_the_snapshot_ends),
		cmocka_unit_test(a_loop_of_frame_pointers_ends),
		cmocka_unit_test(quality_counts_lost_truncated_and_unnamed_samples),
		cmocka_unit_test(the_first_weight_with_samples_is_the_default),
		cmocka_unit_test(the_symbols_of_another_kernel_are_not_used),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
