#!/usr/bin/env bash
# Java Flight Recorder files.
. "$(dirname "$0")/../lib/reading.sh"

recordings=$FIXTURES/jfr

test_each_weight_agrees_with_the_jdk() {
	local expected name
	for expected in "$recordings"/jdk*.*.folded; do
		name=$(basename "$expected" .folded)
		expect_exit 0 flamedex fold --weight "${name#*.}" "$recordings/${name%.*}.jfr.gz"
		diff -u "$expected" stdout
		[ ! -s stderr ]
	done
}

test_execution_samples_are_the_default() {
	expect_lines <(flamedex fold "$recordings/jdk25.jfr.gz") 'Work.main;Work.compute;Work.größe 29'
}

# total WEIGHT
total() {
	folded_total --weight "$1" "$recordings/async-profiler.jfr.gz"
}

test_async_profiler_adds_native_frames_and_wall_clock_samples() {
	flamedex fold "$recordings/async-profiler.jfr.gz" >out
	expect_contains out 'Work.main;Work.allocate;InterpreterRuntime::newarray;'
	expect_equal "$(total samples)" 16
	expect_equal "$(total wall_samples)" 182
	expect_equal "$(total alloc_space)" 46137344
}

test_only_events_that_occur_give_weights() {
	expect_exit 2 flamedex fold --weight none "$recordings/jdk11.jfr.gz"
	expect_contains stderr 'from samples, alloc_samples, alloc_space, lock_samples, lock_time, park'
}

test_chunks_with_different_types_add_up() {
	gzip -dc "$recordings"/jdk{11,25,11}.jfr.gz | flamedex fold >out
	flamedex fold "$recordings"/jdk{11,25,11}.samples.folded | diff -u - out
}

test_a_cut_off_file_is_refused() {
	gzip -dc "$recordings/jdk25.jfr.gz" >whole.jfr
	head -c 50000 whole.jfr >cut.jfr
	expect_refused cut.jfr 'cut.jfr: the JFR file is cut off'
}

test_stray_bytes_may_follow_only_a_recording_that_was_not_stopped() {
	{ gzip -dc "$recordings/jdk25.jfr.gz" && echo stray; } >in.jfr
	expect_refused in.jfr 'expected a JFR chunk'

	printf '\1' | dd of=in.jfr bs=1 seek=64 conv=notrunc
	expect_exit 0 flamedex fold in.jfr
	diff -u "$recordings/jdk25.samples.folded" stdout
	expect_contains stderr 'the recording was not stopped'
}

run_tests
