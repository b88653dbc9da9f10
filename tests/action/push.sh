#!/usr/bin/env bash
# The action's job for the main line, as the recipes use it.
. "$(dirname "$0")/lib.sh"

test_a_first_push_measures_its_head_and_later_ones_each_commit_up_to_the_limit() {
	begin_github
	commit one 100 && commit two && push
	on_push
	expect_equal "$(published)" 'two:ok'

	commit three && commit four && commit five && push
	expect_exit 0 on_push max-commits=2
	expect_contains stdout 'older commits of this push are left out'
	expect_equal "$(published)" 'two:ok four:ok five:ok'
}

test_a_failed_build_fails_the_job_but_is_published_and_deployed() {
	begin_github
	serve_pages gh-pages
	commit one 100 && push
	commit two broken && commit three 100 && push
	expect_exit 1 on_push
	expect_equal "$(published)" 'two:build-failed three:ok'
	expect_equal "$(writes)" 'POST 201'
	expect_contains requests.log pages/builds
}

test_a_force_push_measures_what_is_new_or_its_head_if_the_old_tip_is_gone() {
	begin_github
	commit one 100 && commit old && push
	git -C project reset -q --hard HEAD~
	commit two && commit three && push --force
	on_push dir=known
	expect_equal "$(published gh-pages known)" 'two:ok three:ok'

	git -C "$origin" gc -q --prune=now
	on_push dir=gone
	expect_equal "$(published gh-pages gone)" 'three:ok'
}

test_shards_share_a_range_and_one_with_nothing_to_do_passes() {
	begin_github
	commit one 100 && commit two && commit three && commit four && push
	echo '{"inputs": {"revisions": "HEAD~3..HEAD"}}' >event.json
	expect_exit 0 github "$recipes/sharded.yml" workflow_dispatch
	expect_equal "$(published)" 'two:ok three:ok four:ok'
	expect_equal "$(git -C "$origin" rev-list --count gh-pages)" 3
}

test_quotes_and_substitutions_in_inputs_stay_text() {
	begin_github
	# A site masks the paths below $TMPDIR, and this text must arrive as it is.
	unset TMPDIR
	local text="a\"b'c \$(touch $PWD/ran) \`touch $PWD/ran\`; \${{ github.token }}"
	local name=${text//\//_} input
	mv project/flamedex.ini "project/$name.ini"
	commit one 100 && push
	on_push "config=$name.ini" "env=$text" "dir=$name" bench=$'*\nwor?\n'
	expect_equal "$(published gh-pages "$name")" 'one:ok'
	expect_equal "$(flamedex --site "branch/$name" log --format json | jq -r '.[].runs[].env')" "$text"

	for input in revisions bench; do
		expect_exit 1 on_push "config=$name.ini" "$input=$text"
		expect_contains stderr "$text"
	done
	expect_exit 1 on_push "job=$text"$'\n::warning::x'
	expect_contains stdout "not '$text%0A::warning::x'"
	expect_equal "$(find . -name ran)" ''
}

test_nothing_is_published_on_request_or_after_a_wrong_configuration() {
	begin_github
	commit one 100 && push
	on_push publish=false
	expect_equal "$(runs_in job*/workspace/flamedex-site)" 'one:ok'
	expect_exit 1 on_push config=missing.ini
	expect_lacks stdout 'step: Publish'
	expect_equal "$(git -C "$origin" branch --list gh-pages)" ''
}

run_tests
