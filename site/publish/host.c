/*
 * Publishing over ssh: lock the directory, copy the site here, update the copy, send the changes.
 */
#include <signal.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/interrupt.h"
#include "core/base/text.h"
#include "site/publish/host_scripts.h"
#include "site/publish/ssh.h"
#include "site/publish/tar.h"
#include "site/publish/targets.h"

/* How often to start again after our lock was broken. */
#define MOST_ATTEMPTS 3

typedef struct {
	const Target *target;
	Ssh ssh;
	ScratchDirectory *scratch;
	char *id;		 /* names us in the lock */
	char *mirror;		 /* the local copy of the site */
	char *download, *upload; /* files for what is on its way */
} Visit;

static void visit_clear(Visit *visit)
{
	ssh_clear(&visit->ssh);
	scratch_directory_free(visit->scratch);
	g_free(visit->id);
	g_free(visit->mirror);
	g_free(visit->download);
	g_free(visit->upload);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Visit, visit_clear)

static bool visit_init(Visit *visit, const Target *target, const Reporter *reporter, GError **error)
{
	visit->target = target;
	if (!ssh_init(&visit->ssh, target->place, target->ssh_command, reporter, error) ||
	    !(visit->scratch = scratch_directory_new(error)))
		return false;
	visit->id = g_uuid_string_random();
	visit->mirror = g_build_filename(visit->scratch, "site", NULL);
	visit->download = g_build_filename(visit->scratch, "download", NULL);
	visit->upload = g_build_filename(visit->scratch, "upload", NULL);
	return true;
}

static bool unpack(const Visit *visit, SitePart part, const char *directory, GError **error)
{
	g_autoptr(Input) in = input_open(visit->download, NULL, error);
	Span line;

	if (!in)
		return false;
	while (input_next_line(in, &line))
		if (span_is(line, HOST_ARCHIVE_MARK))
			return input_peek(in, 1).length == 0 ||
			       tar_extract(in, visit->target->place, part, directory, error);
	return error_set(error, ERROR_FAILED,
			 "%s did not run our command; check that the key may run sh there",
			 visit->ssh.host);
}

/* `enter` is the script that leads into the directory. */
static bool download_by_tar(const Visit *visit, const char *enter, SitePart part,
			    const char *directory, GError **error)
{
	g_autofree char *archive = host_script_archive(part);
	g_autofree char *text = g_strconcat(enter, archive, NULL);
	RemoteScript script = { text, "read the site", .output = visit->download };

	return ssh_run(&visit->ssh, &script, error) && unpack(visit, part, directory, error);
}

/* Links come along, so that listing the copy refuses them. */
static bool download_by_rsync(const Visit *visit, SitePart part, const char *directory,
			      GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autofree char *source = ssh_rsync_operand(&visit->ssh);

	for (const char *const *name = site_files_names(part); *name; name++) {
		g_autofree char *rule = g_strconcat("--include=/", *name, NULL);

		g_strv_builder_add(builder, rule);
	}
	text_builder_add_all(
		builder, TEXT_LIST("--exclude=/*", "--links", "--chmod=u+rwX", source, directory));

	g_auto(GStrv) arguments = g_strv_builder_end(builder);
	return ssh_rsync(&visit->ssh,
			 &(RemoteScript){ .text = HOST_ENTER, .purpose = "read the site" },
			 (const char *const *)arguments, error);
}

bool host_download_data(const Target *target, const char *directory, const Reporter *reporter,
			GError **error)
{
	g_auto(Visit) visit = { 0 };

	if (!visit_init(&visit, target, reporter, error))
		return false;
	return target->kind == TARGET_RSYNC
		       ? download_by_rsync(&visit, SITE_DATA, directory, error)
		       : download_by_tar(&visit, HOST_ENTER, SITE_DATA, directory, error);
}

static bool lock_and_download(const Visit *visit, GError **error)
{
	g_autofree char *lock =
		host_script_lock(visit->id, clock_now_ms() / 1000, visit->target->lock_seconds);

	if (visit->target->kind == TARGET_SSH)
		return download_by_tar(visit, lock, SITE_WHOLE, visit->mirror, error);
	return ssh_run(&visit->ssh, &(RemoteScript){ .text = lock, .purpose = "lock the site" },
		       error) &&
	       download_by_rsync(visit, SITE_WHOLE, visit->mirror, error);
}

