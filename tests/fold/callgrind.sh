#!/usr/bin/env bash
# Callgrind and Cachegrind files.
. "$(dirname "$0")/../lib/reading.sh"

recorded=$FIXTURES/callgrind

below_main() {
	flamedex fold "$@" | sed -n 's/.*(below main);main;/main;/p'
}

# hash(n) runs 8n + 12 instructions.
test_a_shared_function_is_split_by_what_its_callers_paid() {
	for file in graph.out callers.out parts.out; do
		below_main "$recorded/$file" | grep -E 'hash|walk' >out
		expect_lines out 'main;compute;hash 412' 'main;compute;walk 14' \
			"main;compute;walk;walk'2 65" 'main;serve;parse;hash 812' \
			'main;serve;render;hash 2412'
	done
}

test_every_event_adds_up_to_the_files_own_totals() {
	read -ra events < <(sed -n 's/^events: //p' "$recorded/graph.out")
	read -ra totals < <(sed -n 's/^totals: //p' "$recorded/graph.out")
	expect_equal "${#events[@]}" 9
	for i in "${!events[@]}"; do
		expect_equal "$(folded_total --weight "${events[i]}" "$recorded/graph.out")" "${totals[i]}"
	done
}

test_self_costs_are_those_of_callgrind_annotate() {
	require callgrind_annotate
	callgrind_annotate --auto=no --threshold=100 --show=Ir --show-percs=no "$recorded/graph.out" |
		sed -n 's/^ *\([0-9,]*\)  *[^ ]*:\([^ ]*\).*/\2 \1/p' | tr -d , |
		awk '$2 { sum[$1] += $2 } END { for (name in sum) print name, sum[name] }' |
		LC_ALL=C sort >expected
	expect_contains expected 'hash 3636'
	flamedex fold --flat "$recorded/graph.out" | diff expected -
}

test_a_cachegrind_file_is_a_flat_profile() {
	require valgrind
	valgrind -q --tool=cachegrind --cachegrind-out-file=out true
	expect_equal "$(folded_total out)" "$(awk '/^summary:/ { print $2 }' out)"
	sed '$d' out >short
	expect_refused short 'cut off'
	# As newer versions write it, which simulate no caches unless asked to.
	grep -v '^desc:' short >shorter
	expect_refused shorter 'cut off'
}

test_parts_may_list_different_events() {
	printf '%s\n' 'events: A B' 'fn=(1) f' '1 1 20' 'totals: 1 20' 'part: 2' 'thread: 2' \
		'positions: instr line' 'events: C B' 'fn=(1)' '0x10 1 3 0x10' 'totals: 3 16' >in
	expect_folded in -- 'f 1'
	expect_folded --weight B in -- 'f 36'
	expect_folded --weight C in -- 'f 3'
}

test_derived_events_are_columns() {
	printf '%s\n' 'event: Cycles = Ir + 10 Bm + 100*Miss : Estimate' 'events: Ir Bm Miss' \
		'event: Twice = 2 * Cycles' 'event: Other = Ir + Absent' 'fn=f' '1 1 2 3' '2 4' >in
	expect_folded --weight Cycles in -- 'f 325'
	expect_folded --weight Twice in -- 'f 650'
	expect_exit 2 flamedex fold --weight Other in
}

test_inlined_code_counts_for_its_function_and_jumps_define_ids() {
	printf '%s\n' 'events: Ir' 'fl=(1) a.c' 'fn=(1) f' '1 1' 'fi=(2) a.h' '+1 2' 'cfn=g' \
		'calls=1 9' '* 8' 'jfn=(3) h' 'jcnd=1/2 +4' '*' 'fe=(1)' '-1 4' \
		'fl=(2)' 'fn=g' '9 8' 'fn=(3)' '1 16' >in
	expect_folded in -- 'f 7' 'f;g 8' 'h 16'
}

test_each_way_into_a_cycle_keeps_its_cost() {
	printf '%s\n' 'events: Ir' 'fn=one' 'cfn=a' 'calls=1 1' '1 300' 'fn=two' 'cfn=b' 'calls=1 1' \
		'1 100' 'fn=a' '1 200' 'cfn=b' 'calls=9 1' '1 5000' 'fn=b' '1 200' 'cfn=a' \
		'calls=9 1' '1 4900' >in
	expect_folded in -- 'one;a 150' 'one;a;b 150' 'two;b 50' 'two;b;a 50'
}

test_callers_in_a_name_are_frames_but_lifetimes_are_not() {
	printf '%s\n' 'events: Ir' "fn=<&'a T as Sum>::sum'2'operator<(A const&)'main" '1 5' >in
	expect_folded in -- "main;operator<(A const&);<&'a T as Sum>::sum'2 5"
}

test_quotes_in_pythons_names_are_no_callers() {
	printf '%s\n' 'event: ns : Nanoseconds' 'events: ns' 'fl=~' \
		"fn=<method 'append' of 'list' objects>" '0 5' >in
	expect_folded in -- "<method 'append' of 'list' objects> 5"
}

test_xdebug_writes_callees_first_and_counts_in_tens_of_nanoseconds() {
	printf '%s\n' 'version: 1' 'creator: xdebug 3.2.0 (PHP 8.2.7)' 'positions: line' \
		'events: Time_(10ns) Memory_(bytes)' 'fl=(1) php:internal' "fn=(1) it's" '3 7 32' \
		'fl=(2) a.php' 'fn=(2) {main}' '1 2 0' 'cfn=(1)' 'calls=1 0 0' '3 7 32' 'summary: 9 32' >in
	expect_folded in -- '{main} 20' "{main};it's 70"
}

test_chatter_and_negative_costs_are_reported() {
	printf '%s\n' '==12== Callgrind' '3 tests passed' 'events: Ir' 'fn=f' '1 5' '2 -3' 'Done.' >in
	expect_exit 0 flamedex fold in
	expect_lines stdout 'f 5'
	expect_contains stderr 'skipped 4 lines'
}

test_wrong_totals_are_reported() {
	printf '%s\n' 'events: Ir' 'fn=f' '1 5' 'totals: 6' >in
	expect_exit 0 flamedex fold in
	expect_contains stderr 'add up to 5, but line 4 gives their total as 6'
}

test_damaged_files_are_refused() {
	head -n 300 "$recorded/graph.out" >short
	expect_refused short 'short:300: the file is cut off'
	printf '%s\n' 'events: Ir' 'fn=(4)' '1 5' >unnamed
	expect_refused unnamed 'unnamed:2: function (4) was never named'
	printf '%s\n' 'events: Ir' 'fn=f' 'cfn=g' 'calls=1 1' 'fn=g' >call
	expect_refused call 'call:5: expected the cost of the call'
	printf '%s\n' 'events: Ir' 'fn=f' '1 9223372036854775807' '1 1' >large
	expect_refused large 'large:4: the costs add up to more than 2^63 - 1'
}

run_tests
