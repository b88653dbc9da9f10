#!/usr/bin/env bash
# The Firefox Profiler's formats.
. "$(dirname "$0")/../lib/reading.sh"

profiles=$FIXTURES/firefox

test_samply_gives_samples_and_cpu_time() {
	flamedex fold "$profiles/samply.json" | diff -u "$profiles/samply.folded" -
	flamedex fold --weight cpu "$profiles/samply.json" >out
	sed 's/$/0000000/' "$profiles/samply.folded" | diff -u - out
}

test_gecko_sums_the_threads_of_all_processes() {
	expect_lines <(flamedex fold --all "$profiles/gecko.json") '(root);Paint 2' \
		'(root);futex_wait_[k] 1' '(root);js::RunScript 1' \
		'(root);js::RunScript;draw (https://example.org/app.js:12:3)_[j] 2'
	expect_lines <(flamedex fold --flat --weight cpu "$profiles/gecko.json") \
		'draw (https://example.org/app.js:12:3) 900' 'futex_wait 7' 'js::RunScript 100'
}

test_a_recording_of_the_old_developer_tools_wraps_a_gecko_profile() {
	echo "{\"label\":\"\",\"allocations\":{\"sites\":[]},\"profile\":$(cat "$profiles/gecko.json")}" |
		flamedex fold >out
	flamedex fold "$profiles/gecko.json" | diff -u - out
}

test_shared_strings_may_follow_the_threads() {
	expect_lines <(flamedex fold --weight time "$profiles/processed-58.json") \
		'main;onload 2' 'main;parse 1.75'
}

test_threads_may_share_every_table() {
	expect_lines <(flamedex fold "$profiles/processed-70.json") \
		'main;malloc 5' 'main;parse 3' 'main;parse;malloc 1'
}

test_allocations_are_a_weight_and_frees_are_no_fault() {
	expect_exit 0 flamedex fold --weight alloc_space "$profiles/processed-70.json"
	expect_lines stdout 'main;malloc 64' 'main;parse;malloc 4096'
	[ ! -s stderr ]
}

# refuses FIXTURE SED_SCRIPT MESSAGE
refuses() {
	sed "$2" "$profiles/$1" >bad.json
	expect_refused bad.json "bad.json:"
	expect_contains stderr "$3"
}

test_broken_tables_are_refused() {
	refuses processed-58.json 's/\[null, 0, 0\]/[2, 0, 1]/' 'is its own ancestor'
	refuses processed-58.json 's/"stack": \[1,/"stack": [3,/' 'a sample refers to stack 3'
	refuses processed-58.json 's/"name": \[0, 1,/"name": [0, 99,/' 'missing or has no name'
	refuses processed-70.json 's/\[0, 1, 1, 3\]/[0, 2, 1, 3]/' 'parent does not exist'
	refuses processed-70.json 's/prefixOffset/parents/' 'this version of the format is not read'
	refuses gecko.json '20q' 'the JSON is cut off'
}

run_tests