/* Unlike rsync, our own script can read a directory that is not there yet. */
static bool download_untouched(const Visit *visit, GError **error)
{
	return download_by_tar(visit,
			       "[ -e \"$dir\" ] || { echo; echo " HOST_ARCHIVE_MARK
			       "; exit; }; " HOST_ENTER,
			       SITE_WHOLE, visit->mirror, error);
}

static bool install(const Visit *visit, const char *receive, const char *upload, GError **error)
{
	g_autofree char *text = host_script_install(visit->id, receive);

	return ssh_run(&visit->ssh, &(RemoteScript){ text, "update the site", .input = upload },
		       error);
}

/* The installer comes last, so an archive that is cut short installs nothing. */
static bool upload_by_tar(const Visit *visit, const FileChanges *changes, Span installer,
			  GError **error)
{
	g_autoptr(Output) out =
		directory_remove(visit->upload, error) ? output_open(visit->upload, error) : NULL;

	if (!out || !tar_write_changes(out, visit->mirror, changes, clock_now_ms(), error))
		return false;
	tar_write_file(out, HOST_INSTALLER, installer, clock_now_ms());
	tar_write_end(out);
	return output_commit(out, error) && install(visit, "tar -xf -", visit->upload, error);
}

static bool upload_by_rsync(const Visit *visit, const FileChanges *changes, Span installer,
			    GError **error)
{
	g_autoptr(GString) paths = g_string_new(HOST_INSTALLER);
	g_autofree char *installer_path = g_build_filename(visit->mirror, HOST_INSTALLER, NULL);
	g_autofree char *enter = host_script_enter_uploads(visit->id);
	g_autofree char *destination = ssh_rsync_operand(&visit->ssh);
	const char *arguments[] = {
		"--chmod=D755,F644", "--from0", "--files-from", visit->upload, visit->mirror,
		destination,	     NULL
	};

	for (guint i = 0; i < changes->len && file_changes_at(changes, i)->kind != CHANGE_DELETE;
	     i++)
		g_string_append(g_string_append_c(paths, '\0'), file_changes_at(changes, i)->path);
	return file_write(installer_path, installer, error) &&
	       file_write(visit->upload, span_of_string(paths), error) &&
	       ssh_rsync(&visit->ssh,
			 &(RemoteScript){ .text = enter, .purpose = "update the site" }, arguments,
			 error) &&
	       install(visit, ":", NULL, error);
}

static bool attempt(const Visit *visit, const Store *from, Published *published, GError **error)
{
	const Target *target = visit->target;

	if (!directory_remove(visit->mirror, error) ||
	    !(target->dry_run ? download_untouched(visit, error)
			      : lock_and_download(visit, error)) ||
	    !mirror_update_and_compare(from, visit->mirror, target, published, error))
		return false;
	if (target->dry_run)
		return true;

	g_autoptr(GString) installer = host_script_installer(published->changes, visit->mirror);
	return (target->kind == TARGET_SSH ? upload_by_tar : upload_by_rsync)(
		visit, published->changes, span_of_string(installer), error);
}

/* If this fails too, or a second interrupt ends it, the lock is left to expire. */
static void try_to_unlock(const Visit *visit)
{
	g_autofree char *text = host_script_abandon(visit->id);
	int signal_number = interrupt_signal();

	if (visit->target->dry_run)
		return;
	interrupt_forget();
	ssh_run(&visit->ssh, &(RemoteScript){ .text = text, .purpose = "unlock" }, NULL);
	if (signal_number)
		raise(signal_number);
}

bool host_publish(const Store *from, const Target *target, Published *published, GError **error)
{
	g_auto(Visit) visit = { 0 };

	if (!visit_init(&visit, target, store_reporter(from), error))
		return false;
	for (int attempts = 1;; attempts++) {
		g_autoptr(GError) fault = NULL;

		if (attempt(&visit, from, published, &fault))
			return true;
		if (!strstr(fault->message, HOST_LOCK_LOST) || attempts == MOST_ATTEMPTS) {
			try_to_unlock(&visit);
			return error_pass(error, &fault);
		}
		report(store_reporter(from), REPORT_NOTE,
		       HOST_LOCK_LOST "; trying again (see --lock-timeout)");
	}
}
