#!/usr/bin/env bash
# pprof's format, read and written.
. "$(dirname "$0")/../lib/reading.sh"

profiles=$FIXTURES/pprof

# The fields of a small profile: one sample type, and locations 1 and 2 with only addresses.
types='\x0a\x04\x08\x01\x10\x02'
locations='\x22\x04\x08\x01\x18\x10\x22\x04\x08\x02\x18\x20'
strings='\x32\x00\x32\x04hits\x32\x05count'

test_inlined_calls_are_expanded_and_the_last_type_is_the_default() {
	expect_lines <(flamedex fold "$profiles/cpu.pb.gz") \
		'runtime.main;main.main;main.spin 210000000' \
		'runtime.main;main.main;main.spin;main.mix 190000000'
	expect_lines <(gzip -dc "$profiles/cpu.pb.gz" | flamedex fold --flat --weight samples) \
		'main.mix 19' 'main.spin 21'
}

test_a_heap_profile_has_its_four_weights() {
	flamedex fold --weight inuse_space "$profiles/heap.pb.gz" >out
	expect_contains out 'runtime.main;main.main;main.keep 3145728'
	expect_exit 2 flamedex fold --weight cpu "$profiles/heap.pb.gz"
	expect_contains stderr 'alloc_objects, alloc_space, inuse_objects, inuse_space'
}

test_packed_and_unpacked_samples_without_symbols_read_alike() {
	local packed='\x12\x07\x0a\x02\x02\x01\x12\x01\x03' unpacked='\x12\x06\x08\x02\x10\x04\x08\x01'
	expect_lines <(printf %b "$types$packed$unpacked$locations$strings" | flamedex fold) '0x10;0x20 7'
	expect_lines <(printf %b "$strings$locations$unpacked$types" | flamedex fold) '0x10;0x20 4'
}

test_negative_values_are_skipped_with_a_warning() {
	local minus_one='\x12\x0d\x08\x01\x10\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01'
	printf %b "$types$minus_one\x12\x04\x08\x02\x10\x05$locations$strings" >delta.pb
	expect_exit 0 flamedex fold delta.pb
	expect_lines stdout '0x20 5'
	expect_contains stderr 'negative values of a delta profile; skipped 1 record'
}

test_faults_name_their_byte() {
	printf %b "$types\x12\x04\x08\x09\x10\x05$locations$strings" >in.pb
	expect_refused in.pb 'in.pb: byte 6: the profile refers to location 9 but lacks it'

	printf %b "$types\x12\x02\x08\x01$locations$strings" >in.pb
	expect_refused in.pb 'a sample has 0 values for 1 sample types'

	printf %b "$types$locations\x32\x00\x32\x04hi" >in.pb
	expect_refused in.pb 'byte 20: the pprof data is cut off'
}

test_text_that_starts_like_a_field_is_not_taken_for_pprof() {
	expect_lines <(printf '\n\nP;a 1\n' | flamedex fold) 'P;a 1'
	expect_lines <(printf '2;a 1\n' | flamedex fold) '2;a 1'
}

test_the_extension_or_the_flag_chooses_the_writer() {
	printf '%s\n' 'a;b 0.25' 'a;read_[k] 3' >in.txt
	flamedex fold in.txt -o out.pb.gz
	flamedex fold in.txt --to pprof | cmp - out.pb.gz
	flamedex fold --from pprof out.pb.gz | diff -u in.txt -
	flamedex fold in.txt --to folded -o folded.pb.gz
	cmp in.txt folded.pb.gz
	expect_exit 2 flamedex fold in.txt --to svg
	expect_contains stderr 'choose from folded, pprof, speedscope'
}

test_go_sees_the_same_profile_after_a_round_trip() {
	require go
	local index
	flamedex fold "$profiles/cpu.pb.gz" -o copy.pb.gz
	for index in samples cpu; do
		go tool pprof -top -lines -sample_index=$index "$profiles/cpu.pb.gz" | sed -n '/flat%/,$p' >want
		go tool pprof -top -lines -sample_index=$index copy.pb.gz | sed -n '/flat%/,$p' >got
		expect_contains got 'main.go:12 (inline)'
		diff -u want got
	done
}

test_go_reads_seconds_as_time_and_keeps_names_whole() {
	require go
	flamedex fold "$FIXTURES/speedscope/py-spy.json" -o python.pprof
	go tool pprof -top python.pprof | tr -s ' ' >out
	expect_contains out ' 0 0% 100% 220ms 73.33% render'

	echo 'main;std::vector<int>::at(int) 5' | flamedex fold -o names.pprof
	go tool pprof -top names.pprof | tr -s ' ' >out
	expect_contains out ' 5 100% 100% 5 100% std::vector<int>::at(int)'
}

run_tests
