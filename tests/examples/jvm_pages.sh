#!/usr/bin/env bash
# examples/jvm-pages. Its runs are too short here for their verdicts to be checked.
. "$(dirname "$0")/lib.sh"

test_pushes_and_a_pull_request_are_published_beside_the_website() {
	require java javac jq
	ITERATION_MS=40 run_example jvm-pages
	site=work/website/dev/profile
	flamedex check --site $site

	expect_lines <(flamedex log --site $site --format json | jq -r '.[].subject') \
		'Waste no memory at the end of a batch' 'Encode and decode batches of records'
	expect_lines <(flamedex log --site $site --pr 7 --format json | jq -r '.[].subject') \
		'Grow a batch by half, to copy it less often'
	flamedex log --site $site --all --format json | jq -r '.[].runs[] |
		"\(.benchmark) \(.params.records) \(.metrics.time.unit) \(.metrics.time.values | length)"' |
		LC_ALL=C sort | uniq -c | sed 's/^ *//' >runs
	expect_lines runs '3 org.example.log.BatchBenchmark.'{decode,encode}' '{10,1000}' ns/op 3'
	# On a busy machine JFR may miss one short run, but not all of a revision's.
	for revision in "$site"/rev/*; do
		gzip -dc "$revision"/*.folded.gz >stacks
		expect_contains stacks 'org/example/log/Harness.iterate'
	done

	git -C work/website diff --name-only HEAD~3 HEAD -- . ':!dev/profile' >outside
	expect_equal "$(git -C work/website log -1 --format=%s HEAD~3)$(cat outside)" 'Write the website'
	expect_equal "$(git -C work/push-2 status --porcelain | xargs)" '?? classes/ ?? results/'
	expect_equal "$(git -C work/push-2 rev-parse HEAD)" "$(git -C work/project rev-parse main)"
}

test_the_workflow_has_the_commands_of_the_script() {
	expect_same_commands jvm-pages
}

run_tests
