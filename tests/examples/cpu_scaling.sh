#!/usr/bin/env bash
# examples/cpu-scaling. How well the server scales depends on the machine, and is not checked.
. "$(dirname "$0")/lib.sh"

test_both_variants_and_their_report_reach_the_package_host() {
	PATH=$PATH:/usr/sbin
	require cc make ssh sshd ssh-keygen jq
	LOAD_SECONDS=0 PROFILE_SECONDS=0 run_example cpu-scaling
	site=work/host/packages/feature/worker-pool/benchmarks/flamegraph
	flamedex check --site $site
	flamedex log --site $site --format json | jq -r '.[].runs[] | [.variant, .params.operation,
		.params.workers, .status, (.metrics.throughput.values | length), (.profiles | length)] | join(" ")' |
		LC_ALL=C sort >runs
	expect_lines runs {checked,plain}' '{checksum,sort,store}' '{1,2,4,8}' ok 3 1'

	# The server alone was sampled, and its stacks lead through libc without frame pointers.
	gzip -dc $site/rev/*/*-sort-*.folded.gz >stacks
	expect_equal "$(cut -d ';' -f 1 stacks | sort -u)" server
	expect_contains stacks ';serve_request;sort_for_median;'
	expect_contains <(gzip -dc $site/rev/*/*-checked-*.folded.gz) ';verify;checksum'
	gzip -dc $site/rev/*/*-plain-*.folded.gz >plain
	expect_lacks plain ';verify;checksum'

	commit=$(git -C work/project rev-parse HEAD)
	cd $site/reports/"${commit:0:12}"
	for text in '# CPU scaling of feature/worker-pool' 'Sixteen clients' '| Measured | 2' \
		'| Version | feature/worker-pool |' "| Commit | $commit |" '| Variant | checked, plain |' \
		'| Machine | ' '| Benchmark | workers=1 | workers=2 | workers=4 | workers=8 |'; do
		expect_contains cpu_scaling.md "$text"
	done
	expect_equal "$(grep -cE '^\| server [^|]*(\|[^|]* requests/s[^|]*){4}\|$' cpu_scaling.md)" 6
	expect_contains cpu_scaling.md 'requests/s ± '
	mapfile -t pictures < <(sed -n 's,^\[!\[.*](\(flamegraph/.*\)\.png)](\1\.svg)$,\1,p' cpu_scaling.md | sort -u)
	expect_equal ${#pictures[@]} 24
	for picture in "${pictures[@]}"; do
		expect_contains "$picture.svg" serve_request
		expect_equal "$(od -An -tu1 -j18 -N2 "$picture.png" | awk '{ print $1 * 256 + $2 }')" 2400
	done
}

test_the_workflow_has_the_commands_of_the_script() {
	expect_same_commands cpu-scaling
}

run_tests
