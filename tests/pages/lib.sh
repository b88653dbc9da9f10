# shellcheck shell=bash
# For tests of pages, on the made-up history that make_history.c describes. The site is "site".
# shellcheck source=tests/lib/repository.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/repository.sh"

# add_revisions FIRST END [DAYS_APART]: stores their runs, as if by copying, and writes no page.
add_revisions() {
	"$FLAMEDEX_BUILD/tests/pages/make_history" varied site "$@"
}

# site_command ARGUMENT...: drawing is slow, so only the newest revision has pictures.
site_command() {
	flamedex -q --site site -c project.name=ledger -c project.images=1 "$@"
}

# The folder of the made-up revision with that number.
folder_of() {
	echo "site/rev/$(printf %s "$1" | sha1sum | cut -c 1-12)"
}

# text_of PAGE: what a reader sees, on one line, in the file "text".
text_of() {
	sed -E 's,</t[dh]>, ,g; s/<[^>]*>//g' "$1" | tr -s '\n ' ' ' >text
}

# expect_matches FILE PATTERN
expect_matches() {
	grep -qE -- "$2" "$1" || fail "$1 does not match '$2': $(head -c 3000 "$1")"
}

# import_time REVISION MILLISECONDS [FLAG...]: three timings of the benchmark "work".
import_time() {
	printf '{"results": [{"command": "work", "mean": %se-3, "times": [%se-3, %se-3, %se-3]}]}' \
		"$2" "$2" "$2" "$2" >times.json
	site_command import times.json --rev "$1" "${@:3}"
}
