#!/usr/bin/env bash
# Thread dumps and async-profiler's pages.
. "$(dirname "$0")/../lib/reading.sh"

pages=$FIXTURES/async-profiler-html
dumps=$FIXTURES/jstack/dumps.txt

# expect_shop PAGE PREFIX SAMPLES SAMPLES
expect_shop() {
	expect_folded "$1" -- "$2Shop.main;Shop.größe;Shop.hash $3" \
		"$2Shop.main;Shop.parse;Shop.hash $4"
}

# page LINE...
page() {
	printf '%s\n' "<canvas id='canvas'></canvas>" '<script>' 'const levels = Array(3);' "$@" \
		'</script></body></html>'
}

test_pages_of_both_layouts_are_read() {
	expect_shop "$pages/2.9-forward.html" '' 25 12
	expect_shop "$pages/4.5-forward.html" '' 28 10
	expect_folded --weight bytes "$pages/4.5-alloc.html" -- 'Shop.main;Shop.größe;byte[] 1126400'
}

test_reversed_pages_are_turned_round_with_threads_still_first() {
	expect_shop "$pages/2.9-reverse.html" '[main tid=20428];' 27 15
	expect_shop "$pages/4.5-reverse.html" '[main tid=20536];' 39 6
}

test_inverted_is_told_from_reversed_by_where_threads_start() {
	expect_shop "$pages/4.5-inverted.html" '' 45 11
	expect_shop "$pages/4.5-both.html" '' 32 8
}

test_a_hanging_page_without_a_clue_is_reversed_with_a_warning() {
	page 'let inverted = true;' 'const cpool = [' "'all'," "' leaf'," "' root'" '];' \
		'n(3,4)' 'u(8)' 'u(16)' >in
	expect_exit 0 flamedex fold in
	expect_lines stdout 'root;leaf 4'
	expect_contains stderr 'it is read as reversed'
}

test_the_pages_own_code_is_no_data() {
	page 'function f(key, level) {' '}' 'function u(key) {' $'\tf(key, level0 + 1, 0)' '}' \
		'const cpool = [' "'all'," "' it\\'s'," "'#\\\\f(1)'" '];' 'n(3,9)' 'd=-2' 'u(8,4)' \
		'n(16,5)' 'search();' >in
	expect_folded in -- "it'\\f(1) 5" "it's 4"
}

test_damaged_pages_are_refused() {
	sed '$d' "$pages/4.5-forward.html" >short
	expect_refused short 'cut off before </script>'
	page 'const cpool = [' "'all'" '];' 'n(3,9)' 'u(80)' >name
	expect_refused name 'name:8: this frame is cut off or damaged'
	page "f(0,0,5,3,'all')" "f(2,0,5,3,'a')" >level
	expect_refused level 'level:5: this frame has no parent'
}

test_each_runnable_thread_of_each_dump_is_a_sample() {
	local reference=java.lang.ref.Reference
	expect_folded "$dumps" -- \
		"Reference Handler;$reference\$ReferenceHandler.run;$reference.processPendingReferences;$reference.waitForReferencePendingList 2" \
		'main;Shop.main;Shop.größe;Shop.hash 1' 'main;Shop.main;Shop.parse;Shop.hash 1'
}

test_deadlocked_threads_count_once_a_dump() {
	flamedex fold --weight blocked "$dumps" | sed 's/;.*;/;/' >out
	expect_lines out 'clerk "one" #1;Shop.lock 2' 'clerk two;Shop.lock 2'
	expect_equal "$(folded_total --weight all "$dumps")" 12
}

test_the_layouts_of_other_jdks_are_read() {
	cat >in <<-'EOF'
		"eight" #1 prio=5 os_prio=0 tid=0x1 nid=0x2 runnable [0x3]
		   java.lang.Thread.State: RUNNABLE
		  at A$$Lambda$1/834600351.run(Unknown Source)
		  - locked <0x4> (a java.lang.Object)
		  at A.main(A.java:3)

		"carrier" #22 [81] daemon prio=5 os_prio=0 cpu=1,50ms elapsed=0,20s tid=0x5  [0x6]
		   Carrying virtual thread #21
		  at jdk.internal.vm.Continuation.run(java.base@24/Continuation.java:251)
		   Mounted virtual thread #21
		  at A.task(A.java:9)

		"bean" prio=5 Id=1 RUNNABLE
		  at java.base@21/java.lang.Thread.yield(Native Method)
		  at app//A.main(A.java:3)

		"waiter" Id=2 BLOCKED on A@1 owned by "bean" Id=1
		  at app//A.lock(A.java:5)

		#31 "virtual" virtual
		      java.base/java.lang.VirtualThread.park(VirtualThread.java:582)
	EOF
	expect_folded in -- 'bean;A.main;java.lang.Thread.yield 1' \
		'carrier;jdk.internal.vm.Continuation.run;A.task 1' \
		"eight;A.main;A\$\$Lambda\$1/834600351.run 1"
	expect_folded --weight blocked in -- 'waiter;A.lock 1'
	expect_contains <(flamedex fold --weight all in) 'virtual;java.lang.VirtualThread.park 1'
}

test_a_logged_exception_between_dumps_is_no_thread() {
	{ cat "$dumps" && printf 'java.io.IOException: no\n\tat A.main(A.java:3)\n' && cat "$dumps"; } >in
	expect_equal "$(folded_total in)" 8
}

test_blank_lines_do_not_cut_a_stack() {
	sed G "$dumps" >spaced
	diff <(flamedex fold --weight all "$dumps") <(flamedex fold --weight all spaced)
}

test_a_dump_that_ends_early_is_reported() {
	sed '/at Shop.main/q' "$dumps" >lines
	expect_exit 0 flamedex fold lines
	expect_contains stderr 'threads or frames may be missing'
	head -c -8 lines >short
	expect_refused short 'cut off'
}

run_tests
