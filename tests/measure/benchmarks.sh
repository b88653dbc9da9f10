#!/usr/bin/env bash
# What a [bench] section's keys do.
. "$(dirname "$0")/lib.sh"

one_commit() {
	new_project
	commit_version v1
}

test_hooks_surround_the_runs_and_the_warm_up_does_not_count() {
	one_commit
	configure <<-'END'
		[bench "b"]
		setup = echo setup >>"$TRACE"
		prepare = echo prepare >>"$TRACE"
		command = echo run >>"$TRACE"
		profile-command = echo profile >>"$TRACE"
		teardown = echo teardown >>"$TRACE"
		collector = none
		runs = 2
	END
	flame run
	expect_equal "$(xargs <trace)" 'setup prepare run prepare run prepare run prepare profile teardown'
	expect_equal "$(runs '.metrics.wall.values | length')" 2
	expect_equal "$(runs '.contention >= 1')" true
}

test_a_warning_about_a_share_of_the_samples_is_given_once() {
	require cc
	new_project
	cat >project/app.c <<-'END'
		static volatile unsigned long sink;
		void work(long rounds)
		{
			while (rounds--)
				sink = sink * 31 + 7;
		}
		static void hidden(long rounds)
		{
			while (rounds--)
				sink = sink * 37 + 1;
		}
		int main(void)
		{
			work(ROUNDS);
			hidden(40000000);
		}
	END
	commit_version 0
	commit_version 20000000
	configure <<-'END'
		[build]
		command = cc -s -rdynamic -DROUNDS=$(cat version) -o app app.c
		[bench "b"]
		command = ./app
		warmup = 0
		runs = 1
	END
	flame run --no-pair HEAD~ HEAD 2>stderr
	expect_equal "$(grep -c '% of the samples end in code with no name' stderr)" 1
}

test_a_pid_file_turns_the_profile_from_the_client_to_the_server() {
	require cc
	new_project
	write_program 100000000000
	commit_all program
	configure <<-'END'
		[build]
		command = make
		[bench "b"]
		setup = ./app & echo $! >app.pid
		    until grep -qx app /proc/$!/comm; do sleep 0.02; done
		command = echo '[{"name": "b", "unit": "req/s", "value": 7}]'
		results = stdout
		# It lasts until the server has had ten more clock ticks.
		profile-command = ticks() { cut -d ' ' -f 14 "/proc/$(cat app.pid)/stat"; }
		    enough=$(($(ticks) + 10))
		    until [ "$(ticks)" -ge $enough ]; do sleep 0.02; done
		pid-file = app.pid
	END
	flame run -c project.images=1
	expect_equal "$(runs '.metrics.throughput.values[0]')" 7
	gzip -dc project/flamedex-site/rev/*/*.folded.gz >stacks
	expect_contains stacks 'main;work'
	expect_equal "$(cut -d ';' -f 1 stacks | sort -u)" app
	expect_exit 2 flame run -c bench.b.collector=callgrind
	expect_contains stderr 'cannot sample a running process'
}

test_a_profile_that_cannot_be_had_fails_the_run() {
	one_commit
	configure <<-'END'
		[bench "no server"]
		command = true
		pid-file = absent.pid
		runs = 1
		[bench "ended server"]
		setup = sh -c 'echo $$ >ended.pid'
		command = true
		pid-file = ended.pid
		runs = 1
		[bench "no file"]
		command = echo 'BenchmarkSort 1 9 ns/op' >result.txt
		profile-command = true
		collector = none
		results = result.txt
	END
	expect_exit 3 flame run
	expect_lines <(runs 'select(.status == "failed") | .message' | sed 's/[0-9]\+/N/') \
		"it has no profile: absent.pid holds no process id; have 'setup' write the server's there" \
		'it has no profile: no process N is running' \
		'the profile-command left no profile: it wrote no file that matches result.txt'
}

test_variants_and_parameters_reach_commands_as_variables() {
	one_commit
	configure <<-'END'
		[build]
		command = echo "$MODE" >mode
		[variant "fast"]
		env.MODE = -O2
		[variant "debug"]
		env.MODE = -O0
		[bench "b"]
		command = sh -c 'echo "$1 $2 $3" >>"$TRACE"' sh "$(cat mode)" "$PARAM_BLOCK_SIZE" "$PARAM_TEXT$END"
		param.block-size = 1,
		    16
		param.text = $(touch injected); `x` 'a
		env.END = !
		collector = none
		warmup = 0
		runs = 1
	END
	flame run
	text="\$(touch injected); \`x\` 'a!"
	expect_lines trace "-O2 1 $text" "-O2 16 $text" "-O0 1 $text" "-O0 16 $text"
	expect_equal "$(find . -name injected)" ''
	: >trace
	flame run --variant debug --param block-size=16,64 --env ci
	expect_lines trace "-O0 16 $text" "-O0 64 $text"
	expect_equal "$(runs 'select(.env == "ci") | .variant + .params["block-size"]' | xargs)" 'debug16 debug64'
}

test_a_plain_command_runs_without_a_shell_and_keeps_its_words() {
	new_project
	cat >project/show <<-'END'
		#!/bin/sh
		printf '[%s]' "$@" "$(tr '\0' '\n' </proc/$PPID/cmdline | head -n 1)" "$(cat)" >>"$TRACE"
	END
	chmod +x project/show
	commit_version v1
	configure <<-'END'
		[bench "b"]
		command = ./show "$PARAM_WORDS" '' $PARAM_WORDS ver*
		param.words = a b
		collector = none
		warmup = 0
		runs = 1
	END
	echo typed | flame run
	expect_equal "$(cat trace)" '[a b][][a][b][version][flamedex-keeper][]'
}

test_each_way_of_failing_is_stored_and_the_other_benchmarks_go_on() {
	one_commit
	configure <<-'END'
		[bench "exit"]
		command = false
		    echo never >>"$TRACE"
		teardown = echo teardown >>"$TRACE"
		[bench "missing"]
		command = no-such-program
		[bench "setup"]
		setup = exit 4
		command = echo never >>"$TRACE"
		[bench "slow"]
		command = sleep 100
		timeout = 50ms
		[bench "stale"]
		command = true
		results = version
		[bench "words"]
		command = echo nothing of use
		results = stdout
		[bench "working"]
		command = true
		collector = none
		runs = 1
	END
	expect_exit 3 flame run
	expect_contains stderr '6 of 7 runs failed'
	expect_lines trace teardown
	runs '[.benchmark, .status, (.message // "")[:62]] | join(": ")' | sed 's/\(stdout\).*/\1/' >stored
	expect_lines stored 'exit: failed: exited with 1' 'missing: failed: exited with 127' \
		'setup: failed: the setup exited with 4' 'slow: timeout: timed out after 0.05 s' \
		'stale: failed: its results cannot be read: it wrote no file that matches vers' \
		'words: failed: its results cannot be read: stdout' 'working: ok: '
}

