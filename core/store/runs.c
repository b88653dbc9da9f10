#include "core/store/runs.h"

#include "core/base/text.h"
#include "core/model/masking.h"
#include "core/store/class_files.h"
#include "core/store/excerpts.h"
#include "core/store/listing.h"
#include "core/store/reimport.h"
#include "core/store/run_diffs.h"
#include "core/store/run_json.h"

/*
 * A command's logs and attachments get a file each, which pages can link to. But if it brings more
 * than a few small texts, those are kept in their runs.
 */
#define FEW_FILES 16
#define SMALL_TEXT_BYTES 8192

typedef struct {
	Store *store;
	const RunContext *context;
	GHashTable *uses; /* by GBytes: how many runs have that small text; empty if they are few */
	RevisionRuns present;
	GHashTable *ids;    /* of the new runs */
	GPtrArray *records; /* and their JSON */
} Writer;

static void writer_clear(Writer *writer)
{
	g_hash_table_unref(writer->uses);
	revision_runs_clear(&writer->present);
	g_hash_table_unref(writer->ids);
	g_ptr_array_unref(writer->records);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Writer, writer_clear)

static Run *describe(const RunContext *context, Outcome *outcome)
{
	Run *run = run_new();

	outcome_mask(outcome);
	run->revision = revision_copy(context->revision);
	run->benchmark = g_strdup(outcome->benchmark && *outcome->benchmark ? outcome->benchmark
									    : DEFAULT_NAME);
	params_set_all(run->params, outcome->params);
	run->variant = g_strdup(context->variant);
	run->environment = g_strdup(context->environment);
	run->pull_request = context->pull_request;
	run->time_ms = context->time_ms;
	run->imported = context->imported;
	machine_copy(&run->machine, context->machine);
	run->toolchain = g_strdup(outcome->toolchain);
	run->section = g_strdup(context->section);
	run->recipe = g_strdup(context->recipe);
	run->job = g_strdup(context->job);
	run->collector = g_strdup(outcome->collector);
	run->command = g_strdup(outcome->command);
	run->status = outcome->status;
	run->contention = outcome->contention;
	run->message = g_strdup(outcome->message);
	g_ptr_array_unref(run->measurements);
	run->measurements = g_ptr_array_ref(outcome->measurements);
	run_mask_context(run);
	return run;
}

static bool put_profiles(Store *store, const GPtrArray *profiles, GArray *references,
			 GError **error)
{
	for (guint i = 0; i < profiles->len; i++) {
		const NamedProfile *named = profiles->pdata[i];
		g_autoptr(GError) fault = NULL;
		g_autofree char *id = store_put_profile(store, named->profile, &fault);

		if (error_is(fault, ERROR_DENIED)) {
			report(store_reporter(store), REPORT_WARNING,
			       "%s; the run is stored without its profile '%s'", fault->message,
			       named->name);
			continue;
		}
		if (!id)
			return error_pass(error, &fault);
		references_add(references, named->name, id)->summary =
			profile_summary_new(named->profile);
	}
	return true;
}

static void count_use(GHashTable *uses, GBytes *contents)
{
	Span text = contents ? span_of_bytes(contents) : SPAN("");

	if (text.length && text.length <= SMALL_TEXT_BYTES &&
	    g_utf8_validate_len(text.data, text.length, NULL))
		g_hash_table_insert(
			uses, contents,
			GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(uses, contents)) +
					 1));
}

static void count_small_texts(GHashTable *uses, const GPtrArray *outcomes)
{
	for (guint i = 0; i < outcomes->len; i++) {
		const Outcome *outcome = outcomes->pdata[i];

		count_use(uses, outcome->log);
		for (guint j = 0; j < outcome->attachments->len; j++)
			count_use(uses, ((Attachment *)outcome->attachments->pdata[j])->contents);
	}
	if (g_hash_table_size(uses) <= FEW_FILES)
		g_hash_table_remove_all(uses);
}

/* A text that many runs share, such as a harness's log, is cheaper as one file. */
static char *put_file(Writer *writer, Run *run, GBytes *contents, GError **error)
{
	size_t uses = GPOINTER_TO_UINT(g_hash_table_lookup(writer->uses, contents));
	Span text = span_of_bytes(contents);

	if (uses == 0 || uses * text.length > SMALL_TEXT_BYTES)
		return store_put_file(writer->store, text, error);

	char *id = text_sha256(text);
	run_add_text(run, id, text);
	return id;
}

static bool put_files(Writer *writer, const Outcome *outcome, Run *run, GError **error)
{
	for (guint i = 0; i < outcome->attachments->len; i++) {
		const Attachment *file = outcome->attachments->pdata[i];
		g_autofree char *id = put_file(writer, run, file->contents, error);

		if (!id)
			return false;
		references_add(run->attachments, file->name, id);
	}
	/* Sources seldom change, so revisions share their files. */
	for (guint i = 0; i < outcome->sources->len; i++) {
		const Attachment *file = outcome->sources->pdata[i];
		g_autofree char *id =
			store_put_file(writer->store, span_of_bytes(file->contents), error);

		if (!id)
			return false;
		references_add(run->sources, file->name, id);
	}
	return !outcome->log || g_bytes_get_size(outcome->log) == 0 ||
	       (run->log = put_file(writer, run, outcome->log, error));
}

