#!/usr/bin/env bash
# How often measuring in pairs is right, live, beside processes that thrash memory in bursts.
# Profiles are taken after the answer and would take most of the time, so only the jobs and bisections take any.
#
#   TRIALS     for each figure (default 100); bisecting takes a fifth as many
#   PARTS      any of "together turns harness jobs bisect" (default: all)
#   THRASHERS  how many neighbours (default 2)
#   EARLIER    another flamedex, which also bisects in every second trial
#   DETAILS    a file that gets a line for each comparison
set -euo pipefail

trials=${TRIALS:-100}
sources=$FLAMEDEX_SOURCE/tests/bench/pairs
scratch=$(mktemp -d)
neighbours=()
trap 'kill "${neighbours[@]}" 2>/dev/null || :; rm -rf "$scratch"' EXIT
export PATH=$FLAMEDEX_BUILD:$PATH FLAMEDEX_CACHE=$scratch/cache LC_ALL=C
export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=Bench GIT_AUTHOR_EMAIL=bench@example.org
export GIT_COMMITTER_NAME=Bench GIT_COMMITTER_EMAIL=bench@example.org
unset "${!GITHUB_@}"
cd "$scratch"

print_row() {
	printf '%-60s %10s  %s\n' "$@"
}

# new_project WORKLOAD: its work is in proportion to the file "rounds", and to $SLOWNESS in percent.
# shellcheck disable=SC2016
new_project() {
	local build='cc -O2 -g -pthread -o work work.c' command results=
	local rounds='$(($(cat rounds) * ${SLOWNESS:-100} / 100))'
	case $1 in
	sort | chase | threads) command="./work $1 $rounds" ;;
	python) command="$(python3 -c 'import sys; print(sys.executable)') -S work.py $rounds" ;;
	gzip) build="for i in \$(seq $rounds); do seq 8000; done >input" command='gzip -1 --keep --force input' ;;
	go)
		build='go test -c -o work' results=stdout
		command="ROUNDS=$rounds ./work -test.bench \"\$FLAMEDEX_FILTER\" -test.benchtime 100ms"
		;;
	esac
	git init -q -b main "$1"
	cp "$sources/$(case $1 in go) echo work_test.go ;; python) echo work.py ;; *) echo work.c ;; esac)" "$1"
	[ "$1" != go ] || echo 'module example.org/work' >go/go.mod
	printf '[project]\nimages = 0\n[build]\ncommand = %s\n[bench "work"]\ncommand = %s\nresults = %s\n' \
		"$([ "$1" = python ] || echo "$build")" "$command" "$results" >"$1/flamedex.ini"
}

# commit PROJECT ROUNDS TAG
commit() {
	echo "$2" >"$1/rounds"
	git -C "$1" add .
	git -C "$1" commit -q --allow-empty -m "$3"
	git -C "$1" tag "$3"
}

