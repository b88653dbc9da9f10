/* Runs of a benchmark's command without a profiler, alone or beside another revision's. */
#include "core/base/interrupt.h"
#include "core/model/unit.h"
#include "measure/filter.h"
#include "measure/result_files.h"
#include "measure/script.h"
#include "measure/trial_private.h"

/* A command, ready to run. */
typedef struct {
	GPtrArray *environment;
	GStrv arguments;
	Workload workload;
	bool is_filtered;
} Invocation;

static void invocation_clear(Invocation *invocation)
{
	g_clear_pointer(&invocation->environment, g_ptr_array_unref);
	g_strfreev(invocation->arguments);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Invocation, invocation_clear)

static void invocation_init(Invocation *invocation, const Trial *trial, const char *script,
			    const RunRequest *request)
{
	GPtrArray *environment = g_ptr_array_new_with_free_func(g_free);
	const char *const *wanted = request->benchmarks ? request->benchmarks
							: (const char *const *)trial->job->patterns;
	g_autofree char *padding = g_strnfill(request->padding, '.');

	for (const char *const *change = trial->place.environment; *change; change++)
		g_ptr_array_add(environment, g_strdup(*change));
	/* The size of the environment shifts the stack, which can be worth a few percent. */
	if (request->padding)
		script_set_variable(environment, "FLAMEDEX_PADDING", padding);
	invocation->is_filtered =
		bench_has_results(trial->bench) &&
		filter_set_variables(environment, trial->ignores_filter ? NULL : wanted);
	g_ptr_array_add(environment, NULL);

	invocation->environment = environment;
	invocation->workload = trial->place;
	invocation->workload.environment = (const char *const *)environment->pdata;
	invocation->arguments = script_arguments(script, &invocation->workload);
	invocation->workload.arguments = (const char *const *)invocation->arguments;
	invocation->workload.watch = request->lists_files ? WATCH_FILES : WATCH_WAITS;
}

static void add_number(Outcome *outcome, const char *metric, const char *unit, int64_t value)
{
	measurement_add(outcome_measurement(outcome, metric, unit, BETTER_LOWER), (double)value);
}

static void add_times(const Trial *trial, const WorkloadResult *ran, RunResult *result)
{
	Outcome *outcome = outcome_new(trial->bench->name);

	outcome->collector = g_strdup(trial->bench->collector);
	outcome->log = ran->log ? g_bytes_ref(ran->log) : NULL;
	add_number(outcome, METRIC_WALL, UNIT_NANOSECONDS, ran->activity.wall_ns);
	add_number(outcome, METRIC_CPU, UNIT_NANOSECONDS, ran->cpu_ns);
	add_number(outcome, METRIC_MAX_RSS, UNIT_BYTES, ran->max_rss_bytes);
	trial_add_outcome_take(trial, result, outcome);
}

/* False, with the result's failure set, unless the command succeeded. `cause` may be NULL. */
static bool note_ending(const Trial *trial, const WorkloadResult *ran, const GError *cause,
			RunResult *result)
{
	if (cause)
		result->failure =
			trial_describe_failure(trial, STATUS_FAILED, "", cause->message, NULL);
	else if (ran->status != STATUS_OK)
		result->failure =
			trial_describe_failure(trial, ran->status, "", ran->message, ran->log);
	if (ran->leftover_count)
		report(trial->reporter, REPORT_WARNING,
		       "ended %d process%s that %s left running; only the command's own time "
		       "counts as wall",
		       ran->leftover_count, ran->leftover_count == 1 ? "" : "es",
		       trial->bench->name);
	result->elapsed_ns = ran->wall_ns;
	result->cpu_ns = ran->cpu_ns;
	result->max_rss_bytes = ran->max_rss_bytes;
	result->activity = ran->activity;
	return !result->failure;
}

/* Returns whether the harness was asked for only some of its benchmarks. */
static bool run_once(Trial *trial, const char *script, const RunRequest *request, RunResult *result)
{
	g_autoptr(ResultFiles) files = result_files_new(trial->build, trial->bench);
	g_autoptr(GString) output = trial->bench->reads_output ? g_string_new(NULL) : NULL;
	g_auto(Invocation) invocation = { 0 };
	g_auto(WorkloadResult) ran = { 0 };
	g_autoptr(GError) cause = NULL;

	invocation_init(&invocation, trial, script, request);
	invocation.workload.captured = output;
	workload_run(&invocation.workload, &ran, &cause);
	if (!note_ending(trial, &ran, cause, result))
		return invocation.is_filtered;
	if (!bench_has_results(trial->bench)) {
		add_times(trial, &ran, result);
		return false;
	}

	g_autoptr(GHashTable) titles = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	g_autoptr(GPtrArray) outcomes =
		result_files_read(files, output, titles, trial->reporter, &cause);
	if (outcomes)
		trial_add_reported(trial, result, outcomes, ran.log);
	else
		result->failure = trial_describe_failure(
			trial, STATUS_FAILED, "its results cannot be read: ", cause->message,
			ran.log);
	trial_note_cases(trial, result->outcomes, titles);
	return invocation.is_filtered;
}

void trial_run_timed(Trial *trial, const char *script, const RunRequest *request, RunResult *result)
{
	bool is_filtered = run_once(trial, script, request, result);

	/* The tool may spell its names otherwise, and must not fail for our sake. */
	if (!is_filtered || result->outcomes->len || interrupt_signal() ||
	    (result->failure && result->failure->status == STATUS_TIMEOUT))
		return;
	trial_stop_filtering(trial);
	g_clear_pointer(&result->failure, outcome_free);
	result->failure = trial_run_hook(trial, "'prepare' ", trial->bench->prepare, false, NULL);
	if (!result->failure)
		run_once(trial, script, request, result);
}

bool trials_run_together(Trial *const trials[2], guint padding, double timeout_seconds,
			 RunResult results[2], GError **error)
{
	g_autoptr(GError) cause = NULL;
	Invocation invocations[2] = { 0 };
	WorkloadResult ran[2] = { 0 };
	Workload workloads[2];

	for (int i = 0; i < 2; i++) {
		const Bench *bench = trials[i]->bench;

		results[i].outcomes = outcome_array_new();
		results[i].failure =
			trial_run_hook(trials[i], "'prepare' ", bench->prepare, false, NULL);
		invocation_init(&invocations[i], trials[i], bench->command,
				&(RunRequest){ .padding = padding });
		workloads[i] = invocations[i].workload;
		workloads[i].timeout_seconds = timeout_seconds;
	}

	bool is_prepared = !results[0].failure && !results[1].failure;
	if (is_prepared)
		workloads_run_together(workloads, ran, &cause);
	for (int i = 0; i < 2; i++) {
		if (is_prepared && note_ending(trials[i], &ran[i], cause, &results[i]))
			add_times(trials[i], &ran[i], &results[i]);
		workload_result_clear(&ran[i]);
		invocation_clear(&invocations[i]);
	}
	return interrupt_check(error);
}
