#!/usr/bin/env bash
# The XML that xctrace exports.
. "$(dirname "$0")/../lib/reading.sh"

traces=$FIXTURES/xctrace

test_rows_weigh_their_time_and_only_rust_names_are_tidied() {
	expect_lines <(flamedex fold "$traces/time-profile.xml") 'main;0x3030 1250000' \
		'main;app::Parser<T>::next 1250000' 'main;draw(Canvas&, int) 2000000'
}

test_each_row_with_a_backtrace_is_a_sample() {
	expect_lines <(flamedex fold --flat --weight samples "$traces/time-profile.xml") \
		'0x3030 2' 'app::Parser<T>::next 2' 'draw(Canvas&, int) 2'
}

test_xcode_12_names_only_the_leaf() {
	expect_lines <(flamedex fold --weight cycles "$traces/xcode12-cycles.xml") \
		'0x1010;0x1020;read 3500' '0x1010;0x1020;write 500'
}

test_a_ref_must_follow_an_element_of_its_kind() {
	sed 's/<backtrace ref="3"/<backtrace ref="4"/' "$traces/time-profile.xml" >bad.xml
	expect_refused bad.xml 'bad.xml:7: no earlier <backtrace> has the id 4'
}

test_a_table_without_backtraces_says_which_to_export() {
	echo '<trace-query-result><node><row><weight id="1">1</weight></row></node></trace-query-result>' >in.xml
	expect_refused in.xml 'export the table whose schema is time-profile'
}

test_a_cut_off_file_is_refused() {
	head -n 5 "$traces/time-profile.xml" >cut.xml
	expect_refused cut.xml 'the XML is cut off'
}

run_tests
