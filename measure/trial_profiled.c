/* A run of a benchmark under its collector, or of its profile-command. */
#include "collect/collect.h"
#include "collect/import/go_profile.h"
#include "core/base/file.h"
#include "core/base/interrupt.h"
#include "core/base/text.h"
#include "measure/result_files.h"
#include "measure/script.h"
#include "measure/trial_private.h"

static bool read_pid_file(const Trial *trial, pid_t *pid, GError **error)
{
	const char *name = trial->bench->pid_file;
	g_autofree char *path = g_canonicalize_filename(name, trial->build->tree);
	g_autoptr(GBytes) contents = file_read(path, NULL);
	Span rest = contents ? span_of_bytes(contents) : SPAN(""), line;
	int64_t number;

	/* Some servers, such as PostgreSQL, write more below the first line. */
	if (!span_next_line(&rest, &line) || !span_to_i64(span_trim(line), &number) ||
	    number <= 0 || number > G_MAXINT)
		return error_set(error, ERROR_FAILED,
				 "%s holds no process id; have 'setup' write the server's there",
				 name);
	*pid = (pid_t)number;
	return true;
}

static Outcome *run_under(Trial *trial, const char *script, const char *collector,
			  SampledRun sampling, GString *output, GError **error)
{
	g_auto(GStrv) arguments = script_arguments(script, &trial->place);
	bool samples = !g_str_equal(collector, COLLECTOR_NONE);
	CollectOptions options = { .workload = trial->place,
				   .benchmark = trial->bench->name,
				   .collector = collector,
				   .wall = samples && trial->bench->wall,
				   .frequency_hz = samples ? trial->bench->frequency_hz : 0 };

	if (sampling.event != SAMPLED_AS_CONFIGURED)
		options.wall = sampling.event == SAMPLED_WALL;
	if (sampling.frequency_hz)
		options.frequency_hz = sampling.frequency_hz;
	options.fault_period = sampling.fault_period;
	options.runs = sampling.runs;
	/* A count that repeats keeps its first profile, and one that varies gets their mean. */
	options.has_profile = bench_is_exact(trial->bench) && trial->run_counts[RUN_PROFILED] &&
			      accumulator_counts_repeat(trial->accumulator);
	if (samples && trial->bench->pid_file && !read_pid_file(trial, &options.pid, error))
		return NULL;
	options.workload.arguments = (const char *const *)arguments;
	options.workload.captured = output;
	if (samples)
		options.collector_flags = (const char *const *)trial->bench->collector_flags;
	return collect_measure(&options, trial->reporter, error);
}

/* Such a profile is divided up later, and is kept whole beside its parts. */
static bool has_go_profile_of(const Outcome *outcome, const Outcome *benchmark)
{
	const Profile *profile = outcome_profile(outcome, GO_PROFILE_NAME);

	return profile && go_profile_covers(profile, benchmark);
}

/* Gives the collector's outcome to the only benchmark that the command reports, if there is one. */
static void add_collected_take(const Trial *trial, RunResult *result, Outcome *taken)
{
	g_autoptr(Outcome) outcome = taken;
	const Outcome *sole = accumulator_sole(trial->accumulator);

	if (!bench_is_exact(trial->bench))
		g_ptr_array_set_size(outcome->measurements, 0);
	if (!outcome->measurements->len && !outcome->profiles->len)
		return;
	/* With patterns, the command may have run others than the one that was kept. */
	if (sole && !trial->job->patterns && !has_go_profile_of(outcome, sole)) {
		text_replace(&outcome->benchmark, sole->benchmark);
		params_set_all(outcome->params, sole->params);
	}
	trial_add_outcome_take(trial, result, g_steal_pointer(&outcome));
}

/* The numbers of a profiled run are slowed by the profiler, so only its profiles count. */
static void add_written_profiles(const Trial *trial, const ResultFiles *files,
				 const GString *output, GBytes *log, RunResult *result)
{
	g_autoptr(GError) cause = NULL;
	g_autoptr(GPtrArray) outcomes =
		result_files_read(files, output, NULL, trial->reporter, &cause);

	if (!outcomes) {
		result->failure = trial_describe_failure(
			trial, STATUS_FAILED,
			"the profile-command left no profile: ", cause->message, log);
		return;
	}
	for (guint i = outcomes->len; i--;) {
		Outcome *outcome = outcomes->pdata[i];

		g_ptr_array_set_size(outcome->measurements, 0);
		if (g_str_equal(outcome->benchmark, trial->bench->name))
			add_collected_take(trial, result, g_ptr_array_steal_index(outcomes, i));
		else if (!outcome->profiles->len)
			g_ptr_array_remove_index(outcomes, i);
	}
	trial_add_reported(trial, result, outcomes, NULL);
}

void trial_run_profiled(Trial *trial, SampledRun sampling, RunResult *result)
{
	const Bench *bench = trial->bench;
	bool samples = !g_str_equal(bench->collector, COLLECTOR_NONE);
	bool writes_own = !samples && bench_has_results(bench);
	const char *script = bench->profile_command ? bench->profile_command : bench->command;
	g_autoptr(ResultFiles) files = result_files_new(trial->build, bench);
	g_autoptr(GString) output = writes_own && !bench->results ? g_string_new(NULL) : NULL;
	g_autoptr(GError) cause = NULL;
	g_autoptr(Outcome) outcome =
		run_under(trial, script, bench->collector, sampling, output, &cause);

	if (interrupt_signal())
		return;
	if (!outcome)
		result->failure = trial_describe_failure(
			trial, STATUS_FAILED,
			bench_is_exact(bench) ? "" : "it has no profile: ", cause->message, NULL);
	else if (outcome->status != STATUS_OK)
		result->failure =
			trial_describe_failure(trial, outcome->status, "the profiled run ",
					       outcome->message, outcome->log);
	else if (bench->pid_file && samples && !outcome->profiles->len)
		result->failure = trial_describe_failure(
			trial, STATUS_FAILED,
			"it has no profile: ", "the process in its pid-file was idle",
			outcome->log);
	else if (writes_own)
		add_written_profiles(trial, files, output, outcome->log, result);
	else
		add_collected_take(trial, result, g_steal_pointer(&outcome));
}
