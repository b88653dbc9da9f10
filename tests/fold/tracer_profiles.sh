#!/usr/bin/env bash
# DTrace, bpftrace and macOS's sample.
. "$(dirname "$0")/../lib/reading.sh"

dtrace=$FIXTURES/dtrace/shop.txt
bpftrace=$FIXTURES/bpftrace/spin.txt
sample=$FIXTURES/macos-sample/shop.txt

# DTrace puts a backquote after a module, which reads better here as '!'.
fold_dtrace() {
	flamedex fold "$@" | tr '`' '!'
}

test_dtrace_keys_are_roots_and_names_are_tidied() {
	fold_dtrace "$dtrace" >out
	expect_lines out 'sched;unix!idle;unix!mach_cpu_idle 480' \
		'shop;shop!main;0x7fffbf2a1c40;shop!<Cart as Sum>::sum 11' \
		'shop;shop!main;shop!Cart::load;libc.so.1!__read;unix!sys_syscall;genunix!read;genunix!uiomove 3'
}

test_dtrace_offsets_are_kept_on_request_except_on_the_leaf() {
	expect_contains <(fold_dtrace --includeoffset "$dtrace") 'unix!idle+0xa7;unix!mach_cpu_idle 480'
}

test_dtrace_tells_a_pid_from_a_value_and_inlining_from_an_operator() {
	printf '%s\n' '       77' '              a!P::operator->()+0x1' '              a!f->g' \
		'          2' '' '          9' '' '              a!h' '  bash       4' | tr '!' '`' >in
	fold_dtrace in >out 2>warnings
	expect_lines out '77;a!f;g_[i];a!P::operator-> 2' 'bash;a!h 4'
	expect_contains warnings 'empty stack'
}

test_dtrace_without_a_last_value_is_refused() {
	sed '$d' "$dtrace" >short
	expect_refused short 'cut off'
	{ cat short && echo '           value  ------------- Distribution ------------- count'; } >quantized
	expect_refused quantized 'count() or sum()'
}

test_each_bpftrace_map_with_stacks_is_a_weight() {
	expect_exit 0 flamedex fold "$bpftrace"
	expect_lines stdout 'spin;0x7fa851f3e24a;0x4011cb;0x40114c 1' \
		'spin;0x7fa851f3e24a;0x4011cb;0x40114f 2' \
		'spin;0x7fa851f3e24a;0x4011d5;0x7fa85200f2ad;entry_SYSCALL_64_after_hwframe;do_syscall_64;ksys_read;vfs_read;read_zero 3'
	expect_contains stderr 'this map holds no stacks; skipped 1 line'
	# The script counted its own ticks.
	expect_equal "@ticks[spin]: $(folded_total --weight perf "$bpftrace")" "$(grep ticks "$bpftrace")"
}

test_bpftrace_keys_may_come_in_any_order() {
	printf '%s\n' '@[, , 7, Web Content]: 4' '@[' '    schedule+1' ', ' \
		$'\t4011a0 add(int, int)+12 (/opt/shop)' $'\t4011b0 operator[](int)+3 (/opt/shop)' \
		', 7, Web Content]: 2' >in
	expect_folded in -- '7;Web Content 4' '7;Web Content;operator[](int);add(int, int);schedule 2'
	expect_contains <(flamedex fold --includeoffset in) 'add(int, int)+12;schedule+1 2'
}

test_bad_bpftrace_entries_are_reported() {
	printf '%s\n' '@[' '    f+1' ']: count 2, average 3, total 6' '@[' 'Lost 3 events' '    B g<B>()+1' ']: 1' >in
	expect_exit 0 flamedex fold in
	expect_lines stdout 'B g<B>() 1'
	expect_contains stderr 'in:3: expected the value of count() or sum(); skipped 2 lines'
	head -n 6 "$bpftrace" >short
	expect_refused short 'cut off'
}

test_sample_counts_are_inclusive() {
	expect_folded "$sample" -- 'start;main 5' 'start;main;-[Till ring:] 10' 'start;main;??? 25' \
		'start;main;Cart::load(int) const 15' 'start;main;Cart::load(int) const;read 45' \
		'thread_start;__psynch_cvwait 100'
}

test_sample_shows_threads_and_addresses_on_request() {
	flamedex fold --tid --addrs "$sample" >out
	expect_contains out 'Thread_5001;start;main;0x18b005958 25'
	expect_contains out 'Thread_5002;thread_start;__psynch_cvwait 100'
}

test_damaged_sample_reports_are_refused() {
	head -n 12 "$sample" >short
	expect_refused short 'cut off'
	sed 's/45 read/61 read/' "$sample" >heavy
	expect_refused heavy 'heavy:13: this frame and its siblings weigh more'
	sed 's/45 read/read/' "$sample" >count
	expect_refused count 'count:13: expected a count'
	sed 's/45 read/ &/' "$sample" >indent
	expect_refused indent 'indent:13: this line is indented to no level'
}

run_tests
