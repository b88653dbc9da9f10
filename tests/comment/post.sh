#!/usr/bin/env bash
. "$(dirname "$0")/lib.sh"

readonly marker=$'<!-- flamedex -->\n' bot='github-actions[bot]'

test_one_comment_is_made_and_then_updated_when_the_regression_goes() {
	begin_job
	flamedex comment report.json --when changed
	body_of 0
	expect_contains body '### Performance: 1 regression'
	expect_contains outputs 'comment-url=https://forge.example/pull/7#c5000000000'
	flamedex comment report.json --when changed
	write_report unchanged
	flamedex comment report.json --when changed
	body_of 0
	expect_contains body '### Performance: no change'
	expect_equal "$(comment_count) $(writes)" '1 POST 201,PATCH 200'
}

test_when_changed_makes_no_comment_about_nothing() {
	begin_job
	write_report inconclusive
	flamedex comment report.json --when changed
	expect_equal "$(comment_count)" 0
	expect_contains summary.md 'no change detected'
	flamedex comment report.json
	expect_equal "$(comment_count)" 1
}

test_ours_is_found_on_a_later_page_by_marker_and_author() {
	begin_job
	add_comments contributor "${marker}forged"
	add_comments "$bot" "quoted: $marker" 230
	add_comments "$bot" "${marker}old"
	flamedex comment report.json
	expect_equal "$(comment_count) $(writes)" '232 PATCH 200'
	expect_contains requests.log 'GET /repositories/1/issues/7/comments?per_page=100&page=3 200'
	expect_contains requests.log 'PATCH /repos/owner/project/issues/comments/232 200'
}

test_users_apps_and_keys_each_keep_their_own_comment() {
	begin_job
	for verdict in regressed improved; do
		write_report $verdict
		GITHUB_TOKEN=user-token flamedex comment report.json
		GITHUB_TOKEN=app-token flamedex comment report.json --author 'bench[bot]'
		flamedex comment report.json --key arm64
		flamedex comment report.json
	done
	expect_equal "$(jq -r '.[].body' comments.json | grep -c '1 improvement') $(comment_count)" '4 4'
}

test_the_summary_and_outputs_are_appended_with_a_link_to_the_run() {
	begin_job
	echo earlier | tee summary.md >outputs
	GITHUB_SERVER_URL=https://forge.example GITHUB_RUN_ID=99 flamedex comment report.json
	expect_equal "$(head -n 1 summary.md)" earlier
	expect_contains summary.md '[Details](https://forge.example/owner/project/actions/runs/99)'
	expect_lines <(head -n 8 outputs) earlier regressed=1 improved=0 incomparable=0 inconclusive=0 \
		unchanged=0 changed=true 'headline=1 regression'
	local delimiter
	delimiter=$(sed -n 's/^markdown<<//p' outputs)
	body_of 0
	expect_equal "$(sed "1,/^markdown<</d; /^$delimiter\$/,\$d" outputs)" "$(sed 1d body)"
}

test_links_come_from_the_configured_site_and_the_flag() {
	begin_job
	jq '.rows[0].diff_url = "https://site.example/p/diff.html#a=1&b=2" | .url = "https://other.example/"' \
		report.json >linked.json
	flamedex comment linked.json -c project.site-url=https://site.example/p --link https://ci.example/1
	body_of 0
	expect_contains body '[flamegraph](https://site.example/p/diff.html#a=1&b=2)'
	expect_contains body '[Details](https://ci.example/1)'
	expect_lacks body other.example
}

test_a_huge_report_fits_the_comment_and_the_summary() {
	begin_job
	write_report regressed 15000
	head -c 100000 /dev/zero | tr '\0' x >summary.md
	flamedex comment report.json
	body_of 0
	expect_between "$(wc -c <body)" 65000 65536
	expect_between "$(wc -c <summary.md)" 1048000 1048576
	expect_contains body "$((15000 - $(grep -c parse- body))) rows left out"
}

test_a_fork_succeeds_with_the_summary_alone() {
	begin_job
	GITHUB_TOKEN=read-only-token expect_exit 0 flamedex comment report.json
	expect_contains stderr 'Resource not accessible by integration'
	GITHUB_TOKEN='' expect_exit 0 flamedex comment report.json
	expect_contains stderr 'GITHUB_TOKEN is not set'
	expect_equal "$(writes) $(grep -c '1 regression' summary.md)" 'POST 403 2'
}

test_outside_a_pull_request_nothing_is_sent_unless_one_is_named() {
	begin_job
	echo '{"ref": "refs/heads/main"}' >event.json
	jq '.pr = 7' report.json | GITHUB_STEP_SUMMARY='' expect_exit 0 flamedex comment -
	expect_contains stdout '### Performance: 1 regression'
	[ ! -s requests.log ]
	flamedex comment report.json --pr 7
	expect_equal "$(comment_count)" 1
}

