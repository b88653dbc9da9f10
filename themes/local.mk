theme_files = \
	themes/default/assets/icon.svg \
	themes/default/assets/pages/band.js \
	themes/default/assets/pages/benchmark.js \
	themes/default/assets/pages/chart.js \
	themes/default/assets/pages/charts.css \
	themes/default/assets/pages/compare.js \
	themes/default/assets/pages/data.js \
	themes/default/assets/pages/filters.js \
	themes/default/assets/pages/folded.js \
	themes/default/assets/pages/hover.js \
	themes/default/assets/pages/revision.js \
	themes/default/assets/pages/search.js \
	themes/default/assets/pages/show.js \
	themes/default/assets/pages/suite.js \
	themes/default/assets/pages/table.js \
	themes/default/assets/style.css \
	themes/default/assets/viewer/actions.js \
	themes/default/assets/viewer/annotation.js \
	themes/default/assets/viewer/calls.js \
	themes/default/assets/viewer/catalog.js \
	themes/default/assets/viewer/change_points.js \
	themes/default/assets/viewer/colors.js \
	themes/default/assets/viewer/details.js \
	themes/default/assets/viewer/dom.js \
	themes/default/assets/viewer/download.js \
	themes/default/assets/viewer/format.js \
	themes/default/assets/viewer/functions.js \
	themes/default/assets/viewer/gestures.js \
	themes/default/assets/viewer/graph.js \
	themes/default/assets/viewer/labels.js \
	themes/default/assets/viewer/layout.js \
	themes/default/assets/viewer/listing.js \
	themes/default/assets/viewer/loader.js \
	themes/default/assets/viewer/main.js \
	themes/default/assets/viewer/model.js \
	themes/default/assets/viewer/names.js \
	themes/default/assets/viewer/noise.js \
	themes/default/assets/viewer/own_code.js \
	themes/default/assets/viewer/painter.js \
	themes/default/assets/viewer/pickers.js \
	themes/default/assets/viewer/picture.js \
	themes/default/assets/viewer/profile.js \
	themes/default/assets/viewer/save.js \
	themes/default/assets/viewer/sources.js \
	themes/default/assets/viewer/stacks.js \
	themes/default/assets/viewer/state.js \
	themes/default/assets/viewer/statistics.js \
	themes/default/assets/viewer/steps.js \
	themes/default/assets/viewer/surfaces.js \
	themes/default/assets/viewer/table.js \
	themes/default/assets/viewer/toolbar.js \
	themes/default/assets/viewer/trend.js \
	themes/default/assets/viewer/viewer.css \
	themes/default/assets/viewer/viewer.js \
	themes/default/badge.svg \
	themes/default/bar.html \
	themes/default/benchmark.html \
	themes/default/benchmark_heading.html \
	themes/default/benchmark_months.html \
	themes/default/bisect.html \
	themes/default/card.html \
	themes/default/cause_note.html \
	themes/default/change.html \
	themes/default/chart_frame.html \
	themes/default/chart_key.html \
	themes/default/commit_moves.html \
	themes/default/compare.html \
	themes/default/counts.html \
	themes/default/feed.xml \
	themes/default/footer.html \
	themes/default/function.html \
	themes/default/head.html \
	themes/default/header.html \
	themes/default/index.html \
	themes/default/month.html \
	themes/default/name.html \
	themes/default/profile.html \
	themes/default/redirect.html \
	themes/default/revision.html \
	themes/default/revision_row.html \
	themes/default/run.html \
	themes/default/scaling.html \
	themes/default/scaling_chart.html \
	themes/default/scripts.html \
	themes/default/standalone.html \
	themes/default/step.html \
	themes/default/step_facts.html \
	themes/default/suite_shifts.html \
	themes/default/table.html \
	themes/default/table_scripts.html \
	themes/default/tags.html \
	themes/default/ticks.html \
	themes/default/title.html \
	themes/default/trend_chart.html \
	themes/default/trend_plot.html \
	themes/default/unmerged.html \
	themes/default/viewer.html \
	themes/default/viewer_body.html \
	themes/default/wide_benchmark.html \
	themes/plain/assets/plain.css \
	themes/plain/compare.html \
	themes/plain/head.html \
	themes/plain/scripts.html \
	themes/plain/viewer.html

EXTRA_DIST += $(theme_files) themes/tsconfig.json
CLEANFILES += themes/theme_files.c
nodist_libflamedex_a_SOURCES += themes/theme_files.c

themes/theme_files.c: $(theme_files) scripts/embed
	$(AM_V_GEN)$(MKDIR_P) themes && \
	$(SHELL) $(srcdir)/scripts/embed theme_files $(srcdir)/themes $$(echo $(theme_files) | sed 's,themes/,,g') >$@.new && \
	mv $@.new $@
