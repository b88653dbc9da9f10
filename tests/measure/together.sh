#!/usr/bin/env bash
# Real programs in pairs: when they run together, what makes them take turns, and what is caught.
# shellcheck disable=SC2016
. "$(dirname "$0")/lib.sh"

# two_commits OLD NEW: each is the arguments of ./act, which does what they say, in order.
two_commits() {
	require cc
	[ -e "$scratch/act" ] || cc -O1 -pthread -o "$scratch/act" "$FIXTURES/measure/act.c"
	new_project
	cp "$scratch/act" project
	echo "$1" >project/steps
	commit_version old
	echo "$2" >project/steps
	commit_version new
	configure <<-'END'
		[bench "b"]
		command = xargs -a steps ./act
		collector = none
		warmup = 0
	END
}

compare() {
	expect_exit 0 flame compare old new --run --format json "$@"
}

row() {
	jq -r --arg metric "$1" ".rows[] | select(.metric == \$metric) | .$2" stdout
}

test_one_busy_core_is_shared_and_waiting_for_it_is_not_counted() {
	# Starting takes some milliseconds, which must not count for much.
	two_commits 'spin 80' 'spin 120'
	compare --runs 8 -c 'bench.b.command=./act $(cat steps)' --pairing together
	expect_contains stderr '8 pairs together on one core'
	expect_equal "$(row cpu verdict)" regressed
	expect_between "$(row cpu change)" 0.4 0.55
	# On the clock, the sides would take 160 and 200 ms.
	expect_between "$(row wall change)" 0.33 0.65
	expect_equal "$(runs '.metrics.cpu.values | length' | xargs)" '3 3'
}

test_a_new_sleep_is_caught_in_the_wall_time_alone() {
	two_commits 'spin 20' 'spin 20 sleep 60'
	compare --runs 12 -c metric.cpu.threshold=30%
	expect_equal "$(row wall verdict) $(row cpu verdict)" 'regressed unchanged'
}

test_lost_parallelism_is_caught_in_turns() {
	[ "$(nproc)" -gt 1 ] || skip 'there is only one core'
	two_commits 'threads 40' 'spin 80'
	compare --runs 12 -c metric.cpu.threshold=30%
	expect_contains stderr 'in turns, because it uses several cores'
	expect_equal "$(row wall verdict) $(row cpu verdict)" 'regressed unchanged'
}

test_sides_that_fail_beside_each_other_take_turns() {
	two_commits "claim $PWD/lock spin 30" "claim $PWD/lock spin 45"
	compare --runs 6 --pairing together
	expect_contains stderr 'in turns, because it failed when both sides ran at once'
	expect_equal "$(row cpu verdict) $(runs .status | xargs)" 'regressed ok ok'
}

test_sides_that_wait_for_one_lock_take_turns() {
	two_commits "lock $PWD/lock spin 40" "lock $PWD/lock spin 40"
	touch -d 2001-01-01 lock
	compare --runs 6 --pairing together
	expect_contains stderr 'in turns, because the sides wait for each other'
}

test_sides_that_write_to_one_file_take_turns() {
	use_real_clock
	two_commits "write $PWD/file spin 40" "write $PWD/file spin 40"
	compare --runs 2
	expect_contains stderr 'in turns, because both sides write to one file'
	SHARED=$PWD compare --runs 2 -c 'bench.b.command=cat version >"$SHARED/brief"; rm "$SHARED/brief"; exec ./act spin 40'
	expect_contains stderr 'in turns, because both sides write to one file'
}

# The server of the second side would die unseen, and leave the first to answer for both.
test_each_side_has_its_server_to_itself() {
	two_commits 100 150
	configure <<-'END'
		[bench "b"]
		setup = (./act claim "$TRACE.port" sleep 600000 || :) &
		    echo "up $(cat version)" >>"$TRACE"; cp steps "$TRACE.answer"
		command = echo "BenchmarkAsk 1 $(cat "$TRACE.answer") ns/op"
		results = stdout
	END
	compare --runs 6
	expect_contains stderr 'because each side needs its setup to itself'
	expect_equal "$(row time verdict) $(row time 'change * 100 | round')" 'regressed 50'
}

test_setups_that_write_to_one_file_are_repeated_for_each_turn() {
	use_real_clock
	two_commits 100 150
	configure <<-'END'
		[bench "b"]
		setup = cp steps "$TRACE.input"
		command = echo "BenchmarkRead 1 $(cat "$TRACE.input") ns/op"
		results = stdout
	END
	compare --runs 6
	expect_equal "$(row time verdict) $(row time 'change * 100 | round')" 'regressed 50'
}

# A neighbour takes half of the one core, and every third figure is the undisturbed one.
test_a_harness_that_waited_for_a_core_runs_again_and_its_least_time_counts() {
	two_commits 1000 1050
	configure <<-'END'
		[bench "b"]
		command = ./act spin 60; echo >>count; set -- $(wc -l <count) $(cat steps)
		    echo "BenchmarkTime 1 $(($2 + $1 % 3 * $1 * 100)) ns/op"
		results = stdout
	END
	taskset -cp "$(taskset -cp $BASHPID | grep -oE '[0-9]+$')" $BASHPID
	"$scratch/act" spin 60000 &
	end_with_test $!
	compare
	expect_contains stderr '6 of them ran again'
	expect_equal "$(row time verdict) $(row time 'change * 1000 | round')" 'regressed 50'
	expect_equal "$(runs '.pairs[]?.metrics.time.after | unique[]')" 1050
}

run_tests
