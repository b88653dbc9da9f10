#!/usr/bin/env bash
# How often `compare --run` names a planted change, and how often it names one that is not there.
#
# Each program in causes/ has four parts of 25 ms. A commit adds 4 or 8 tenths to one of them, or as
# long a wait. It also moves every line, and touches two hot lines to no effect. In a program, a line
# that starts with //+KIND is in that commit only, and one that ends with //-KIND only in its parent.
#
# LANGUAGES, KINDS and SIZES select trials. The kind "none" is tried UNCHANGED times, and NEIGHBOURS
# processes thrash the caches meanwhile.
set -euo pipefail

read -ra languages <<<"${LANGUAGES:-c cc rs go}"
read -ra kinds <<<"${KINDS:-loop library inlined allocation lock none}"
read -ra sizes <<<"${SIZES:-4 8}"
declare -A builds=([c]='cc -g -O2 -pthread -o app app.c' [cc]='c++ -g -O2 -pthread -o app app.cc'
	[rs]='rustc -g -O -o app app.rs' [go]='go build -o app app.go')
declare -A culprits=([loop]=scan [library]=merge_runs [inlined]=mix [allocation]=build_nodes [lock]=publish)

scratch=$(mktemp -d)
neighbours=()
trap '[ ${#neighbours[@]} = 0 ] || kill "${neighbours[@]}"; rm -rf "$scratch"' EXIT
export FLAMEDEX_CACHE=$scratch/cache GIT_CONFIG_GLOBAL=/dev/null
export GIT_{AUTHOR,COMMITTER}_NAME=Test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.org

# write_program LANGUAGE SIZE [KIND]
write_program() {
	local edits=()
	[ $# = 2 ] || edits=(-e '1s|^|// Three\n// more\n// lines.\n|' -e 's|//decoy|// touched|'
		-e "\\|//-$3\$|d" -e "s|^//+$3\\(.*\\)|\\1 // planted|")
	sed "${edits[@]}" -e '\|^//+|d' -e "s/EXTRA/$2/g" "$FLAMEDEX_SOURCE/tests/bench/causes/app.$1.in" >"app.$1"
}

# Prints the four counts at which each part of ./app takes 25 ms.
calibrate() {
	local part counts TIMEFORMAT='%3U %3S'
	for part in 0 1 2 3; do
		counts=(0 0 0 0)
		counts[part]=40000000
		{ time ./app "${counts[@]}" >/dev/null; } 2>&1 | awk '{ printf "%d ", 40000000 * 0.025 / ($1 + $2) }'
	done
}

# try LANGUAGE SIZE KIND COMMAND: prints whether it named a cause, the right function, a changed line
# of that, and the planted line.
try() {
	write_program "$1" "$2" && git add "app.$1" && git commit -q --allow-empty -m base
	write_program "$1" "$2" "$3" && git commit -qam head
	printf '[build]\ncommand = %s\n[bench "app"]\ncommand = %s\n' "${builds[$1]}" "$4" >../config.ini
	rm -rf flamedex-site
	flamedex -q --config ../config.ini -c project.images=0 compare --run HEAD~ HEAD --format json >../report.json
	jq -r --arg trial "$1 $3" --arg culprit "${culprits[$3]:-}" \
		--arg line "$(grep -n planted "app.$1" | cut -d: -f1)" '
		([.rows[].cause | values] | length > 0) as $any |
		[.rows[] | select(.metric != "max-rss")] | (map(select(.cause)) + .)[0] |
		(.cause.function // "" | sub("[(].*"; "") | test("(^|[.:])" + $culprit + "$")) as $right |
		($right and .cause.changed) as $changed |
		[$trial, $any, $right, $changed, $changed and (.cause.line | tostring) == $line,
			"\(.change * 100 | round)% \(.verdict): \(.cause.text // .cause_note // "")"] | @tsv' ../report.json
}

for ((i = 0; i < ${NEIGHBOURS:-2}; i++)); do
	python3 -c 'while True: bytes(bytearray(32 << 20))' &
	neighbours+=($!)
done
for language in "${languages[@]}"; do
	if ! command -v "${builds[$language]%% *}" >/dev/null; then
		echo "${builds[$language]%% *} is not installed" >&2
		continue
	fi
	git init -q -b main "$scratch/$language"
	cd "$scratch/$language"
	write_program "$language" 0
	sh -c "${builds[$language]}"
	arguments=$(calibrate)
	for kind in "${kinds[@]}"; do
		trials=("${sizes[@]}")
		[ "$kind" != none ] || mapfile -t trials < <(yes 4 | head -n "${UNCHANGED:-25}")
		for size in "${trials[@]}"; do
			try "$language" "$size" "$kind" "./app $arguments$([ "$kind" != lock ] || echo 1)" |
				tee -a "$scratch/results" | cut -f 1,6
		done
	done
done
awk -F '\t' '
	$1 ~ / none$/ { unchanged++; wrong += $2 == "true"; next }
	{ planted++; functions += $3 == "true"; changed += $4 == "true"; lines += $5 == "true" }
	END {
		printf "\nthe right function:       %d of %d (target: 90%%)\n", functions, planted
		printf "a changed line of it:     %d of %d (target: 80%%)\n", changed, planted
		printf "the planted line:         %d of %d\n", lines, planted
		printf "a cause without a change: %d of %d (target: at most 1%%)\n", wrong, unchanged
	}' "$scratch/results"
