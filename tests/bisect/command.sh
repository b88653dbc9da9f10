#!/usr/bin/env bash
# Bisecting by the configuration: the result, what is reused, and what is refused.
. "$(dirname "$0")/lib.sh"

project_with_costs() {
	new_project
	commit_costs v "$@"
	configure_costs
}

state_of_checkout() {
	(cd project && git status --porcelain && git bisect log && git for-each-ref && git worktree list &&
		git rev-parse HEAD && cat cost)
}

# write_work MILLISECONDS: `parse` takes that much CPU time, and `print` 3 ms, on any processor.
write_work() {
	cat >project/app.c <<-END
		#include <time.h>
		#define SPIN(ms) for (clock_t end = clock() + (ms) * (CLOCKS_PER_SEC / 1000); clock() < end;) \\
			for (volatile int i = 0; i < 20000; i++) {}
		__attribute__((noinline)) static void parse(void) { SPIN($1) }
		__attribute__((noinline)) static void print(void) { SPIN(3) }
		int main(void) { parse(); print(); return 0; }
	END
}

test_a_planted_regression_ends_on_its_commit_and_function() {
	require cc
	new_project
	write_work 0
	commit_version v1
	commit_version v2
	write_work 20
	commit_version v3
	commit_version v4
	configure <<-'END'
		[build]
		command = cc -g -O1 -o app app.c
		[bench "app"]
		command = ./app
		[metric "cpu"]
		threshold = 100%
	END
	expect_exit 0 flame bisect v1 v4 --metric cpu --format json
	expect_culprit v3
	expect_result '.range | join(" ")' "$(id_of v3)"
	grep -q 'no profile' stderr && skip "nothing can be sampled here"
	expect_contains stderr "the change came with $(id_of v3 | cut -c 1-12) (v3)"
	expect_result '.functions[0].name' parse

	local page=(project/flamedex-site/bisect/*)
	expect_contains "${page[0]}/index.html" '<code>parse</code>'
	expect_contains "${page[0]}/diff.svg" parse
	mv "${page[0]}" first
	flame -q site
	diff -r first "${page[0]}"
}

# The ends are each read once. They and the suspect get six pairs, and each of the two probes two.
test_a_build_is_warmed_up_once_and_a_clear_probe_takes_two_pairs() {
	new_project
	commit_costs v 100 100 120 120
	configure_costs
	expect_exit 0 flame bisect --bench BenchmarkSort/64 --metric time --format json v1 v4 -c bench.suite.warmup=20
	expect_culprit v3
	expect_equal "$(count_traced 'run v1') $(count_traced 'run v2') $(count_traced 'run v3')" \
		"$((20 + 1 + 6 + 2)) $((20 + 2 + 2 + 6)) $((20 + 2 + 6))"
}

test_an_exact_metric_takes_few_builds_and_is_not_measured_twice() {
	project_with_costs 100 100 100 100 100 150 150 150 150
	git -C project bisect start v9 v1 >/dev/null
	echo edited >project/cost
	state_of_checkout >before
	bisect 0 v1 v9
	expect_culprit v6
	# Each end runs twice more, which shows that the count repeats.
	expect_equal "$(count_traced build) $(count_traced run)" "5 9"
	state_of_checkout | diff before -

	expect_exit 0 flame bisect v1 v9 --bench 'BenchmarkSort arg=64' --metric allocations
	expect_contains stdout "Culprit: $(id_of v6) v6"
	expect_contains stdout '+50.0%'
	grep -q "culprit  *$(id_of v6 | cut -c -12)  *######################## " stdout
	expect_equal "$(count_traced run)" 9

	bisect 0 v1 v9 --force-rebuild
	expect_equal "$(count_traced build) $(count_traced run)" "10 18"
}

test_an_improvement_is_found_round_broken_builds_and_failing_runs() {
	project_with_costs 200 200 100 100 broken fails 100 100 100
	bisect 0 v1 v9
	expect_culprit v3
	expect_result '.searches[0].ends.verdict' improved
	expect_result '[.searches[0].probes[] | select(.status == "broken") | .subject][0]' v5
	expect_lacks project/flamedex-site/index.html 'class="verdict failed"'
	expect_contains project/flamedex-site/bisect/*/index.html "rev/$(id_of v5 | cut -c 1-12)/index.html\">Log<"
}

test_what_is_no_single_commit_exits_with_4() {
	project_with_costs 100 100 broken 150 150 200
	bisect 4 v1 v5
	expect_result '[.outcome, .culprit, .range[]] | join(" ")' "range  $(id_of v3) $(id_of v4)"
	bisect 4 v1 v6
	expect_result .outcome several-steps
	expect_contains stdout "Culprit: $(id_of v6)"
	bisect 4 v4 v5
	expect_result '[.outcome, (.range | length)] | join(" ")' 'no-change 0'
	expect_contains stdout 'does not differ'
}

test_a_time_out_is_slow() {
	project_with_costs 100 100 hangs
	bisect 0 v1 v3 -c bench.suite.timeout=1.5
	expect_culprit v3
	expect_contains stdout 'timed out'
}

test_WORKS_finds_where_the_benchmark_or_its_build_began_to_fail() {
	project_with_costs 100 broken 100 fails fails 100 broken broken
	expect_exit 3 flame bisect v1 v5 --bench BenchmarkSort/64
	expect_contains stderr 'BAD cannot be measured'
	expect_contains stderr 'no such input'
	expect_exit 0 flame bisect v1 v5 --metric WORKS --format json
	expect_culprit v4
	expect_exit 0 flame bisect v6 v8 --metric WORKS --format json
	expect_culprit v7
}

test_a_killed_search_goes_on_where_it_was() {
	project_with_costs 100 100 100 150 150
	# After a run of each end and their six pairs, the 15th run waits to be killed, once.
	# shellcheck disable=SC2016
	echo 'prepare = [ -d "$TRACE.stalled" ] || [ "$(grep -c ^run "$TRACE")" != 14 ] || { mkdir "$TRACE.stalled"; sleep 60; }' >>config.ini
	local arguments=(bisect v1 v5 --bench BenchmarkSort/64 --metric time --format json) whole
	"$FLAMEDEX_BUILD/flamedex" -C project --config "$PWD/config.ini" "${arguments[@]}" &
	wait_until test -d "$TRACE.stalled"
	kill -KILL $!
	wait $! || true
	expect_exit 0 flame "${arguments[@]}"
	expect_culprit v4
	expect_contains stderr 'resuming after 3 measurements'
	whole=$(count_traced run)

	# A search that has ended leaves nothing to resume, and takes as many runs in one go.
	expect_exit 0 flame "${arguments[@]}"
	expect_equal "$(count_traced run)" $((2 * whole))
}

test_bad_questions_are_refused_with_the_choices() {
	project_with_costs 100 150
	git -C project checkout -q -b side v1
	commit_version aside
	bisect 2 v2 v1
	expect_contains stderr 'name the older commit first'
	bisect 2 aside v2
	expect_contains stderr "flamedex bisect $(id_of v1 | cut -c -12)"
	bisect 2 v1 v1
	expect_exit 2 flame bisect v1
	expect_exit 2 flame bisect v1 v2 -c bench.other.command=true
	expect_contains stderr 'among suite, other'
	expect_exit 2 flame bisect v1 v2 -c bench.other.command=true --bench other --metric time
	expect_contains stderr 'the choices are wall, cpu, max-rss, WORKS'
	expect_exit 2 flame bisect v1 v2 -c bench.suite.results= --bench nothing
	expect_contains stderr 'the configuration has suite'
	expect_equal "$(count_traced build)" 0

	expect_exit 2 flame bisect v1 v2 --bench BenchmarkSort
	expect_contains stderr 'ambiguous; it matches BenchmarkSort arg=64, BenchmarkSort arg=8'
	expect_exit 2 flame bisect v1 v2 --bench Nothing
	expect_contains stderr 'the command reports BenchmarkSort arg=64'
	expect_exit 2 flame bisect v1 v2 --bench BenchmarkSort/64 --metric speed
	expect_contains stderr 'time, allocations, WORKS'
	expect_equal "$(count_traced run)" 3
}

test_a_change_point_shows_its_command_and_then_the_result() {
	project_with_costs 100 100 150 150
	# shellcheck disable=SC2016
	echo '    echo "BenchmarkSort/640 10 $cost ns/op $cost allocs/op"' >>config.ini
	flame -q run v1 v4
	local site=project/flamedex-site command
	command=$(sed -n 's/.*<code>flamedex \(bisect .* arg=64\)<\/code>.*/\1/p' $site/index.html)
	expect_lacks $site/index.html 'bisect/'
	# shellcheck disable=SC2086
	expect_exit 0 flame $command --format json
	expect_culprit v3
	# The step of arg=640 has the same range and metric, but was not bisected.
	expect_equal "$(grep -c "href=\"bisect/$(basename $site/bisect/*)/index.html\">Bisection<" $site/index.html)" 1
}

run_tests