test_results_are_read_from_standard_output_of_every_run() {
	one_commit
	configure <<-'END'
		[bench "tool"]
		command = echo >>"$TRACE"
		    echo "BenchmarkSort 1000 $(wc -l <"$TRACE")00 ns/op"
		    echo "BenchmarkHash 1000 7 ns/op"
		param.size = 5
		results = stdout
		runs = 2
	END
	flame run
	runs '[.benchmark, .params.size, .metrics.time.values[]] | join(" ")' >stored
	expect_lines stored 'BenchmarkHash 5 7 7' 'BenchmarkSort 5 100 200'
	expect_exit 0 flame run
	expect_contains stderr 'skipping 1 measurement'
}

test_results_and_profiles_are_read_from_the_files_that_a_run_wrote() {
	new_project
	mkdir project/out
	echo 'BenchmarkCommitted 1 1 ns/op' >project/out/old.txt
	commit_version v1
	configure <<-'END'
		[bench "tool"]
		command = echo "BenchmarkSort 1 $PARAM_N ns/op" >>out/new.txt
		profile-command = echo "main;sort ($PWD/sort.py) $PARAM_N" >tool.folded
		collector = none
		param.n = 3, 4
		results = out
		    *.folded
	END
	FLAMEDEX_CACHE="$PWD/odd [cache]*" flame run
	runs '[.benchmark, .metrics.time.values[], .profiles[].name] | join(" ")' >stored
	expect_lines stored 'BenchmarkSort 3 cpu' 'BenchmarkSort 4 cpu'
	flame show >shown
	expect_contains shown 'sort (sort.py)'
}

test_a_file_that_is_rewritten_at_once_to_the_same_size_is_a_result() {
	one_commit
	configure <<-'END'
		[bench "tool"]
		prepare = echo "BenchmarkSort 1 0 ns/op" >out.txt
		command = echo "BenchmarkSort 1 5 ns/op" >out.txt
		results = out.txt
		runs = 5
	END
	flame run
	expect_equal "$(runs '.metrics.time.values | join(" ")')" '5 5 5 5 5'
}

