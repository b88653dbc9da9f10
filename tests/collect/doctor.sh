#!/usr/bin/env bash
# doctor says what is missing, how to mend it, and how noisy the machine is.
. "$(dirname "$0")/lib.sh"

test_each_missing_program_comes_with_its_fix() {
	mkdir bin
	ln -s /bin/true bin/heaptrack
	expect_exit 0 env PATH="$PWD/bin" "$FLAMEDEX_BUILD/flamedex" doctor
	grep -q "^  ok  *heaptrack .*($PWD/bin/heaptrack)" stdout
	grep -q '^  missing  *callgrind .*apt-get install valgrind' stdout
	grep -q '^  missing  *git .*apt-get install git' stdout
	expect_lacks stdout 'install tar'
	grep -q 'equal work varies by [0-9.]*%' stdout
}

test_a_seccomp_filter_is_named_as_the_cause() {
	build deny
	# LeakSanitizer needs ptrace itself.
	ASAN_OPTIONS=detect_leaks=0 expect_exit 0 ./deny both flamedex doctor
	grep -q '^  missing  *perf events .*seccomp.*--cap-add PERFMON' stdout
	grep -q '^  missing  *ptrace ' stdout
}

test_an_unprivileged_user_learns_how_to_see_the_kernel() {
	require_working 'perf events'
	[ "$(cat /proc/sys/kernel/perf_event_paranoid)" = 2 ] || skip 'perf_event_paranoid is not 2'
	drop_privileges
	expect_exit 0 "${unprivileged[@]}" ./flamedex doctor
	grep -q '^  limited  *kernel .*sysctl kernel.perf_event_paranoid=1' stdout
}

test_fixed_work_gives_a_detectable_change_for_both_clocks() {
	expect_exit 0 flamedex doctor --noise --runs 5
	expect_equal "$(grep -cE '^  (wall|cpu) .* [0-9.]+% +[0-9.]+% +[0-9]+$' stdout)" 2
}

test_a_command_whose_work_varies_hides_small_changes() {
	# Its three amounts of work are eightfold apart, which no load can blur.
	# shellcheck disable=SC2016
	flamedex doctor --noise --runs 6 -- sh -c \
		'echo >>runs; i=$((400 << $(wc -l <runs) % 3 * 3)); while [ $i -gt 0 ]; do i=$((i - 1)); done' >table
	expect_equal "$(wc -l <runs)" 7
	expect_between "$(awk '$1 == "cpu" { print $5 + 0 }' table)" 20 100000
}

test_a_command_that_fails_gives_no_figure() {
	expect_exit 3 flamedex doctor --noise -- false
	expect_contains stderr 'false exited with 1'
	[ ! -s stdout ]
}

run_tests
