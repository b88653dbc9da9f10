#include "measure/history_import.h"

#include "collect/import/asv_history.h"
#include "collect/import/benchmark_data.h"
#include "collect/import/revision_directories.h"
#include "core/base/clock.h"
#include "core/base/interrupt.h"
#include "core/base/text.h"
#include "core/store/ancestry.h"
#include "core/store/repository.h"
#include "core/store/runs.h"

typedef struct {
	const HistoryImport *request;
	const Reporter *reporter;
	/* As the history itself names them for the runs in hand, or NULL. */
	char *variant, *environment;
	GHashTable *revisions; /* the ids of those that were met */
	guint added, repeated;
} Importer;

static void importer_clear(Importer *importer)
{
	g_free(importer->variant);
	g_free(importer->environment);
	g_clear_pointer(&importer->revisions, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Importer, importer_clear)

static void importer_init(Importer *importer, const HistoryImport *request)
{
	*importer = (Importer){ .request = request,
				.reporter = store_reporter(request->store),
				.revisions = text_table_new() };
}

static const char *choose_name(const char *flag, const char *own)
{
	if (flag)
		return flag;
	return own && *own ? own : DEFAULT_NAME;
}

/* The site is made only once there is something to put in it. */
static bool put_runs(Importer *importer, const Revision *revision, int64_t time_ms,
		     const GPtrArray *outcomes, GError **error)
{
	const HistoryImport *request = importer->request;
	RunContext context = {
		.revision = revision,
		.variant = choose_name(request->variant, importer->variant),
		.environment = choose_name(request->environment, importer->environment),
		.time_ms = time_ms,
		.machine = &(const Machine){ 0 }, /* ours did not measure it */
		.imported = true,
	};

	if (g_hash_table_size(importer->revisions) == 0 &&
	    !request->begin_writing(request->store, request->context, error))
		return false;
	g_hash_table_add(importer->revisions, g_strdup(revision->id));
	for (guint i = 0; i < outcomes->len; i++)
		params_set_all(((Outcome *)outcomes->pdata[i])->params, request->params);

	guint added;
	g_autoptr(GPtrArray) runs = interrupt_check(error) ? runs_put_all(request->store, &context,
									  outcomes, &added, error)
							   : NULL;

	if (!runs)
		return false;
	importer->added += added;
	importer->repeated += outcomes->len - added;
	return true;
}

static bool finish(Importer *importer, GError **error)
{
	const HistoryImport *request = importer->request;
	guint revisions = g_hash_table_size(importer->revisions);

	if (revisions == 0)
		return error_set(error, ERROR_INPUT,
				 "%s: found no profile or benchmark result to import",
				 request->paths[0]);
	report(importer->reporter, REPORT_NOTE,
	       "read %u revision%s and stored %u run%s; the site had %u already", revisions,
	       text_plural(revisions), importer->added, text_plural(importer->added),
	       importer->repeated);
	return !request->checkout ||
	       ancestry_link(request->checkout, request->store, clock_now_ms(), error);
}

/* NULL outside a checkout, and for a commit that git no longer has. */
static Revision *ask_git(const char *checkout, const char *name)
{
	g_autofree char *id = checkout ? repository_resolve(checkout, name) : NULL;

	return id ? repository_read_commit(checkout, id, NULL) : NULL;
}

/*
 * A note on each file that is passed over, in each of a thousand directories, would bury the rest.
 */
static void write_quietly(ReportLevel level, const char *message, void *reporter)
{
	report(reporter, level == REPORT_NOTE ? REPORT_DETAIL : level, "%s", message);
}

static bool import_directory(Importer *importer, const char *directory,
			     const ImportOptions *options, GError **error)
{
	Reporter reporter = *importer->reporter, quiet = { write_quietly, &reporter };
	g_autoptr(GError) fault = NULL;
	g_autoptr(GPtrArray) outcomes = import_scan(TEXT_LIST(directory), options, &quiet, &fault);

	if (!outcomes && !error_is(fault, ERROR_INPUT))
		return error_pass(error, &fault);
	if (!outcomes) {
		report(&reporter, REPORT_WARNING, "%s; skipped this directory", fault->message);
		return true;
	}

	g_autofree char *whole = g_canonicalize_filename(directory, NULL);
	g_autofree char *name = g_filename_display_basename(whole);
	g_autoptr(Revision) revision = ask_git(importer->request->checkout, name);

	if (!revision)
		revision = revision_new(name);
	return put_runs(importer, revision,
			revision->time_ms ? revision->time_ms
					  : revision_directory_time_ms(directory),
			outcomes, error);
}

bool history_import_directories(const HistoryImport *request, const ImportOptions *options,
				GError **error)
{
	g_auto(Importer) importer = { 0 };
	g_autoptr(GPtrArray) directories = g_ptr_array_new_with_free_func(g_free);
	ImportOptions lenient = *options;

	lenient.skips_damage = true;
	importer_init(&importer, request);
	for (const char *const *top = request->paths; *top; top++) {
		GPtrArray *found = revision_directories_list(*top, importer.reporter, error);

		if (!found)
			return false;
		g_ptr_array_extend_and_steal(directories, found);
	}
	for (guint i = 0; i < directories->len; i++)
		if (!import_directory(&importer, directories->pdata[i], &lenient, error))
			return false;
	return finish(&importer, error);
}

static bool import_job(Importer *importer, const PastJob *job, GError **error)
{
	/* Git knows the parents, which the file lacks. */
	g_autoptr(Revision) known =
		revision_is_commit(job->revision->id)
			? ask_git(importer->request->checkout, job->revision->id)
			: NULL;

	return put_runs(importer, known ? known : job->revision, job->time_ms, job->outcomes,
			error);
}

static bool import_jobs(Importer *importer, const GPtrArray *jobs, GError **error)
{
	for (guint i = 0; i < jobs->len; i++)
		if (!import_job(importer, jobs->pdata[i], error))
			return false;
	return true;
}

bool history_import_benchmark_data(const HistoryImport *request, GError **error)
{
	g_auto(Importer) importer = { 0 };
	g_autoptr(GPtrArray) files =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

	importer_init(&importer, request);
	for (const char *const *path = request->paths; *path; path++) {
		GPtrArray *jobs = benchmark_data_read(*path, importer.reporter, error);

		if (!jobs)
			return false;
		g_ptr_array_add(files, jobs);
	}
	for (guint i = 0; i < files->len; i++)
		if (!import_jobs(&importer, files->pdata[i], error))
			return false;
	return finish(&importer, error);
}

/* A flag may rename one machine or environment, but not make one of several. */
static bool take_name(char **name, const char *own, const char *flag, const char *option,
		      GError **error)
{
	if (flag && *name && !g_str_equal(*name, own))
		return error_set(error, ERROR_USAGE,
				 "%s would mix the results of '%s' and '%s'; leave it out", option,
				 *name, own);
	text_replace(name, own);
	return true;
}

static bool import_asv_file(const PastJob *job, const char *machine, const char *environment,
			    void *context, GError **error)
{
	Importer *importer = context;
	const HistoryImport *request = importer->request;

	return take_name(&importer->environment, machine, request->environment, "--env", error) &&
	       take_name(&importer->variant, environment, request->variant, "--variant", error) &&
	       import_job(importer, job, error);
}

bool history_import_asv(const HistoryImport *request, GError **error)
{
	g_auto(Importer) importer = { 0 };

	importer_init(&importer, request);
	for (const char *const *path = request->paths; *path; path++)
		if (!asv_history_read(*path, importer.reporter, import_asv_file, &importer, error))
			return false;
	return finish(&importer, error);
}
