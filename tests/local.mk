# cmocka programs. Each one's source is its name plus ".c".
unit_tests = \
	tests/analysis/outstanding_test \
	tests/analysis/trend_test \
	tests/base/mask_test \
	tests/base/parsers_test \
	tests/base/scan_test \
	tests/bisect/search_test \
	tests/collect/collect_test \
	tests/comment/http_test \
	tests/comment/markdown_test \
	tests/compare/attribution_test \
	tests/compare/busy_machine_test \
	tests/compare/cause_test \
	tests/compare/change_points_test \
	tests/compare/paired_test \
	tests/compare/statistics_test \
	tests/compare/verdict_test \
	tests/fold/call_graph_test \
	tests/fold/jfr_test \
	tests/fold/shortcuts_test \
	tests/fold/structured_test \
	tests/fold/text_readers_test \
	tests/fold/writers_test \
	tests/measure/harness_test \
	tests/measure/recipe_test \
	tests/model/functions_test \
	tests/model/names_test \
	tests/model/profile_test \
	tests/model/source_diff_test \
	tests/native/damage_test \
	tests/native/parts_test \
	tests/native/tracker_test \
	tests/render/change_test \
	tests/render/deflater_test \
	tests/render/label_test \
	tests/render/layout_test \
	tests/render/palette_test \
	tests/render/preview_test \
	tests/results/import_test \
	tests/results/outcome_test \
	tests/site/template_test \
	tests/store/limit_test \
	tests/store/profile_file_test \
	tests/store/runs_test

# Shell scripts that speak TAP. The first is long, and by the alphabet would finish alone.
script_tests = \
	tests/upkeep/crashes.sh \
	tests/action/loop.sh \
	tests/action/private.sh \
	tests/analysis/agreement.sh \
	tests/bisect/command.sh \
	tests/bisect/ini.sh \
	tests/bisect/inside.sh \
	tests/browser/engines.sh \
	tests/browser/pages.sh \
	tests/browser/svg.sh \
	tests/browser/viewer.sh \
	tests/browser/viewer_model.sh \
	tests/ci/skips.sh \
	tests/cli/completion.sh \
	tests/cli/man.sh \
	tests/cli/ranks.sh \
	tests/cli/usage.sh \
	tests/collect/doctor.sh \
	tests/collect/drivers.sh \
	tests/collect/input.sh \
	tests/collect/python.sh \
	tests/collect/runtimes.sh \
	tests/collect/sampling.sh \
	tests/collect/workload.sh \
	tests/comment/alert.sh \
	tests/comment/gitlab.sh \
	tests/comment/post.sh \
	tests/comment/rendered.sh \
	tests/comment/workflow_run.sh \
	tests/compare/causes.sh \
	tests/compare/log.sh \
	tests/compare/measured.sh \
	tests/compare/stored.sh \
	tests/fold/callgrind.sh \
	tests/fold/chrome_trace.sh \
	tests/fold/cpuprofile.sh \
	tests/fold/firefox.sh \
	tests/fold/flamegraph_svg.sh \
	tests/fold/folded.sh \
	tests/fold/heap_profiles.sh \
	tests/fold/input.sh \
	tests/fold/java_profiles.sh \
	tests/fold/jfr.sh \
	tests/fold/perf_script.sh \
	tests/fold/pprof.sh \
	tests/fold/pstats.sh \
	tests/fold/speedscope.sh \
	tests/fold/tracer_profiles.sh \
	tests/fold/xctrace.sh \
	tests/manual/text.sh \
	tests/measure/benchmarks.sh \
	tests/measure/configuration.sh \
	tests/measure/init.sh \
	tests/measure/pairs.sh \
	tests/measure/reuse.sh \
	tests/measure/run.sh \
	tests/measure/together.sh \
	tests/native/live.sh \
	tests/native/names.sh \
	tests/native/perf_data.sh \
	tests/native/unwinding.sh \
	tests/pages/contents.sh \
	tests/pages/updates.sh \
	tests/pages/wide.sh \
	tests/privacy/published.sh \
	tests/publish/branch.sh \
	tests/publish/every_target.sh \
	tests/publish/gh_pages.sh \
	tests/publish/host.sh \
	tests/publish/http.sh \
	tests/publish/others_files.sh \
	tests/publish/tar.sh \
	tests/render/diff.sh \
	tests/render/flags.sh \
	tests/render/images.sh \
	tests/render/svg.sh \
	tests/report/report.sh \
	tests/report/serve.sh \
	tests/results/formats.sh \
	tests/results/harnesses.sh \
	tests/results/import.sh \
	tests/results/logs.sh \
	tests/results/misreads.sh \
	tests/site/site.sh \
	tests/store/diffs.sh \
	tests/store/forget.sh \
	tests/store/format.sh \
	tests/store/history.sh \
	tests/store/main_line.sh \
	tests/store/merging.sh \
	tests/tracker/publish.sh \
	tests/upkeep/adoption.sh \
	tests/upkeep/check.sh \
	tests/upkeep/frozen.sh \
	tests/upkeep/prune.sh

