#!/usr/bin/env bash
# What the interactive SVG holds.
. "$(dirname "$0")/lib.sh"

write_timed_samples() {
	printf '%s\n' 'app 7 1.0: 12345678 cpu-clock:' '	ffffffff81000001 sys_read ([kernel.kallsyms])' \
		'	400100 main (/bin/app)' '' 'app 7 1.1: 12345678 cpu-clock:' '	400100 main (/bin/app)' >timed
}

test_each_frame_has_its_count_its_share_and_its_width() {
	write_stacks
	flamedex render <stacks >out.svg
	expect_lines <(titles out.svg) 'all (100 samples, 100%)' 'main (100 samples, 100.00%)' \
		'parse (75 samples, 75.00%)' 'lex (30 samples, 30.00%)' 'tiny (1 samples, 1.00%)' \
		'write (24 samples, 24.00%)'
	expect_equal "$(attribute out.svg write x) $(attribute out.svg write width)" '906.8 283.2'
	expect_equal $(($(attribute out.svg parse y) - $(attribute out.svg lex y))) 16
}

test_a_long_name_loses_its_packages_and_types_before_its_end() {
	printf '%s\n' 'main;org.example.store.index.SegmentReader.readBlock 20' \
		'main;std::vector<std::pair<int, int> >::emplace_back(int&&) 10' 'main;rest 70' | flamedex render >out.svg
	expect_contains out.svg '>SegmentReader.readBlock</text>'
	expect_contains out.svg '>emplace_back</text>'
}

test_the_order_of_lines_does_not_change_a_byte() {
	write_stacks
	cmp <(flamedex render stacks) <(tac stacks | flamedex render)
}

test_a_name_has_one_colour_in_every_graph() {
	write_stacks
	flamedex render stacks -o one.svg
	echo 'other;write;parse 1' | flamedex render -o two.svg
	expect_equal "$(attribute one.svg parse fill)" "$(attribute two.svg parse fill)"
	[ "$(attribute one.svg parse fill)" != "$(attribute one.svg write fill)" ]
}

test_time_is_shown_as_time_beside_the_sample_count_and_the_exact_weight() {
	write_timed_samples
	flamedex render timed -o out.svg
	expect_contains out.svg '<g w="24691356"><title>main (24.7 ms, 100.00%; 2 samples)'
	expect_contains out.svg 'data-weight="cpu-clock" data-unit="ns"'
	flamedex render timed --weight samples -o out.svg
	expect_contains out.svg '<g><title>main (2 samples, 100.00%)'
}

test_kernel_frames_are_coloured_as_if_marked_and_marks_are_not_shown() {
	write_timed_samples
	flamedex render timed --colors java -o plain.svg
	flamedex fold timed --kernel | flamedex render --colors java -o marked.svg
	expect_equal "$(attribute plain.svg sys_read fill)" "$(attribute marked.svg sys_read fill)"
	expect_contains marked.svg '>sys_read</text>'
	expect_lacks marked.svg '_[k]'
}

test_fractions_and_huge_counts_are_exact() {
	write_stacks 'a;b 1234.5678' 'a 0.25'
	expect_contains <(flamedex render stacks) '<title>a (1,234.8178 samples, 100.00%)'
	write_stacks 'a;b 9223372036854775806' 'a;c 1'
	flamedex render --minwidth 0 stacks -o out.svg
	expect_contains out.svg '<title>b (9,223,372,036,854,775,806 samples, 100.00%)'
	expect_contains out.svg '<title>c (1 samples, 0.00%)'
}

test_very_narrow_frames_keep_a_width() {
	write_stacks 'a 9999999' 'b 1'
	flamedex render --minwidth 0 stacks -o out.svg
	expect_equal "$(attribute out.svg b width)" 0.00012
}

test_any_bytes_in_names_and_flags_give_well_formed_svg() {
	require xmllint
	local odd=$'<a href="x">&\x01\xff\xef\xbf\xbe]]>--\'' format
	printf 'main;%s 3\nmain;nul\0here 1\nmain;%s 1\n' "$odd" "$(printf '漢%.0s' {1..99})" >stacks
	for format in static-svg svg; do
		flamedex render --from folded stacks --format $format -o out.svg --title "$odd" \
			--subtitle "$odd" --notes "$odd" --fonttype "$odd" --countname "$odd" --nametype "$odd"
		xmllint --noout out.svg
	done
	expect_equal "$(xmllint --xpath 'count(//*[local-name() = "title"])' out.svg)" 5
	expect_contains out.svg '漢漢…</text>'
}

test_fold_reads_the_exact_stacks_back() {
	local flag
	write_timed_samples
	write_stacks 'all;f (1) 2.5' 'all 1' 'a<b>;c&d 1000000' 'a<b>;e 0.125' 'all;g 7'
	for flag in --hash --inverted --flamechart; do
		diff <(flamedex fold stacks) <(flamedex render stacks --minwidth 0 $flag | flamedex fold)
		diff <(flamedex fold timed) <(flamedex render timed $flag | flamedex fold)
	done
}

test_a_large_graph_lists_its_towers_and_reads_back_whole() {
	local flag
	awk 'BEGIN { for (i = 0; i < 3000; i++) {
		printf "main;f%d;a<b> & c;d (1);e 2\n", i
		if (i % 2) printf "main;f%d;a<b> & c 1\n", i
	} }' >stacks
	for flag in --hash --inverted --flamechart; do
		flamedex render stacks $flag -o towers.svg
		flamedex render stacks $flag --minwidth 0 -o plain.svg
		expect_lacks plain.svg 'class="tower"'
		expect_between $((100 * $(wc -c <towers.svg) / $(wc -c <plain.svg))) 30 55
		diff <(flamedex fold stacks) <(flamedex fold towers.svg)
	done
}

test_a_stack_100000_deep_is_drawn_whole() {
	write_deep_stack 100000
	flamedex render stacks -o out.svg
	expect_equal "$(grep -c '<title>f[0-9]' out.svg)" 100000
}

test_bad_input_exits_3_and_leaves_the_output_alone() {
	echo old >out.svg
	: >empty
	expect_exit 3 flamedex render empty -o out.svg
	expect_contains stderr 'empty:1: the file is empty'
	write_stacks 'a;b 9223372036854775807' 'a;c 1'
	expect_exit 3 flamedex render stacks -o out.svg
	expect_contains stderr 'stacks:2:'
	write_stacks 'a;b 3 0'
	expect_exit 3 flamedex render stacks --weight after -o out.svg
	expect_contains stderr "every stack's 'after' is 0"
	expect_lines out.svg old
}

run_tests
