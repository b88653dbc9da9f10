#!/usr/bin/env bash
# A site of more than 100 series, whose long lists are drawn by scripts.
. "$(dirname "$0")/lib.sh"

add_broad() {
	"$FLAMEDEX_BUILD/tests/pages/make_history" broad site "$1" "$2" "${3:-0.1}"
}

update() {
	import_time old 10
}

test_one_more_revision_leaves_the_benchmarks_pages_and_older_values_alone() {
	add_broad 0 18 && update
	add_broad 18 19
	touch -d 2001-01-01 before
	find site -type f -exec touch -r before {} +
	update
	find site -type f -newer before >written
	expect_contains written "$(folder_of 18)/values.js"
	expect_equal "$(grep -cE '^site/bench/|/2026-01/0/[0-9]+\.js' written)" 0
	expect_between "$(wc -l <written)" 20 45
	expect_contains site/bench/benchmarkgroup00-case_001--*/2026-01.html 'data-month="2026-01"'
	add_broad 19 21 2 && update
	expect_rebuilt site
}

test_a_page_with_nothing_to_draw_is_left_alone_when_it_grows_old() {
	local settings=(-c project.images=4)
	add_broad 0 8 && import_time old 10 "${settings[@]}"
	add_broad 8 9
	touch -d 2001-01-01 before
	find site -type f -exec touch -r before {} +
	import_time old 10 "${settings[@]}"
	find site/rev -name inputs.txt -newer before >written
	expect_contains written "$(folder_of 8)"
	expect_lacks written "$(folder_of 4)"
	expect_lacks written "$(folder_of 5)"
	expect_lacks "$(folder_of 0)/index.html" 'Pictures are kept'
}

test_a_site_that_turns_wide_and_back_gives_the_bytes_of_a_rebuild() {
	update
	[ -e site/bench/work/index.csv ]
	add_broad 0 2 && update
	[ ! -e site/bench/work/index.csv ]
	expect_rebuilt site
	rm -r site/data/runs/*/????????????????????????????????????????
	update
	[ -e site/bench/work/index.csv ]
	expect_rebuilt site
}

test_a_theme_without_scripts_gets_whole_pages_however_wide() {
	add_broad 0 2
	site_command site --theme plain
	expect_contains site/bench/benchmarkgroup00-case_001--*/index.html '<circle'
}

run_tests
