#!/bin/bash
# Causes, from real programs and from the data alone.
# shellcheck disable=SC2016 # names and Markdown hold dollars and backticks
# shellcheck source=tests/measure/lib.sh
. "$(dirname "$0")/../measure/lib.sh"

# commit_program TAG STATEMENT: the statement is line 7, in the function `work`.
commit_program() {
	cat >project/app.c <<-END
		#include <stdlib.h>
		#include <string.h>
		#include <unistd.h>
		static char *volatile kept;
		__attribute__((noinline)) static void work(void)
		{
			$2;
			kept = NULL;
		}
		int main(void)
		{
			for (volatile long i = 0; i < ${turns:-20000000}; i++) {}
			work();
		}
	END
	commit_all "$1"
}

# compare_change STATEMENT: writes the report on a commit that adds it.
compare_change() {
	require cc
	new_project
	commit_program before ''
	commit_program after "$1"
	configure <<-'END'
		[build]
		command = cc -g -O1 -o app app.c
		[bench "b"]
		command = ./app
	END
	flame -q compare --run before after --runs 6 --format json >report.json
}

# cause_of METRIC
cause_of() {
	jq -r --arg metric "$1" '.rows[] | select(.metric == $metric) |
		"\(.profile.name) \(.cause | "\(.function) \(.file):\(.line) \(.changed)")"' report.json
}

test_waiting_is_explained_by_a_wall_profile() {
	require_working ptrace
	compare_change 'usleep(150000)'
	expect_equal "$(cause_of wall)" 'wall work app.c:7 true'
	expect_equal "$(jq -r '.rows[] | select(.metric == "cpu").profile.name' report.json)" cpu
}

test_so_is_the_waiting_of_a_command_that_took_next_to_no_time() {
	require_working ptrace
	turns=0 compare_change 'usleep(150000)'
	expect_equal "$(cause_of wall)" 'wall work app.c:7 true'
}

test_memory_is_explained_by_page_faults_everywhere_alike() {
	require_working 'perf events'
	compare_change 'kept = malloc(20 << 20), memset(kept, 1, 20 << 20)'
	expect_equal "$(cause_of max-rss)" 'faults work app.c:7 true'
	expect_between "$(jq '.rows[] | select(.metric == "max-rss").cause | (.after - .before) / 1048576' report.json)" 15 22

	text=$(jq -r '.rows[] | select(.metric == "max-rss").cause.text' report.json)
	mv project/flamedex-site site
	rm -rf project
	flamedex --site site show >shown
	expect_contains shown "led by $text"
	flamedex --site site compare "$(jq -r .base report.json)" "$(jq -r .head report.json)" >compared
	expect_contains compared "  $text"
}

# import_counts REVISION LINE COUNT: `work` costs that at that line, beside a function that stays.
import_counts() {
	printf 'events: Ir\nfl=a.c\nfn=work\n%s %s\nfn=rest\n90 5000\n' "$2" "$3" >callgrind.out
	flame -q import "$PWD/callgrind.out" --name b --rev "$1"
}

test_lines_are_matched_across_revisions_in_whatever_order_they_came() {
	new_project
	configure </dev/null
	seq 100 >project/a.c
	commit_all v1
	sed -i '50s/$/ slower/' project/a.c
	commit_all v2
	commit_all unmeasured
	sed -i '2d' project/a.c
	commit_all v3
	import_counts v3 49 3000
	import_counts v2 50 3000
	import_counts v1 50 1000
	flame compare v1 v3 >compared
	expect_contains compared 'work, a.c:49, changed in these commits, +2,000'
	flame compare v3 v1 >compared
	expect_contains compared 'work, a.c:50, changed in these commits, -2,000'
}

