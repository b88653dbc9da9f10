#!/usr/bin/env bash
. "$(dirname "$0")/../lib/repository.sh"
. "$(dirname "$0")/../lib/records.sh"

gone=0123456789abcdef0123456789abcdef01234567

# add_report DIRECTORY WEIGHT [DATE]
add_report() {
	mkdir -p "$1"
	printf 'main;parse %s\nmain;print 1\n' "$2" | flamedex render -o "$1/parse.svg"
	cp "$FIXTURES/adoption/index.html" "$1"
	touch -d "${3:-now}" "$1"/*
}

revisions() {
	flamedex log --format json | jq -r '[.[].rev] | join(" ")'
}

test_a_tree_becomes_history_once_with_short_long_and_lost_commits() {
	enter_project
	commit one 2026-01-01T00:00:00Z && commit two 2026-03-01T00:00:00Z
	add_report "../old-site/$(git rev-parse --short HEAD~)" 3
	add_report "../old-site/reports/$(git rev-parse HEAD)" 9
	add_report "../old-site/$gone" 5 2025-06-01
	add_report ../old-site/fedcba9 5 2025-05-01
	mkdir ../old-site/css
	expect_exit 0 flamedex import --rev-from-dirname ../old-site
	expect_contains stderr 'css: skipped'
	expect_equal "$(revisions)" "$(git rev-parse HEAD) $(git rev-parse HEAD~) $gone fedcba9"
	expect_contains "$(page_of HEAD)" 90.0%
	[ ! -e flamedex-site/data/files ] || fail 'the index pages were kept'
	before=$(fingerprint flamedex-site)
	expect_exit 0 flamedex import --rev-from-dirname ../old-site
	expect_equal "$(fingerprint flamedex-site)" "$before"
}

# add_jmh_directory DIRECTORY: what `-prof async:output=flamegraph` leaves, and an index in it.
add_jmh_directory() {
	mkdir -p "$1"
	for direction in forward reverse; do
		cp "$FIXTURES/async-profiler-html/2.9-$direction.html" "$1/flame-cpu-$direction.html"
		cp "$1/flame-cpu-$direction.html" "$1/flame-cpu-$direction.4242.html"
	done
	cp "$FIXTURES/adoption/index.html" "$1"
	cp "$FIXTURES/adoption/index.html" "$1/.."
}

test_a_tree_of_jmh_directories_counts_each_graph_once_and_is_published_beside_them() {
	enter_project
	git init -q -b gh-pages ../pages
	for subject in one two; do
		commit $subject
		for benchmark in org.Shop.parse-AverageTime org.Shop.fill-Throughput-kind-a-b-size-10; do
			add_jmh_directory "../pages/dev/profile/$(git rev-parse --short HEAD)/$benchmark"
		done
	done
	git -C ../pages add . && git -C ../pages commit -q -m old-site
	git clone -q --bare ../pages ../pages.git
	expect_exit 0 flamedex import --rev-from-dirname ../pages/dev/profile
	expect_lacks stderr warning
	expect_equal "$(subjects)" 'two one'
	expect_equal "$(flamedex log --format json | jq -c '.[1].runs | map([.benchmark, .params, (.profiles | length)])')" \
		'[["org.Shop.fill",{"kind":"a-b","size":"10"},1],["org.Shop.parse",{},1]]'
	[ ! -e flamedex-site/data/files ] || fail 'index pages or copies were kept'
	gzip -dc "$(dirname "$(page_of HEAD)")"/*parse*.folded.gz | flamedex fold |
		diff - <(flamedex fold "$FIXTURES/async-profiler-html/2.9-forward.html")

	flamedex -q publish gh-pages --remote "$PWD/../pages.git" --dir dev/profile
	expect_equal "$(git -C ../pages.git diff --name-status gh-pages~ gh-pages | cut -f 1 | sort -u)" A
}

test_without_the_commits_the_history_of_the_tree_gives_the_order() {
	git init -q old-site
	for step in bbbbbbb:01 aaaaaaa:02 ccccccc:03; do
		add_report "old-site/${step%:*}" 3 2020-01-01
		git -C old-site add .
		GIT_COMMITTER_DATE=2026-${step#*:}-01T00:00:00Z git -C old-site commit -q -m more
	done
	flamedex -q import --rev-from-dirname old-site
	expect_equal "$(revisions)" 'ccccccc aaaaaaa bbbbbbb'
}

test_a_damaged_file_or_a_bare_directory_costs_only_itself() {
	add_report old-site/v1 3 && mkdir old-site/v2
	head -c -300 old-site/v1/parse.svg >old-site/v1/cut.svg
	expect_exit 0 flamedex import --rev-from-dirname old-site
	expect_contains stderr 'old-site/v1/cut.svg'
	expect_contains stderr 'old-site/v2: found no profile'
	expect_equal "$(flamedex log --format json | jq -c '[.[] | [.rev, .runs[].benchmark]]')" '[["v1","parse"]]'
}

test_nothing_to_import_makes_no_site() {
	mkdir -p old-site/aaaaaaa
	expect_exit 3 flamedex import --rev-from-dirname old-site
	expect_exit 2 flamedex import --rev-from-dirname old-site --rev v1
	head -c 400 "$FIXTURES/adoption/data.js" >data.js
	expect_exit 3 flamedex import data.js
	expect_contains stderr data.js:
	[ ! -e flamedex-site ]
}

test_a_tree_becomes_the_site_once_its_index_is_moved_aside() {
	add_report old-site/aaaaaaa 3 && echo mine >old-site/index.html
	old=$(fingerprint old-site/aaaaaaa)
	expect_exit 2 flamedex import --rev-from-dirname old-site --site old-site
	expect_contains stderr 'move that aside'
	mv old-site/index.html old-site/old-index.html
	flamedex -q import --rev-from-dirname old-site --site old-site
	before=$(fingerprint old-site)
	flamedex -q import --rev-from-dirname old-site --site old-site
	expect_equal "$(fingerprint old-site) $(fingerprint old-site/aaaaaaa)" "$before $old"
	expect_exit 0 flamedex check --site old-site
}

test_benchmark_data_keeps_its_commits_and_numbers() {
	expect_exit 0 flamedex import "$FIXTURES/adoption/data.js"
	expect_contains stderr 'no name or no number'
	expect_equal "$(subjects --all)" 'Print less Parse <faster>'
	records_of flamedex-site/data/runs/*/*/* | jq -r '[.revision.author, .revision.time, .benchmark, (.metrics | to_entries[] |
		.key, .value.values[0], .value.unit, .value.better)] | join(" ")' |
		LC_ALL=C sort >runs
	expect_lines runs \
		'Test 1699920000000 BenchmarkParse time 250 ns/op lower' \
		'test 1699923600000 BenchmarkParse time 1500 ns/op lower' \
		'test 1699923600000 Service/hits value 97.5 Percent higher'
	# This machine did not measure them.
	expect_equal "$(records_of flamedex-site/data/runs/*/*/* | jq -c .machine | sort -u)" '{}'
	before=$(fingerprint flamedex-site)
	expect_exit 0 flamedex import --from github-action-benchmark - <"$FIXTURES/adoption/data.js"
	expect_equal "$(fingerprint flamedex-site)" "$before"
}

run_tests
