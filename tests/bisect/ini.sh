#!/usr/bin/env bash
# GraalPy's bisect-benchmark.ini and its result file.
. "$(dirname "$0")/lib.sh"

# A project whose "mx" writes results as mx does. Only the last of fib's entries follows the cost.
mx_project() {
	new_project
	cat >project/mx <<-'END'
		#!/bin/sh
		echo "$* $(cat version)" >>"$TRACE"
		[ "$1" = benchmark ] || exit 0
		! grep -q fails cost || exit 1
		point() {
			printf '{"bench-suite": "micro", "benchmark": "%s", "metric.name": "time",' "$1"
			printf ' "metric.value": %s, "metric.unit": "s", "metric.better": "lower"}%s\n' "$2" "$3"
		}
		{
			echo '{"queries": ['
			point fib 7 ,; point fib 7 ,; point fib "$(cat cost)" ,
			point py.fib 1 ,; point a.sort 1 ,; point b.sort 1
			echo ']}'
		} >bench-results.json
	END
	chmod +x project/mx
	commit_costs v "$@"
}

# from_ini CODE LINE...
from_ini() {
	printf '%s\n' '[bisect-benchmark]' '# A comment' 'good = v1' 'bad = v4' 'build_command = ./mx build' \
		'benchmark_command = ./mx benchmark' '    micro' "${@:2}" >bisect.ini
	expect_exit "$1" flamedex -C project -c project.images=0 bisect --from-ini "$PWD/bisect.ini"
}

expect_in_result_file() {
	expect_equal "$(jq -c "$1" project/bisect-benchmark-result.json)" "$2"
}

test_the_file_is_followed_and_its_result_written() {
	mx_project 2 2 3 3
	from_ini 0 'benchmark_name = fib' 'enterprise = true' 'rerun_with_commands =' \
		'    ./mx again --checkup ;' '    ./mx again 100%%'
	expect_contains stdout "Culprit: $(id_of v3)"
	expect_contains stderr "'enterprise' has no effect"
	grep ^again "$TRACE" >reruns
	expect_lines reruns 'again --checkup v2' 'again 100% v2' 'again --checkup v3' 'again 100% v3'
	expect_in_result_file '[.summary, .visualization] | map(length > 0)' '[true,true]'
	expect_in_result_file '.result | [.repo_name, .bad_index, .good_index, .dependency_results]' \
		'["project",1,2,{}]'
	expect_in_result_file '.result | [.commits[0], .bad_commit, .good_commit]' \
		"[\"$(id_of v4)\",\"$(id_of v3)\",\"$(id_of v2)\"]"
	expect_in_result_file '.result.results[1] | .value += 0' \
		'{"kind":"LowerIsBetterResult","value":3000000000,"unit":"ns","display":"3.00 s"}'
}

test_WORKS_goes_by_the_exit_code() {
	mx_project 2 fails fails fails
	from_ini 0 'benchmark_metric = WORKS'
	expect_in_result_file '.result | [.bad_commit, .results[2].kind]' "[\"$(id_of v2)\",\"WorksResult\"]"
}

test_mistakes_in_the_file_are_refused() {
	mx_project 2 2 3 3
	from_ini 2 'benchmark_name = sort'
	expect_contains stderr 'it matches micro:a.sort, micro:b.sort'
	from_ini 2
	expect_contains stderr 'several benchmarks'
	from_ini 2 'benchmark_nam = fib'
	expect_contains stderr 'bisect.ini:8:'
	expect_contains stderr benchmark_name
	echo '[bisect-benchmark]' >bisect.ini
	BISECT_BENCHMARK_CONFIG=$PWD/bisect.ini expect_exit 2 flamedex -C project bisect
	expect_contains stderr benchmark_command
}

test_what_config_only_prints_is_the_same_bisection() {
	new_project
	commit_costs v 100 100 150 150
	configure_costs
	printf '%s\n' 'param.size = 1, 2' '[bench "other"]' 'command = false' >>config.ini
	bisect 0 v1 v4 --param size=2 --config-only
	mv stdout bisect.ini
	expect_contains bisect.ini "good = $(id_of v1)"
	expect_contains bisect.ini 'param.size = 2'
	expect_lacks bisect.ini other
	expect_equal "$(count_traced build)" 0
	test ! -e project/flamedex-site
	expect_exit 0 flamedex -C project -c project.images=0 bisect --from-ini "$PWD/bisect.ini" --format json
	expect_culprit v3
}

run_tests
