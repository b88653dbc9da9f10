#!/usr/bin/env bash
# Markdown reports.
. "$(dirname "$0")/../lib/repository.sh"

# measure WORKERS SECONDS [FLAG...]: three timings round SECONDS, and a profile.
measure() {
	mkdir -p results && echo "main;serve $1" >results/encrypt.folded
	jq -n --argjson t "$2" '{results: [{command: "encrypt", mean: $t, times: [$t - 0.01, $t, $t + 0.01]}]}' >results/times.json
	flamedex -q import --rev release/1.2 --param workers="$1" results/times.json "${@:3}"
	flamedex -q import --rev release/1.2 --param workers="$1" --name flame results/encrypt.folded "${@:3}"
}

expect_links_to_resolve() {
	local link count=0
	for link in $(grep -oE '\]\([^)]+\)' "$1" | tr -d '])('); do
		[ -s "$(dirname "$1")/$link" ] || fail "$1 links to $link, which is not there"
		count=$((count + 1))
	done
	expect_equal $count "$2"
}

test_a_report_has_a_table_by_the_axis_a_chart_and_linked_flamegraphs() {
	measure 16 0.25 && measure 2 1
	flamedex report -o out/scaling.md
	expect_contains out/scaling.md '| Benchmark | workers=2 | workers=16 |'
	# The 95% interval of three values 0.01 apart is 4.303 * 0.01 / sqrt(3) = 0.0248.
	expect_contains out/scaling.md '| encrypt | 1.00 s ± 2.5% | 250 ms ± 9.9% |'
	expect_contains out/scaling.md '| Revision | release/1.2 |'
	expect_links_to_resolve out/scaling.md 5
	pngs=(out/flamegraph/*.png)
	expect_equal "$(od -An -tu1 -j18 -N2 "${pngs[0]}" | awk '{ print $1 * 256 + $2 }')" 2400
}

test_flamegraphs_follow_the_table_and_their_files_name_the_variant() {
	for variant in fips plain; do measure 16 1 --variant $variant && measure 2 1 --variant $variant; done
	flamedex report -o scaling_of_the_server_by_workers.md
	expect_equal "$(sed -n 's,.*by_workers-flame-\(.*\)-cpu--.*,\1,p' scaling*.md | xargs)" \
		'workers-2-fips workers-16-fips workers-2-plain workers-16-plain'
}

test_the_users_prose_is_kept() {
	measure 1 1
	printf '# Ours\r\n\r\nBuilt with {{ matrix.os }} for {{revision}}.\r\n' >intro.md
	flamedex report --template intro.md -o a.md
	expect_lines <(head -n 3 a.md) '# Ours' '' 'Built with {{ matrix.os }} for release/1.2.'
	expect_contains a.md '## Flamegraphs'
	printf 'Before\n\n{{results}}\n\nAfter\n' >placed.md
	flamedex report --template placed.md -o b.md
	expect_equal "$(head -n 1 b.md) $(tail -n 1 b.md)" 'Before After'
	expect_lacks b.md Flamegraph
	expect_exit 2 flamedex report --template placed.md -o ./placed.md
	expect_exit 2 flamedex report --axis threads
	expect_contains stderr 'choose from workers'
}

test_a_kept_report_is_published_and_covers_every_jobs_variant() {
	for variant in fips plain; do
		measure 1 1 --variant $variant --site $variant
		flamedex report --site $variant --as cpu_scaling.md
		flamedex publish dir www --site $variant
	done
	report=$(echo www/reports/*/cpu_scaling.md)
	expect_contains "$report" '| Variant | fips, plain |'
	expect_links_to_resolve "$report" 5
	expect_exit 2 flamedex report --site fips --as ../up.md
}

test_a_kept_report_follows_later_runs_as_a_rebuild_does() {
	measure 1 1
	flamedex report --as scaling.md
	measure 2 0.5
	expect_contains flamedex-site/reports/*/scaling.md '| workers=1 | workers=2 |'
	expect_rebuilt flamedex-site
}

test_names_stay_text_and_the_tables_show_in_a_note() {
	echo '[{"name": "a|b <i>*c*</i> [d](e)", "unit": "ms", "value": 2}]' | flamedex -q import --rev r -
	flamedex report
	import_profile 1 --rev r --note report.md
	tr -d '\n' <flamedex-site/rev/r/index.html >page
	expect_contains page '<td>a|b &lt;i&gt;*c*&lt;/i&gt; [d](e)</td><td style="text-align:right">2.00 ms</td>'
}

run_tests