# Scripts that run whole examples, workflows and pages of the manual. `JOB_TESTS=` leaves them out.
job_tests = \
	tests/action/actionlint.sh \
	tests/action/gitlab.sh \
	tests/action/install.sh \
	tests/action/pull_request.sh \
	tests/action/push.sh \
	tests/examples/bisect.sh \
	tests/examples/cpu_scaling.sh \
	tests/examples/jvm_pages.sh \
	tests/examples/memory_range.sh \
	tests/examples/pull_request.sh \
	tests/install/staged.sh \
	tests/manual/commands.sh

bench_programs = \
	tests/bisect/simulate \
	tests/compare/replay \
	tests/pages/make_history

EXTRA_DIST += $(job_tests) $(script_tests) \
	tests/action/expressions.py \
	tests/action/github.py \
	tests/action/lib.sh \
	tests/action/private_server.py \
	tests/action/stand_ins.py \
	tests/analysis/agreement.py \
	tests/analysis/sample_site.h \
	tests/bench/bisect.sh \
	tests/bench/budget.sh \
	tests/bench/causes.sh \
	tests/bench/causes/app.c.in \
	tests/bench/causes/app.cc.in \
	tests/bench/causes/app.go.in \
	tests/bench/causes/app.rs.in \
	tests/bench/finish.sh \
	tests/bench/make_inputs.js \
	tests/bench/pairs.sh \
	tests/bench/pairs/thrash.c \
	tests/bench/pairs/work.c \
	tests/bench/pairs/work.py \
	tests/bench/pairs/work_test.go \
	tests/bench/publish.sh \
	tests/bench/publish_wide.sh \
	tests/bench/race.py \
	tests/bench/record.sh \
	tests/bench/runtimes.sh \
	tests/bench/site.sh \
	tests/bench/speed.sh \
	tests/bench/verdicts.sh \
	tests/bench/viewer.js \
	tests/bench/viewer.sh \
	tests/bench/wide.js \
	tests/bench/wide.sh \
	tests/bisect/history.h \
	tests/bisect/lib.sh \
	tests/browser/engines.js \
	tests/browser/engines_tour.js \
	tests/browser/launch.js \
	tests/browser/lib.js \
	tests/browser/lib.sh \
	tests/browser/pages.js \
	tests/browser/pages_tables.js \
	tests/browser/svg.js \
	tests/browser/viewer.js \
	tests/browser/viewer_lib.js \
	tests/browser/viewer_model.js \
	tests/browser/viewer_site.js \
	tests/browser/viewer_source.js \
	tests/cli/press_tab.py \
	tests/collect/lib.sh \
	tests/comment/lib.sh \
	tests/comment/mock_forge.py \
	tests/comment/mock_github.py \
	tests/comment/mock_gitlab.py \
	tests/compare/lib.sh \
	tests/compare/numbers.h \
	tests/compare/vectors.h \
	tests/examples/lib.sh \
	tests/fixtures \
	tests/install/main-job \
	tests/install/routes.sh \
	tests/lib/reading.sh \
	tests/lib/records.sh \
	tests/lib/repository.sh \
	tests/lib/tap.sh \
	tests/measure/lib.sh \
	tests/native/lib.sh \
	tests/pages/lib.sh \
	tests/pages/long_history.sh \
	tests/publish/git_server.py \
	tests/publish/lib.sh \
	tests/publish/theirs_lib.sh \
	tests/render/lib.sh \
	tests/threads/glib_annotations.c \
	tests/threads/planted.c \
	tests/threads/races \
	tests/tracker/mock_tracker.py \
	tests/upkeep/fault.c

