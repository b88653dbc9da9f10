#!/usr/bin/env bash
# What each kind of page says.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/../lib/records.sh"

test_a_long_name_stands_apart_from_its_package() {
	printf 'pkg: example.org/shop/cart\n%s 1 5 ns/op\n' BenchmarkFillQuickly/size=10 >results
	flamedex -q import results --rev v1 --site site
	expect_contains site/index.html '<small>example.org/shop/cart.</small>BenchmarkFillQuickly size=10</a>'
	expect_contains site/index.html \
		'<span title="example.org/shop/cart.BenchmarkFillQuickly size=10">BenchmarkFillQuickly size=10</span>'
}

test_a_gap_that_every_benchmark_has_is_said_once() {
	git init -q -b main
	printf 'Benchmark%s 1 5 ns/op\n' A B >results
	for step in 1 2 3; do
		git commit -q --allow-empty -m $step
		[ $step = 2 ] || flamedex -q import results --site site
	done
	expect_equal "$(grep -c '1 commit unmeasured' "site/rev/$(git rev-parse --short=12 HEAD)/index.html")" 1
}

test_a_page_says_why_a_regression_has_no_cause() {
	for revision in 1 2; do
		printf '%s\n' 'events: Ir' 'ob=/usr/lib/libc.so.6' 'fn=qsort' "0 ${revision}000" >callgrind.out
		flamedex -q import callgrind.out --name sort --rev v$revision --site site
	done
	for page in site/index.html site/rev/v2/index.html; do
		expect_contains $page 'No cause is known. The profiles name none of the project'
	done
}

test_a_revisions_page_names_a_step_that_only_later_revisions_show() {
	local i times=(100 101 99 111 110 109 110 111 110 109)
	for i in "${!times[@]}"; do
		import_time "v$i" "${times[i]}"
		[ "$i" != 3 ] || expect_lacks site/rev/v3/index.html 'Change points'
	done
	text_of site/rev/v3/index.html
	expect_matches text '1 inconclusive .*Change points at this revision regressed work wall here or nearby'
	expect_contains <(flamedex --site site show v3) '* regressed +10.0% in v2..v3'
	expect_lacks site/rev/v4/index.html 'Change points'
}

test_the_pages_of_a_history_name_what_happened_in_it() {
	add_revisions 0 40 && site_command site
	slower=$(basename "$(folder_of 17)")

	text_of site/index.html
	expect_contains text '1 regressed'
	expect_matches text 'from 2 commits still stand .*\+3[0-9.]+% regressed format wall [^,]+, led by write_report, [^,]+, spent in fwrite[^%]* cpu \+3'
	expect_matches text "write_report, .*${slower}[^+]+\+2[0-9.]+% regressed parse wall [^,]+, led by lex_string, .*Improvements"
	expect_matches text '−2[0-9.]+% improved format wall [^,]+, led by format_amount'
	expect_matches text 'Off the main line [^0-9]+PR 42 .* Labelled [^0-9]+ v1.0 '
	# Noise is no change point, and neither is a new command.
	expect_equal "$(grep -oE '% (regressed|improved) [a-z]' text | wc -l)" 4

	page=site/bench/parse/index.html
	expect_equal "$(grep -c '<path class="line"' $page)" 6
	expect_equal "$(grep -c 'class="failure"' $page)" 6
	expect_contains $page "Another machine from $(basename "$(folder_of 21)") on: Model B"
	expect_matches $page "step-link.*#rev=$slower&amp;month=2026-02&amp;series=parse&amp;.*base=$(basename "$(folder_of 16)")"
	expect_contains site/bench/query/index.html "The command changed at $(basename "$(folder_of 24)")"
	expect_equal "$(wc -l <site/bench/parse/index.csv)" $((1 + 40 * 2 * 3))
	expect_contains site/bench/parse/2026-01.csv ',parse,,debug,default,build-failed,wall,ns,'

	text_of site/scaling/index/index.html
	expect_matches text ' 8 [0-9.]+ ms 4\.[0-9]+× (5[5-9]|6[0-5])% '
	expect_matches text 'profile grows Function At 1 At 8 lock_wait [0-9.]+% [0-9.]+% Made with'

	text_of "$(folder_of 10)/index.html"
	expect_matches text "parse wall [^,]+, [^ ]+ to [^ ]+ \(between $(basename "$(folder_of 8)") and $(basename "$(folder_of 10)"), 1 commit unmeasured"
	text_of "$(folder_of -37)/index.html"
	expect_matches text '−[0-9.]+% parse wall [0-9.]+ ms → [0-9.]+ ms, led by lex_string, [^%]+ improved'
	expect_equal "$(grep -c 'class="subject"' site/month/2026-01/index.html)" 16
}

