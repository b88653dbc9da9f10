#!/usr/bin/env bash
# What holds for every target: others' files stay, a dry run is true, damage is mended or
# reported, and what is forgotten goes. Each target is seen, and changed, as the directory www.
. "$(dirname "$0")/theirs_lib.sh"

# Keeps the line that bounds the site's size, so that the next publisher still fetches only a part.
send_www() {
	[ "${target[0]}" = gh-pages ] || return 0
	git -C www add --all
	git -C www commit -q --allow-empty --reuse-message HEAD
	git -C www push -q
}

receive_www() {
	[ "${target[0]}" = gh-pages ] || return 0
	if [ -d www ]; then git -C www pull -q; else git clone -q -b gh-pages origin.git www; fi
}

# publish_expecting STATUS [FLAG...]: the changes must be those that a dry run listed.
publish_expecting() {
	send_www
	rm -rf before after && cp -a www before && rm -rf before/.git
	expect_exit "$1" flamedex publish "${target[@]}" "${@:2}" --dry-run
	# An event's name comes from the time at which it is stored.
	grep -v $'^A\tdata/events/' stdout | sort >listed
	diff -r --no-dereference -x .git before www
	expect_exit "$1" flamedex publish "${target[@]}" "${@:2}"
	receive_www
	cp -a www after && rm -rf after/.git
	{ git diff --no-index --no-renames --name-status before after || :; } |
		sed -E 's,\t(before|after)/,\t,' | grep -v $'^A\tdata/events/' | sort | diff listed -
}

others_files_stay() {
	add_theirs www
	second_revision second
	publish_expecting 0 --site second
	expect_contains stderr "label/new/index.html is not flamedex's"
	expect_contains listed $'D\trev/1/work'
	theirs www | diff theirs -
}

damage_is_mended_or_reported() {
	find www/data/{runs/*/1,profiles} -type f -exec truncate -s 40 {} +
	flamedex -q pull dir flamedex-site --site second
	flamedex -q record --name greet --collector none --runs 1 --rev 3 --site second -- echo top-secret >/dev/null
	log=$(grep -rl top-secret second/data/files)
	cp "$log" good.log && echo x >>"$log"
	publish_expecting 3 --site second
	expect_contains <(flamedex log --site www) greet
	expect_exit 3 flamedex pull "${target[@]}" --site pulled-early
	expect_equal "$(revisions pulled-early)" '1 2 3'
	cp good.log "$log"
	flamedex -q publish "${target[@]}" --site second
	receive_www
	expect_contains "www/${log#second/}" top-secret
	expect_exit 0 flamedex check --site www
}

what_is_forgotten_goes_for_good() {
	flamedex -q forget 3 --site empty
	publish_expecting 0 --site empty
	[ "${target[0]}" != gh-pages ] || expect_contains stderr 'with --squash'
	flamedex -q publish "${target[@]}" --site second
	receive_www
	expect_equal "$(revisions www)" '1 2'
	expect_equal "$(grep -rl --exclude-dir .git -e top-secret -e greet www)" ''
	flamedex -q pull "${target[@]}" --site second
	expect_equal "$(revisions second)" '1 2'
}

holds_for() {
	target=("$@")
	first_revision
	flamedex -q publish "${target[@]}"
	receive_www
	# A small site would be fetched whole.
	head -c 5000000 /dev/zero >www/assets/film
	others_files_stay
	damage_is_mended_or_reported
	what_is_forgotten_goes_for_good
	rm -rf www/{.git,.nojekyll,assets/film}
	expect_theirs_kept www
}

test_a_directory() {
	holds_for dir www
}

test_a_branch() {
	git init -q --bare origin.git
	origin config uploadpack.allowFilter true
	holds_for gh-pages --remote origin.git --dir .
	flamedex -q publish "${target[@]}" --site empty --squash
	expect_equal "$(origin log --format=%h -S top-secret gh-pages)" ''
}

# add_wide FIRST END DAYS_APART: from an empty site, to a branch and to a directory.
add_wide() {
	rm -rf job
	"$FLAMEDEX_BUILD/tests/pages/make_history" broad job "$@"
	expect_exit 0 flamedex -v publish "${target[@]}" --site job
	flamedex -q publish dir whole --site job
	receive_www
	diff -r -x .git -x .nojekyll whole www
}

test_a_wide_branch_sends_its_benchmarks_folders_only_for_a_new_month() {
	git init -q --bare origin.git
	origin config uploadpack.allowFilter true
	target=(gh-pages --remote origin.git --dir .)
	add_wide 0 2 0.1
	GIT_TRACE_PACKET=$PWD/packets add_wide 2 3 0.1
	expect_contains packets "want $(origin rev-parse gh-pages~:flamedex-files.txt)"
	expect_lacks packets "want $(origin rev-parse "gh-pages~:$(cd www && echo bench/*case_001*/flamedex-files.txt)")"
	add_wide 3 4 20
	expect_contains www/bench/*case_001*/2026-03.html data-month
}

test_ssh() {
	start_sshd du
	holds_for ssh "127.0.0.1:$PWD/www" --ssh-command "$ssh_command"
}

test_rsync() {
	start_sshd du rsync
	holds_for rsync "127.0.0.1:$PWD/www" --ssh-command "$ssh_command"
}

test_a_tarball() {
	flamedex -q record --name greet --collector none --runs 1 --rev 1 -- echo top-secret >/dev/null
	import_number 3 --rev 2
	echo mine >flamedex-site/data/mine.txt
	flamedex -q publish tar good.tar
	expect_lacks <(tar -tf good.tar) mine
	echo x >>"$(grep -rl top-secret flamedex-site/data/files)"
	expect_exit 3 flamedex publish tar damaged.tar
	expect_exit 3 flamedex pull tar damaged.tar --site pulled
	expect_equal "$(revisions pulled)" '1 2'
	flamedex -q pull tar good.tar
	expect_exit 0 flamedex check
	flamedex -q forget 1
	flamedex -q publish tar - | flamedex -q pull tar - --site pulled
	flamedex -q pull tar good.tar --site pulled
	expect_equal "$(revisions pulled)" 2
}

test_a_checkout_that_converts_line_ends_stays_whole() {
	enter_project && commit one
	flamedex -q record --name greet --collector none --runs 1 -- echo hello >/dev/null
	import_profile 3
	echo '* text' >.gitattributes && git add .gitattributes && commit website
	git push -q origin main:gh-pages
	flamedex -q publish gh-pages
	flamedex -q publish gh-pages --dir .
	git clone -q -c core.autocrlf=true -b gh-pages ../origin.git ../published
	expect_contains ../published/changes $'one\r'
	expect_rebuilt ../published/flamedex
	expect_exit 0 flamedex check --site ../published
}

run_tests
