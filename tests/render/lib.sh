# shellcheck shell=bash
# What the tests of `flamedex render` share.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/tap.sh"

# Writes the file `stacks`, from the lines given or else from a small example.
write_stacks() {
	[ $# != 0 ] || set -- 'main;parse;lex 30' 'main;parse 45' 'main;write 24' 'main;tiny 1'
	printf '%s\n' "$@" >stacks
}

# write_deep_stack DEPTH
write_deep_stack() {
	seq -s ';' -f 'f%.0f' "$1" | sed 's/$/ 1/' >stacks
}

# titles SVG: the title of each frame, in order.
titles() {
	sed -n 's|^<g[^>]*><title>\(.*\)</title>.*|\1|p' "$1"
}

# attribute SVG NAME ATTRIBUTE: its value on the rectangle of each frame called NAME.
attribute() {
	grep -F "<title>$2 (" "$1" | sed "s|.*<rect[^>]* $3=\"\([^\"]*\)\".*|\1|"
}