test_rate_limits_are_waited_out() {
	begin_job
	faults '{"status": 429, "headers": {"Retry-After": "1"}}' \
		'{"method": "POST", "status": 403, "message": "API rate limit exceeded",
		  "headers": {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1"}}'
	expect_exit 0 flamedex comment report.json
	expect_equal "$(grep -c 'waiting 1 s' stderr) $(writes)" '2 POST 403,POST 201'
}

test_a_rate_limit_that_lasts_too_long_fails_and_is_not_taken_for_a_fork() {
	begin_job
	faults '{"status": 403, "headers": {"retry-after": "181"}}'
	expect_exit 3 flamedex comment report.json
	expect_contains stderr 'rate limit lasts another 181 s'
	faults '{"status": 403, "headers": {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "99999999999"}}'
	expect_exit 3 flamedex comment report.json
	faults '{"status": 403, "message": "You have exceeded a secondary rate limit."}'
	expect_exit 3 flamedex comment report.json --max-wait 59
	expect_contains stderr 'another 60 s'
	expect_equal "$(wc -l <requests.log) $(grep -c '1 regression' summary.md)" '3 3'
}

test_a_server_error_after_the_comment_was_made_makes_no_second_one() {
	begin_job
	faults '{"method": "POST", "status": 502, "message": "Server Error", "applied": true}'
	flamedex comment report.json
	expect_equal "$(comment_count) $(writes)" '1 POST 502'
}

test_refusals_name_the_cause_and_the_remedy() {
	begin_job
	GITHUB_TOKEN=expired expect_exit 3 flamedex comment report.json
	expect_contains stderr '401 (Bad credentials); check GITHUB_TOKEN'
	expect_exit 3 flamedex comment report.json --pr 8
	expect_contains stderr '404 (Not Found); check GITHUB_REPOSITORY'
	faults '{"status": 503, "message": "Unavailable"}'
	expect_exit 3 flamedex comment report.json --max-wait 0
	expect_contains stderr '503 (Unavailable)'
	faults '{"status": 200, "message": "no list"}'
	expect_exit 3 flamedex comment report.json
	expect_contains stderr 'expected a list'
}

test_redirects_and_pages_are_followed_within_the_origin_only() {
	begin_job
	start_mock elsewhere
	faults '{"status": 200, "headers": {"Link": "<'"$server_url"'/page>; rel=\"next\""}}'
	expect_exit 3 flamedex comment report.json
	expect_contains stderr 'another server'
	faults '{"status": 302, "headers": {"Location": "'"$server_url"'/moved"}}'
	expect_exit 3 flamedex comment report.json
	[ ! -s elsewhere/requests.log ]
	faults '{"method": "POST", "status": 307, "headers": {"Location": "/repositories/1/issues/7/comments"}}'
	flamedex comment report.json
	expect_equal "$(writes)" 'POST 307,POST 201'
}

test_the_token_is_in_no_argument_log_or_file_and_curlrc_is_ignored() {
	begin_job
	mkdir bin
	printf '#!/bin/sh\necho "$@" >>arguments\nexec %s "$@"\n' "$(command -v curl)" >bin/curl
	chmod +x bin/curl
	echo "trace-ascii = $PWD/trace" >.curlrc
	export PATH=$PWD/bin:$PATH HOME=$PWD CURL_HOME=$PWD
	expect_exit 0 flamedex -vv comment report.json
	cat stdout stderr >seen
	faults '{"status": 400, "message": "cannot read Bearer job-token"}'
	expect_exit 3 flamedex -vv comment report.json
	expect_contains stderr 'cannot read Bearer ***'
	cat arguments stdout stderr summary.md outputs >>seen
	expect_lacks seen job-token
	[ ! -e trace ]
}

test_wrong_usage_exits_2_and_a_bad_report_3_before_any_request() {
	begin_job
	expect_exit 2 flamedex comment
	expect_exit 2 flamedex comment report.json --when never
	expect_exit 2 flamedex comment report.json --key 'a -->'
	expect_exit 2 flamedex comment report.json --link 'https://a.example/)'
	GITHUB_REPOSITORY=owner/.. expect_exit 2 flamedex comment report.json
	GITHUB_TOKEN=$'two\nlines' expect_exit 2 flamedex comment report.json
	expect_lacks stderr lines
	echo '{"rows": [' >bad.json
	expect_exit 3 flamedex comment bad.json
	expect_contains stderr 'bad.json:'
	write_report splendid
	expect_exit 3 flamedex comment report.json
	expect_contains stderr 'report.json: row 1 has no known verdict'
	truncate -s 17M huge.json
	expect_exit 3 flamedex comment huge.json
	expect_contains stderr 'at most 16 MiB'
	[ ! -s requests.log ]
}

run_tests
