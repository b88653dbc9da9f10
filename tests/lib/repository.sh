# shellcheck shell=bash
# For tests of commands that work in a git repository.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/tap.sh"

# Makes the repository "project", with the bare "origin.git" as its remote, and enters it.
enter_project() {
	git init -q --bare -b main origin.git
	git init -q -b main project
	cd project || exit
	git remote add origin ../origin.git
	printf '%s\n' stdout stderr '*.folded' >.git/info/exclude
}

# commit SUBJECT [DATE]
commit() {
	echo "$1" >>changes
	git add changes
	GIT_COMMITTER_DATE=${2:-2026-01-01T12:00:00Z} git commit -q -m "$1"
}

# import_profile WEIGHT [FLAG...]: imports a small profile, as the benchmark "work".
import_profile() {
	printf 'main;parse %s\nmain;print 1\n' "$1" >work.folded
	flamedex -q import work.folded "${@:2}"
}

# subjects [FLAG...]: the subjects in the log, on one line.
subjects() {
	flamedex -q log --format json "$@" | jq -r '[.[].subject] | join(" ")'
}

page_of() {
	echo "flamedex-site/rev/$(git rev-parse --short=12 "$1")/index.html"
}

# A hash of every name and byte in a directory.
fingerprint() {
	(cd "$1" && find . -type f -print0 | sort -z | xargs -0 sha256sum) | sha256sum
}

# expect_rebuilt SITE: it has exactly the files that its data alone would give.
expect_rebuilt() {
	local fresh=$test_directory/rebuilt
	rm -rf "$fresh"
	mkdir "$fresh"
	cp -R "$1/data" "$fresh"
	flamedex -q -C "$test_directory" site --site "$fresh"
	diff -r -x .gitignore "$fresh" "$1"
}
