#!/usr/bin/env bash
# Our own sampler, on perf events and on ptrace.
# shellcheck disable=SC2016 # the shell commands that are recorded expand their own variables
. "$(dirname "$0")/lib.sh"

expect_whole_stacks() {
	expect_between "$(share "$1" '^split;(_start;.*;main|.*clone3?;.*);work;(heavy|light);spin' ';spin[; ]')" 99 100
}

test_a_three_to_one_split_shows_without_frame_pointers() {
	require_working 'perf events'
	build split
	expect_exit 0 flamedex record -o out.folded -- ./split 400
	expect_split out.folded
	expect_whole_stacks out.folded
	expect_lacks stderr ptrace
	# The weights are nanoseconds.
	expect_between "$(weight out.folded .)" 3e8 8e8
}

test_threads_and_child_processes_are_followed() {
	build split
	for collector in native ptrace; do
		require_working ptrace
		flamedex record --collector $collector -o out.folded -- sh -c './split 100 2; ./split 200; :'
		expect_between "$(share out.folded ';main;work' ';work')" 35 65
		expect_whole_stacks out.folded
	done
}

test_frame_pointers_can_be_used_instead() {
	require_working 'perf events'
	build split -O0 -fno-omit-frame-pointer
	flamedex record --call-graph fp -o out.folded -- ./split 300
	expect_split out.folded
	expect_between "$(share out.folded ';main;work;(heavy|light);spin' ';spin[; ]')" 95 100
}

test_time_in_the_kernel_has_its_frames() {
	require_working 'perf events'
	grep -q '^  ok  *kernel ' "$FLAMEDEX_DOCTOR" || skip 'the kernel may not be sampled'
	flamedex record -o out.folded -- dd if=/dev/urandom of=/dev/null bs=1M count=40
	expect_between "$(share out.folded '^dd;.*;vfs_read;' .)" 50 100
}

test_the_frequency_sets_the_number_of_samples() {
	require_working 'perf events'
	build split
	expect_exit 0 flamedex record --frequency 100 -o out.folded -- ./split 300
	expect_between "$(sed -n 's/.* in \([0-9]*\) samples/\1/p' stderr)" 20 60
}

test_an_unprivileged_user_gets_whole_stacks_from_smaller_rings() {
	require_working 'perf events'
	[ "$(cat /proc/sys/kernel/perf_event_paranoid)" = 2 ] || skip 'perf_event_paranoid is not 2'
	[ "$(id -u)" = 0 ] || skip "other tests may be using this user's locked memory"
	build split
	drop_privileges
	ulimit -l 64
	expect_exit 0 "${unprivileged[@]}" ./flamedex -vv record -F 499 -o out.folded -- ./split 600
	expect_contains stderr 'rings of 512 KiB'
	expect_lacks stderr 'could not be decoded'
	expect_lacks stderr ptrace
	expect_split out.folded 15
	expect_whole_stacks out.folded
}

test_unsampled_cpu_time_is_reported() {
	require_working 'perf events'
	[ "$(cat /proc/sys/kernel/perf_event_paranoid)" = 2 ] || skip 'perf_event_paranoid is not 2'
	build split
	drop_privileges
	expect_exit 0 "${unprivileged[@]}" ./flamedex record -o out.folded -- \
		sh -c './split 20; dd if=/dev/urandom of=/dev/null bs=1M count=100'
	expect_contains stderr '% of the CPU time was sampled'
}

test_samples_that_overflow_the_ring_are_reported_as_lost() {
	require_working 'perf events'
	[ "$(uname -r | cut -d . -f 1)" -ge 6 ] || skip 'before Linux 6.0, a last loss goes untold'
	build split
	# The command's parent is its keeper, whose parent is flamedex.
	start flamedex record -F 5000 --call-graph dwarf,65528 -o out.folded -- sh -c '
		read -r _ _ _ flamedex _ </proc/$PPID/stat
		kill -STOP $flamedex; ./split 300; kill -CONT $flamedex' 2>stderr
	wait_until test -e out.folded
	expect_contains stderr '% of the samples were lost'
}

test_ptrace_stands_in_where_a_seccomp_filter_denies_perf_events() {
	require_working ptrace
	build split
	build deny
	drop_privileges
	expect_exit 0 "${unprivileged[@]}" ./deny perf \
		./flamedex record --collector native -o out.folded -- ./split 600
	expect_contains stderr 'perf events are denied: a seccomp filter'
	expect_contains stderr 'Sampling with ptrace instead'
	expect_split out.folded 15
	expect_whole_stacks out.folded
}

