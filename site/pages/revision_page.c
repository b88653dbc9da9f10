/* A revision's page: its commit, notes and runs. */
#include "site/pages/revision_page.h"

#include "analysis/outstanding.h"
#include "core/base/clock.h"
#include "core/base/input.h"
#include "core/model/unit.h"
#include "core/store/run_json.h"
#include "site/links.h"
#include "site/markdown.h"
#include "site/pages/verdicts.h"

/* On a wide site, the other series are only rows of a table. */
#define MOST_IN_FULL 20
#define MOST_REMOVED 20
#define LOG_LINES_SHOWN 200
#define LOG_BYTES_SHOWN ((size_t)32 << 10)

json_t *revision_page_problem(RevisionPage *page, const char *name, const GError *damage)
{
	page->incomplete = true;
	report(store_reporter(page->builder->store), REPORT_WARNING,
	       "%s; %s/index.html goes without it", damage->message, page->folder);
	return json_pack("{s:o,s:s}", "name", json_tree_text(name), "problem",
			 "Its stored file is missing or damaged.");
}

static json_t *describe_metric(const Measurement *measurement)
{
	double low = INFINITY, high = -INFINITY;
	guint count = measurement->values->len;

	for (guint i = 0; i < count; i++) {
		low = fmin(low, g_array_index(measurement->values, double, i));
		high = fmax(high, g_array_index(measurement->values, double, i));
	}

	json_t *spread = count < 2 ? json_null()
				   : json_pack("{s:I,s:o,s:o}", "count", (json_int_t)count, "low",
					       variables_amount(low, measurement->unit), "high",
					       variables_amount(high, measurement->unit));
	return json_pack("{s:s,s:o,s:o,s:b,s:b}", "name", measurement->metric, "value",
			 variables_amount(measurement_median(measurement), measurement->unit),
			 "spread", spread, "exact", measurement->exact, "higher_is_better",
			 measurement->better == BETTER_HIGHER);
}

static json_t *describe_machine(const Machine *machine)
{
	return json_pack(
		"{s:o,s:o,s:o,s:o,s:o,s:o,s:o}", "cpu", json_tree_text(machine->cpu), "cores",
		machine->cores ? json_integer(machine->cores) : json_null(), "memory",
		machine->memory_bytes ? variables_amount((double)machine->memory_bytes, UNIT_BYTES)
				      : json_null(),
		"architecture", json_tree_text(machine->architecture), "system",
		json_tree_text(machine->system), "kernel", json_tree_text(machine->kernel), "libc",
		json_tree_text(machine->libc));
}

/* A stored file as clean text, without colour codes. */
static GString *read_text_file(RevisionPage *page, const char *id, GError **error)
{
	g_autoptr(GBytes) contents = store_get_file(page->builder->store, id, error);

	if (!contents)
		return NULL;

	g_autoptr(Input) in = input_new_from_memory(id, span_of_bytes(contents), NULL);
	return input_read_text(in);
}

static json_t *describe_log(RevisionPage *page, const Run *run)
{
	const char *id = run->log, *small = id ? run_find_text(run, id) : NULL;

	/* A log that lies inside its run has no file to link to, so it is shown whole. */
	if (small) {
		g_autoptr(Input) in = input_new_from_memory(id, span_of(small), NULL);
		g_autoptr(GString) whole = input_read_text(in);

		return json_pack("{s:o,s:b,s:n}", "tail", json_tree_text(whole->str), "is_cut",
				 false, "url");
	}

	g_autoptr(GError) damage = NULL;
	g_autoptr(GString) log = id ? read_text_file(page, id, &damage) : NULL;

	if (!log)
		return id ? revision_page_problem(page, "log", damage) : json_null();

	size_t start = log->len;
	for (size_t lines = 0; start > 0 && log->len - start < LOG_BYTES_SHOWN; start--)
		if (log->str[start - 1] == '\n' && ++lines > LOG_LINES_SHOWN)
			break;
	return json_pack("{s:o,s:b,s:o}", "tail",
			 variables_text_take(
				 g_utf8_make_valid(log->str + start, (gssize)(log->len - start))),
			 "is_cut", start > 0, "url", variables_text_take(store_file_path(id)));
}

static bool add_sections(RevisionPage *page, const Run *run, json_t *json, GError **error)
{
	json_t *profiles = json_array(), *attachments = json_array();

	json_object_set_new(json, "profiles", profiles);
	json_object_set_new(json, "attachments", attachments);
	for (guint i = 0; i < run->profiles->len; i++) {
		const Reference *profile = &g_array_index(run->profiles, Reference, i);

		if (!revision_page_illustrate(page, run, profile, error))
			return false;
		json_array_append_new(profiles, profile_section_describe(page, run, profile));
	}
	for (guint i = 0; i < run->attachments->len; i++) {
		const Reference *attachment = &g_array_index(run->attachments, Reference, i);

		if (json_array_append_new(attachments, attachment_section_write(
							       page, run, attachment, error)) != 0)
			return false;
	}
	return true;
}

/* The verdict on a measurement, if it is the one that stands for its batch. */
static json_t *find_verdict(Batch batch, const json_t *series, const Measurement *measurement)
{
	size_t index;
	json_t *row;

	if (batch_read(batch, measurement).measurement == measurement)
		json_array_foreach(json_object_get(series, "metrics"), index, row)
			if (g_str_equal(json_tree_get_text(row, "metric", ""), measurement->metric))
				return row;
	return json_null();
}

