#!/usr/bin/env bash
# Ranges, builds and their cache.
. "$(dirname "$0")/lib.sh"

# Pairs have tests of their own.
run_alone() {
	flame run --no-pair "$@"
}

four_versions() {
	new_project
	for version in v0 v1 v2 v3; do commit_version $version; done
	configure_tracing
}

state_of_checkout() {
	(cd project && find . -path ./flamedex-site -prune -o -type f -printf '%p %T@ %s\n' | sort)
}

test_a_C_project_is_built_timed_and_profiled_with_the_checkout_untouched() {
	require cc make
	new_project
	commit_all empty
	write_program 30000000
	commit_all program
	echo 'not C' >>project/app.c
	configure <<-'END'
		[build]
		command = make
		[bench "app"]
		command = ./app
		runs = 3
	END
	state_of_checkout >before
	expect_exit 0 run_alone empty..main
	state_of_checkout | diff before -
	expect_equal "$(runs '[.revision.subject, .status, (.metrics.wall.values | length)] | join(" ")')" 'program ok 3'
	grep -q 'no profile' stderr && skip 'this machine cannot sample'
	flame show program >shown
	expect_contains shown work
	[ -e "project/flamedex-site/rev/$(git -C project rev-parse --short=12 program)/index.html" ]
}

test_a_range_is_measured_oldest_first_and_only_once() {
	four_versions
	expect_exit 0 run_alone v0..v2
	expect_contains stderr ' left'
	expect_lacks stderr $'\r'
	expect_exit 0 run_alone v0..
	expect_contains stderr 'skipping 2 measurements'
	expect_lines trace 'build v1' 'run v1' 'build v2' 'run v2' 'build v3' 'run v3'
}

test_another_compiler_is_marked_in_the_chart() {
	new_project
	for version in v1 v2; do commit_version $version; done
	printf '%s\n' '[build]' 'command = cc --version' '[bench "b"]' 'command = true' 'collector = none' 'runs = 1' |
		configure
	mkdir bin
	for version in 1 2; do
		printf '#!/bin/sh\necho "cc (Test) %s.0"\n' $version >bin/cc && chmod +x bin/cc
		PATH=$PWD/bin:$PATH run_alone v$version
	done
	expect_contains project/flamedex-site/bench/b/index.html \
		"Another toolchain from $(git -C project rev-parse --short=12 v2) on: cc (Test) 2.0"
}

test_force_reuses_the_build_unless_the_toolchain_differs() {
	four_versions
	run_alone
	run_alone --force
	CC=another run_alone --force
	run_alone --force --rebuild
	expect_lines trace 'build v3' 'run v3' 'run v3' 'build v3' 'run v3' 'build v3' 'run v3'
}

test_a_changed_command_is_measured_again_under_another_recipe() {
	four_versions
	run_alone v1
	run_alone v2 -c bench.b.runs=2
	expect_equal "$(runs .recipe | uniq | wc -l)" 1
	run_alone v2 -c bench.b.command=true
	expect_equal "$(runs .recipe | uniq | wc -l)" 2
}

test_a_failed_build_is_stored_with_its_log_and_the_range_goes_on() {
	new_project
	for version in v0 broken v2; do commit_version $version; done
	configure_tracing
	expect_exit 3 run_alone v0..v2
	expect_contains stderr 'no-such-compiler'
	runs '.revision.subject + " " + .status' >statuses
	expect_lines statuses 'broken build-failed' 'v2 ok'
	log=$(runs '.log // empty')
	expect_contains "project/flamedex-site/data/files/${log:0:2}/$log" no-such-compiler
	expect_exit 0 run_alone v0..v2
	expect_contains stderr 'not retrying 1 measurement that failed'
	expect_exit 3 run_alone v0..v2 --retry
	expect_lines trace 'build broken' 'build v2' 'run v2' 'build broken'
}

test_a_merge_is_followed_by_first_parents() {
	four_versions
	git -C project checkout -q -b side v1
	touch project/other
	commit_all aside
	git -C project checkout -q main
	git -C project merge -q -m merged side
	run_alone v2..main --dry-run | cut -f1 >listed
	git -C project rev-parse v3 main | diff - listed
	[ ! -e project/flamedex-site ]
}

test_shards_running_at_once_share_the_work_the_site_and_a_small_cache() {
	four_versions
	run_alone v0..v3 --shard 1/2 -c build.keep=1 &
	run_alone v0..v3 --shard 2/2 -c build.keep=1
	wait $!
	sort trace >sorted
	expect_lines sorted 'build v1' 'build v2' 'build v3' 'run v1' 'run v2' 'run v3'
	expect_equal "$(runs .revision.subject | xargs)" 'v1 v2 v3'
	expect_equal "$(find cache/builds -mindepth 1 -maxdepth 1 -type d | wc -l)" 1
}