# try HEAD THRESHOLD WORKLOAD...: a line of JSON for each trial, with the workloads taking turns.
try() {
	local trial workloads=("${@:3}") workload
	for ((trial = 0; trial < trials; trial++)); do
		workload=${workloads[trial % ${#workloads[@]}]}
		rm -rf site
		flamedex -q -C "$workload" --site "$scratch/site" -c "metric.*.threshold=$2" -c bench.work.collector=none \
			compare base "$1" --run --format json |
			jq -c --arg workload "$workload" '{$workload,
				alarm: any(.rows[]; .verdict == "regressed" or .verdict == "improved"),
				row: [.rows[] | select(.metric == "cpu" or (.benchmark | test("BenchmarkWork")))][0]}
				| .row |= {verdict, change, pairs: .runs[1]}' | tee -a "${DETAILS:-/dev/null}"
	done >results
}

count() {
	echo "$(jq -s "map(select($1)) | length" results) of $trials"
}

# verdicts TITLE WORKLOAD...
verdicts() {
	local workload start
	for workload in "${@:2}"; do
		new_project "$workload"
		commit "$workload" 100 base
		commit "$workload" 100 same
		commit "$workload" 102 plus2
		commit "$workload" 105 plus5
	done
	echo "$1"
	start=$SECONDS
	try same 3% "${@:2}"
	print_row '  unchanged: false alarms' "$(count .alarm)" "${aims[0]}"
	print_row "  unchanged: called so" "$(count '.row.verdict == "unchanged"')" "${aims[1]}"
	try plus5 3% "${@:2}"
	print_row '  5% slower: caught' "$(count '.row.verdict == "regressed"')" "${aims[2]}"
	print_row '  5% slower: pairs, median' "$(jq -s 'map(.row.pairs) | sort | .[length / 2 | floor]' results)" "${aims[3]}"
	print_row '  seconds for each of those comparisons, mean' $(((SECONDS - start) / (2 * trials))) ''
	[ -n "${aims[4]}" ] || return 0
	try plus2 1% "${@:2}"
	print_row '  2% slower, with a threshold of 1%: caught' "$(count '.row.verdict == "regressed"')" "${aims[4]}"
}

part_together() {
	local aims=('at most 1%' 'at least 90%' 'at least 95%' 'at most 12' 'at least 90%')
	verdicts 'Sorting, chasing pointers, Python and gzip' sort chase python gzip
}

part_turns() {
	local aims=('' '' '' '' '')
	verdicts 'Two threads, in turns' threads
}

part_harness() {
	local aims=('' '' '' '' '')
	! command -v go >/dev/null || verdicts 'A Go harness, in turns' go
}

# Commit 8 is 5% slower, and each of 16 to 35 half a percent.
part_jobs() {
	local job rounds=200 flagged=()
	rm -rf sort
	new_project sort
	commit sort $rounds c0
	git init -q --bare -b main origin
	for ((job = 1; job <= 40; job++)); do
		((job != 8)) || rounds=210
		((job < 16 || job > 35)) || rounds=$((rounds + 1))
		commit sort $rounds "c$job"
		git -C sort push -q ../origin main
		rm -rf clone cache
		git clone -q --depth 1 "file://$scratch/origin" clone
		SLOWNESS=$((60 + 10 * (RANDOM % 9))) flamedex -q -C clone run --fail-on regressed >/dev/null || flagged+=("c$job")
		flamedex -q -C clone publish dir "$scratch/published"
	done
	flamedex --site published log --format json | jq -c '.[] | .subject as $commit | .changes[]? | {$commit} + .' >changes
	echo 'Forty jobs, each a fresh shallow clone on a runner up to 40% faster or slower'
	print_row '  flagged by their own job' "${flagged[*]:-none}" 'c8 alone'
	print_row '  steps in the log' "$(jq -rs 'map(select(.kind != "creep").commit) | unique | join(" ")' changes)" 'c8 alone'
	print_row '  creep in the log, up to' "$(jq -rs 'map(select(.kind == "creep").commit) | unique | join(" ")' changes)" 'any of c22 to c40'
}

# bisect_with PROGRAM TRIAL: prints whether it named the commit, and the milliseconds until it did and until it ended.
bisect_with() {
	local first=$(($2 * 7 % 39)) start=${EPOCHREALTIME/./} line named='' is_right=0
	rm -rf site cache
	while read -r line; do
		[[ $line != *'the change came with'* ]] || named=${EPOCHREALTIME/./}
	done < <("$1" -C sort --site "$scratch/site" bisect "c$first" "c$((first + 40))" --metric cpu --format json 2>&1 >result)
	local end=${EPOCHREALTIME/./}
	[ "$(jq -r .culprit result)" != "$(git -C sort rev-parse c40)" ] || is_right=1
	echo "$is_right $(((${named:-$end} - start) / 1000)) $(((end - start) / 1000))"
}

# print_bisections FILE TITLE AIM
print_bisections() {
	print_row "  $2: names the commit" "$(awk '{ right += $1 } END { print right " of " NR }' "$1")" "$3"
	print_row "  $2: seconds until then, mean" "$(awk '{ sum += $2 } END { printf "%.1f", sum / NR / 1000 }' "$1")" ''
	print_row "  $2: with the cause" "$(awk '{ sum += $3 } END { printf "%.1f", sum / NR / 1000 }' "$1")" ''
}

part_bisect() {
	local i
	rm -rf sort
	new_project sort
	for ((i = 0; i < 80; i++)); do commit sort $((i < 40 ? 100 : 105)) "c$i"; done
	echo 'Bisecting 5% among 40 commits'
	for ((i = 0; i < (trials + 4) / 5; i++)); do
		bisect_with flamedex $i | tee -a "${DETAILS:-/dev/null}" >>ours
		[ -z "${EARLIER:-}" ] || ((i % 2)) || bisect_with "$EARLIER" $i | tee -a "${DETAILS:-/dev/null}" >>earlier
	done
	print_bisections ours 'this build' 'at least 95%'
	[ ! -s earlier ] || print_bisections earlier 'the earlier one' ''
}

cc -O1 -o thrash "$sources/thrash.c"
for ((i = 0; i < ${THRASHERS:-2}; i++)); do
	./thrash &
	neighbours+=($!)
done
for part in ${PARTS:-together turns harness jobs bisect}; do
	"part_$part"
done
