# shellcheck shell=bash
# What the tests of native stacks share. They build a program, record it with perf, and fold that.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/tap.sh"

SOURCES=$FIXTURES/native

# build [FLAG...]: compiles calls.c without frame pointers.
build() {
	require cc
	cc -O2 -fomit-frame-pointer -pthread -o calls "$SOURCES/calls.c" "$@" -ldl
}

require_perf() {
	require perf
	[ -e "$scratch/perf-works" ] || perf stat -e cpu-clock:u true >/dev/null 2>&1 ||
		skip "perf events are denied"
	touch "$scratch/perf-works"
}

# perf's own rings hold 30 ms of snapshots, so on a busy machine it loses samples and mappings.
# Only root is sure to get larger ones.
perf_flags=(-q -N --no-bpf-event -F 999)
[ "$(id -u)" != 0 ] || perf_flags+=(-m 4M)

# record PERF-ARGUMENT...: samples user space into perf.data.
record() {
	require_perf
	perf record "${perf_flags[@]}" -e "${event:-cpu-clock:u}" -o perf.data "$@" >/dev/null
}

# fold_samples FILE [FLAG...]: folds it into the files stdout and stderr.
fold_samples() {
	expect_exit 0 flamedex fold --weight samples "$@"
}

# profile COMMAND...: records it with stack snapshots, and folds that.
profile() {
	record --call-graph dwarf,16384 -- "$@"
	fold_samples perf.data
}

# The percentage of the samples in stdout whose stack matches an extended regular expression.
share() {
	PATTERN=$1 awk '{ count = $NF; total += count; sub(/ [0-9]+$/, "") }
		$0 ~ ENVIRON["PATTERN"] { found += count }
		END { print 100 * found / total }' stdout
}

# expect_share PATTERN PERCENTAGE: at least that many of the samples match.
expect_share() {
	(expect_between "$(share "$1")" "$2" 100) || fail "too few match '$1': $(head -c 4000 stdout)"
}

# Nearly all the samples reach their root.
expect_whole() {
	(expect_between "$(share '\[truncated\]')" 0 5) || fail "$(head -c 4000 stdout)"
}
