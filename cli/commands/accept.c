#include "analysis/acceptance.h"
#include "cli/workspace.h"
#include "core/base/clock.h"
#include "core/base/text.h"
#include "site/alert/alerts_json.h"
#include "site/site.h"

typedef struct {
	GStrv benchmarks;
	char *reason, *from;
	gboolean undoes;
} AcceptFlags;

static void accept_flags_clear(AcceptFlags *flags)
{
	g_strfreev(flags->benchmarks);
	g_free(flags->reason);
	g_free(flags->from);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AcceptFlags, accept_flags_clear)

static bool parse_flags(AcceptFlags *flags, App *app, GError **error)
{
	const GOptionEntry entries[] = {
		FLAG_TEXTS("bench", 0, &flags->benchmarks, "GLOB",
			   "Only the regressions of these benchmarks"),
		FLAG_TEXT("reason", 0, &flags->reason, "TEXT", "Why they are intended"),
		FLAG_SWITCH("undo", &flags->undoes,
			    "Take back what was accepted with the same --bench"),
		FLAG_TEXT("from", 0, &flags->from, "FILE",
			  "In place of REV: accept what a site's " ALERTS_PATH " does"),
		{ 0 },
	};

	app_add_flags(app, entries);
	if (!app_parse(app, error))
		return false;
	if (flags->from && (flags->benchmarks || flags->reason || flags->undoes))
		return error_set(error, ERROR_USAGE, "--from takes no --bench, --reason or --undo");
	return app_expect_operands(app, !flags->from, !flags->from, error);
}

static bool accept_published(App *app, Store *store, const char *path, GError **error)
{
	g_autoptr(json_t) alerts = alerts_read(path, error);
	const json_t *list = json_object_get(alerts, "accepted");

	if (!json_array_size(list))
		return alerts != NULL;

	g_autoptr(Events) events =
		workspace_begin_writing(app, store, error) ? events_read(store, error) : NULL;
	return events && acceptances_copy(events, store, list, error) &&
	       site_update(store, SITE_CHANGED_PAGES, error);
}

static bool accept_revision(App *app, Store *store, const AcceptFlags *flags, GError **error)
{
	const char *const *all = TEXT_LIST("*");
	const char *const *globs = flags->benchmarks ? (const char *const *)flags->benchmarks : all;
	g_autofree char *revision = workspace_name_revision(app, store, app->arguments[0], error);

	if (!revision || !acceptance_check_globs(store, revision, globs, error) ||
	    !workspace_begin_writing(app, store, error))
		return false;

	g_autoptr(Events) events = events_read(store, error);
	for (; events && *globs; globs++)
		if (!acceptance_put(events, store,
				    &(Acceptance){ revision, *globs, flags->reason, flags->undoes },
				    clock_now_ms(), error))
			return false;
	if (!events || !site_update(store, SITE_CHANGED_PAGES, error))
		return false;

	g_autofree char *name = revision_short_name(revision);
	report(&app->reporter, REPORT_NOTE,
	       "%s regressions of %s %s; 'flamedex publish' tells the published site",
	       flags->benchmarks ? "those" : "the", name,
	       flags->undoes ? "count again" : "are accepted");
	return true;
}

static bool run_accept(App *app, GError **error)
{
	g_auto(AcceptFlags) flags = { 0 };
	g_autoptr(Store) store =
		parse_flags(&flags, app, error) ? workspace_open_site(app, error) : NULL;

	return store && (flags.from ? accept_published(app, store, flags.from, error)
				    : accept_revision(app, store, &flags, error));
}

const Command accept_command = {
	.name = "accept",
	.group = GROUP_SITE,
	.operands = "[REV]",
	.summary = "Mark a revision's regressions as intended",
	.examples = "  flamedex accept HEAD~2 --reason 'It checks its input now'\n"
		    "  flamedex accept 3f2a1b9 --bench 'parse*' && flamedex publish gh-pages\n",
	.run = run_accept,
};
