#!/usr/bin/env bash
# A long history of five benchmarks: a full rebuild, and one more import.
# shellcheck disable=SC2154
set -euo pipefail
. "$FLAMEDEX_SOURCE/tests/pages/long_history.sh"

# What a CI job would leave: each benchmark's timings and a profile of 500 stacks.
make_results() {
	local name
	for name in parse check format query export; do
		mkdir -p "results/$name"
		printf '{"results": [{"command": "%s", "mean": 0.1, "times": [0.1, 0.101, 0.099]}]}\n' \
			"$name" >"results/$name/times.json"
		awk -v name="$name" 'BEGIN {
			for (i = 0; i < 500; i++)
				printf "main;%s;app::stage_%d;app::Pass<%d>::run;app::leaf_%d %d\n",
					name, i % 7, i % 41, i, 1 + i % 11
		}' >"results/$name/cpu.folded"
	done
}

# enter_project COUNT: a checkout whose one commit is dated after COUNT revisions.
enter_project() {
	local date
	date=$(awk -v n="$1" -v days="$days_apart" 'BEGIN { printf "%.0f +0000", 1767268800 + n * days * 86400 }')
	git init -q "$scratch/$1"
	cd "$scratch/$1"
	GIT_COMMITTER_DATE=$date git -c user.name=Test -c user.email=test@example.org \
		commit -q --allow-empty -m 'One more'
}

# A file that is written again gets another inode and time.
list_files() {
	find flamedex-site -type f -printf '%P %i %T@\n' | sort
}

# count_changes BEFORE: how many files were added, written or removed since that listing.
count_changes() {
	list_files | comm -3 - "$1" | awk '{ print $1 }' | sort -u | wc -l
}

overview_bytes() (
	cd flamedex-site
	grep -o '"assets/[^"]*"' index.html | sort -u | xargs cat index.html | wc -c
)

make_results
enter_project 100
make_history flamedex-site 0 100
flamedex -q site
list_files >before
flamedex -q import "$scratch/results"
changed_at_100=$(count_changes before)

enter_project "$revisions"
take runs flamedex-site
measure flamedex -q site
row "$revisions revisions of 5 benchmarks" measured target
row '  full rebuild' "$time, $megabytes MB" 'under 60 s and 300 MB'
list_files >before
measure flamedex -q import "$scratch/results"
row '  import of one more revision' "$time, $megabytes MB" 'under 1 s'
row '  files that it changes' "$(count_changes before)" "no more than at 100 revisions: $changed_at_100"
row '  the overview, with its styles and scripts' \
	"$(($(overview_bytes) / 1000)) KB" 'under 500 KB'

cp -al flamedex-site incremental
flamedex -q site
row '  files that differ from a rebuild' "$(diff -rq incremental flamedex-site | wc -l)" 0
