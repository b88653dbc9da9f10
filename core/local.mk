libflamedex_a_SOURCES += \
	core/base/choice.c core/base/choice.h \
	core/base/clock.h \
	core/base/columns.c core/base/columns.h \
	core/base/compression.c core/base/compression.h \
	core/base/confidence.h \
	core/base/csv.c core/base/csv.h \
	core/base/decimal.c core/base/decimal.h \
	core/base/embedded.h \
	core/base/encoding.c core/base/encoding.h \
	core/base/error.c core/base/error.h \
	core/base/escape.c core/base/escape.h \
	core/base/file.c core/base/file.h \
	core/base/git.c core/base/git.h \
	core/base/http.c core/base/http.h \
	core/base/ini.c core/base/ini.h \
	core/base/input.c core/base/input.h \
	core/base/interner.c core/base/interner.h \
	core/base/interrupt.c core/base/interrupt.h \
	core/base/json_pull.c core/base/json_pull.h \
	core/base/json_text.c core/base/json_text.h \
	core/base/json_tree.c core/base/json_tree.h \
	core/base/limits.h \
	core/base/mask.c core/base/mask.h \
	core/base/mask/assignments.c core/base/mask/assignments.h \
	core/base/mask/finding.h \
	core/base/mask/known.c core/base/mask/known.h \
	core/base/mask/names.c core/base/mask/names.h \
	core/base/mask/paths.c core/base/mask/paths.h \
	core/base/mask/places.c core/base/mask/places.h \
	core/base/mask/shapes.c core/base/mask/shapes.h \
	core/base/mask/spelling.c core/base/mask/spelling.h \
	core/base/median.c core/base/median.h \
	core/base/memory.c core/base/memory.h \
	core/base/order.h \
	core/base/output.c core/base/output.h \
	core/base/parallel.c core/base/parallel.h \
	core/base/parallel_try.c core/base/parallel_try.h \
	core/base/process.c core/base/process.h \
	core/base/reporter.c core/base/reporter.h \
	core/base/scan.c core/base/scan.h \
	core/base/scrub.c core/base/scrub.h \
	core/base/span.c core/base/span.h \
	core/base/stream.c core/base/stream.h \
	core/base/text.c core/base/text.h \
	core/base/xml.c core/base/xml.h \
	core/model/function_table.c \
	core/model/functions.c core/model/functions.h \
	core/model/lines.c core/model/lines.h \
	core/model/mark.c core/model/mark.h \
	core/model/masking.c core/model/masking.h \
	core/model/measurement.c core/model/measurement.h \
	core/model/memray_files.h \
	core/model/normalize.c core/model/normalize.h \
	core/model/outcome.c core/model/outcome.h \
	core/model/own_code.c core/model/own_code.h \
	core/model/pair.c core/model/pair.h \
	core/model/params.c core/model/params.h \
	core/model/position.c core/model/position.h \
	core/model/profile.c core/model/profile.h \
	core/model/quality.c core/model/quality.h \
	core/model/reference.c core/model/reference.h \
	core/model/revision.c core/model/revision.h \
	core/model/run.c core/model/run.h \
	core/model/short_name.c core/model/short_name.h \
	core/model/slug.c core/model/slug.h \
	core/model/source_diff.c core/model/source_diff.h \
	core/model/transform.c core/model/transform.h \
	core/model/tree.c core/model/tree.h \
	core/model/unit.c core/model/unit.h \
	core/model/weights.c core/model/weights.h \
	core/store/ancestry.c core/store/ancestry.h \
	core/store/bisections.c core/store/bisections.h \
	core/store/branch_tips.c core/store/branch_tips.h \
	core/store/branches.c core/store/branches.h \
	core/store/ci_job.c core/store/ci_job.h \
	core/store/class_files.c core/store/class_files.h \
	core/store/commit_graph.c core/store/commit_graph.h \
	core/store/commit_links.c core/store/commit_links.h \
	core/store/contents.c core/store/contents.h \
	core/store/derived.c core/store/derived.h \
	core/store/diff_json.c \
	core/store/digest.h \
	core/store/dropped_tips.c core/store/dropped_tips.h \
	core/store/event_file.c core/store/event_file.h \
	core/store/events.c core/store/events.h \
	core/store/excerpts.c core/store/excerpts.h \
	core/store/excerpts_stored.c \
	core/store/forget.c core/store/forget.h \
	core/store/forgotten.c core/store/forgotten.h \
	core/store/git_diff.c core/store/git_diff.h \
	core/store/history.c core/store/history.h \
	core/store/history_dates.c core/store/history_dates.h \
	core/store/history_order.c core/store/history_order.h \
	core/store/history_outline.c core/store/history_outline.h \
	core/store/history_parts.h \
	core/store/listing.c core/store/listing.h \
	core/store/main_line.c core/store/main_line.h \
	core/store/manifest.c core/store/manifest.h \
	core/store/measurement_json.c \
	core/store/mended_failures.c core/store/mended_failures.h \
	core/store/obstacles.c core/store/obstacles.h \
	core/store/pack.c core/store/pack.h \
	core/store/partial.c core/store/partial.h \
	core/store/profile_file.c core/store/profile_file.h \
	core/store/profile_json.h \
	core/store/profile_json_read.c \
	core/store/profile_json_write.c \
	core/store/pruned.c core/store/pruned.h \
	core/store/record_json.h \
	core/store/reference_json.c \
	core/store/reimport.c core/store/reimport.h \
	core/store/repack.c core/store/repack.h \
	core/store/repair.c core/store/repair.h \
	core/store/repository.c core/store/repository.h \
	core/store/revision_runs.c core/store/revision_runs.h \
	core/store/run_diffs.c core/store/run_diffs.h \
	core/store/run_file.c core/store/run_file.h \
	core/store/run_json.c core/store/run_json.h \
	core/store/runs.c core/store/runs.h \
	core/store/sighting.c core/store/sighting.h \
	core/store/store.c core/store/store.h \
	core/store/store_files.c \
	core/store/store_paths.c core/store/store_paths.h \
	core/store/summaries.c core/store/summaries.h \
	core/store/tag_labels.c core/store/tag_labels.h \
	core/store/union.c core/store/union.h
