/* Memray, which traces a Python program's allocations from inside its interpreter. */
#include "collect/drivers/drive.h"
#include "core/base/file.h"
#include "core/base/json_tree.h"
#include "core/base/process.h"
#include "core/model/memray_files.h"
#include "core/model/unit.h"

static bool is_python(const char *program)
{
	return span_starts_with(span_basename(span_of(program)), "python");
}

/* The command's own interpreter, which has its packages, is best if memray is among them. */
static char *locate(const Workload *workload)
{
	const char *python = workload->arguments[0];
	/* Importing it would take half a second. A mere directory of that name has no origin. */
	const char *const arguments[] = {
		python, "-c", "import importlib.util as u; u.find_spec('memray').origin[0]", NULL
	};

	if (!is_python(python))
		return NULL;

	g_autoptr(GString) output =
		process_output(&(Process){ .arguments = arguments,
					   .directory = workload->directory,
					   .environment = workload->environment },
			       NULL);
	return output ? g_strdup(python) : NULL;
}

/* Where the script, "-m" or "-c" stands, after the interpreter and its own flags. */
static guint find_script(const char *const *command)
{
	guint at = 1;

	while (command[at] && command[at][0] == '-' && !strchr("cm-", command[at][1]))
		at += command[at + 1] && strchr("WX", command[at][1]) && !command[at][2] ? 2 : 1;
	return at;
}

static bool prepare(Drive *drive, G_GNUC_UNUSED GError **error)
{
	const char *const *command = drive->workload->arguments;
	g_autofree char *capture = drive_path(drive, "capture");
	g_autofree char *on_path = NULL;

	drive_add(drive, drive->program, NULL);
	if (is_python(command[0]))
		drive->replaced_count = find_script(command);
	if (is_python(drive->program)) {
		for (guint i = 1; i < drive->replaced_count; i++)
			drive_add(drive, command[i], NULL);
		drive_add(drive, "-m", "memray", NULL);
	} else if (is_python(command[0])) {
		report(drive->reporter, REPORT_WARNING,
		       "%s has no memray, so the script runs in the Python of %s; to use your own: "
		       "%s -m pip install memray",
		       command[0], drive->program, command[0]);
	} else if (!strchr(command[0], '/')) {
		/* A console script, such as pytest. */
		on_path = g_find_program_in_path(command[0]);
		drive->replaced_count = on_path ? 1 : 0;
	}
	drive_add(drive, "run", "--quiet", "--no-compress", "--output", capture, NULL);
	/* Otherwise it sees only the arenas that objects of up to 512 bytes are cut from. */
	drive_add(drive, "--trace-python-allocators", NULL);
	drive_add_users_flags(drive);
	drive_add(drive, on_path, NULL);
	return true;
}

/*
 * Writes both reports in one process, since memray takes most of a second to load. It also
 * describes the interpreter, which in a history of CPython itself differs from one build to the
 * next.
 */
static const char report_script[] =
	"import json, sys, sysconfig\n"
	"from memray.__main__ import main\n"
	"capture, statistics, stacks, build = sys.argv[1:]\n"
	"version = dict(zip(('major', 'minor', 'micro'), sys.version_info))\n"
	"flags = {'CONFIG_ARGS': sysconfig.get_config_var('CONFIG_ARGS') or ''}\n"
	"with open(build, 'w') as file:\n"
	"    json.dump({'version': version, 'configure_vars': flags}, file)\n"
	"failed = main(['stats', '--json', '--output', statistics, capture])\n"
	"if stacks and not failed:\n"
	"    failed = main(['transform', 'csv', '--output', stacks, capture])\n"
	"sys.exit(failed)\n";

static bool run_beside_workload(const Drive *drive, const char *const *arguments, GError **error)
{
	g_autoptr(GString) output =
		process_output(&(Process){ .arguments = arguments,
					   .directory = drive->workload->directory,
					   .environment = drive->workload->environment },
			       error);

	return output != NULL;
}

/* `stacks` is empty if they are not wanted. */
static bool write_reports(Drive *drive, const char *statistics, const char *stacks, GError **error)
{
	g_autofree char *capture = drive_path(drive, "capture");
	g_autofree char *build = drive_path(drive, "build");
	const char *const by_python[] = { drive->program, "-c",	  report_script, capture,
					  statistics,	  stacks, build,	 NULL };
	const char *const stats[] = { drive->program, "stats", "--json", "--output",
				      statistics,     capture, NULL };
	const char *const transform[] = { drive->program, "transform", "csv", "--output",
					  stacks,	  capture,     NULL };

	if (!is_python(drive->program))
		return run_beside_workload(drive, stats, error) &&
		       (!*stacks || run_beside_workload(drive, transform, error));

	g_autoptr(GBytes) description =
		run_beside_workload(drive, by_python, error) ? file_read(build, error) : NULL;
	if (description)
		drive_attach(drive, PYTHON_BUILD_FILE, description);
	return description != NULL;
}

static bool count_totals(Drive *drive, const char *path, GError **error)
{
	g_autoptr(GBytes) text = file_read(path, error);
	g_autoptr(json_t) stats = text ? json_tree_parse(path, span_of_bytes(text), error) : NULL;

	if (!stats)
		return false;

	double peak = json_tree_get_number(json_object_get(stats, "metadata"), "peak_memory", NAN);
	double bytes = json_tree_get_number(stats, "total_bytes_allocated", NAN);
	double count = json_tree_get_number(stats, "total_num_allocations", NAN);

	if (isnan(peak + bytes + count))
		return error_set(error, ERROR_FAILED,
				 "'memray stats --json' lacks its totals; install a newer memray");
	drive_count(drive, METRIC_PEAK_HEAP, UNIT_BYTES, peak);
	drive_count(drive, METRIC_ALLOCATED, UNIT_BYTES, bytes);
	drive_count(drive, METRIC_ALLOCATIONS, UNIT_COUNT, count);
	drive_attach(drive, MEMRAY_STATISTICS_FILE, text);
	return true;
}

static Profile *gather(Drive *drive, GError **error)
{
	g_autofree char *statistics = drive_path(drive, "statistics");
	g_autofree char *stacks =
		drive->options->has_profile ? g_strdup("") : drive_path(drive, "stacks");

	if (!write_reports(drive, statistics, stacks, error) ||
	    !count_totals(drive, statistics, error))
		return NULL;
	return *stacks ? profile_read_path(stacks, NULL, drive->reporter, error) : profile_new();
}

const Driver memray_driver = {
	.name = "memray",
	.purpose = "a Python program's allocations",
	.program = "memray",
	.install = "python3 -m pip install memray",
	.profile = "heap",
	.stop_signal = SIGINT,
	.locate = locate,
	.takes_flags = true,
	.prepare = prepare,
	.gather = gather,
};
