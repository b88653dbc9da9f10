#include "core/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "core/base/text.h"

#define OPEN_DIRECTORIES 32

GBytes *file_read(const char *path, GError **error)
{
	g_autoptr(GError) cause = NULL;
	char *contents = NULL;
	size_t length = 0;

	if (g_file_get_contents(path, &contents, &length, &cause))
		return g_bytes_new_take(contents, length);

	/* GLib's message ends in the system's reason. */
	const char *reason = g_strrstr(cause->message, ": ");
	error_set(error, ERROR_FAILED, "%s: cannot read: %s", path,
		  reason ? reason + 2 : cause->message);
	return NULL;
}

int file_create_beside(const char *path, char **temporary)
{
	g_autofree char *directory = g_path_get_dirname(path);
	g_autofree char *name = g_build_filename(directory, FILE_TEMPORARY_PREFIX "XXXXXX", NULL);
	int fd = g_mkstemp_full(name, O_WRONLY | O_CLOEXEC, 0666);

	if (fd >= 0)
		*temporary = g_steal_pointer(&name);
	return fd;
}

bool file_write_fully(int fd, Span bytes)
{
	while (bytes.length) {
		ssize_t count = write(fd, bytes.data, bytes.length);

		if (count < 0 && errno != EINTR)
			return false;
		bytes = span_after(bytes, (size_t)MAX(count, 0));
	}
	return true;
}

static bool write_and_rename(const char *path, Span contents, bool durably, GError **error)
{
	g_autofree char *directory = g_path_get_dirname(path);
	g_autofree char *temporary = NULL;

	if (!directory_make(directory, error))
		return false;

	int fd = file_create_beside(path, &temporary);
	if (fd < 0)
		return error_set_errno(error, "%s: cannot write", path);

	bool written = file_write_fully(fd, contents) && (!durably || fdatasync(fd) == 0);
	if (close(fd) == 0 && written && g_rename(temporary, path) == 0)
		return true;
	error_set_errno(error, "%s: cannot write", path);
	g_unlink(temporary);
	return false;
}

bool file_write(const char *path, Span contents, GError **error)
{
	return write_and_rename(path, contents, false, error);
}

bool file_write_durably(const char *path, Span contents, GError **error)
{
	return write_and_rename(path, contents, true, error);
}

bool file_update(const char *path, Span contents, GError **error)
{
	g_autoptr(GBytes) present = file_read(path, NULL);

	return (present && span_equal(span_of_bytes(present), contents)) ||
	       file_write(path, contents, error);
}

bool path_is_virtual(Span path)
{
	return span_starts_with(path, "/proc/") ||
	       (span_starts_with(path, "/dev/") && !span_starts_with(path, "/dev/shm/"));
}

bool directory_make(const char *path, GError **error)
{
	return g_mkdir_with_parents(path, 0777) == 0 ||
	       error_set_errno(error, "%s: cannot make this directory", path);
}

GPtrArray *directory_list(const char *path, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GError) cause = NULL;
	g_autoptr(GDir) directory = g_dir_open(path, 0, &cause);

	if (!directory && cause->code != G_FILE_ERROR_NOENT) {
		error_pass(error, &cause);
		return NULL;
	}
	for (const char *name; directory && (name = g_dir_read_name(directory));)
		g_ptr_array_add(names, g_strdup(name));
	text_sort(names);
	return g_steal_pointer(&names);
}

GPtrArray *directory_walk(const char *path, GError **error)
{
	g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) pending = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_add(pending, g_strdup(""));
	while (pending->len) {
		g_autofree char *relative = g_ptr_array_steal_index(pending, pending->len - 1);
		g_autofree char *directory = g_build_filename(path, relative, NULL);
		g_autoptr(GPtrArray) names = directory_list(directory, error);

		if (!names)
			return NULL;
		for (guint i = 0; i < names->len; i++) {
			g_autofree char *full = g_build_filename(directory, names->pdata[i], NULL);
			GStatBuf status;

			if (g_lstat(full, &status) == 0 &&
			    (S_ISDIR(status.st_mode) || S_ISREG(status.st_mode)))
				g_ptr_array_add(S_ISDIR(status.st_mode) ? pending : files,
						g_build_filename(relative, names->pdata[i], NULL));
		}
	}
	text_sort(files);
	return g_steal_pointer(&files);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
			G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk)
{
	return remove(path);
}

bool directory_remove(const char *path, GError **error)
{
	return nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS) == 0 ||
	       errno == ENOENT || error_set_errno(error, "%s: cannot remove", path);
}

ScratchDirectory *scratch_directory_new(GError **error)
{
	g_autofree char *path = g_dir_make_tmp("flamedex-XXXXXX", error);

	return path ? g_canonicalize_filename(path, NULL) : NULL;
}

void scratch_directory_free(ScratchDirectory *path)
{
	if (path)
		directory_remove(path, NULL);
	g_free(path);
}
