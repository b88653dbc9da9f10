#!/usr/bin/env bash
# A workflow_run job that posts the report of a fork's run.
. "$(dirname "$0")/lib.sh"

# pull NUMBER OWNER COMMIT
pull() {
	jq -n --argjson number "$1" --arg owner "$2" --arg sha "$3" '{$number, merge_commit_sha: "merged",
		head: {label: "\($owner):fix/a&b", ref: "fix/a&b", $sha, repo: {full_name: "\($owner)/project"}}}'
}

# Pull requests 7 and 8 have the same head, in different forks. The run is that of 7.
begin_second_job() {
	begin_job
	jq -n --arg sha "$head_commit" '{workflow_run: {head_sha: $sha, head_branch: "fix/a&b", pull_requests: [],
		head_repository: {full_name: "fork/project"}, html_url: "https://forge.example/runs/5"}}' \
		>event.json
	{ pull 8 other "$head_commit" && pull 7 fork "$head_commit"; } | jq -s . >pulls.json
}

test_the_pull_request_is_found_from_the_run_and_not_from_the_report() {
	begin_second_job
	jq '.pr = 8' report.json | flamedex comment -
	body_of 0
	expect_contains body '[Details](https://forge.example/runs/5)'
	jq '.head = "merged"' report.json | flamedex comment - --pr 7
	expect_equal "$(writes)" 'POST 201,PATCH 200'
}

test_another_pull_request_or_head_is_refused() {
	begin_second_job
	expect_exit 3 flamedex comment report.json --pr 8
	expect_contains stderr 'pull request 8 is not the one whose run made this report'
	jq '.head = .base' report.json | expect_exit 3 flamedex comment -
	expect_contains stderr "the report's head is not $head_commit"
	echo '{"workflow_run": {}}' >event.json
	expect_exit 3 flamedex comment report.json --pr 7
	echo '{"workflow_run":' >event.json
	expect_exit 3 flamedex comment report.json --pr 7
	expect_equal "$(writes)" ''
}

test_a_run_that_was_overtaken_or_closed_posts_nothing() {
	begin_second_job
	pull 7 fork "$base_commit" | jq -s . >pulls.json
	expect_exit 0 flamedex comment report.json
	expect_contains stderr 'no longer the head'
	echo '[]' >pulls.json
	expect_exit 0 flamedex comment report.json
	expect_equal "$(writes)" ''
}

test_a_token_that_cannot_write_fails_this_job() {
	begin_second_job
	GITHUB_TOKEN=read-only-token expect_exit 3 flamedex comment report.json
	expect_contains stderr 'pull-requests: write'
}

run_tests