test_only_the_newest_and_labelled_revisions_keep_their_pictures() {
	printf 'main;parse 3\n' >work.folded
	site_command import work.folded --rev a --label kept
	site_command import work.folded --rev b
	site_command import work.folded --rev c
	expect_equal "$(cd site/rev && echo */*.png */*.svg | sed 's,/[^ ]*,,g')" 'a c a c'
	expect_contains site/rev/b/index.html 'view/index.html#rev=b&amp;'
	gzip -dc site/rev/c/*.folded.gz | cmp - work.folded
}

test_an_old_revision_shows_its_profiles_total_and_quality_without_reading_it() {
	printf 'main;parse 3\n' >work.folded
	site_command import work.folded --rev old
	edit_records '.profiles[0].summary.lost = 0.25' site/data/runs/*/old/*
	site_command import work.folded --rev new
	rm -r site/data/profiles
	site_command site
	text_of site/rev/old/index.html
	expect_contains text '3 samples25% lost'
	expect_contains text '25% of the samples were lost'
}

test_pages_and_log_keep_to_the_thresholds_that_the_site_was_given() {
	printf '[metric "wall"]\nthreshold.w* = 57%%\n' >loose.ini
	for n in 1 2 3 4 5 6 7 8; do import_time r$n $((n < 5 ? 10 : 13)); done
	expect_contains site/index.html 'Regressions from 1 commit still stand'
	expect_contains site/rev/r5/index.html regressed
	site_command --config loose.ini import times.json --rev r8
	expect_contains site/index.html 'No regression stands'
	expect_lacks site/rev/r5/index.html regressed
	flamedex --site site log >listed
	expect_lacks listed '+30'
	flamedex --site site compare r4 r5 >compared
	expect_lacks compared regressed
	site_command --config loose.ini site
	expect_equal "$(grep -rl '"thresholds"' site/data/events | wc -l)" 1
	site_command site
	flamedex --site site log >listed
	expect_contains listed 'regressed +30'
}

test_a_theme_logo_is_in_the_header_and_on_pngs() {
	import_profile 3 --rev r
	cp flamedex-site/rev/r/*.png plain.png
	mkdir -p theme/assets
	echo '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>' >theme/assets/logo.svg
	flamedex -q site --theme theme
	expect_contains flamedex-site/index.html 'src="assets/logo.svg"'
	expect_exit 1 cmp plain.png flamedex-site/rev/r/*.png
}

test_memray_statistics_become_histograms() {
	site_command import "$FIXTURES/results/cart_stats.json" --rev r
	text_of site/rev/r/index.html
	expect_contains text '316 B to 999 B 40'
	expect_contains text 'fill:cart.py:2 488 KiB'
}

test_functions_are_matched_across_builds_by_their_normalised_names() {
	printf 'main;parse.isra.0 1000\nmain;print 1000\n' >work.folded
	site_command import work.folded --rev a
	printf 'main;parse.constprop.1 1000\nmain;print 3000\n' >work.folded
	site_command import work.folded --rev b
	text_of site/rev/b/index.html
	expect_contains text 'Costlier than at aprint +200% '
	expect_lacks text 'Cheaper than'
}

test_a_cpu_profile_explains_time_but_not_bytes_or_allocations() {
	local figures
	for figures in 'ns/op:led by parse' B/op: allocs/op:; do
		rm -rf site
		for n in 1 2 3 4 5 6 7 8; do
			cost=$((n < 5 ? 1000 : 3000))
			echo "BenchmarkWork 1 $cost ${figures%:*}" >numbers
			echo "main;parse $cost" >cpu.folded
			site_command import numbers --rev r$n -c project.images=0
			site_command import cpu.folded --rev r$n -c project.images=0 --name BenchmarkWork
		done
		text_of site/index.html
		expect_contains text regressed
		expect_equal "$(sed -n 's/.*\(led by [a-z]*\).*/\1/p' text)" "${figures#*:}"
	done
}

test_revisions_of_one_day_date_a_chart_once() {
	enter_project
	for date in 01T09 01T10 01T11 02T09; do
		commit "$date" "2026-03-$date:00:00Z"
		import_time HEAD 10 -c project.images=0
	done
	expect_equal "$(sed -n 's/.*<text class="date"[^>]*>\([^<]*\).*/\1/p' site/bench/work/index.html | xargs)" \
		'2026-03-01 2026-03-02'
}

test_extreme_values_leave_the_charts_well_formed() {
	for value in 0 1e290 -5 1e-290; do
		printf '[{"name": "work", "unit": "things", "value": %s}]' $value >value.json
		site_command import value.json --rev "r$value" --param "n=$value"
		site_command import value.json --rev "r$value" --param n=1
	done
	site_command site
	expect_equal "$(grep -rhoE ' (c?[xy][12]?|d)="[^"]*"' site/bench site/scaling site/index.html |
		grep -cE 'nan|inf|"%')" 0
	expect_equal "$(cat site/bench/work-n-1--*/index.html | grep -c '<circle')" 4
}

