# shellcheck shell=bash
# For tests of profile readers.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/tap.sh"

# expect_folded [OPTION...] FILE -- LINE...: the file folds to these lines, with no warning.
expect_folded() {
	local arguments=()
	while [ "$1" != -- ]; do
		arguments+=("$1")
		shift
	done
	shift
	expect_exit 0 flamedex fold "${arguments[@]}"
	expect_lines stdout "$@"
	expect_equal "$(cat stderr)" ''
}

# expect_refused FILE TEXT: the file is bad input, and the message holds the text.
expect_refused() {
	expect_exit 3 flamedex fold "$1"
	expect_contains stderr "$2"
}

# folded_total [OPTION...] FILE
folded_total() {
	flamedex fold "$@" | awk '{ sum += $NF } END { printf "%.0f\n", sum }'
}
