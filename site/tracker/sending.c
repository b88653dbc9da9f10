#include "site/tracker/sending.h"

#include "core/base/http.h"
#include "core/base/interrupt.h"
#include "core/base/text.h"
#include "site/tracker/precheck.h"

/* The message leaves the address out, since it may hold a password. */
char *sending_check_url(const char *given, GError **error)
{
	g_autofree char *checked = http_resolve_within_origin(given, given);
	Span url = span_of(given);

	if (!checked || strpbrk(given, "?#") ||
	    !(span_starts_with(url, "https://") || span_starts_with(url, "http://"))) {
		error_set(error, ERROR_USAGE,
			  "the tracker's address must be like https://HOST or https://HOST/PATH, "
			  "with no password or query; the token goes in " TRACKER_TOKEN_VARIABLE);
		return NULL;
	}
	span_take_suffix(&url, "/");
	return span_dup(url);
}

/* The tracker would take the second of two variants under one id for a duplicate. */
static bool check_ids(const GPtrArray *uploads, const BodyOverrides *overrides, GError **error)
{
	const Upload *first = uploads->pdata[0];

	for (guint i = 1; i < uploads->len; i++) {
		const Upload *other = uploads->pdata[i];

		if (overrides->binary_id && !g_str_equal(first->variant, other->variant))
			return error_set(
				error, ERROR_USAGE,
				"--binary-id would name both '%s' and '%s'; choose one with "
				"--variant",
				first->variant, other->variant);
		if (overrides->environment_id &&
		    !g_str_equal(first->environment, other->environment))
			return error_set(
				error, ERROR_USAGE,
				"--environment-id would name both '%s' and '%s'; choose one "
				"with --env",
				first->environment, other->environment);
	}
	return true;
}

/* What the tracker has can never be added to, so a benchmark that is missing stays missing. */
static bool hold_back_partial(GPtrArray *uploads, const Reporter *reporter, GError **error)
{
	for (guint i = 0; i < uploads->len; i++) {
		const Upload *upload = uploads->pdata[i];
		g_autofree char *title = upload_title(upload);

		if (!upload->failure)
			continue;
		report(reporter, REPORT_WARNING,
		       "%s is held back, since %s failed and the tracker takes a commit only once; "
		       "use 'flamedex run --retry', or --partial",
		       title, upload->failure->benchmark);
		g_ptr_array_remove_index(uploads, i--);
	}
	return uploads->len || error_set(error, ERROR_FAILED, "every upload is held back");
}

/* Oldest first, because the tracker keeps the flamegraphs of its latest uploads. */
GPtrArray *sending_choose(const Sending *sending, History *history, const UploadChoice *choice,
			  GError **error)
{
	g_autoptr(GPtrArray) uploads = uploads_new();

	for (guint i = history->entries->len; i-- > 0;) {
		const Entry *entry = history->entries->pdata[i];
		guint before = uploads->len;

		if (choice->revisions &&
		    !g_hash_table_contains(choice->revisions, entry->revision->id))
			continue;
		history_load(history, entry);
		uploads_add(uploads, entry, choice->variant, choice->environment);
		if (uploads->len == before)
			history_unload(history, entry);
	}
	if (!uploads->len) {
		error_set(
			error, ERROR_FAILED,
			"nothing to upload: no %scommit on the main line has memray's statistics; "
			"measure with the collector memray, or import what 'memray stats --json' "
			"writes",
			choice->revisions || choice->variant || choice->environment ? "chosen "
										    : "");
		return NULL;
	}
	if (!check_ids(uploads, &sending->overrides, error) ||
	    !(sending->sends_partial || hold_back_partial(uploads, sending->reporter, error)))
		return NULL;
	return g_steal_pointer(&uploads);
}

json_t *sending_begin(const Sending *sending, Upload *upload, GError **error)
{
	g_autoptr(json_t) body = body_begin(sending->store, upload, &sending->overrides, error);

	return body && precheck_upload(sending->store, upload, body, sending->sends_partial,
				       sending->reporter, error)
		       ? g_steal_pointer(&body)
		       : NULL;
}

/* False if there is no use in going on. */
static bool send_upload(Sending *sending, Upload *upload, GError **error)
{
	g_autoptr(GError) cause = NULL;
	g_autofree char *title = upload_title(upload);
	g_autoptr(json_t) body = sending_begin(sending, upload, &cause);
	Delivery delivery = body && body_add_results(body, sending->store, upload, &cause)
				    ? tracker_send(&sending->tracker, body, &cause)
				    : DELIVERY_REFUSED;

	if (delivery == DELIVERY_INCOMPLETE && sending->sends_partial) {
		g_clear_error(&cause);
		delivery = DELIVERY_DUPLICATE;
	}
	sending->counts[delivery]++;
	if (delivery == DELIVERY_IMPOSSIBLE)
		return error_pass(error, &cause);
	if (cause)
		report(sending->reporter, REPORT_WARNING, "%s: %s", title, cause->message);
	else if (delivery == DELIVERY_STORED)
		report(sending->reporter, REPORT_NOTE, "%s: sent %u benchmark%s", title,
		       upload->runs->len, text_plural(upload->runs->len));
	else
		report(sending->reporter, REPORT_DETAIL, "%s: the tracker has it", title);
	return interrupt_check(error);
}

static void append_registered(GString *advice, const MemoryTracker *tracker, const char *kind,
			      const char *flags)
{
	g_autoptr(GError) cause = NULL;
	g_autofree char *list = tracker_list_registered(tracker, kind, &cause);

	g_string_append_printf(advice, "\n  registered %s (see %s): %s", kind, flags,
			       list ? list : cause->message);
}

bool sending_run(Sending *sending, const GPtrArray *uploads, GError **error)
{
	const guint *counts = sending->counts;
	g_autoptr(GString) advice = g_string_new(NULL);

	for (guint i = 0; i < uploads->len; i++)
		if (!send_upload(sending, uploads->pdata[i], error))
			return false;
	report(sending->reporter, REPORT_NOTE, "%s took %u upload%s, and had %u already",
	       sending->tracker.url, counts[DELIVERY_STORED], text_plural(counts[DELIVERY_STORED]),
	       counts[DELIVERY_DUPLICATE]);
	if (counts[DELIVERY_UNREGISTERED]) {
		append_registered(advice, &sending->tracker, "binaries",
				  "--binary-id, --configure-flags");
		append_registered(advice, &sending->tracker, "environments", "--environment-id");
	}

	guint failed = uploads->len - counts[DELIVERY_STORED] - counts[DELIVERY_DUPLICATE];
	return !failed || error_set(error, ERROR_FAILED, "%u of %u upload%s failed%s", failed,
				    uploads->len, text_plural(uploads->len), advice->str);
}
