#!/usr/bin/env bash
# Python frames from our own sampler, in each version that is installed.
. "$(dirname "$0")/lib.sh"

readonly programs=$FIXTURES/runtimes

# use_python VERSION: sets `python`. A version manager puts names on PATH that only fail.
use_python() {
	require_working ptrace
	for python in $(type -ap "python$1"); do
		[[ $python == */shims/* ]] || return 0
	done
	skip "python$1 is not installed"
}

# expect_stack FRAME...: a stack has those functions of shapes.py, each calling the next.
expect_stack() {
	local pattern
	pattern=$(printf ';[^; ]*%s \\(shapes.py\\)' "$@")
	grep -Eq "$pattern" out.folded || fail "no stack has $*: $(grep shapes out.folded | head -c 3000)"
}

expect_every_shape() {
	use_python "$1"
	cc -O0 -shared -fPIC -o libcallback.so "$programs/callback.c"
	expect_exit 0 flamedex record -o out.folded -- \
		"$python" "$programs/shapes.py" objects native forked started deep generated threads
	expect_stack '<module>' objects __init__ spin
	expect_stack objects numbers spin
	expect_stack '<module>' forked spin
	expect_stack '<module>' child spin
	expect_stack first spin
	expect_stack second spin
	grep -Eq ';native \(shapes.py\);.*ffi.*;call_back;.*ffi.*;spin \(shapes.py\)' out.folded
	expect_equal "$(grep 'deep.*spin' out.folded | awk -F ';deep ' '{ print NF - 1 }' | sort -u)" 401
	grep -q 'make_a .*;made_a ' out.folded
	grep -q 'make_b .*;made_b ' out.folded
	expect_equal "$(weight out.folded 'make_a .*;made_b |make_b .*;made_a ')" 0
	expect_equal "$(weight out.folded '_PyEval_EvalFrame')" 0
	[ "$1" = 3.10 ] || expect_contains out.folded ';Größe.__init__ (shapes.py);'
}

test_python_3_10_has_its_frames() {
	expect_every_shape 3.10
}

test_python_3_11_has_its_frames() {
	expect_every_shape 3.11
}

test_python_3_12_has_its_frames() {
	expect_every_shape 3.12
}

test_python_3_13_has_its_frames() {
	expect_every_shape 3.13
}

test_python_3_14_has_its_frames() {
	expect_every_shape 3.14
}

test_a_shared_callee_is_charged_to_its_real_callers_with_or_without_privileges_or_perf_events() {
	use_python 3.11
	cp "$programs/split.py" .
	build deny
	drop_privileges
	local way
	for way in env './deny perf'; do
		# shellcheck disable=SC2086 # a command and its argument
		"${unprivileged[@]}" $way ./flamedex record -o out.folded -- sh -c "$python split.py 2000; :"
		expect_split out.folded 12
		expect_between "$(share out.folded 'main \\(split.py\\);(heavy|light) ' .)" 70 100
	done
}

test_wall_time_shows_the_function_that_sleeps() {
	use_python 3.11
	flamedex record --event wall -o out.folded -- "$python" "$programs/shapes.py" sleeps
	expect_between "$(weight out.folded ';sleeps \\(shapes.py\\);.*(sleep|select)')" 2e8 1e11
}

test_a_program_that_python_starts_is_not_traced() {
	use_python 3.11
	require_working 'perf events'
	expect_exit 0 flamedex record -o out.folded -- "$python" "$programs/shapes.py" traced
	expect_stack traced spin
	expect_equal "$(grep -c '^TracerPid:.0$' stdout)" 2
}

test_the_trampolines_of_python_x_perf_cut_no_stack() {
	use_python 3.12
	expect_exit 0 flamedex record --interpreter only -o out.folded -- \
		sh -c 'echo $$ >pid; exec "$@"' sh "$python" -X perf "$programs/split.py" 500
	rm "/tmp/perf-$(cat pid).map"
	expect_between "$(share out.folded ';_start;.*py::main:.*py::spin:' 'py::spin:')" 99 100
}

test_the_interpreters_frames_can_be_shown() {
	use_python 3.13
	flamedex record --interpreter shown -o out.folded -- "$python" "$programs/split.py" 400
	grep -Eq ';PyEval_EvalCode;.*_PyEval_EvalFrameDefault;<module> \(split.py\);main ' out.folded
}

test_an_unknown_version_gives_native_frames_and_a_message() {
	require cc
	local version
	for version in '0x036300f0:is CPython 3.99, which' '0x030e00a1:a preview of CPython 3.14' \
		'0x030d00f0:in an unknown way' '0x030b00f0:in an unknown way'; do
		cc -rdynamic "-DVERSION=${version%%:*}" -o future "$programs/future.c"
		expect_exit 0 flamedex record -o out.folded -- ./future
		expect_contains stderr 'gets native frames only'
		expect_contains stderr "${version#*:}"
		expect_contains stderr '--collector py-spy'
		expect_contains out.folded ';main;PyEval_EvalCode'
	done
}

run_tests