test_a_figure_that_stepped_is_the_one_that_a_revisions_chip_shows() {
	for n in 1 2 3 4 5 6; do
		echo "BenchmarkWork 9 1000 ns/op $((n < 4 ? 10 : 100)) B/op" >numbers
		site_command import numbers --rev r$n
	done
	text_of site/index.html
	expect_contains text 'BenchmarkWork allocated 100 B/op +900%'
	expect_lacks text 'µs/op +900%'
}

test_a_revisions_page_leads_with_what_moved_and_sets_apart_what_went() {
	printf 'Benchmark%s 9 1000 ns/op\n' Add Gone Mul Zip >numbers
	site_command import numbers --rev a
	printf 'Benchmark%s 9 %s ns/op\n' Add 1000 Mul 9000 Zip 90000 >numbers
	site_command import numbers --rev b
	text_of site/rev/b/index.html
	expect_matches text 'Change from a [^B]+BenchmarkZip [^B]+BenchmarkMul [^B]+The other benchmarks [^B]+BenchmarkAdd [^B]+not here BenchmarkGone'
	text_of site/index.html
	expect_contains text 'Not in the latest revision BenchmarkGone'
}

test_git_tags_become_labels_and_follow_their_tags() {
	enter_project
	commit one && import_time HEAD 10 --label mine
	git tag light && git tag -a -m Release v1.0
	commit two && git tag mine && import_time HEAD 10
	local one two
	one=$(git rev-parse --short=12 HEAD~) two=$(git rev-parse --short=12 HEAD)
	expect_contains site/label/v1.0/index.html "rev/$one/"
	expect_contains site/label/mine/index.html "rev/$one/"
	git tag -f light >/dev/null
	site_command site
	expect_contains site/label/light/index.html "rev/$two/"
}

test_an_imported_step_offers_no_command_that_could_not_run() {
	enter_project
	for n in 1 2 3 4 5 6; do commit $n && import_time HEAD $((n < 4 ? 10 : 20)); done
	expect_contains site/bench/work/index.html 'Change points'
	expect_lacks site/bench/work/index.html 'flamedex bisect'
}

test_scaling_shows_a_failed_count_and_no_function_whose_share_holds() {
	for workers in 1 4; do
		import_time r $((40 / workers)) --param workers=$workers
		printf 'main;serve %s\nmain;parse %s\n' $((workers * 3000)) $((workers * 1000)) >cpu.folded
		site_command import cpu.folded --rev r --name work --param workers=$workers -c project.images=0
	done
	site_command record --collector none --rev r --name work --param workers=8 -- false || :
	text_of site/scaling/work/index.html
	expect_matches text ' 4 10.0 ms 4.00× 100% Open 8 failed '
	expect_lacks text serve
}

test_a_size_has_no_efficiency() {
	for size in 10 1000; do import_time r $size --param size=$size; done
	text_of site/scaling/work/index.html
	expect_contains text ' 1000 1.00 s 100.00× '
	expect_lacks text Efficiency
}

test_every_line_of_a_chart_has_its_own_colour_and_stops_at_a_failure() {
	for n in 1 2 3 4 5 6 7 8; do import_time a 10 --variant v$n; done
	site_command record --collector none --rev b --name work --variant v8 -- false || :
	import_time c 10 --variant v8
	expect_equal "$(grep -o '<g class="color-[^d]*' site/bench/work/index.html | sort -u | wc -l)" 8
	expect_matches site/bench/work/index.html 'class="line" d="M0.00 [0-9.]+M100.00 '
	expect_contains site/bench/work/index.html '<title>failed (v8)'
}

test_pictures_of_many_profiles_keep_to_a_quarter_of_the_budget() {
	for n in 1 2 3 4 5 6 7 8 9; do
		mkdir -p results/b$n
		echo "main;work$n 3" >results/b$n/cpu.folded
	done
	site_command import results --rev r -c project.budget=400kB
	site_command prune -c project.budget=400kB
	expect_between "$(cat site/rev/r/*.{svg,png,gz} | wc -c)" 1 100000
	expect_equal "$(grep -c '>Explore<' site/rev/r/index.html)" 9
}

test_a_benchmark_that_only_a_pull_request_has_still_gets_a_page() {
	import_time r 10 --pr 7
	expect_contains site/index.html 'href="bench/work/index.html"'
	expect_contains site/bench/work/index.html 'only off the main line'
}

test_the_manual_names_every_variable_that_the_default_pages_use() {
	cd "$FLAMEDEX_SOURCE" || return
	for file in themes/default/*.html; do
		[[ $file == */standalone.html ]] || grep -ohE '\{\{[#^{]?[a-z_.0-9]+' "$file" || true
	done | tr -d '{#^' | tr . '\n' | grep '[a-z]' | sort -u | while read -r name; do
		expect_contains docs/themes.md "\`$name\`"
	done
}

run_tests
