#!/usr/bin/env bash
# Races, squashing, dry runs and pulling, on a git branch.
. "$(dirname "$0")/lib.sh"

enter_job() {
	enter_project
	commit one
	origin config uploadpack.allowFilter true
}

test_sixteen_racing_publishers_all_land() {
	enter_job
	race 16 gh-pages
	expect_published "$(seq -f r%02g 16 | xargs)"
	expect_equal "$(origin rev-list --count gh-pages)" 16
}

test_a_dry_run_lists_what_the_commit_would_change() {
	enter_job
	import_number 3 --rev 1
	flamedex publish gh-pages
	import_number 4 --rev 2
	flamedex publish gh-pages --dry-run >../changes
	expect_equal "$(origin rev-list --count gh-pages)" 1
	flamedex publish gh-pages
	expect_equal "$(sort ../changes)" \
		"$(origin diff --name-status --no-renames gh-pages~1:flamedex gh-pages:flamedex | sort)"
}

test_squashing_keeps_the_rest_of_the_branch() {
	enter_job
	git push -q origin main:gh-pages
	import_number 3 --rev 1
	flamedex publish gh-pages
	tree=$(origin rev-parse 'gh-pages^{tree}')
	flamedex publish gh-pages --squash
	expect_equal "$(origin log --format=%T gh-pages)" "$tree"
	expect_equal "$(origin show gh-pages:changes)" one
	tip=$(origin rev-parse gh-pages)
	GIT_COMMITTER_DATE=2030-01-01T00:00:00Z flamedex publish gh-pages --squash
	expect_equal "$(origin rev-parse gh-pages)" "$tip"
}

test_squashing_does_not_overwrite_a_push_made_meanwhile() {
	enter_job
	import_number 3 --rev first
	flamedex publish gh-pages
	import_number 4 --rev ours
	import_number 5 --rev rival --site ../rival
	# The rival gets in before our push learns where the branch is, so only the lease can notice.
	mkdir ../bin && cat >../bin/git <<-END
		#!/bin/sh
		if [ "\$3" = push ] && mkdir "$test_directory/raced" 2>/dev/null; then
			env -i PATH="$PATH" flamedex -C "$PWD" publish gh-pages --site ../rival
		fi
		exec $(command -v git) "\$@"
	END
	chmod +x ../bin/git
	PATH=$test_directory/bin:$PATH flamedex publish gh-pages --squash
	expect_published 'first ours rival'
	expect_equal "$(origin rev-list --count gh-pages)" 1
}

test_a_target_beyond_its_budget_is_pruned_and_stays_so() {
	enter_job
	import_number 3 --rev stale --pr 7 --site ../old
	flamedex -q prune --site ../old --closed 7
	import_number 4 --rev kept --site ../old
	flamedex publish gh-pages --site ../old
	expect_equal "$(origin ls-tree --name-only gh-pages:flamedex/rev | xargs)" 'kept stale'
	import_number 5 --rev newest
	flamedex publish gh-pages --budget 1KB
	flamedex publish gh-pages --site ../old
	expect_published 'kept newest'
	expect_equal "$(origin ls-tree --name-only gh-pages:flamedex/rev | xargs)" 'kept newest'
}

test_the_job_for_a_closed_pull_request_tells_the_target_without_a_site_of_its_own() {
	enter_job
	echo '{"action": "closed", "pull_request": {"number": 7}}' >../event.json
	GITHUB_EVENT_PATH=../event.json expect_exit 3 flamedex publish gh-pages
	expect_contains stderr 'the target has none either'
	import_number 3 --rev closed --pr 7 --site ../old
	import_number 4 --rev open --pr 8 --site ../old
	flamedex publish gh-pages --site ../old
	GITHUB_EVENT_PATH=../event.json flamedex publish gh-pages --budget 1KB
	expect_equal "$(origin ls-tree --name-only gh-pages:flamedex/rev)" open
	[ ! -e flamedex-site ]
}

test_pulling_needs_a_site_and_refuses_a_link() {
	enter_job
	expect_exit 3 flamedex pull gh-pages
	expect_contains stderr 'no branch gh-pages'
	git push -q origin main:gh-pages
	expect_exit 3 flamedex pull gh-pages
	expect_contains stderr 'holds no flamedex site'
	mkdir -p flamedex/data
	echo 1 >flamedex/data/FORMAT
	ln -s ../../.. flamedex/data/runs
	git add flamedex
	commit link
	git push -q origin main:gh-pages
	expect_exit 3 flamedex pull gh-pages
	expect_contains stderr "'data/runs' is a link"
	[ ! -e flamedex-site ]
}

run_tests
