/* The commands round a benchmark's own, and the files that any of them shares with other builds. */
#include <sys/stat.h>

#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/process.h"
#include "measure/named_paths.h"
#include "measure/script.h"
#include "measure/trial_private.h"

static bool was_written(const NamedPath *named, int64_t start_ns)
{
	struct stat status;
	bool exists = stat(named->path, &status) == 0;

	/* Lines that are added to a log disturb nobody. */
	if (named->use == PATH_APPENDED || path_is_virtual(span_of(named->path)) ||
	    g_str_equal(named->path, g_get_tmp_dir()))
		return false;
	if (!exists)
		return named->use == PATH_OVERWRITTEN && !strchr(named->path, '*');
	return (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)) &&
	       timespec_ns(status.st_ctim) >= start_ns;
}

/* The keeper's samples miss a file that is open only for a moment. */
void trial_note_named_files(const Trial *trial, const char *script, int64_t start_ns,
			    Activity *activity)
{
	g_auto(GStrv) environment = process_environment(trial->place.environment);
	g_autoptr(GArray) paths = named_paths_find(script, environment);

	for (guint i = 0; i < paths->len; i++)
		if (was_written(&g_array_index(paths, NamedPath, i), start_ns))
			activity_add_file(activity, g_array_index(paths, NamedPath, i).path);
}

Outcome *trial_run_hook(Trial *trial, const char *step, const char *script, bool keeps_leftovers,
			Activity *activity)
{
	if (!script)
		return NULL;

	g_auto(GStrv) arguments = script_in_shell(script);
	g_auto(WorkloadResult) result = { 0 };
	g_autoptr(GError) cause = NULL;
	int64_t start_ns = clock_read_ns(CLOCK_REALTIME_COARSE);
	Workload workload = trial->place;

	workload.arguments = (const char *const *)arguments;
	workload.keeps_leftovers = keeps_leftovers;
	workload.watch = activity ? WATCH_FILES : WATCH_NOTHING;

	g_autoptr(Launch) launch = launch_new(&workload, &cause);
	if (!launch || !launch_run(launch, &result, &cause))
		return trial_describe_failure(trial, STATUS_FAILED, step, cause->message, NULL);
	if (keeps_leftovers) {
		trial->setup = g_steal_pointer(&launch);
		trial->has_server = result.leftover_count > 0;
	}
	if (activity) {
		*activity = result.activity;
		trial_note_named_files(trial, script, start_ns, activity);
	}
	return result.status == STATUS_OK ? NULL
					  : trial_describe_failure(trial, result.status, step,
								   result.message, result.log);
}
