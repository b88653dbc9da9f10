libflamedex_a_SOURCES += \
	analysis/acceptance.c analysis/acceptance.h \
	analysis/alerts.c analysis/alerts.h \
	analysis/analysis.c analysis/analysis.h \
	analysis/annotation.c analysis/annotation.h \
	analysis/attribution.c analysis/attribution.h \
	analysis/base.c \
	analysis/busy_machine.c analysis/busy_machine.h \
	analysis/cause.c analysis/cause.h \
	analysis/cause_search.c analysis/cause_search.h \
	analysis/cause_text.c \
	analysis/chain.c analysis/chain.h \
	analysis/changed_lines.c analysis/changed_lines.h \
	analysis/changes.c analysis/changes.h \
	analysis/comparison.c analysis/comparison.h \
	analysis/edge_steps.c analysis/edge_steps.h \
	analysis/edit_reach.c analysis/edit_reach.h \
	analysis/function_history.c analysis/function_history.h \
	analysis/gap.c analysis/gap.h \
	analysis/landmarks.c analysis/landmarks.h \
	analysis/line_tree.c analysis/line_tree.h \
	analysis/move.c analysis/move.h \
	analysis/names.c analysis/names.h \
	analysis/normal_names.c analysis/normal_names.h \
	analysis/outstanding.c analysis/outstanding.h \
	analysis/reason.c \
	analysis/revision_names.c analysis/revision_names.h \
	analysis/row.c analysis/row.h \
	analysis/run_group.c analysis/run_group.h \
	analysis/separate_jobs.c analysis/separate_jobs.h \
	analysis/settings.c analysis/settings.h \
	analysis/source_listing.c analysis/source_listing.h \
	analysis/suite_mean.c analysis/suite_mean.h \
	analysis/suite_shift.c analysis/suite_shift.h \
	analysis/summary.c analysis/summary.h \
	analysis/summary_encode.c \
	analysis/summary_format.h \
	analysis/totals.c \
	analysis/trend.c analysis/trend.h \
	analysis/trend_chain.c \
	analysis/trend_jumps.c \
	analysis/trend_parts.h \
	analysis/trend_steps.c \
	analysis/window.c analysis/window.h
