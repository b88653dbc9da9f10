#!/usr/bin/env bash
# publish gh-pages as a CI job does: from a shallow checkout, over HTTP that needs a header.
. "$(dirname "$0")/lib.sh"

# Enters a checkout of depth 1 that has no credentials yet.
enter_job() {
	enter_project
	commit one
	commit two
	git push -q origin main
	origin config uploadpack.allowFilter true
	start_git_server "$test_directory"
	git -c "http.extraheader=$server_header" clone -q --depth 1 "$server_url/origin.git" ../job
	cd ../job || exit
}

log_in() {
	git config "$@" "http.$server_url/.extraheader" "$server_header"
}

test_the_checkouts_header_is_used_directly_and_through_an_include() {
	enter_job
	import_number 3 --rev 1
	expect_exit 3 flamedex publish gh-pages
	expect_contains stderr 403
	log_in
	flamedex publish gh-pages
	git config --remove-section "http.$server_url/"

	rm -r flamedex-site
	import_number 4 --rev 2
	log_in --file ../credentials
	git config "includeIf.gitdir:$(pwd -P)/.git.path" "$test_directory/credentials"
	flamedex publish gh-pages
	expect_published '1 2'
}

test_the_rest_of_the_branch_is_not_fetched() {
	enter_job
	log_in
	git init -q -b gh-pages ../website
	head -c 3000000 /dev/urandom >../website/film
	(cd ../website && git add . && git commit -q -m Website && git push -q ../origin.git gh-pages)
	: >../traffic
	for revision in 1 2; do import_number 3 --rev $revision; flamedex publish gh-pages; done
	flamedex pull gh-pages --site ../pulled
	expect_between "$(jq -s add ../traffic)" 1 1000000
	expect_published '1 2'
	diff -r ../pulled ../published/flamedex
	cmp ../website/film ../published/film
}

test_a_server_without_filters_or_without_single_objects_will_do() {
	enter_job
	log_in
	import_number 3 --rev 1 --site ../a
	flamedex publish gh-pages --site ../a
	git config protocol.version 0
	import_number 4 --rev 2 --site ../b
	flamedex publish gh-pages --site ../b
	origin config uploadpack.allowFilter false
	import_number 5 --rev 3 --site ../c
	flamedex publish gh-pages --site ../c
	expect_published '1 2 3'
}

test_a_long_history_is_fetched_in_part_and_still_equals_a_rebuild() {
	enter_job
	log_in
	history() { "$FLAMEDEX_BUILD/tests/pages/make_history" "$@" 2; }
	# Most revisions are only there to be left unfetched, so they have one series.
	history thin ../old 0 1
	flamedex -q site --site ../old -c project.images=1
	history thin ../old 1 15
	history varied ../old 15 20
	history varied ../old 21 40
	history thin ../old 40 295
	history varied ../old 295 300
	flamedex publish gh-pages --site ../old
	: >../traffic
	git -c "http.extraheader=$server_header" clone -q --bare "$server_url/origin.git" ../whole
	whole=$(jq -s add ../traffic)

	: >../traffic
	history varied ../newest 300 301
	flamedex publish gh-pages --site ../newest
	expect_between "$(jq -s add ../traffic)" 1 $((whole / 2))
	history varied ../gap 20 21
	flamedex publish gh-pages --site ../gap
	fetch_published
	expect_equal "$(origin rev-list --count gh-pages)" 3
	expect_rebuilt ../published/flamedex
	bound=$(origin log -1 --format=%b gh-pages | awk '$1 == "Site-Size:" { print $2 }')
	expect_between "$(find ../published/flamedex -type f -printf '%s\n' | jq -s add)" 1 "$bound"
}

test_a_dropped_push_is_made_again() {
	enter_job
	log_in
	import_number 3 --rev 1
	flamedex publish gh-pages
	import_number 4 --rev 2
	touch ../drop
	expect_exit 0 flamedex publish gh-pages
	expect_contains stderr 'trying again'
	expect_published '1 2'
}

run_tests
