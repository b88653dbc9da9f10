#include "collect/runtimes/switches.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/base/text.h"

struct switches {
	GStrv environment;
	Litter *litter;
	char *preload_path; /* or NULL */
};

static bool mentions_any(const char *text, const char *const *words)
{
	for (; words && *words; words++)
		if (strstr(text, *words))
			return true;
	return false;
}

static bool passes_probe(const char *const *probe, const Workload *workload, const char *change)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	text_builder_add_all(builder, workload->environment);
	g_strv_builder_add(builder, change);

	g_auto(GStrv) changes = g_strv_builder_end(builder);
	g_autoptr(GString) output =
		process_output(&(Process){ .arguments = probe,
					   .directory = workload->directory,
					   .environment = (const char *const *)changes },
			       NULL);
	return output != NULL;
}

/* It lies beside the perf maps, where a process of any user can read it. */
static char *write_preload(const char *script)
{
	g_autofree char *path = g_strdup("/tmp/flamedex-XXXXXX.cjs");
	int fd = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0600);

	if (fd < 0)
		return NULL;

	bool is_written = file_write_fully(fd, span_of(script)) && fchmod(fd, 0644) == 0;
	close(fd);
	if (is_written)
		return g_steal_pointer(&path);
	unlink(path);
	return NULL;
}

/* Under node's permission model, a program may not read the script. */
static char *value_for(Switches *switches, const RuntimeSwitch *setting, const char *said)
{
	if (setting->preload && !strstr(said, "-permission") &&
	    (switches->preload_path = write_preload(setting->preload)))
		return g_strconcat(setting->value, " --require ", switches->preload_path, NULL);
	return g_strdup(setting->value);
}

/* Ours come first, so that the user's flags win. NULL if the variable is best left alone. */
static char *change_for(Switches *switches, const RuntimeSwitch *setting, const Workload *workload,
			const char *before, const char *said)
{
	if ((before && !setting->is_list) || mentions_any(said, setting->unless) ||
	    (setting->only_with && !strstr(said, setting->only_with)))
		return NULL;

	g_autofree char *value = value_for(switches, setting, said);
	g_autofree char *change =
		g_strconcat(setting->variable, "=", value, before ? " " : NULL, before, NULL);
	return !setting->probe || passes_probe(setting->probe, workload, change)
		       ? g_steal_pointer(&change)
		       : NULL;
}

Switches *switches_new(const Workload *workload, const Reporter *reporter)
{
	Switches *switches = g_new0(Switches, 1);
	g_auto(GStrv) environment = process_environment(workload->environment);
	g_autofree char *command = g_strjoinv(" ", (char **)workload->arguments);
	g_autoptr(GStrvBuilder) changes = g_strv_builder_new();

	switches->litter = litter_new(workload->directory);
	text_builder_add_all(changes, workload->environment);
	for (const Runtime *runtime = runtimes; runtime->name; runtime++) {
		const RuntimeSwitch *setting = &runtime->setting;

		if (!setting->variable)
			continue;

		const char *before = g_environ_getenv(environment, setting->variable);
		g_autofree char *said = g_strconcat(command, " ", before, NULL);
		g_autofree char *change = change_for(switches, setting, workload, before, said);

		if (!change)
			continue;
		report(reporter, REPORT_DETAIL, "sampled runs get %s in %s", setting->value,
		       setting->variable);
		g_strv_builder_add(changes, change);
		if (setting->file_flag && !strstr(said, setting->file_flag))
			litter_expect(switches->litter, runtime);
	}
	switches->environment = g_strv_builder_end(changes);
	return switches;
}

void switches_free(Switches *switches)
{
	if (!switches)
		return;
	litter_remove_and_free(switches->litter);
	if (switches->preload_path)
		unlink(switches->preload_path);
	g_free(switches->preload_path);
	g_strfreev(switches->environment);
	g_free(switches);
}

const char *const *switches_environment(const Switches *switches)
{
	return (const char *const *)switches->environment;
}

Litter *switches_litter(const Switches *switches)
{
	return switches->litter;
}