test_shards_split_one_revision_by_benchmark() {
	four_versions
	run_alone --dry-run --shard 2/2 -c bench.b.param.n=1,2,3,4 | cut -f2 >listed
	expect_lines listed 'b n=2' 'b n=4'
}

test_a_build_that_leaves_read_only_directories_is_still_replaced() {
	local as_user=()
	four_versions
	if [ "$(id -u)" = 0 ]; then
		require setpriv
		as_user=(setpriv --bounding-set -dac_override --inh-caps -dac_override)
		"${as_user[@]}" true || skip 'capabilities cannot be dropped here'
	fi
	"${as_user[@]}" flamedex -C project --config "$PWD/config.ini" run --no-pair v1..v3 -c project.images=0 \
		-c build.keep=1 -c 'build.command=mkdir -p sealed/in; chmod 555 sealed'
	expect_lines trace 'run v2' 'run v3'
}

test_builds_are_clean_unless_incremental() {
	four_versions
	# shellcheck disable=SC2016
	build='build.command=cat version >>built; xargs <built >>"$TRACE"; test "$(xargs <built)" != "v1 v2 v3"'
	run_alone v0..v2 -c "$build" -c bench.b.command=true
	expect_lines trace v1 v2
	: >trace
	run_alone v0..v3 --force -c "$build" -c bench.b.command=true -c build.incremental=yes
	expect_lines trace v1 'v1 v2' 'v1 v2 v3' v3
}

test_the_working_tree_is_copied_with_new_files_but_not_ignored_ones() {
	four_versions
	echo ignored >project/.gitignore
	touch project/gone
	commit_all ignoring
	echo edited >project/version
	rm project/gone
	touch project/ignored project/new
	ln -s new project/link
	# shellcheck disable=SC2016
	run_alone -c 'build.command=ls | xargs >>"$TRACE"; touch built'
	run_alone .
	expect_lines trace 'link new version' 'run edited' 'build edited' 'run edited'
	expect_equal "$(runs .revision.id | xargs)" '. .'
	[ ! -e project/built ]
}

test_a_build_can_ask_git_for_its_version_even_from_a_hook() {
	four_versions
	git -C project sparse-checkout set --no-cone /nothing
	cp project/.git/index index
	# shellcheck disable=SC2016
	GIT_INDEX_FILE=$PWD/project/.git/index run_alone v1 \
		-c 'build.command=git describe --tags --dirty >>"$TRACE"; touch extra; git add extra'
	expect_lines trace v1 'run v1'
	cmp index project/.git/index
}

test_a_build_leaves_the_job_server_of_an_outer_make_but_keeps_other_flags() {
	new_project
	commit_version one
	cat >project/flamedex.ini <<-'END'
		[build]
		command = echo "flags: ${MAKEFLAGS:-none}" >>"$TRACE"
		[bench "b"]
		command = true
		collector = none
		runs = 1
	END
	printf 'all:\n\tflamedex -q -C project run\n' >Makefile
	MAKEFLAGS='' make -j2
	MAKEFLAGS=-j8 flamedex -q -C project run --force --rebuild
	expect_lines "$TRACE" 'flags: none' 'flags: -j8'
}

test_nested_submodules_come_from_the_checkout_at_each_commit() {
	new_project
	git=(git -c protocol.file.allow=always)
	git init -q inner && echo deep >inner/word && git -C inner add . && git -C inner commit -qm deep
	git init -q library && "${git[@]}" -C library submodule -q add "$PWD/inner" inner
	echo old >library/word && git -C library add . && git -C library commit -qm old
	"${git[@]}" -C project submodule -q add --name lib "$PWD/library" 'third party'
	"${git[@]}" -C project submodule -q update --init --recursive
	commit_all old
	echo new >'project/third party/word' && git -C 'project/third party' commit -qam new
	commit_all new
	echo edited >'project/third party/word'
	rm -rf library inner
	configure_tracing
	# shellcheck disable=SC2016
	run_alone old new . -c bench.b.command=true -c 'build.command=cat third*/word third*/inner/word | xargs >>"$TRACE"'
	expect_lines trace 'old deep' 'new deep' 'edited deep'
}

test_a_submodule_that_the_checkout_lacks_is_cloned() {
	new_project
	export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=protocol.file.allow GIT_CONFIG_VALUE_0=always
	git init -q library && echo cloned >library/word && git -C library add . && git -C library commit -qm word
	git -C project submodule -q add ../library library
	commit_all added
	mv project origin && git clone -q origin project
	configure_tracing
	# shellcheck disable=SC2016
	run_alone -c bench.b.command=true -c 'build.command=cat library/word >>"$TRACE"'
	expect_lines trace cloned
	rm -rf library
	run_alone --force --rebuild -c bench.b.command=true
	rm -rf project/.git/flamedex-modules
	expect_exit 3 run_alone --force -c build.command=true
	expect_contains stderr 'git submodule update --init'
	expect_lacks <(flamedex -C project log --format json) failed
}

