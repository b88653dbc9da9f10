#!/usr/bin/env bash
# speedscope's format, read and written.
. "$(dirname "$0")/../lib/reading.sh"

# file PROFILES
file() {
	echo "{\"profiles\":[$1],\"shared\":{\"frames\":[{\"name\":\"a\"},{\"name\":\"b\"}]}}"
}

# evented UNIT [TYPE:FRAME:TIME]...
evented() {
	local unit=$1 event type frame time events=
	shift
	for event; do
		IFS=: read -r type frame time <<<"$event"
		events+="${events:+,}{\"at\":$time,\"frame\":$frame,\"type\":\"$type\"}"
	done
	echo "{\"events\":[$events],\"type\":\"evented\",\"unit\":\"$unit\"}"
}

test_py_spy_seconds_add_up_exactly() {
	expect_lines <(flamedex fold "$FIXTURES/speedscope/py-spy.json") \
		'<module>;parse;spin 0.08' '<module>;render;spin 0.22'
}

test_events_give_self_time_and_idle_time_is_no_stack() {
	file "$(evented none O:0:-1 O:1:0.5 C:1:2 C:0:3 O:1:10 C:1:10.25)" | flamedex fold >out
	expect_lines out 'a 2.5' 'a;b 1.5' 'b 0.25'
}

test_large_timestamps_lose_no_digit() {
	file "$(evented nanoseconds O:0:1700000000000000001 C:0:1700000000000000004)" | flamedex fold >out
	expect_lines out 'a 3'
}

test_threads_add_up_in_the_first_unit_of_time_and_bytes_stay_apart() {
	file "$(evented milliseconds O:0:0 C:0:5),$(evented seconds O:0:0 C:0:2),
		$(evented bytes O:1:0 C:1:64)" >in.json
	expect_lines <(flamedex fold in.json) 'a 2005'
	expect_lines <(flamedex fold --weight bytes in.json) 'b 64'
}

# refuses PROFILE MESSAGE
refuses() {
	file "$1" >bad.json
	expect_refused bad.json "bad.json:"
	expect_contains stderr "$2"
}

test_broken_profiles_are_refused() {
	refuses "$(evented none O:0:0)" 'the trace is incomplete'
	refuses "$(evented none O:0:0 O:1:1 C:0:2 C:1:3)" 'not the innermost open one'
	refuses "$(evented none C:0:0)" 'not the innermost open one'
	refuses "$(evented none O:0:5 C:0:4)" 'earlier than the one before'
	refuses "$(evented none X:0:5)" 'the type O or C'
	refuses '{"samples":[[0],[1]],"weights":[1]}' '2 samples but 1 weights'
	refuses '{"samples":[[0,2]],"weights":[1]}' 'refers to frame 2'
	refuses '{"samples":[[0]],"weights":[-1]}' 'a weight is negative'
}

test_the_writer_keeps_the_order_and_merges_only_neighbours() {
	printf '%s\n' 'b 1' 'a;b 2' 'a;b 3' 'b 0.5' | flamedex fold -o out.speedscope.json
	tr -d '\n' <out.speedscope.json >flat
	expect_contains flat '"frames":[{"name":"b"},{"name":"a"}]'
	expect_contains flat '"endValue":6.5,"samples":[[0],[1,0],[0]],"weights":[1,5,0.5]'
}

test_the_writer_takes_the_chosen_weight_with_its_unit() {
	flamedex fold --to speedscope --weight inuse_space "$FIXTURES/pprof/heap.pb.gz" >out
	expect_contains out '"name":"inuse_space","unit":"bytes"'
}

# is_valid FILE
is_valid() {
	NODE_PATH=$FLAMEDEX_SOURCE/node_modules node - "$1" <<-'END'
		const Ajv = require("ajv");
		const schema = require("speedscope/dist/release/file-format-schema.json");
		const validate = new Ajv({ strict: false }).compile(schema);
		const text = require("fs").readFileSync(process.argv[2], "utf8");
		if (!validate(JSON.parse(text))) throw JSON.stringify(validate.errors);
	END
}

test_what_is_written_fits_the_published_schema() {
	require node
	local module input
	for module in speedscope ajv; do
		[ -d "$FLAMEDEX_SOURCE/node_modules/$module" ] || skip "npm has not installed $module"
	done
	printf 'a"\\\t;</script>\xff 0.5\n' >awkward.txt
	for input in awkward.txt "$FIXTURES"/{pprof/cpu.pb.gz,speedscope/py-spy.json}; do
		flamedex fold "$input" -o out.json
		is_valid out.json
	done
	sed 's/"unit":"seconds"/"unit":"s"/' out.json >wrong.json
	expect_exit 1 is_valid wrong.json
}

run_tests
