libflamedex_a_SOURCES += \
	measure/accumulator.c measure/accumulator.h \
	measure/ancestors.c measure/ancestors.h \
	measure/bisect/bisection.c measure/bisect/bisection.h \
	measure/bisect/build_pool.c measure/bisect/build_pool.h \
	measure/bisect/evaluator.c measure/bisect/evaluator.h \
	measure/bisect/explain.c \
	measure/bisect/graalpy.c measure/bisect/graalpy.h \
	measure/bisect/ini.c measure/bisect/ini.h \
	measure/bisect/journal.c measure/bisect/journal.h \
	measure/bisect/narrowing.c measure/bisect/narrowing.h \
	measure/bisect/pick.c measure/bisect/pick.h \
	measure/bisect/pins.c measure/bisect/pins.h \
	measure/bisect/range.c measure/bisect/range.h \
	measure/bisect/reading.c measure/bisect/reading.h \
	measure/bisect/report.c measure/bisect/report.h \
	measure/bisect/search.c measure/bisect/search.h \
	measure/bisect/session.c measure/bisect/session.h \
	measure/bisect/target.c measure/bisect/target.h \
	measure/build.c measure/build.h \
	measure/build_inputs.c measure/build_inputs.h \
	measure/cache.c measure/cache.h \
	measure/checkout_files.c measure/checkout_files.h \
	measure/checkout_revision.c measure/checkout_revision.h \
	measure/config/configuration.c measure/config/configuration.h \
	measure/config/recipe_load.c measure/config/recipe_load.h \
	measure/config/setting.c measure/config/setting.h \
	measure/config/stored_settings.c measure/config/stored_settings.h \
	measure/contention.c measure/contention.h \
	measure/doctor/checks.h \
	measure/doctor/collectors.c \
	measure/doctor/diagnosis.c measure/doctor/diagnosis.h \
	measure/doctor/noise.c measure/doctor/noise.h \
	measure/doctor/tools.c \
	measure/fetch.c measure/fetch.h \
	measure/filter.c measure/filter.h \
	measure/grid.c measure/grid.h \
	measure/harness.c measure/harness.h \
	measure/history_import.c measure/history_import.h \
	measure/interference.c measure/interference.h \
	measure/named_paths.c measure/named_paths.h \
	measure/pair_table.c measure/pair_table.h \
	measure/paired_job.c measure/paired_job.h \
	measure/pairs.c measure/pairs.h \
	measure/plan.c measure/plan.h \
	measure/profiling.c measure/profiling.h \
	measure/progress.c measure/progress.h \
	measure/recipe.c measure/recipe.h \
	measure/recording.c measure/recording.h \
	measure/repeats.c measure/repeats.h \
	measure/result_files.c measure/result_files.h \
	measure/revisions.c measure/revisions.h \
	measure/runner.c measure/runner.h \
	measure/schedule.c measure/schedule.h \
	measure/script.c measure/script.h \
	measure/selector.c measure/selector.h \
	measure/starter.c measure/starter.h \
	measure/starter_text.c measure/starter_text.h \
	measure/stored.c measure/stored.h \
	measure/survey/cargo.c \
	measure/survey/go.c \
	measure/survey/jvm.c \
	measure/survey/native.c \
	measure/survey/node.c \
	measure/survey/python.c \
	measure/survey/survey.c measure/survey/survey.h \
	measure/tasks.c measure/tasks.h \
	measure/trial.c measure/trial.h \
	measure/trial_cases.c \
	measure/trial_hooks.c \
	measure/trial_pair.c measure/trial_pair.h \
	measure/trial_private.h \
	measure/trial_profiled.c \
	measure/trial_timed.c \
	measure/two_revisions.c measure/two_revisions.h \
	measure/worktree.c measure/worktree.h \
	measure/worktree_copy.c \
	measure/worktree_submodule.c measure/worktree_submodule.h

# What `init` writes.
starter_files = \
	examples/ci/flamedex.yml \
	measure/starters/autotools.ini \
	measure/starters/budget.ini \
	measure/starters/cargo.ini \
	measure/starters/cargo.yml \
	measure/starters/closing.ini \
	measure/starters/cmake.ini \
	measure/starters/cmake.yml \
	measure/starters/go.ini \
	measure/starters/go.yml \
	measure/starters/gradle.ini \
	measure/starters/gradle.yml \
	measure/starters/java.yml \
	measure/starters/jmh.ini \
	measure/starters/make.ini \
	measure/starters/maven.ini \
	measure/starters/maven.yml \
	measure/starters/node.ini \
	measure/starters/node.yml \
	measure/starters/nothing.ini \
	measure/starters/opening.ini \
	measure/starters/plain.ini \
	measure/starters/python.ini \
	measure/starters/python.yml \
	measure/starters/sbt.ini \
	measure/starters/sbt.yml \
	measure/starters/tests.ini

EXTRA_DIST += $(starter_files)
CLEANFILES += measure/starter_files.c
nodist_libflamedex_a_SOURCES += measure/starter_files.c

measure/starter_files.c: $(starter_files) scripts/embed
	$(AM_V_GEN)$(MKDIR_P) measure && $(SHELL) $(srcdir)/scripts/embed starter_files $(srcdir) \
		$(starter_files) >$@.new && mv $@.new $@