static bool put_contents(Writer *writer, const Outcome *outcome, Run *run, GError **error)
{
	for (guint i = 0; i < outcome->pairs->len; i++) {
		const PairedRun *pair = outcome->pairs->pdata[i];
		PairedRun *copy = paired_run_copy_values(pair);

		g_ptr_array_add(run->pairs, copy);
		if (!put_profiles(writer->store, pair->profiles, copy->stored_profiles, error))
			return false;
	}
	return put_profiles(writer->store, outcome->profiles, run->profiles, error) &&
	       put_files(writer, outcome, run, error);
}

static char *make_random_id(void)
{
	g_autofree char *unique = g_uuid_string_random();

	return store_record_id(span_of(unique));
}

/* Names the run, and keeps its record unless the store has that run. */
static void add_record(Writer *writer, Run *run)
{
	g_autoptr(json_t) record = run_to_json(run);

	run->id = run->imported ? run_record_imported_id(record) : make_random_id();
	json_tree_set_text(record, "id", run->id);
	if (!(run->imported && g_hash_table_contains(writer->present.by_id, run->id)) &&
	    g_hash_table_add(writer->ids, g_strdup(run->id)))
		g_ptr_array_add(writer->records, g_steal_pointer(&record));
}

/* The earlier file goes only once its runs are in the new one. One that is gone is no matter. */
static bool write_records(Writer *writer, GError **error)
{
	GHashTable *packs = writer->context->packs;
	const char *revision = writer->context->revision->id;
	const char *earlier = packs ? g_hash_table_lookup(packs, revision) : NULL;
	g_autoptr(GPtrArray) records = record_array_new();
	g_autoptr(GPtrArray) taken_in =
		earlier ? run_file_read(writer->store, earlier, NULL, records, NULL) : NULL;

	if (!taken_in)
		g_ptr_array_set_size(records, 0);
	for (guint i = 0; i < writer->records->len; i++)
		g_ptr_array_add(records, json_incref(writer->records->pdata[i]));

	g_autofree char *path = run_file_write(writer->store, records, error);
	if (!path || (taken_in && !store_remove(writer->store, earlier, error)))
		return false;
	if (packs)
		g_hash_table_insert(packs, g_strdup(revision), g_steal_pointer(&path));
	return true;
}

static bool read_revision(RevisionRuns *found, const Store *store, const Forgotten *forgotten,
			  const char *revision, GError **error)
{
	g_autofree char *folder = store_revision_folder(revision);

	return revision_runs_read(found, store, folder, &(RunQuery){ .forgotten = forgotten },
				  error);
}

GPtrArray *runs_put_all(Store *store, const RunContext *context, const GPtrArray *outcomes,
			guint *added, GError **error)
{
	g_auto(Writer) writer = { .store = store,
				  .context = context,
				  .uses = g_hash_table_new(g_bytes_hash, g_bytes_equal),
				  .ids = text_table_new(),
				  .records = record_array_new() };
	g_autoptr(Forgotten) forgotten = forgotten_read(store, error);
	g_autoptr(GPtrArray) runs = run_array_new();
	const char *revision = context->revision->id;

	if (!forgotten || (context->imported &&
			   !read_revision(&writer.present, store, forgotten, revision, error)))
		return NULL;

	/* A measuring that follows `forget` counts, whatever the two clocks say. */
	int64_t time_ms = forgotten_next_time(forgotten, revision, context->time_ms);
	g_autoptr(GHashTable) format_1 = reimport_index(&writer.present);

	class_files_place_all(store_checkout(store), revision, outcomes);
	for (guint i = 0; i < outcomes->len; i++)
		g_ptr_array_add(runs, describe(context, outcomes->pdata[i]));
	run_diffs_fill(store, runs, outcomes);
	excerpts_attach(store, revision, outcomes);
	count_small_texts(writer.uses, outcomes);
	for (guint i = 0; i < outcomes->len; i++) {
		Run *run = runs->pdata[i];
		const Run *old = reimport_find(store, format_1, run, outcomes->pdata[i]);

		run->time_ms = time_ms;
		if (old) {
			run->id = g_strdup(old->id);
			continue;
		}
		if (!put_contents(&writer, outcomes->pdata[i], run, error))
			return NULL;
		add_record(&writer, run);
	}
	*added = writer.records->len;
	return *added == 0 || write_records(&writer, error) ? g_steal_pointer(&runs) : NULL;
}

GPtrArray *runs_of_revision(const Store *store, const char *revision, GError **error)
{
	g_autoptr(Forgotten) forgotten = forgotten_read(store, error);
	g_auto(RevisionRuns) found = { 0 };

	return forgotten && read_revision(&found, store, forgotten, revision, error)
		       ? revision_runs_steal(&found)
		       : NULL;
}

GBytes *runs_get_file(const Store *store, const Run *run, const char *id, GError **error)
{
	const char *text = run_find_text(run, id);

	return text ? g_bytes_new_take(g_strdup(text), strlen(text))
		    : store_get_file(store, id, error);
}
