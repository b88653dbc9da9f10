#!/usr/bin/env bash
# Flamegraph SVGs, read back into stacks.
. "$(dirname "$0")/../lib/reading.sh"

graphs=$FIXTURES/flamegraph-svg

# box TITLE X WIDTH Y
box() {
	echo "<g><title>$1</title><rect x=\"$2\" width=\"$3\" y=\"$4\"/></g>"
}

test_flamegraph_pl_reads_back_either_way_up() {
	local graph
	for graph in "$graphs"/flamegraph-pl{,-inverted}.svg; do
		expect_exit 0 flamedex fold --weight bytes "$graph"
		diff -u "$graphs/stacks.folded" stdout
		[ ! -s stderr ]
	done
}

test_inferno_reads_back_with_or_without_its_exact_places() {
	flamedex fold "$graphs/py-spy.svg" >out
	expect_lines out \
		'<module> (work.py:18);parse (work.py:11);spin (work.py:6) 2' \
		'<module> (work.py:18);parse (work.py:11);spin (work.py:7) 1' \
		'<module> (work.py:19);render (work.py:15);spin (work.py:6) 9' \
		'<module> (work.py:19);render (work.py:15);spin (work.py:7) 4'
	sed 's/ fg:[xw]="[0-9]*"//g' "$graphs/py-spy.svg" | flamedex fold | diff -u out -
}

test_our_own_graphs_read_back_exactly() {
	local input flag
	printf '%s\n' 'a (1 x, 2%);b 0.125' 'all;all 7' 'c;<&>; d 1234567' 'c;e 1' >awkward.txt
	for input in awkward.txt "$FIXTURES"/{pprof/heap.pb.gz,speedscope/py-spy.json,jfr/jdk11.jfr.gz}; do
		for flag in --hash --inverted --flamechart; do
			flamedex render --minwidth 0 $flag "$input" -o own.svg
			flamedex fold own.svg | diff -u <(flamedex fold "$input") -
		done
	done
}

test_our_own_graphs_keep_their_weight_and_unit() {
	flamedex render "$FIXTURES/pprof/cpu.pb.gz" | flamedex fold --weight cpu --to speedscope >out
	expect_contains out '"name":"cpu","unit":"nanoseconds","startValue":0,"endValue":400000000'
}

test_a_diff_gives_its_later_side_and_links_are_boxes_too() {
	echo "<svg>$(box 'all (9 samples, 100%)' 0 90 20)
		$(box 'a (9 samples, 100.00%; +11.11%)' 0 90 10 | sed 's/g>/a>/g')</svg>" | flamedex fold >out
	expect_lines out 'a 9'
}

test_a_box_of_no_width_goes_to_the_caller_that_has_room() {
	echo "<svg>$(box 'all (2,000 samples, 100%)' 0 2 30)
		$(box 'a (1,000 samples, 50%)' 0 1 20) $(box 'b (1,000 samples, 50%)' 1 1 20)
		$(box 'tiny (1 samples, 0%)' 1 0 10) $(box 'wide (1,000 samples, 50%)' 1 1 10)</svg>" >in.svg
	expect_exit 0 flamedex fold in.svg
	expect_lines stdout 'a 999' 'a;tiny 1' 'b;wide 1000'
	[ ! -s stderr ]

	sed -i 's/wide (1,000/wide (900/' in.svg
	expect_exit 0 flamedex fold in.svg
	expect_contains stderr 'boxes too narrow to be sure of their caller: 1'
}

test_what_is_in_no_stack_is_reported() {
	echo "<svg>$(box 'all (10 ms, 100%)' 0 100 30) $(box 'a (6 ms, 60%)' 0 60 20)
		$(box 'afloat (2 ms, 20%)' 70 20 10) $(box 'a remark' 0 10 10)</svg>" >in.svg
	expect_exit 0 flamedex fold in.svg
	expect_lines stdout 'a 6'
	expect_contains stderr 'for lack of an amount or a caller: 2'
	expect_contains stderr '4 ms of the total are in no box'
}

test_a_cut_off_graph_is_refused() {
	head -c -200 "$graphs/flamegraph-pl.svg" >cut.svg
	expect_refused cut.svg 'the XML is cut off'
}

run_tests
