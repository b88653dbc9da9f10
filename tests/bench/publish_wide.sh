#!/usr/bin/env bash
# Publishes one more commit of 1,000 benchmarks, from an empty site, to each kind of target, when
# that has 30 such commits and when it has 300. The publisher's share is the CPU time beside that
# of making the pages; git's, ssh's and tar's counts, and the servers' does not. Of TRIALS (default
# 5), the one with the least CPU time is shown.
# shellcheck disable=SC2154
. "$FLAMEDEX_SOURCE/tests/publish/lib.sh"
set -euo pipefail
. "$FLAMEDEX_SOURCE/tests/pages/long_history.sh"
test_directory=$scratch

make_wide() {
	"$FLAMEDEX_BUILD/tests/pages/make_history" wide "$@" $days_apart
}

make_wide_site() {
	make_wide "$1" 0 "$commits"
	flamedex -q site --site "$1"
}

make_branch() {
	local GIT_DIR=$scratch/pages.git GIT_WORK_TREE=$scratch/www GIT_INDEX_FILE=$scratch/index
	rm -rf "$GIT_DIR" "$GIT_INDEX_FILE"
	git init -q --bare -b gh-pages "$GIT_DIR"
	export GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
	git config uploadpack.allowFilter true
	git config receive.autogc false
	git -c core.compression=1 -c core.bigFileThreshold=0 add --all
	git -c user.name=Test -c user.email=test@example.org -c gc.auto=0 commit -q -m Site \
		-m "Site-Size: $(bytes_in www) bytes at most, in /"
}

# publish_to TARGET...
publish_to() {
	local trial figures misses share
	for ((trial = 0; trial < ${TRIALS:-5}; trial++)); do
		rm -rf www && take wide_site www
		[ "$1" != gh-pages ] || (make_branch)
		measure flamedex -vv publish "$@" --site "$scratch/new" --budget 5GB 2>said
		awk -v figures="$time, $megabytes MB" 'NR == 1 { cpu = $2 + $3 } /the pages took/ { pages += $(NF - 3) }
			/more file/ { misses++ } END { printf "%f %d %.2f %s\n", cpu, misses, cpu - pages, figures }' usage said
	done >trials
	read -r _ misses share figures < <(sort -n trials)
	row "  $1" "$figures" "$misses missed guesses"
	row "    the publisher's share" "$share s of CPU"
}

start_sshd du rsync
start_git_server "$scratch"
trap 'kill "${server_pids[@]}"; rm -rf "$scratch"' EXIT
git init -q job
git -C job config "http.$server_url/.extraheader" "$server_header"

all_kept=$kept
for commits in ${COMMITS:-30 300}; do
	kept=$all_kept/$commits
	mkdir -p "$kept"
	rm -rf new && make_wide new "$commits" $((commits + 1))
	row "one commit onto $commits" measured 'against 3 s of CPU and 150 MB'
	publish_to dir www
	publish_to gh-pages -C job --remote "$server_url/pages.git" --dir .
	publish_to ssh "127.0.0.1:$scratch/www" --ssh-command "$ssh_command"
	publish_to rsync "127.0.0.1:$scratch/www" --ssh-command "$ssh_command"
done
