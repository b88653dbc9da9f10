libflamedex_a_SOURCES += \
	analysis/settings.h \
	site/alert/alerts_json.c site/alert/alerts_json.h \
	site/alert/files.c site/alert/files.h \
	site/alert/issues.c site/alert/issues.h \
	site/alert/lock.c site/alert/lock.h \
	site/alert/plan.c site/alert/plan.h \
	site/alert/row.c site/alert/row.h \
	site/alert/wording.c site/alert/wording.h \
	site/attributes.c site/attributes.h \
	site/bisect/page.c site/bisect/page.h \
	site/comment/cells.c site/comment/cells.h \
	site/comment/commenting.c site/comment/commenting.h \
	site/comment/findings.c site/comment/findings.h \
	site/comment/forge.c site/comment/forge.h \
	site/comment/forge_access.c \
	site/comment/job_files.c site/comment/job_files.h \
	site/comment/markdown.c site/comment/markdown.h \
	site/comment/post.c site/comment/post.h \
	site/comment/quoting.c site/comment/quoting.h \
	site/comment/workflow_run.c site/comment/workflow_run.h \
	site/comparison_report.c site/comparison_report.h \
	site/diff_graph.c site/diff_graph.h \
	site/export.c site/export.h \
	site/findings_json.c site/findings_json.h \
	site/function_lines.c site/function_lines.h \
	site/links.c site/links.h \
	site/markdown.c site/markdown.h \
	site/markdown_tables.c site/markdown_tables.h \
	site/pages/axis.c site/pages/axis.h \
	site/pages/batch.c site/pages/batch.h \
	site/pages/benchmark_page.c \
	site/pages/builder.c site/pages/builder.h \
	site/pages/builder_files.c \
	site/pages/catalog.c \
	site/pages/index_page.c \
	site/pages/inventory.c \
	site/pages/later_steps.c \
	site/pages/lists.c site/pages/lists.h \
	site/pages/memory_section.c \
	site/pages/months.c \
	site/pages/movers.c site/pages/movers.h \
	site/pages/overview.h \
	site/pages/overview_findings.c \
	site/pages/overview_suite.c \
	site/pages/pages.h \
	site/pages/parts.c site/pages/parts.h \
	site/pages/period.c site/pages/period.h \
	site/pages/period_csv.c \
	site/pages/profile_section.c \
	site/pages/revision_page.c site/pages/revision_page.h \
	site/pages/revision_pages.c \
	site/pages/revision_values.c \
	site/pages/scaling.c site/pages/scaling.h \
	site/pages/scaling_page.c \
	site/pages/steps.c \
	site/pages/suite_table.c \
	site/pages/trend_chart.c site/pages/trend_chart.h \
	site/pages/trend_data.c site/pages/trend_data.h \
	site/pages/variables.c site/pages/variables.h \
	site/pages/verdicts.c site/pages/verdicts.h \
	site/pages/wide_benchmark_pages.c \
	site/publish/branch.c \
	site/publish/branch_tree.c site/publish/branch_tree.h \
	site/publish/directory.c \
	site/publish/file_changes.c site/publish/file_changes.h \
	site/publish/host.c \
	site/publish/host_scripts.c site/publish/host_scripts.h \
	site/publish/mirror.c \
	site/publish/prefetch.c site/publish/prefetch.h \
	site/publish/prefetch_near.c \
	site/publish/private_git.c site/publish/private_git.h \
	site/publish/publish.c site/publish/publish.h \
	site/publish/remote.c site/publish/remote.h \
	site/publish/site_files.c site/publish/site_files.h \
	site/publish/sparse_copy.c site/publish/sparse_copy.h \
	site/publish/ssh.c site/publish/ssh.h \
	site/publish/tar.c site/publish/tar.h \
	site/publish/targets.h \
	site/publish/update.c \
	site/report/facts.c \
	site/report/flamegraphs.c \
	site/report/kept.c \
	site/report/report.c site/report/report.h \
	site/report/results.c \
	site/report/sections.h \
	site/serve/reply.c site/serve/reply.h \
	site/serve/server.c site/serve/server.h \
	site/site.c site/site.h \
	site/template.h \
	site/template_compile.c \
	site/template_render.c \
	site/template_step.h \
	site/theme.c site/theme.h \
	site/tracker/body.c site/tracker/body.h \
	site/tracker/client.c site/tracker/client.h \
	site/tracker/precheck.c site/tracker/precheck.h \
	site/tracker/sending.c site/tracker/sending.h \
	site/tracker/upload.c site/tracker/upload.h \
	site/upkeep/budget.c site/upkeep/budget.h \
	site/upkeep/check.h \
	site/upkeep/check_data.c \
	site/upkeep/check_links.c \
	site/upkeep/inventory.c site/upkeep/inventory.h \
	site/upkeep/old_pages.c site/upkeep/old_pages.h \
	site/upkeep/plan.c site/upkeep/plan.h \
	site/upkeep/retention.c site/upkeep/retention.h \
	site/viewer/source_data.c site/viewer/source_data.h \
	site/viewer/standalone.c site/viewer/standalone.h