test_files_beside_printed_results_may_be_the_profile_commands_alone() {
	one_commit
	configure <<-'END'
		[bench "tool"]
		command = echo "BenchmarkSort 1 5 ns/op"
		profile-command = echo "BenchmarkSort 1 9 ns/op"; echo "main;sort 3" >cpu.folded
		collector = none
		results = stdout
		    cpu.folded
	END
	flame run
	expect_equal "$(runs '[.benchmark, .metrics.time.values[], .profiles[].name] | join(" ")')" 'BenchmarkSort 5 cpu'
}

# write_go_project ROUNDS: `scan` takes that many rounds, and `hash` a thousand.
write_go_project() {
	echo 'module example.org/cart.v2' >project/go.mod
	cat >project/cart_test.go <<-END
		package cart_test
		import "testing"
		var sink int
		//go:noinline
		func scan() { for i := 0; i < $1; i++ { sink = sink*31 + i } }
		//go:noinline
		func hash() { for i := 0; i < 1000; i++ { sink = sink*37 + i } }
		func BenchmarkParse(b *testing.B) { for i := 0; i < b.N; i++ { scan() } }
		func BenchmarkParseKey(b *testing.B) { for i := 0; i < b.N; i++ { hash() } }
		func BenchmarkSizes(b *testing.B) {
			for _, size := range []string{"1", "2"} {
				b.Run(size, func(b *testing.B) { for i := 0; i < b.N; i++ { hash() } })
			}
		}
	END
}

test_go_benchmarks_get_their_own_part_of_its_profile_for_one_operation() {
	require go
	new_project
	write_go_project 1000 && commit_all fast
	write_go_project 20000 && commit_all slow
	configure <<-'END'
		[build]
		command = go test -c -o cart.test
		[bench "go"]
		command = ./cart.test -test.bench . -test.benchtime 20x
		# On a busy machine, preemption would draw many of the samples to itself.
		env.GODEBUG = asyncpreemptoff=1
		profile-command = ./cart.test -test.bench . -test.benchtime 150ms -test.cpuprofile cpu.pprof
		collector = none
		results = stdout
		    cpu.pprof
	END
	export GOCACHE=${GOCACHE:-$scratch/go}
	flame run --no-pair fast slow
	runs 'select(.revision.subject == "slow") | [.benchmark, .profiles[].name] | join(" ")' |
		sed 's/.*v2\.//' | uniq >stored
	expect_lines stored 'BenchmarkParse cpu' 'BenchmarkParseKey cpu' BenchmarkSizes 'go cpu'
	flame compare fast slow --bench '*Parse' --format json | jq '.rows[0]' >row
	expect_equal "$(jq -r '.functions[0].name | sub(".*[.]"; "")' row)" scan
	expect_between "$(jq '.profile.before / .before' row)" 0.99 1.01
	expect_between "$(jq '.profile.after / .after' row)" 0.99 1.01
	expect_lacks <(flame compare fast slow --bench '*Parse' --top 0 --format json) .hash
}

test_so_they_do_in_an_import_and_when_there_is_only_one() {
	require go
	new_project
	write_go_project 20000 && commit_all only
	export GOCACHE=${GOCACHE:-$scratch/go}
	configure <<-'END'
		[bench "go"]
		command = go test -bench 'Parse$' -benchtime 100x
		profile-command = go test -bench 'Parse$' -benchtime 150ms -cpuprofile cpu.pprof
		collector = none
		results = stdout
		    cpu.pprof
	END
	flame run
	env -C project go test -bench Parse -benchtime 150ms -cpuprofile cpu.pprof >project/go.txt
	flame import --rev HEAD go.txt cpu.pprof
	runs 'select(.metrics.time) | .profiles[0].summary.total / .metrics.time.values[0] * 100 | round' >shares
	expect_lines shares 100 100 100
}

test_callgrind_counts_instructions_twice_after_a_warm_up() {
	require cc make valgrind
	new_project
	write_program 100000
	commit_all program
	configure <<-'END'
		[build]
		command = make
		[bench "app"]
		prepare = echo run >>"$TRACE"
		command = ./app
		collector = callgrind
	END
	flame run
	expect_lines trace run run run
	expect_equal "$(runs '[.collector, (.metrics | keys[]), .profiles[].name] | join(" ")')" 'callgrind instructions callgrind'
	expect_between "$(runs '.metrics.instructions.values[0]')" 500000 2000000
}

run_tests
