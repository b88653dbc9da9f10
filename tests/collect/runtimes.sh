#!/usr/bin/env bash
# Our own sampler on node and the JVM, and what it puts into the environment for them.
. "$(dirname "$0")/lib.sh"

readonly programs=$FIXTURES/runtimes

expect_no_litter() {
	expect_equal "$(find . -name 'isolate-*')" ''
	[ ! -e "/tmp/perf-$(cat pid).map" ]
}

test_javascript_is_named_through_npm_and_nothing_is_left() {
	require node npm
	mkdir 'sub dir'
	cp "$programs/split.js" 'sub dir'
	cat >package.json <<-'END'
		{"scripts": {"bench": "echo $$ >pid; cd 'sub dir'; exec node split.js 2000"}}
	END
	flamedex record -o out.folded -- npm run --silent --no-update-notifier bench
	expect_split out.folded
	expect_contains out.folded ';(anonymous) (split.js);main (split.js);heavy (split.js)'
	expect_no_litter
}

test_interpreted_javascript_is_charged_to_its_function_under_ptrace_too() {
	require node
	require_working ptrace
	flamedex record --collector ptrace -o out.folded -- \
		node --no-opt --no-sparkplug "$programs/split.js" 1000
	expect_split out.folded
	expect_between "$(share out.folded 'main \\(split.js\\);(heavy|light) \\(split.js\\) ' 'main \\(split.js')" 90 100
}

test_short_functions_of_a_hot_loop_are_not_lost_to_inlining() {
	require node
	cat >calls.js <<-'END'
		function heavy(x) { let sum = 0; for (let i = 0; i < 30; i++) sum = (sum * 31 + x) % 1009; return sum; }
		function light(x) { let sum = 0; for (let i = 0; i < 10; i++) sum = (sum * 31 + x) % 1009; return sum; }
		function main() { let sum = 0; for (let x = 0; x < 2e6; x++) sum ^= heavy(x) + light(x); return sum; }
		main();
		require('fs').writeFileSync('preload', process.env.NODE_OPTIONS.split(' ').pop());
	END
	flamedex record -o out.folded -- node calls.js
	expect_between "$(share out.folded ';(heavy|light) \\(calls.js' 'main \\(calls.js')" 80 100
	expect_contains preload /tmp/flamedex-
	[ ! -e "$(cat preload)" ]
}

test_a_module_and_a_long_regular_expression_have_short_names() {
	require node
	cat >'my app.mjs' <<-'END'
		const pattern = new RegExp('(a|b)*c|' + 'xyz'.repeat(200));
		const box = { get size() { return pattern.test('ab'.repeat(200)); } };
		for (let i = 0; i < 500; i++) box.size;
	END
	flamedex record -o out.folded -- node 'my app.mjs'
	grep -Eq ';get size \(my app.mjs\);.*RegExp:\(a\|b\)\*c\|[xyz]{60,70}… [0-9a-f]{4}[ ;]' out.folded
}

test_a_jitdump_names_code_too() {
	require node
	flamedex record --interpreter only -o out.folded -- node --perf-prof "$programs/split.js" 1000
	expect_split out.folded 15
}

test_switches_join_the_users_settings_in_sampled_runs_alone() {
	make_repository
	# shellcheck disable=SC2016 # for the recorded shell
	NODE_OPTIONS=--no-warnings JAVA_TOOL_OPTIONS=-Xmx1g DOTNET_PerfMapEnabled=0 flamedex record --timing-runs 1 -- \
		sh -c 'echo "$NODE_OPTIONS/$JAVA_TOOL_OPTIONS/$DOTNET_PerfMapEnabled/$RUBYOPT" >>seen'
	expect_equal "$(head -n 1 seen)" '--no-warnings/-Xmx1g/0/'
	tail -n 1 seen | grep -qx -- '--perf-basic-prof .* --no-warnings/-XX:+PreserveFramePointer .* -Xmx1g/0/'
}

test_a_switch_is_set_only_where_the_runtime_is_sure_to_take_it() {
	mkdir bin
	ln -s /bin/true bin/ruby
	ln -s /bin/false bin/erl
	# shellcheck disable=SC2016 # for the recorded shell
	PATH=$PWD/bin:$PATH RUBYOPT=--yjit NODE_OPTIONS=--jitless flamedex record --event wall -o out.folded -- \
		sh -c 'echo "$RUBYOPT/$ERL_FLAGS/$NODE_OPTIONS/$DOTNET_PerfMapEnabled" >seen; sleep 0.1'
	expect_lines seen '--yjit-perf --yjit//--jitless/1'
}

test_nothing_is_left_after_a_failure_or_an_interrupt() {
	require node
	local note='fs.writeFileSync("pid", String(process.pid))'
	expect_exit 3 flamedex record -o out.folded -- node -e "$note; process.exit(1)"
	expect_no_litter
	rm pid
	start flamedex record -o out.folded -- node -e "$note; setInterval(() => 0, 1000)"
	wait_until test -s pid
	kill -TERM "$started"
	expect_ended "$started" 143
	expect_no_litter
}

test_files_that_the_user_asked_for_stay() {
	require node
	flamedex record -o out.folded -- sh -c 'echo $$ >pid; exec node --perf-basic-prof --prof -e 0'
	rm "/tmp/perf-$(cat pid).map"
	grep -q '^profiler,' isolate-*.log
}

compile_java() {
	require java javac
	javac -J-XX:TieredStopAtLevel=1 -d . "$programs/Split.java"
}

test_a_jvm_that_a_script_starts_has_interpreted_compiled_and_inlined_frames() {
	compile_java
	flamedex record -o out.folded -- sh -c 'java Split 2000; :'
	expect_split out.folded
	expect_between "$(share out.folded ';JavaMain;.*;Split.main;Split.batch;Split.(heavy|light);Split.spin' Split.spin)" 95 100
}

test_a_jvm_that_only_interprets_is_named_under_ptrace() {
	compile_java
	require_working ptrace
	flamedex record --collector ptrace -o out.folded -- java -Xint Split 1000
	expect_split out.folded 12
	expect_contains out.folded ';Split.main;Split.batch;Split.heavy;Split.spin '
}

test_the_advice_on_cut_stacks_fits_the_language() {
	require go
	require_working 'perf events'
	cat >deep.go <<-'END'
		package main
		func deep(n int) int {
			if n > 0 { return deep(n-1) + 1 }
			for i := 0; i < 5e7; i++ { n = (n*31 + i) % 1000003 }
			return n
		}
		func main() { println(deep(5000)) }
	END
	GOCACHE=${GOCACHE:-$scratch/go} go build deep.go
	expect_exit 0 flamedex record -o out.folded -- ./deep
	expect_contains stderr 'do not reach their root'
	expect_contains stderr "Go's own -cpuprofile"
	expect_lacks stderr 'omit-frame-pointer'
}

test_a_graph_of_an_interpreter_alone_names_the_profiler_to_use() {
	require perl
	# shellcheck disable=SC2016 # for Perl
	expect_exit 0 flamedex record -o out.folded -- perl -e 'while ((times)[0] < 0.35) { $n++ for 1..1e4 }'
	expect_contains stderr 'the graph shows the Perl runtime'
	expect_contains stderr nytprofcg
}

run_tests