check_PROGRAMS = $(unit_tests) tests/pages/make_history
EXTRA_PROGRAMS = $(bench_programs) tests/fuzz/fuzz
TESTS = $(JOB_TESTS) $(script_tests) $(unit_tests)
JOB_TESTS = $(job_tests)
LDADD = tests/libtest.a libflamedex.a $(system_libs) $(CMOCKA_LIBS)

check_LIBRARIES = tests/libtest.a
tests_libtest_a_SOURCES = tests/lib/unit.c tests/lib/unit.h

TEST_EXTENSIONS = .sh
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/autotools/tap-driver.sh
SH_LOG_DRIVER = $(LOG_DRIVER)
# A background job inherits an ignored SIGINT, which no shell can undo, and tests send that signal.
LOG_COMPILER = env --default-signal timeout --kill-after=10 600
SH_LOG_COMPILER = $(LOG_COMPILER)
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=TAP G_SLICE=always-malloc \
	FLAMEDEX_BUILD='$(abs_builddir)' FLAMEDEX_SOURCE='$(abs_srcdir)' \
	FLAMEDEX_DOCTOR='$(abs_builddir)/tests/doctor.txt';

# What the machine allows. Asking takes a second, so it is done once for all the scripts.
check_DATA = tests/doctor.txt
CLEANFILES += tests/doctor.txt
.PHONY: tests/doctor.txt
tests/doctor.txt: flamedex$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) tests && ./flamedex doctor >$@

# This one reads the images back with cairo, and needs the module beside it.
tests_render_preview_test_CFLAGS = $(AM_CFLAGS) $(CAIRO_CFLAGS)
tests_render_preview_test_LDADD = $(LDADD) $(CAIRO_LIBS)
EXTRA_tests_render_preview_test_DEPENDENCIES = tests/render/flamedex-draw.so
CLEANFILES += tests/render/flamedex-draw.so
tests/render/flamedex-draw.so: flamedex-draw.so$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) tests/render && cp flamedex-draw.so$(EXEEXT) $@

.PHONY: bench fuzz fuzzer
bench: all
	$(MAKE) $(AM_MAKEFLAGS) $(bench_programs)
	$(srcdir)/scripts/bench . $(BENCH)

# The fuzzer needs clang and its own flags, so `make fuzz` builds `make fuzzer` in a folder of its own.
fuzz:
	$(srcdir)/scripts/fuzz fuzz $(TARGETS)

tests_fuzz_fuzz_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer
tests_fuzz_fuzz_LDADD = libflamedex.a $(system_libs)
fuzzer: $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) tests/fuzz/fuzz

installcheck-local:
	$(srcdir)/tests/install/main-job '$(DESTDIR)$(bindir)/flamedex$(EXEEXT)'

# Each route compiles everything anew, which is too slow for `make check`.
.PHONY: check-install
check-install:
	$(AM_TESTS_ENVIRONMENT) $(srcdir)/tests/install/routes.sh $(ROUTES) | \
		$(AWK) '{ print } /^not ok|^1\.\.0/ { failed = 1 } END { exit failed || !NR }'
