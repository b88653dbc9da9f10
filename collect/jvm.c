#include "collect/jvm.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"

/* Older ones refuse to start with -XX:+DumpPerfMapAtExit (JDK-8254723). */
#define FIRST_VERSION_WITH_MAP 16

static bool changes_path(const Workload *workload)
{
	for (const char *const *change = workload->environment; change && *change; change++)
		if (g_str_equal(*change, "PATH") || g_str_has_prefix(*change, "PATH="))
			return true;
	return false;
}

/* The file that will run, with its links followed, or NULL if that is in doubt. */
static char *locate(const Workload *workload)
{
	const char *program = workload->arguments[0];
	g_autofree char *path = NULL;

	if (!strchr(program, '/'))
		path = changes_path(workload) ? NULL : g_find_program_in_path(program);
	else if (workload->directory && !g_path_is_absolute(program))
		path = g_build_filename(workload->directory, program, NULL);
	else
		path = g_strdup(program);
	return path ? realpath(path, NULL) : NULL;
}

/* Beside a JDK's bin/ is a file with the line JAVA_VERSION="17.0.15". 0 if there is none. */
static uint64_t major_version(const char *launcher)
{
	g_autofree char *bin = g_path_get_dirname(launcher);
	g_autofree char *path = g_build_filename(bin, "..", "release", NULL);
	g_autoptr(GBytes) release = file_read(path, NULL);
	Span text = release ? span_of_bytes(release) : SPAN(""), line;

	while (span_next_line(&text, &line)) {
		if (span_take_prefix(&line, "JAVA_VERSION=\"")) {
			g_autofree char *version = span_dup(line);

			return g_ascii_strtoull(version, NULL, 10);
		}
	}
	return 0;
}

GStrv jvm_sampling_arguments(const Workload *workload)
{
	const char *const *arguments = workload->arguments;

	if (!span_is(span_basename(span_of(arguments[0])), "java") ||
	    g_strv_contains(arguments, "-XX:+DumpPerfMapAtExit"))
		return NULL;

	g_autofree char *launcher = locate(workload);
	if (!launcher || major_version(launcher) < FIRST_VERSION_WITH_MAP)
		return NULL;

	g_autoptr(GStrvBuilder) all = g_strv_builder_new();
	g_auto(GStrv) flags = g_strsplit(JVM_SAMPLING_FLAGS, " ", -1);

	g_strv_builder_add(all, arguments[0]);
	text_builder_add_all(all, (const char *const *)flags);
	text_builder_add_all(all, arguments + 1);
	return g_strv_builder_end(all);
}

void jvm_remove_map(pid_t pid)
{
	g_autofree char *path = g_strdup_printf("/tmp/perf-%d.map", pid);

	unlink(path);
}
