#!/usr/bin/env bash
# Runs the commands that the README and docs/ print. Only addresses, a process id and durations
# are replaced, since a test can have none of the manual's.
. "$(dirname "$0")/../publish/lib.sh"
readonly this_script=$FLAMEDEX_SOURCE/tests/manual/commands.sh

# commands_of PAGE: each `sh` block, and each indented block in which a line runs flamedex.
commands_of() {
	awk '
		function flush() { if (runs) printf "%s", block; block = ""; runs = 0 }
		/^```/ { flush(); language = fenced ? "" : substr($0, 4); fenced = !fenced; next }
		fenced { if (language == "sh") print; next }
		!/^    / { flush(); next }
		{ line = substr($0, 5) }
		line ~ /^\$ / { print substr(line, 3); next }
		line ~ /(^|[|&] |do )flamedex / { runs = 1 }
		{ block = block line "\n" }
		END { flush() }' "$FLAMEDEX_SOURCE/$1"
}

# run_page PAGE [SED-EXPRESSION...]: leaves what the commands print in $printed.
run_page() {
	local edit edits=(-e '')
	for edit in "${@:2}"; do edits+=(-e "$edit"); done
	printed=$test_directory/printed
	export FLAMEDEX_CACHE=$test_directory/cache
	commands_of "$1" | sed -E "${edits[@]}" >"$test_directory/page.sh"
	[ -s "$test_directory/page.sh" ] || fail "$1 has no commands"
	# `set -e` would let the first half of `a && b` fail.
	sed -i '/ && /{ s/ *# .*//; s/$/ || exit/ }' "$test_directory/page.sh"
	bash -ex -o pipefail "$test_directory/page.sh" >"$printed"
}

# The programs that the pages name. Each spins for long enough to be sampled.
add_programs() {
	require cc
	echo 'int main(void) { for (volatile int i = 0; i < 9000000; i++); }' | cc -x c -o app -
	mkdir -p target/release
	for program in parse client target/release/app; do cp app $program; done
	touch big.json
}

# set_cost NS: what the project's benchmark reports, from then on.
set_cost() {
	echo "BenchmarkParse 1 $1 ns/op $1 allocs/op" >cost
	git add cost
}

# enter_history COUNT: a project with that many commits after v1.0 and v1.2. The last is slower.
enter_history() {
	enter_project
	printf 'all:\n' >Makefile
	printf '%s\n' '[bench "parse"]' 'command = cat cost' 'results = stdout' 'pairs = 2' >../edited.ini
	git add Makefile
	set_cost 100
	commit first
	git tag v1.0 && git tag v1.2
	for ((i = 1; i < $1; i++)); do commit "change $i"; done
	set_cost 200
	commit slower
}

use_configuration() {
	cp ../edited.ini flamedex.ini
}

# The user edits what `init` wrote.
readonly after_init='s,^flamedex init( &&)?,flamedex init; cp ../edited.ini flamedex.ini;,'

test_readme() {
	require perf
	require_working 'perf events'
	enter_history 20
	add_programs
	mkdir results
	cp "$FIXTURES/results/go.txt" results
	cp "$FIXTURES/pprof/cpu.pb.gz" cpu.pprof
	perf record -q -g ./app
	set_cost 300
	git stash -q
	run_page README.md "$after_init" 's/^flamedex compare/git stash pop -q; &/' \
		's/^flamedex bisect.*parse/& --metric allocations/'
	expect_contains "$printed" 'regressed'
	expect_contains "$printed" "Culprit: $(git rev-parse main)"
	expect_contains graph.svg '<title>main'
	git -C ../origin.git cat-file -e gh-pages:flamedex/index.html
}

test_getting_started() {
	require cc
	require_working 'perf events'
	mkdir -p source/examples/quickstart
	git init -q --bare origin.git
	cd source || exit
	# A shorter text, to save time.
	sed 's/WORD_COUNT 3000000/WORD_COUNT 150000/' "$FLAMEDEX_SOURCE/examples/quickstart/words.c" \
		>examples/quickstart/words.c
	run_page docs/getting-started.md "s,^git remote add origin .*,git remote add origin ../origin.git," \
		's/^flamedex run v1.0..main/& --time-budget 2s/'
	cd ../words || exit
	expect_contains graph.svg '<title>count_word'
	grep -q 'regressed' "$printed"
	grep -q find_word "$printed"
	expect_contains flamedex-site/bisect/*/index.html 'Save memory'
	git -C ../origin.git cat-file -e gh-pages:flamedex/index.html
}

test_collectors() {
	require valgrind
	require_working 'perf events'
	enter_history 1
	add_programs
	sh -c 'while :; do :; done' &
	end_with_test $!
	run_page docs/collectors.md "s/--pid 4242 --duration 30/--pid $server_pid --duration 0.2/"
	expect_equal "$(flamedex log --format json | jq -r '[.[0].runs[].benchmark] | unique | length')" 3
}

test_native_stacks() {
	require perf
	require_working 'perf events'
	add_programs
	run_page docs/native-stacks.md
	expect_contains graph.svg '<title>main'
	expect_contains "$printed" 'main '
}

test_configuration() {
	enter_history 2
	run_page docs/configuration.md "$after_init"
	expect_equal "$(subjects)" 'slower change 1'
}

test_verdicts_and_pull_requests() {
	enter_history 1
	use_configuration
	flamedex -q run v1.2 && flamedex -q run main
	git switch -q -c topic
	commit harmless
	run_page docs/verdicts.md
	expect_contains "$printed" regressed
	expect_equal "$(jq .summary.regressed report.json)" 0
	# Outside a pull request, the comment is printed.
	run_page docs/pull-requests.md
	expect_contains "$printed" '| Benchmark'
}

test_pairs() {
	enter_history 1
	use_configuration
	commit harmless
	run_page docs/pairs.md
	expect_contains "$printed" unchanged
}

test_languages() {
	require cc cargo go python3 node java javac
	require_working 'perf events'
	echo 'int main(void) { for (volatile int i = 0; i < 9000000; i++); }' >app.c
	mkdir src go
	printf '%s\n' '[package]' 'name = "app"' 'version = "1.0.0"' 'edition = "2021"' >Cargo.toml
	echo 'fn main() { for i in 0..30000000 { unsafe { std::ptr::read_volatile(&i); } } }' >src/main.rs
	cp "$FLAMEDEX_SOURCE/tests/bench/pairs/work_test.go" go
	echo 'module example.org/work' >go/go.mod
	cp "$FIXTURES/runtimes/split.py" bench.py
	cp "$FIXTURES/runtimes/split.js" bench.js
	sed s/Split/Bench/g "$FIXTURES/runtimes/Split.java" >Bench.java
	javac -J-XX:TieredStopAtLevel=1 Bench.java
	GOCACHE=${GOCACHE:-$scratch/go} run_page docs/languages.md 's/^go test.*/(cd go; & -o ..\/app.test)/' \
		's/-test.bench \./-test.bench Other -test.benchtime 50ms/' 's/(bench\.py|bench\.js|Bench)$/& 100/'
	expect_contains c.svg '<title>main'
	expect_contains rust.svg '<title>app::main'
	expect_contains go.svg '<title>example.org/work.BenchmarkOther'
	expect_contains python.svg '<title>heavy (bench.py)'
	expect_contains node.svg '<title>heavy (bench.js)'
	expect_contains java.svg '<title>Bench.heavy'
}

test_reading_a_verdict() {
	enter_history 1
	use_configuration
	git switch -q -c topic
	commit harmless
	set_cost 300
	run_page docs/reading-a-verdict.md
	expect_contains "$printed" '+50.0%'
	expect_contains "$printed" unchanged
}

test_init_and_finding_a_cause() {
	require cc make
	require_working 'perf events'
	enter_project
	printf 'bench: index.c\n\tcc -g -o bench index.c\n' >Makefile
	for turns in 2 20; do
		printf '%s\n' 'void merge_runs(void) {' "for (volatile int i = 0; i < ${turns}000000; i++);" '}' \
			'int main(void) { merge_runs(); }' >index.c
		git add Makefile index.c && commit "$turns million"
		[ $turns != 2 ] || git tag v1.2
	done
	run_page docs/init.md
	expect_contains flamedex.ini make
	printf '%s\n' '[build]' 'command = make' '[bench "index"]' 'command = ./bench' >flamedex.ini
	run_page docs/finding-a-cause.md
	expect_equal "$(grep -c 'merge_runs, index.c:2, changed in this commit' "$printed")" 2
	expect_contains "$printed" 'for (volatile int i = 0; i < 20000000'
	expect_contains "$printed" "Culprit: $(git rev-parse main)"
}

test_bisect() {
	require cc
	enter_project
	printf '%s\n' '[build]' 'command = cc -o parse parse.c' '[bench "parse"]' 'command = ./parse' \
		'collector = none' >flamedex.ini
	for step in 1:v1.2 1:harmless 20:slower; do
		echo "int main(void) { for (volatile int i = 0; i < ${step%:*}000000; i++); }" >parse.c
		git add parse.c && commit "${step#*:}" && git tag "${step#*:}"
	done
	run_page docs/bisect.md
	expect_contains flamedex-site/bisect/*/index.html slower
}

test_formats_and_viewer() {
	require_working 'perf events'
	cp "$FIXTURES/jfr/jdk25.jfr.gz" profile.jfr
	cp "$FIXTURES/callgrind/graph.out" callgrind.out.123
	run_page docs/formats.md
	diff "$printed" "$FIXTURES/jfr/jdk25.alloc_space.folded"
	mv profile.pb.gz cpu.pb.gz
	add_programs
	git init -q -b main
	printf '%s\n' 'void merge_runs(void) {' 'for (volatile int i = 0; i < 30000000; i++);' '}' \
		'int main(void) { merge_runs(); }' >index.c
	git add index.c && commit first
	cc -g -o merge index.c
	flamedex -q record -- ./merge
	run_page docs/viewer.md
	expect_contains profile.html '<title>parse'
	expect_contains "$printed" 'for (volatile int i = 0;'
}

test_results() {
	require go
	sed '/^func BenchmarkBroken/,/^}/d' "$FIXTURES/results/sources/cart_test.go" >cart_test.go
	printf 'module example.org/cart\n' >go.mod
	git init -q -b main && commit first
	mkdir results
	cp "$FIXTURES/results/go.txt" results
	echo 'How we measured.' >results/method.md
	GOFLAGS='-benchtime=1x' GOCACHE=${GOCACHE:-$scratch/go} run_page docs/results.md
	expect_contains "$printed" example.org/cart.BenchmarkFill/size=10
	grep -rq method.md flamedex-site/rev
}

test_rendering() {
	require perf
	require_working 'perf events'
	add_programs
	perf record -q -g ./app
	mkdir old-runs new-runs
	echo 'main;parse 300' | tee out.folded before.folded >old-runs/1.folded
	echo 'main;parse 900' | tee after.folded >new-runs/1.folded
	run_page docs/rendering.md
	for file in graph.svg graph.png diff.svg diff.png; do [ -s $file ]; done
}

test_reports_and_themes() {
	enter_history 1
	for workers in 1 2; do import_profile $workers --rev v1.2 --param workers=$workers; done
	import_profile 3
	mkdir -p docs my-theme/assets
	echo 'Our own words.' >intro.md
	echo 'body { color: teal }' >my-theme/assets/style.css
	run_page docs/reports.md
	expect_contains docs/performance.md work
	expect_contains flamedex-site/reports/*/cpu_scaling.md 'Our own words.'
	run_page docs/themes.md
	expect_contains flamedex-site/assets/style.css teal
}

test_publishing() {
	start_sshd rsync
	enter_history 1
	for shard in 1 2; do
		import_number 5 --rev "shard$shard" --site "../shard$shard"
		flamedex -q publish tar "shard-$shard.tar" --site "../shard$shard"
	done
	import_profile 3
	flamedex -q publish gh-pages
	export ssh_command
	# shellcheck disable=SC2016
	run_page docs/publishing.md "s,/var/www,$test_directory/www," \
		"s,deploy@example.org:/srv,--ssh-command \"\$ssh_command\" 127.0.0.1:$test_directory/srv," \
		's/flamedex serve/{ timeout 1 & --port 0 || [ $? = 124 ]; }/'
	git -C ../origin.git cat-file -e gh-pages:dev/profile/index.html
	[ -s ../www/profiles/index.html ]
	[ -s ../srv/www/1.2/profiles/index.html ]
	expect_contains <(revisions flamedex-site) 'shard1 shard2'
}

test_hosting() {
	start_sshd rsync
	enter_history 1
	import_profile 3
	export ssh_command
	# shellcheck disable=SC2016
	run_page docs/hosting.md "s,/var/www,$test_directory/www," \
		"s,deploy@example.org:/srv,--ssh-command \"\$ssh_command\" 127.0.0.1:$test_directory/srv," \
		's/flamedex serve/{ timeout 1 & --port 0 || [ $? = 124 ]; }/'
	git -C ../origin.git cat-file -e gh-pages:flamedex/index.html
	[ -s ../www/profiles/index.html ]
	[ -s ../srv/www/profiles/index.html ]
	expect_contains "$printed" slower
}

test_upkeep() {
	enter_history 2
	import_profile 2 --rev HEAD~2
	import_profile 3
	mkdir .asv
	cp -r "$FIXTURES/results/asv" .asv/results
	git switch -q --orphan gh-pages
	mkdir -p dev/bench "$(git rev-parse --short v1.0)"
	flamedex render work.folded -o "$(git rev-parse --short v1.0)/parse.svg"
	cp "$FIXTURES/adoption/data.js" dev/bench
	cp "$FIXTURES/adoption/index.html" .
	git add dev index.html "$(git rev-parse --short v1.0)" && git commit -q -m 'Old pictures'
	git switch -q main
	run_page docs/upkeep.md
	git -C ../origin.git cat-file -e gh-pages:flamedex/index.html
	expect_equal "$(flamedex log --format json | jq '[.[].runs[] | select(.benchmark == "work")] | length')" 1
	expect_contains <(flamedex log --format json) cart.Fill.time_fill
	expect_contains <(subjects) first
	expect_equal "$(subjects --site ../gh-pages)" first
}

test_alerts() {
	require python3 curl
	enter_history 1
	use_configuration
	flamedex -q run v1.2 && flamedex -q run main
	flamedex -q publish gh-pages
	rm -r flamedex-site
	start_server .. python3 -BS "$FLAMEDEX_SOURCE/tests/comment/mock_github.py"
	export GITHUB_API_URL=$server_url GITHUB_REPOSITORY=owner/project GITHUB_TOKEN=job-token
	run_page docs/alerts.md 's/3f2a1b9/main/'
	expect_equal "$(jq length ../issues.json)" 1
	expect_contains <(git -C ../origin.git show gh-pages:flamedex/alerts/feed.xml) 'It checks its input now'
}

test_privacy() {
	enter_history 1
	add_programs
	cp app load
	run_page docs/privacy.md
	expect_contains <(flamedex show --format json) './load postgres://app:[masked]@db/shop'
}

test_memory_tracker() {
	require python3 curl
	enter_history 5
	start_server .. python3 -S "$FLAMEDEX_SOURCE/tests/tracker/mock_tracker.py"
	printf '%s\n' '[bench "cart"]' "command = cp '$FIXTURES/results/cart_stats.json' ." \
		'results = cart_stats.json' >flamedex.ini
	# These statistics were not made by the interpreter here, so its version has to be given.
	run_page docs/memory-tracker.md 's/=\.\.\./=tracker-token/' \
		"s,https://memory.example.org,$server_url --python-version 3.14.2,"
	expect_equal "$(jq length ../runs.json)" 5
}

test_every_page_with_commands_is_run() {
	local page
	for page in "$FLAMEDEX_SOURCE"/{README.md,docs/*.md}; do
		page=${page#"$FLAMEDEX_SOURCE"/}
		[ -z "$(commands_of "$page")" ] || expect_contains "$this_script" "run_page $page"
	done
}

run_tests
