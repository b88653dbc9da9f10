#!/usr/bin/env bash
# Going on inside what a culprit only brings in.
. "$(dirname "$0")/lib.sh"

# The repository "library", whose commit l3 is slow.
new_library() {
	local cost count=0
	git init -q -b main library
	for cost in 100 100 150 150; do
		echo $cost >library/cost
		git -C library add cost
		git -C library commit -q --allow-empty -m "l$((++count))"
		git -C library tag "l$count"
	done
}

start_project() {
	new_project
	configure_costs
	commit_costs v 100
}

merge_side() {
	git -C project checkout -q main
	git -C project commit -q --allow-empty -m meanwhile
	git -C project merge -q --no-ff --no-commit side
	"$@"
	commit_all merge
	commit_version last
}

test_a_merged_branch_is_searched() {
	start_project
	git -C project checkout -q -b side
	commit_costs b 100 150 150
	merge_side true
	bisect 0 v1 last
	expect_culprit b2
	expect_result '[.searches[] | .kind, .findings[0].to.subject] | join(" ")' 'project merge branch b2'
	runs .revision.id >stored
	expect_lacks stored "$(id_of b2)"
}

test_a_merge_that_is_slow_by_itself_keeps_the_blame() {
	start_project
	git -C project checkout -q -b side
	commit_costs b 100 100
	merge_side sed -i s/100/150/ project/cost
	bisect 0 v1 last
	expect_culprit merge
	expect_contains stderr 'alone do not show the change'
}

test_a_submodule_is_searched() {
	start_project
	new_library
	git -C project -c protocol.file.allow=always submodule -q add "$PWD/library" 'the library'
	git -C 'project/the library' checkout -q l1
	commit_version v2
	git -C 'project/the library' checkout -q l4
	commit_version v3
	bisect 0 v1 v3
	expect_culprit l3 library
	expect_result .repository 'the library'
	expect_equal "$(id_of HEAD 'project/the library')" "$(id_of l4 library)"
}

test_a_pinned_dependency_is_searched() {
	start_project
	new_library
	printf 'checksum deadbeef\nlibrary %s\n' "$(id_of l1 library)" >project/pins
	commit_version v2
	printf 'checksum deadbeef\nlibrary %s\n' "$(id_of l4 library)" >project/pins
	commit_version v3
	# shellcheck disable=SC2016
	local build='build.command=mkdir -p library
		git -C "$FLAMEDEX_CHECKOUT/../library" show "$(sed -n "s/^library //p" pins):cost" >library/cost'
	bisect 2 v2 v3 -c "$build" -c dependency.library.file=pins
	expect_contains stderr "needs 'repository'"
	bisect 0 v2 v3 -c "$build" -c dependency.library.file=pins -c dependency.library.repository=../library
	expect_culprit l3 library
	expect_contains stdout 'brings the change in from the dependency library'

	bisect 0 v2 v3 -c "$build" -c dependency.library.file=pins -c dependency.library.repository=.
	expect_culprit v3
	expect_contains stderr 'cannot search inside library'
}

run_tests
