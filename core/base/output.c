#include "core/base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/file.h"

#define FLUSH_BYTES ((size_t)64 << 10)

struct output {
	GString *buffer;
	int fd; /* -1 in memory */
	char *name;
	char *temporary; /* renamed to `target` by the commit; NULL when writing in place */
	char *target;
	int failure; /* the first errno */
};

Output *output_new_in_memory(void)
{
	Output *out = g_new0(Output, 1);

	out->buffer = g_string_new(NULL);
	out->fd = -1;
	return out;
}

/*
 * These lead to whatever the shell opened, which may be a regular file that must not be replaced.
 */
static bool names_a_descriptor(const char *path)
{
	return g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/") ||
	       g_str_has_prefix(path, "/proc/self/fd/");
}

static int open_file(Output *out, const char *path)
{
	struct stat status;
	bool exists = stat(path, &status) == 0;

	if (exists && (!S_ISREG(status.st_mode) || names_a_descriptor(path)))
		return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);

	/* Replace what a symbolic link points to, not the link. */
	g_autofree char *resolved = exists ? realpath(path, NULL) : NULL;
	out->target = g_strdup(resolved ? resolved : path);
	return file_create_beside(out->target, &out->temporary);
}

Output *output_open(const char *path, GError **error)
{
	g_autoptr(Output) out = output_new_in_memory();
	bool standard = !path || g_str_equal(path, "-");

	out->name = g_strdup(standard ? "standard output" : path);
	out->fd = standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : open_file(out, path);
	if (out->fd < 0) {
		error_set_errno(error, "%s: cannot write", out->name);
		return NULL;
	}
	return g_steal_pointer(&out);
}

void output_free(Output *out)
{
	if (!out)
		return;
	if (out->fd >= 0)
		close(out->fd);
	if (out->temporary)
		g_unlink(out->temporary);
	g_string_free(out->buffer, true);
	g_free(out->name);
	g_free(out->temporary);
	g_free(out->target);
	g_free(out);
}

static void flush(Output *out)
{
	if (!out->failure && !file_write_fully(out->fd, span_of_string(out->buffer)))
		out->failure = errno;
	g_string_truncate(out->buffer, 0);
}

static void flush_if_full(Output *out)
{
	if (out->buffer->len >= FLUSH_BYTES && out->fd >= 0)
		flush(out);
}

void output_write(Output *out, Span bytes)
{
	span_append(out->buffer, bytes);
	flush_if_full(out);
}

void output_printf(Output *out, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_string_append_vprintf(out->buffer, format, arguments);
	va_end(arguments);
	flush_if_full(out);
}

Span output_contents(const Output *out)
{
	return span_of_string(out->buffer);
}

bool output_commit(Output *out, GError **error)
{
	if (out->fd < 0)
		return true;
	flush(out);
	if (close(out->fd) != 0 && !out->failure)
		out->failure = errno;
	out->fd = -1;
	if (!out->failure && out->temporary && g_rename(out->temporary, out->target) != 0)
		out->failure = errno;
	if (out->failure) {
		errno = out->failure;
		return error_set_errno(error, "%s: cannot write", out->name);
	}
	g_clear_pointer(&out->temporary, g_free);
	return true;
}
