# shellcheck shell=bash
# What the tests of examples/ share.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/tap.sh"

# run_example NAME: runs it in ./work, and checks that the page that it names exists.
run_example() {
	expect_exit 0 "$FLAMEDEX_SOURCE/examples/$1/run" work
	[ -s "$(sed -n 's,^Open file://,,p' stdout | tail -n 1)" ] || fail "no page to open: $(cat stdout)"
}

# The lines of a script or a workflow that start with flamedex, with their continuations joined.
flamedex_commands() {
	sed -e ':join' -e '/\\$/ { N; s/ *\\\n[[:space:]]*/ /; b join' -e '}' "$1" |
		sed -n -E 's/^[[:space:]]*(- )?(run: )?(flamedex .*)/\3/p'
}

# expect_same_commands NAME: the example's workflow and its script run flamedex alike.
expect_same_commands() {
	flamedex_commands "$FLAMEDEX_SOURCE/examples/$1/workflow.yml" >workflow.commands
	flamedex_commands "$FLAMEDEX_SOURCE/examples/$1/run" >run.commands
	[ -s workflow.commands ] || fail "the workflow of $1 does not run flamedex"
	diff -u workflow.commands run.commands
}
