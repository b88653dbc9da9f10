#include "measure/build_inputs.h"

#include <sys/stat.h>

#include "collect/toolchain.h"
#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/process.h"
#include "core/base/text.h"
#include "measure/named_paths.h"

#define SESSION_VARIABLE                                                                         \
	"^(?:_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|WINDOWID|GPG_TTY|STY|(?:COLOR)?TERM|(?:TERM|TMUX|" \
	"SSH|"                                                                                   \
	"XDG_SESSION|PARALLEL|VSCODE|KITTY|GNOME_TERMINAL|KONSOLE)(?:_\\w+)?|INVOCATION_ID|"     \
	"JOURNAL_STREAM)$"
#define BUILD_FILE "^(?:(?:GNU)?[Mm]akefile|CMakeLists\\.txt|meson\\.build|.*\\.(?:mk|sh|cmake))$"

/* They change with any package, and so with headers, libraries and a compiler's inner programs. */
static const char *const package_lists[] = {
	"/etc/ld.so.cache",	 "/var/lib/dpkg/status",  "/var/lib/rpm/rpmdb.sqlite",
	"/var/lib/rpm/Packages", "/var/lib/pacman/local", "/lib/apk/db/installed",
};

char *build_inputs_hash_environment(const char *const *changes, const char *command)
{
	g_autoptr(GRegex) session = g_regex_new(SESSION_VARIABLE, G_REGEX_RAW, 0, NULL);
	g_auto(GStrv) environment = process_environment(changes);
	g_autoptr(GPtrArray) settings = g_ptr_array_new();

	for (char **setting = environment; command && *setting; setting++) {
		g_autofree char *name = g_strndup(*setting, strcspn(*setting, "="));
		g_autofree char *use = g_strdup_printf("\\$\\{?\\Q%s\\E\\b", name);

		if (!g_regex_match(session, name, 0, NULL) ||
		    (!g_str_equal(name, "PWD") &&
		     g_regex_match_simple(use, command, G_REGEX_RAW, 0)))
			g_ptr_array_add(settings, *setting);
	}
	text_sort(settings);

	g_autofree char *text = text_join(settings, "\n");
	return text_sha256(span_of(text));
}

/* A file's time of change cannot be set, so no installer can hide that it replaced one. */
static void add_status(GString *text, const char *path, const struct stat *status)
{
	g_string_append_printf(text, "%s %jd %jd\n", path, (intmax_t)status->st_size,
			       (intmax_t)timespec_ns(status->st_ctim));
}

static void add_file(GString *text, const char *path, bool only_programs)
{
	struct stat status;

	if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
	    (!only_programs || (status.st_mode & S_IXUSR)))
		add_status(text, path, &status);
}

static void add_programs_on_path(GString *text, char **environment)
{
	const char *list = g_environ_getenv(environment, "PATH");
	g_auto(GStrv) directories = g_strsplit(list ? list : "", ":", -1);

	for (char **directory = directories; *directory; directory++) {
		g_autoptr(GPtrArray) names =
			g_path_is_absolute(*directory) ? directory_list(*directory, NULL) : NULL;

		for (guint i = 0; names && i < names->len; i++) {
			g_autofree char *path = g_build_filename(*directory, names->pdata[i], NULL);

			add_file(text, path, true);
		}
	}
}

static void add_named_files(GString *text, const char *script, char **environment, const char *tree,
			    bool only_programs)
{
	g_autoptr(GArray) paths = named_paths_find(script, environment);

	for (guint i = 0; i < paths->len; i++) {
		const NamedPath *named = &g_array_index(paths, NamedPath, i);

		if (named->use == PATH_USED && !g_str_has_prefix(named->path, tree) &&
		    !path_is_virtual(span_of(named->path)))
			add_file(text, named->path, only_programs);
	}
}

static void add_named_by_build_files(GString *text, char **environment, const char *tree)
{
	g_autoptr(GRegex) build_file = g_regex_new(BUILD_FILE, G_REGEX_RAW, 0, NULL);
	g_autoptr(GPtrArray) names = directory_list(tree, NULL);

	for (guint i = 0; names && i < names->len; i++) {
		g_autofree char *path = g_build_filename(tree, names->pdata[i], NULL);
		g_autoptr(GBytes) contents = g_regex_match(build_file, names->pdata[i], 0, NULL)
						     ? file_read(path, NULL)
						     : NULL;

		if (contents)
			add_named_files(text, span_of_bytes(contents).data, environment, tree,
					false);
	}
}

char *build_inputs_hash_tools(const char *const *changes, const char *command, const char *tree)
{
	g_auto(GStrv) environment = process_environment(changes);
	g_autofree char *versions = toolchain_describe(command, tree, changes);
	g_autoptr(GString) text = g_string_new(versions);
	struct stat status;

	for (size_t i = 0; i < G_N_ELEMENTS(package_lists); i++)
		if (stat(package_lists[i], &status) == 0)
			add_status(text, package_lists[i], &status);
	add_programs_on_path(text, environment);
	add_named_files(text, command, environment, tree, false);
	add_named_by_build_files(text, environment, tree);
	for (char **setting = environment; *setting; setting++)
		if (g_regex_match_simple(
			    "^(?:CC|CXX|FC|LD|AR|AS|RUSTC|\\w+_(?:CC|COMPILER|WRAPPER|LINKER))=",
			    *setting, G_REGEX_RAW, 0))
			add_named_files(text, *setting, environment, tree, true);
	return text_sha256(span_of_string(text));
}