test_a_shallow_clone_is_given_a_fetch_command_that_works() {
	four_versions
	mv project origin && git clone -q --depth 1 "file://$PWD/origin" project
	expect_exit 0 run_alone HEAD
	expect_exit 3 run_alone v1..HEAD
	read -ra fetch < <(grep '^ *git fetch' stderr)
	(cd project && "${fetch[@]}")
	expect_exit 0 run_alone v1..HEAD
	expect_equal "$(runs .revision.subject | xargs)" 'v2 v3'
}

test_a_range_that_crosses_a_shallow_edge_is_refused() {
	four_versions
	mv project origin && git clone -q --depth 1 "file://$PWD/origin" project
	git -C project fetch -q --depth 1 origin tag v0
	expect_exit 3 run_alone v0..HEAD
	expect_contains stderr 'git fetch --unshallow --tags origin'
}

# stop_in_second_revision SIGNAL STEP: signals a run whose STEP hangs at v2, and waits for the end.
stop_in_second_revision() {
	four_versions
	# shellcheck disable=SC2016
	hanging=(-c "$2"'=if [ "$(cat version)" = v2 ] && [ ! -e "$TRACE.pid" ]; then echo $$ >"$TRACE.pid"; exec sleep 100; fi'
		-c 'bench.b.teardown=echo down >>"$TRACE"')
	flamedex -C project --config "$PWD/config.ini" "${hanging[@]}" run --no-pair v0..v3 &
	wait_until test -s trace.pid
	kill "-$1" $!
	status=0
	wait $! || status=$?
}

# Unlike has_ended, it does not accept a process that nobody has reaped.
is_gone() {
	! kill -0 "$1" 2>/dev/null
}

test_an_interrupt_leaves_no_child_tears_down_and_can_be_resumed() {
	stop_in_second_revision TERM bench.b.command
	expect_equal $status 143
	is_gone "$(cat trace.pid)"
	expect_lines trace 'build v1' down 'build v2' down
	expect_equal "$(runs .revision.subject)" v1
	expect_contains project/flamedex-site/index.html "$(git -C project rev-parse --short=12 v1)"
	flame "${hanging[@]}" run --no-pair v0..v3
	expect_equal "$(runs '.revision.subject + .status' | xargs)" 'v1ok v2ok v3ok'
}

test_a_server_started_by_the_setup_lives_until_after_the_teardown() {
	new_project
	commit_version v1
	configure <<-'END'
		[bench "b"]
		setup = (seq 100000; exec sleep 600) & echo $! >"$TRACE.pid"
		command = kill -0 "$(cat "$TRACE.pid")"
		teardown = kill -0 "$(cat "$TRACE.pid")" && echo alive >"$TRACE"
		collector = none
		runs = 2
	END
	expect_exit 0 run_alone
	expect_lines trace alive
	is_gone "$(cat trace.pid)"
	expect_exit 3 run_alone -c 'bench.b.setup=echo no database; false'
	expect_contains stderr 'no database'
}

test_a_build_that_was_killed_is_not_reused() {
	stop_in_second_revision KILL build.command
	wait_until is_gone "$(cat trace.pid)"
	expect_exit 0 flame "${hanging[@]}" run --no-pair v0..v2 -v
	expect_contains stderr 'building in'
	expect_lacks stderr 'reusing'
}

test_a_pull_requests_commit_is_measured_again_for_the_main_line() {
	four_versions
	GITHUB_REF=refs/pull/7/merge run_alone
	run_alone --label release
	expect_equal "$(runs '.pr // 0' | xargs)" '0 7'
	[ -e project/flamedex-site/label/release/index.html ]
}

test_a_terminal_gets_a_bar() {
	require script
	four_versions
	TERM=xterm script -qec "flamedex -C project --config '$PWD/config.ini' run --no-pair v1..v3" /dev/null >screen
	expect_contains screen '[############            ] 50%, about'
}

test_wrong_usage_is_refused_before_any_work() {
	four_versions
	while IFS='|' read -r arguments message; do
		read -ra words <<<"$arguments"
		expect_exit 2 run_alone "${words[@]}"
		expect_contains stderr "$message"
	done <<-'END'
		v9|git knows no revision 'v9'
		v3..v1|did you mean 'v1..v3'?
		v1...v3|with two dots
		--shard 0/2|--shard takes I/N
		--bench x|no benchmark matches 'x'; the configuration has b
		--variant debug|no variant matches 'debug'
		--param n=1|no chosen benchmark has the parameter 'n'
		--name b|--bench, not --name
	END
	expect_exit 2 flamedex -C project run
	expect_contains stderr 'flamedex init'
	expect_exit 2 flamedex --config config.ini run
	expect_contains stderr 'needs a git checkout'
	[ ! -s trace ] && [ ! -e project/flamedex-site ]
}

run_tests
