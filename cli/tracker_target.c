#include "cli/tracker_target.h"

#include "cli/workspace.h"
#include "core/base/escape.h"
#include "core/base/interrupt.h"
#include "core/base/output.h"
#include "core/base/text.h"
#include "measure/revisions.h"
#include "site/tracker/sending.h"

void tracker_flags_add(App *app, TrackerFlags *flags)
{
	const GOptionEntry entries[] = {
		FLAG_TEXT("variant", 0, &flags->variant, "NAME",
			  "memory-tracker: only this variant"),
		FLAG_TEXT("env", 0, &flags->environment, "NAME",
			  "memory-tracker: only this environment"),
		FLAG_TEXT("binary-id", 0, &flags->binary_id, "ID",
			  "memory-tracker: its name for the variant (default: the same)"),
		FLAG_TEXT("environment-id", 0, &flags->environment_id, "ID",
			  "memory-tracker: its name for the environment (default: the same)"),
		FLAG_TEXT("python-version", 0, &flags->python_version, "X.Y.Z",
			  "memory-tracker: in place of what the interpreter said"),
		FLAG_TEXT("configure-flags", 0, &flags->configure_flags, "FLAGS",
			  "memory-tracker: in place of the interpreter's CONFIG_ARGS"),
		FLAG_SWITCH("partial", &flags->sends_partial,
			    "memory-tracker: accept commits that lack a benchmark"),
		{ 0 },
	};

	app_add_flags(app, entries);
}

void tracker_flags_clear(TrackerFlags *flags)
{
	g_free(flags->variant);
	g_free(flags->environment);
	g_free(flags->binary_id);
	g_free(flags->environment_id);
	g_free(flags->python_version);
	g_free(flags->configure_flags);
}

bool tracker_flags_check_unused(const TrackerFlags *flags, GError **error)
{
	if (flags->variant || flags->environment || flags->binary_id || flags->environment_id ||
	    flags->python_version || flags->configure_flags || flags->sends_partial)
		return error_set(
			error, ERROR_USAGE,
			"--variant, --env, --binary-id, --environment-id, --python-version, "
			"--configure-flags and --partial belong to the target " TRACKER_TARGET);
	return true;
}

/* A range may hold commits that were not measured, but a commit that is named must have been. */
static bool add_named(GHashTable *ids, App *app, const History *history, const char *name,
		      GError **error)
{
	if (!strstr(name, "..")) {
		const Entry *entry = workspace_find_entry(app, history, name, error);

		if (entry)
			g_hash_table_add(ids, g_strdup(entry->revision->id));
		return entry != NULL;
	}
	if (!workspace_checkout(app))
		return error_set(error, ERROR_USAGE, "the range '%s' needs a git checkout", name);

	g_autoptr(GPtrArray) range = revisions_choose(workspace_checkout(app), history->store, NULL,
						      TEXT_LIST(name), error);
	if (!range)
		return false;
	for (guint i = 0; i < range->len; i++)
		g_hash_table_add(ids, g_strdup(((Revision *)range->pdata[i])->id));
	return true;
}

static bool list_uploads(const Sending *sending, const GPtrArray *uploads, GError **error)
{
	g_autoptr(Output) out = output_open(NULL, error);
	guint failed = 0;

	for (guint i = 0; out && i < uploads->len; i++) {
		Upload *upload = uploads->pdata[i];
		g_autoptr(GError) cause = NULL;
		g_autoptr(json_t) body = sending_begin(sending, upload, &cause);
		g_autofree char *title = upload_title(upload);

		if (!body) {
			report(sending->reporter, REPORT_WARNING, "%s: %s", title, cause->message);
			failed++;
			continue;
		}

		g_autofree char *binary =
			escape_printable_dup(json_tree_get_text(body, "binary_id", ""));
		g_autofree char *environment =
			escape_printable_dup(json_tree_get_text(body, "environment_id", ""));
		output_printf(out, "%s\t%s\t%s\t%u\n", upload->entry->revision->id, binary,
			      environment, upload->runs->len);
	}
	return out && output_commit(out, error) &&
	       (!failed || error_set(error, ERROR_FAILED, "%u of %u upload%s would fail", failed,
				     uploads->len, text_plural(uploads->len)));
}

static bool publish_site(App *app, const TrackerFlags *flags, Sending *sending, bool is_dry,
			 GError **error)
{
	g_autoptr(Store) store = workspace_open_existing_site(app, error);
	g_autoptr(History) history =
		store ? history_read_outline(store, OUTLINE_FROM_SUMMARIES, error) : NULL;
	g_autoptr(GHashTable) ids = text_table_new();
	char **names = app->arguments + 2;
	UploadChoice choice = { *names ? ids : NULL, flags->variant, flags->environment };

	if (!history)
		return false;
	for (char **name = names; *name; name++)
		if (!add_named(ids, app, history, *name, error))
			return false;
	sending->store = store;

	g_autoptr(GPtrArray) uploads = sending_choose(sending, history, &choice, error);
	if (!uploads)
		return false;
	interrupt_catch();
	return is_dry ? list_uploads(sending, uploads, error)
		      : sending_run(sending, uploads, error);
}

bool tracker_publish(App *app, const TrackerFlags *flags, bool is_dry, GError **error)
{
	if (!app_expect_operands(app, 2, G_MAXUINT, error))
		return false;

	g_autofree char *url = sending_check_url(app->arguments[1], error);
	g_autofree char *token = span_dup(span_trim(span_of(g_getenv(TRACKER_TOKEN_VARIABLE))));
	g_autoptr(json_t) version =
		flags->python_version ? body_parse_version(flags->python_version) : NULL;
	Sending sending = {
		.reporter = &app->reporter,
		.tracker = { url, token, &app->reporter },
		.overrides = { flags->binary_id, flags->environment_id, version,
			       flags->configure_flags },
		.sends_partial = flags->sends_partial,
	};

	if (!url)
		return false;
	if (flags->python_version && !version)
		return error_set(error, ERROR_USAGE,
				 "--python-version takes three numbers, as in 3.14.0, not '%s'",
				 flags->python_version);
	if (!*token && !is_dry)
		return error_set(error, ERROR_USAGE,
				 "set " TRACKER_TOKEN_VARIABLE
				 " to a token that the tracker's administrator has issued");
	return publish_site(app, flags, &sending, is_dry, error);
}