static json_t *describe_run(RevisionPage *page, Batch batch, const json_t *series, const Run *run,
			    GError **error)
{
	g_autoptr(json_t) json = variables_of_run(run);
	json_t *metrics = json_array();

	for (guint i = 0; i < run->measurements->len; i++) {
		json_t *metric = describe_metric(run->measurements->pdata[i]);

		json_object_set(metric, "comparison",
				find_verdict(batch, series, run->measurements->pdata[i]));
		json_array_append_new(metrics, metric);
	}
	json_object_update_new(json, variables_of_series(run));
	json_object_set_new(json, "base", verdicts_describe_base(page->builder, page->row));
	json_object_set_new(json, "series_anchor",
			    run == batch.runs[0] ? variables_series_anchor(run) : json_null());
	json_object_set_new(json, "toolchain", json_tree_text(run->toolchain));
	json_object_set_new(json, "metrics", metrics);
	json_object_set_new(json, "message", json_tree_text(run->message));
	json_object_set_new(json, "command", json_tree_text(run->command));
	json_object_set_new(json, "collector", json_tree_text(run->collector));
	json_object_set_new(json, "imported", json_boolean(run->imported));
	json_object_set_new(json, "time",
			    variables_text_take(clock_format(run->time_ms, CLOCK_MINUTE)));
	json_object_set_new(json, "machine", describe_machine(&run->machine));
	json_object_set_new(json, "log", describe_log(page, run));
	return add_sections(page, run, json, error) ? g_steal_pointer(&json) : NULL;
}

static json_t *describe_notes(RevisionPage *page, const json_t *events)
{
	json_t *notes = json_array();

	for (size_t i = 0; i < json_array_size(events); i++) {
		const json_t *event = json_array_get(events, i);
		const char *name = json_tree_get_text(event, "name", "");
		const char *id = json_tree_get_text(json_object_get(event, "files"), name, NULL);
		g_autoptr(GError) damage = NULL;
		g_autoptr(GString) text =
			content_id_is_valid(id) ? read_text_file(page, id, &damage) : NULL;

		if (damage)
			json_array_append_new(notes, revision_page_problem(page, name, damage));
		else if (text)
			json_array_append_new(notes, json_pack("{s:s,s:o}", "name", name, "html",
							       variables_text_take(markdown_to_html(
								       span_of_string(text)))));
	}
	return notes;
}

static json_t *list_runs(RevisionPage *page, const Verdicts *verdicts, GError **error)
{
	g_autoptr(json_t) runs = json_array();

	for (size_t index = 0; index < json_array_size(verdicts->described); index++) {
		SeriesRows rows = g_array_index(verdicts->series, SeriesRows, index);
		const json_t *change = json_array_get(verdicts->described, index);
		Batch batch = batch_find(page->builder, page->entry, rows.rows[0]->key);

		page->row = series_lead(rows);
		for (guint i = 0; i < batch.count; i++)
			if (json_array_append_new(runs, describe_run(page, batch, change,
								     batch.runs[i], error)) != 0)
				return NULL;
	}
	return g_steal_pointer(&runs);
}

/* The series that the revision before had, and that this one's jobs have left out. */
static void add_removed(const Builder *builder, const Entry *entry, json_t *data)
{
	g_autoptr(GPtrArray) removed = series_list_removed(builder->analysis, entry);
	json_t *list = json_array();

	for (guint i = 0; i < MIN(removed->len, MOST_REMOVED); i++)
		json_array_append_new(
			list, variables_of_series(((const Series *)removed->pdata[i])->like));
	json_object_set_new(data, "removed", list);
	json_object_set_new(data, "more_removed", variables_more(removed->len, MOST_REMOVED));
}

static bool write_summary(RevisionPage *page, GError **error)
{
	g_autoptr(GBytes) summary = analysis_pack_summary(page->builder->analysis, page->entry);
	g_autofree char *path = g_build_filename(page->folder, SUMMARY_FILE, NULL);

	if (!summary)
		return true;
	g_hash_table_add(page->files, g_strdup(SUMMARY_FILE));
	return builder_write_file(page->builder, path, span_of_bytes(summary), error);
}

bool revision_page_write(RevisionPage *page, GError **error)
{
	Builder *builder = page->builder;
	const Entry *entry = page->entry;
	g_autofree char *path = site_revision_page(entry->revision->id);
	g_autoptr(Comparison) comparison = comparison_of_revision(builder->analysis, entry);
	g_auto(Verdicts) verdicts = { 0 };

	verdicts_init(&verdicts, builder, comparison,
		      builder->is_wide ? MOST_IN_FULL : VERDICTS_ALL);

	g_autoptr(json_t) runs = list_runs(page, &verdicts, error);
	if (!runs || !write_summary(page, error) || !revision_values_write(page, comparison, error))
		return false;

	g_autoptr(json_t) data = json_pack(
		"{s:o,s:o,s:o,s:o,s:O,s:b,s:b}", "revision", variables_of_entry(builder, entry),
		"older", variables_of_entry(builder, entry->older), "newer",
		variables_of_entry(builder, entry->newer), "notes",
		describe_notes(page, json_object_get(builder->notes, entry->revision->id)), "runs",
		runs, "has_many_runs", entry->runs->len > 1, "lacks_pictures",
		page->is_drawable &&
			(!page->illustrated || (page->is_crowded && !page->allowance_bytes)));

	json_object_update_new(data, verdicts_describe(&verdicts));
	add_removed(builder, entry, data);
	revision_page_note_moves(page, comparison);
	later_steps_describe(page, data);
	g_hash_table_add(page->files, g_strdup("index.html"));
	return builder_write_page(builder, PAGE_REVISION, path, data, error) &&
	       builder_sweep(builder, page->folder, page->files, error);
}