test_a_profile_of_a_fixed_time_is_scaled_to_one_operation() {
	require jq
	for side in 'v1 200 5000 5000' 'v2 300 6667 3333'; do
		read -r revision time a b <<<"$side"
		printf 'Benchmark  Mode  Cnt  Score  Error  Units\nB.run  avgt  5  %s.0 ± 1.0  ns/op\n' "$time" >jmh.txt
		printf 'B.run;B.a %s\nB.run;B.b %s\n' "$a" "$b" >B.run.collapsed
		flamedex -q import jmh.txt B.run.collapsed --rev "$revision"
	done
	expect_equal "$(flamedex compare v1 v2 --format json | jq -c '[.rows[0].functions[] |
		[.name, (.before, .after | round), .significant]]')" '[["B.a",100,200,true],["B.b",100,100,false]]'
}

test_the_one_profile_of_a_harness_says_of_no_function_that_it_moved() {
	new_project
	echo 900 >project/cost && commit_all v1
	echo 500 >project/cost && commit_all v2
	configure <<-'END'
		[bench "suite"]
		command = printf 'BenchmarkA 1 5 ns/op\nBenchmarkB 1 5 ns/op\n'
		profile-command = echo "main;a $(cat cost)" >cpu.folded
		collector = none
		results = stdout
		    cpu.folded
	END
	flame -q compare v1 v2 --run --runs 6 --format json | jq '.rows[] | select(.benchmark == "suite")' >row
	expect_contains row 'A profile of the whole harness'
	expect_equal "$(jq -c '[.functions[] | select(.name == "a") | .before, .after, .significant]' row)" '[900,500,false]'
	flame compare v1 v2 --format md >report.md
	expect_contains report.md '| `suite` | – |'
}

# commit_class TAG TURNS: line 6 takes that many times a thousand turns, and line 9 a thousand.
commit_class() {
	mkdir -p project/src/shop
	cat >project/src/shop/Cart.java <<-END
		package shop;
		public class Cart {
		    static int sum;
		    static class Items {
		        static void total() {
		            for (int i = 0; i < $2 * 1000; i++) sum = (sum * 31 + i) % 1000003;
		        }
		    }
		    static void rest() { for (int i = 0; i < 1000; i++) sum = (sum * 37 + i) % 1000003; }
		    public static void main(String[] arguments) {
		        var threads = java.lang.management.ManagementFactory.getThreadMXBean();
		        long end = threads.getCurrentThreadCpuTime() + 600_000_000L;
		        while (threads.getCurrentThreadCpuTime() < end)
		            for (int i = 0; i < 200; i++) { Items.total(); rest(); }
		    }
		}
	END
	commit_all "$1"
	mkdir "$1"
	javac -J-XX:TieredStopAtLevel=1 -d "$1" project/src/shop/Cart.java
	echo '<configuration version="2.0"><event name="jdk.ExecutionSample"><setting name="enabled">true</setting>
		<setting name="period">1 ms</setting></event></configuration>' >samples.jfc
	java -XX:TieredStopAtLevel=1 -XX:-Inline "-XX:StartFlightRecording=settings=samples.jfc,filename=$1/Cart.run.jfr" \
		-cp "$1" shop.Cart
	printf 'Benchmark  Mode  Cnt  Score  Error  Units\nCart.run  avgt  5  %s.0 ± 1.0  us/op\n' $(($2 + 1)) >"$1/jmh.txt"
}

test_a_jvms_frames_get_their_files_from_the_checkout() {
	require java javac
	new_project
	configure </dev/null
	commit_class v1 1
	commit_class v2 19
	for revision in v1 v2; do flame -q import "$PWD/$revision"/{jmh.txt,Cart.run.jfr} --rev $revision; done
	flame compare v1 v2 --format json >report.json
	expect_equal "$(cause_of time | cut -d ' ' -f 2-)" 'shop/Cart$Items.total src/shop/Cart.java:6 true'

	# A base without files has no lines to match.
	rm -r project/flamedex-site
	flamedex -q --site project/flamedex-site import v1/{jmh.txt,Cart.run.jfr} --rev "$(git -C project rev-parse v1)"
	flame -q import "$PWD"/v2/{jmh.txt,Cart.run.jfr} --rev v2
	flame compare v1 v2 --format json >report.json
	expect_equal "$(cause_of time | cut -d ' ' -f 2-)" 'shop/Cart$Items.total src/shop/Cart.java:6 null'
}

run_tests