test_with_both_denied_the_command_is_not_run() {
	build deny
	# LeakSanitizer needs ptrace itself.
	ASAN_OPTIONS=detect_leaks=0 expect_exit 3 ./deny both flamedex record -o out.folded -- touch ran
	expect_contains stderr 'perf events are denied'
	expect_contains stderr 'ptrace is denied'
	[ ! -e ran ]
}

test_ptrace_does_not_pile_samples_on_system_calls_when_cpus_are_scarce() {
	require_working ptrace
	build split
	flamedex record --collector ptrace -o out.folded -- ./split 60 8
	expect_between "$(share out.folded ';spin' .)" 85 100
}

test_wall_time_includes_sleep_and_cuts_no_call_short() {
	require_working ptrace
	[ "$(uname -m)" = x86_64 ] || skip 'epoll_wait is restarted on x86-64 only'
	build waits
	flamedex record --event wall --timeout 60 -o out.folded -- ./waits
	expect_between "$(share out.folded ';main;dozes;' ';main;')" 20 80
	expect_between "$(share out.folded ';main;polls;' ';main;')" 20 80
}

test_ptrace_passes_signals_on_and_respects_job_control() {
	require_working ptrace
	expect_exit 3 flamedex record --event wall --timeout 60 -o out.folded -- sh -c '
		trap "echo caught" USR1; kill -USR1 $$
		(until [ -e stopping ] && grep -q "^State:.[tT]" /proc/$$/status; do sleep 0.05; done
		echo waking; while kill -CONT $$; do sleep 0.1; done) &
		: >stopping; kill -STOP $$; echo woken; kill -KILL $$'
	expect_lines stdout caught waking woken
	expect_contains stderr 'was killed by signal 9'
}

has_threads() {
	grep -q "^Threads:.$2$" "/proc/$1/status"
}

count_waits() {
	awk '/^voluntary_ctxt_switches/ { sum += $2 } END { print sum }' "/proc/$1"/task/*/status
}

has_waited() {
	[ "$(count_waits "$1")" -ge "$2" ]
}

is_traced() {
	grep -q '^TracerPid:.[1-9]' "/proc/$1/status"
}

require_attaching() {
	require_working ptrace
	grep -q '^  ok  *ptrace ' "$FLAMEDEX_DOCTOR" || skip 'ptrace may not attach here'
}

test_every_thread_of_a_running_process_is_sampled() {
	require_attaching
	build split
	start ./split 60000 2
	wait_until has_threads "$started" 3
	for collector in native ptrace; do
		flamedex record --collector $collector --pid "$started" --duration 0.4 -o out.folded
		expect_whole_stacks out.folded
	done
	has_threads "$started" 3
}

test_the_workers_of_a_running_process_are_sampled_too() {
	require_attaching
	build split
	start sh -c './split 60000 & echo $! >worker; wait'
	wait_until test -s worker
	all_started+=("$(cat worker)")
	wait_until grep -qx split "/proc/$(cat worker)/comm"
	flamedex record --pid "$started" --duration 0.3 -o out.folded
	expect_contains out.folded ';work;heavy;spin'
}

test_ctrl_c_ends_the_recording_of_a_process_as_a_success() {
	require_attaching
	start sleep 600
	local sleeper=$started
	wait_until grep -q '(sleep) S' "/proc/$sleeper/stat"
	start flamedex record --pid "$sleeper" --event wall -o out.folded 2>stderr
	wait_until grep -q 'Ctrl-C ends' stderr
	# The sampler waits once between samples.
	wait_until has_waited "$started" $(($(count_waits "$started") + 50))
	kill -INT "$started"
	expect_ended "$started" 0
	expect_contains out.folded nanosleep
	has_threads "$sleeper" 1
}

test_a_process_runs_on_if_flamedex_is_killed() {
	require_attaching
	start sh -c 'until [ -e enough ]; do :; done'
	local program=$started
	start flamedex record --collector ptrace --pid "$program" -o out.folded
	wait_until is_traced "$program"
	kill -KILL "$started"
	wait_until has_ended "$started"
	touch enough
	expect_ended "$program" 0
}

test_a_process_that_cannot_be_sampled_is_explained() {
	sh -c 'echo $$' >gone
	expect_exit 3 flamedex record --pid "$(cat gone)" -o out.folded
	expect_contains stderr "no process $(cat gone) is running"

	[ "$(id -u)" = 0 ] || return 0
	drop_privileges
	start sleep 600
	expect_exit 3 "${unprivileged[@]}" ./flamedex record --pid "$started" --duration 1 -o out.folded
	expect_contains stderr "process $started is another user's"
}

run_tests
