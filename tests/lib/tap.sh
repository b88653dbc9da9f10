# shellcheck shell=bash
# The harness of the script tests. A script defines functions named test_A_SENTENCE and ends with
# run_tests. Each runs under `set -e` in an empty directory of its own, with the built flamedex on
# PATH and no git configuration of the user's. Arguments to the script select tests by substring.

FLAMEDEX_SOURCE=${FLAMEDEX_SOURCE:-$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)}
FLAMEDEX_BUILD=${FLAMEDEX_BUILD:-$FLAMEDEX_SOURCE/build}
export FLAMEDEX_SOURCE FLAMEDEX_BUILD
export FIXTURES=$FLAMEDEX_SOURCE/tests/fixtures
export PATH=$FLAMEDEX_BUILD:$FLAMEDEX_BUILD/sshd/bin:$PATH
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=Test GIT_AUTHOR_EMAIL=test@example.org
export GIT_COMMITTER_NAME=Test GIT_COMMITTER_EMAIL=test@example.org
unset "${!GITHUB_@}" "${!CI_@}" GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

selected_tests=("$@")
readonly skip_status=77

fail() {
	echo "$*" >&2
	exit 1
}

skip() {
	echo "$*" >"$test_directory.skip"
	exit $skip_status
}

# Skips the test unless each program is installed.
require() {
	local program
	for program; do
		command -v "$program" >/dev/null || skip "$program is not installed"
	done
}

# require_working SUBJECT: skips the test unless doctor finds that this machine allows it.
require_working() {
	[ -e "$FLAMEDEX_DOCTOR" ] || flamedex doctor >"$FLAMEDEX_DOCTOR"
	grep -Eq "^  (ok|limited) +$1 " "$FLAMEDEX_DOCTOR" || skip "this machine denies $1"
}

# For a test that holds files' times against the clock. scripts/at-date can move only the clock.
use_real_clock() {
	[ -z "${FAKETIME:-}" ] || unset LD_PRELOAD
}

# The interpreter that was installed with a program, which it is sure to understand.
python_beside() {
	local python
	python=$(dirname "$(realpath "$(command -v "$1")")")/python3
	[ -x "$python" ] || python=python3
	echo "$python"
}

# Whether flamedex was built with sanitizers, which change its memory use and its libraries.
is_sanitized() {
	[[ $(ldd "$FLAMEDEX_BUILD/flamedex") == *libasan* ]]
}

list_commands() {
	flamedex --help | sed -n 's/^  \([a-z]\+\) .*/\1/p'
}

# expect_exit CODE COMMAND...: runs it with its output in the files stdout and stderr.
expect_exit() {
	local wanted=$1 status=0
	shift
	"$@" >stdout 2>stderr || status=$?
	[ "$status" = "$wanted" ] || fail "'$*' exited with $status, not $wanted: $(cat stderr)"
}

expect_equal() {
	[ "$1" = "$2" ] || fail "got '$1', expected '$2'"
}

# expect_contains FILE TEXT
expect_contains() {
	grep -qF -- "$2" "$1" || fail "$1 lacks '$2': $(head -c 2000 "$1")"
}

# expect_lacks FILE TEXT
expect_lacks() {
	[ -e "$1" ] || fail "$1 does not exist"
	if grep -qF -- "$2" "$1"; then
		fail "$1 holds '$2': $(grep -F -- "$2" "$1" | head -c 2000)"
	fi
}

# expect_lines FILE LINE...: the file is exactly these lines.
expect_lines() {
	local file=$1
	shift
	printf '%s\n' "$@" | diff -u - "$file"
}

# expect_between NUMBER LOW HIGH
expect_between() {
	awk -v n="$1" -v low="$2" -v high="$3" 'BEGIN { exit !(n != "" && n >= low && n <= high) }' ||
		fail "got '$1', expected $2 to $3"
}

# wait_until COMMAND...: tries it for up to a minute.
wait_until() {
	local try
	for ((try = 0; try < 1200; try++)); do
		"$@" && return 0
		sleep 0.05
	done
	fail "'$*' never came true"
}

# Whether a process is gone, or only waits to be reaped.
has_ended() {
	! grep -qs '^State:.[^ZX]' "/proc/$1/status"
}

# end_with_test PID: a process that the test started.
end_with_test() {
	# shellcheck disable=SC2034 # the tests use it
	server_pid=$1
	server_pids+=("$1")
	trap 'kill "${server_pids[@]}" 2>/dev/null || :' EXIT
}

# start_server DIRECTORY COMMAND...: runs a server that prints its address on loopback, until the
# test ends. Sets $server_url and $server_pid.
start_server() {
	local address
	address=$(mktemp -u "$test_directory.XXXXXX")
	mkfifo "$address"
	env -C "$@" >"$address" &
	end_with_test $!
	# shellcheck disable=SC2034 # the tests use it
	read -r server_url <"$address"
	export no_proxy='*'
}

is_selected() {
	local part
	for part in "${selected_tests[@]}"; do
		[[ $1 == *"$part"* ]] && return 0
	done
	[ ${#selected_tests[@]} = 0 ]
}

run_tests() {
	local number=0 name title status
	scratch=$(mktemp -d)
	trap 'chmod -R u+rwX "$scratch"; rm -rf "$scratch"' EXIT
	# Tests that drop privileges must be able to get in.
	chmod 755 "$scratch"
	export GIT_CEILING_DIRECTORIES=$scratch
	: "${FLAMEDEX_DOCTOR:=$scratch/doctor}"

	while read -r name; do
		is_selected "$name" || continue
		number=$((number + 1))
		title=${name#test_}
		title=${title//_/ }
		test_directory=$scratch/$number
		mkdir "$test_directory"
		(
			set -eEu -o pipefail
			trap 'echo "line $LINENO: $BASH_COMMAND" >&2' ERR
			cd "$test_directory"
			"$name"
		) >"$test_directory.log" 2>&1 </dev/null
		status=$?
		if [ $status = 0 ]; then
			echo "ok $number - $title"
		elif [ $status = $skip_status ] && [ -e "$test_directory.skip" ]; then
			echo "ok $number - $title # SKIP $(cat "$test_directory.skip")"
		else
			echo "not ok $number - $title"
			sed 's/^/# /' "$test_directory.log"
		fi
	done < <(sed -n 's/^\(test_[A-Za-z0-9_]*\)() {$/\1/p' "$0")
	echo "1..$number"
}
