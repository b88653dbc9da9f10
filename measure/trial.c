#include "measure/trial.h"

#include "collect/toolchain.h"
#include "core/base/clock.h"
#include "core/base/interrupt.h"
#include "core/base/text.h"
#include "core/model/masking.h"
#include "measure/filter.h"
#include "measure/script.h"
#include "measure/selector.h"
#include "measure/trial_private.h"

#define LAST_TEARDOWN_SECONDS 10
#define RUNS_ALONE 10
#define RUNS_TO_SEE_A_REPEAT 2
#define RUNS_OF_A_VARYING_COUNT 5

Outcome *trial_describe_failure(const Trial *trial, Status status, const char *step,
				const char *message, GBytes *log)
{
	Outcome *outcome = outcome_new(trial->bench->name);

	params_set_all(outcome->params, trial->job->params);
	outcome->command = g_strdup(trial->bench->command);
	outcome->collector = g_strdup(trial->bench->collector);
	outcome->status = status;
	outcome->message = g_strconcat(step, message, NULL);
	outcome->log = log ? g_bytes_ref(log) : NULL;
	return outcome;
}

/* `failure` may be NULL. The first counts. */
static void fail_take(Trial *trial, Outcome *failure)
{
	if (!failure || trial->failure) {
		outcome_free(failure);
		return;
	}
	accumulator_add(trial->accumulator, failure);
	trial->failure = failure;
}

static GPtrArray *environment_of(const Build *build, const Job *job)
{
	GPtrArray *environment = g_ptr_array_new_with_free_func(g_free);

	for (guint i = 0; i < build->environment->len; i++)
		g_ptr_array_add(environment, g_strdup(build->environment->pdata[i]));
	script_set_variables(environment, job->bench->environment);
	for (guint i = 0; i < job->params->len; i++) {
		g_autofree char *name = param_variable(params_at(job->params, i)->name);

		script_set_variable(environment, name, params_at(job->params, i)->value);
	}
	if (bench_has_results(job->bench))
		filter_set_variables(environment, (const char *const *)job->patterns);
	g_ptr_array_add(environment, NULL);
	return environment;
}

Trial *trial_new(const Build *build, const Job *job, const Reporter *reporter)
{
	Trial *trial = g_new(Trial, 1);
	GPtrArray *environment = environment_of(build, job);

	*trial = (Trial){
		.build = build,
		.job = job,
		.bench = job->bench,
		.reporter = reporter,
		.environment = environment,
		.place = { .directory = build->tree,
			   .environment = (const char *const *)environment->pdata,
			   .output = OUTPUT_HIDDEN,
			   .timeout_seconds = job->bench->timeout_seconds },
		.accumulator = accumulator_new(),
	};
	if (build->failure)
		fail_take(trial, trial_describe_failure(trial, STATUS_BUILD_FAILED, "",
							build->failure, build->log));
	return trial;
}

void trial_free(Trial *trial)
{
	int pending = interrupt_signal();

	if (!trial)
		return;
	/* A pending interrupt would stop the tear-down at once. A second one still does. */
	interrupt_forget();
	trial->place.timeout_seconds = LAST_TEARDOWN_SECONDS;
	trial_tear_down(trial, NULL);
	if (pending)
		raise(pending);
	accumulator_free(trial->accumulator);
	outcome_free(trial->failure);
	g_clear_pointer(&trial->cases, g_hash_table_unref);
	g_ptr_array_unref(trial->environment);
	g_free(trial);
}

void trial_share_warm_up(Trial *trial, bool *is_warm)
{
	trial->is_warm = trial->bench->setup ? NULL : is_warm;
}

const Job *trial_job(const Trial *trial)
{
	return trial->job;
}

const Outcome *trial_failure(const Trial *trial)
{
	return trial->failure;
}

int trial_count_runs(const Trial *trial, RunKind kind)
{
	return trial->run_counts[kind];
}

void trial_stop_filtering(Trial *trial)
{
	trial->ignores_filter = true;
	g_ptr_array_set_size(trial->environment, (gint)trial->environment->len - 1);
	filter_set_variables(trial->environment, NULL);
	g_ptr_array_add(trial->environment, NULL);
	trial->place.environment = (const char *const *)trial->environment->pdata;
}

void run_result_clear(RunResult *result)
{
	g_clear_pointer(&result->outcomes, g_ptr_array_unref);
	g_clear_pointer(&result->failure, outcome_free);
}

void trial_add_outcome_take(const Trial *trial, RunResult *result, Outcome *outcome)
{
	params_set_all(outcome->params, trial->job->params);
	text_replace(&outcome->command, trial->bench->command);
	outcome_mask(outcome);
	g_ptr_array_add(result->outcomes, outcome);
}

static bool is_asked_for(const Job *job, const Outcome *outcome)
{
	for (char **pattern = job->patterns; pattern && *pattern; pattern++)
		if (selector_fit(*pattern, outcome->benchmark, outcome->params) != FIT_NONE)
			return true;
	return !job->patterns;
}

void trial_add_reported(const Trial *trial, RunResult *result, GPtrArray *outcomes, GBytes *log)
{
	gsize count;
	g_autofree void **taken = g_ptr_array_steal(outcomes, &count);

	for (gsize i = 0; i < count; i++) {
		g_autoptr(Outcome) outcome = taken[i];

		if (!is_asked_for(trial->job, outcome))
			continue;
		if (trial->bench->edit_result)
			trial->bench->edit_result(outcome);
		if (log && !outcome->log)
			outcome->log = g_bytes_ref(log);
		trial_add_outcome_take(trial, result, g_steal_pointer(&outcome));
	}
}

/* After a failure of `prepare`, the command is not run. */
static bool run_script(Trial *trial, const char *script, const RunRequest *request,
		       RunResult *result, GError **error)
{
	int64_t start_ns = clock_read_ns(CLOCK_REALTIME_COARSE);

	result->outcomes = outcome_array_new();
	result->failure = trial_run_hook(trial, "'prepare' ", trial->bench->prepare, false, NULL);
	if (result->failure)
		return interrupt_check(error);
	if (request->kind == RUN_TIMED)
		trial_run_timed(trial, script, request, result);
	else if (trial->cases)
		trial_profile_cases(trial, request, result);
	else
		trial_run_profiled(trial, request->sampling, result);
	if (request->lists_files) {
		trial_note_named_files(trial, trial->bench->prepare, start_ns, &result->activity);
		trial_note_named_files(trial, script, start_ns, &result->activity);
	}
	return interrupt_check(error);
}

bool trial_run(Trial *trial, const RunRequest *request, RunResult *result, GError **error)
{
	return run_script(trial, trial->bench->command, request, result, error);
}

void trial_keep(Trial *trial, RunKind kind, RunResult *result)
{
	for (guint i = 0; i < result->outcomes->len; i++)
		accumulator_add(trial->accumulator, result->outcomes->pdata[i]);
	fail_take(trial, g_steal_pointer(&result->failure));
	trial->run_counts[kind]++;
}

static bool warm_up(Trial *trial, GError **error)
{
	const Bench *bench = trial->bench;
	g_auto(RunResult) result = { 0 };
	/* It must leave behind what the runs that count would, such as Python's compiled files. */
	const char *script = !bench->is_timed && bench->profile_command ? bench->profile_command
									: bench->command;

	if (!run_script(trial, script, &(RunRequest){ .kind = RUN_TIMED }, &result, error))
		return false;
	fail_take(trial, g_steal_pointer(&result.failure));
	return true;
}

bool trial_set_up(Trial *trial, GError **error)
{
	if (trial->failure || trial->is_set_up)
		return true;
	trial->is_set_up = true;
	fail_take(trial, trial_run_hook(trial, "the setup ", trial->bench->setup, true,
					&trial->setup_activity));
	if (trial->is_warm && *trial->is_warm)
		return interrupt_check(error);
	for (int i = 0; i < trial->bench->warmups && !trial->failure; i++)
		if (!warm_up(trial, error))
			return false;
	if (trial->is_warm)
		*trial->is_warm = !trial->failure;
	return interrupt_check(error);
}

bool trial_tear_down(Trial *trial, GError **error)
{
	if (!trial->is_set_up)
		return true;
	trial->is_set_up = false;
	fail_take(trial,
		  trial_run_hook(trial, "the teardown ", trial->bench->teardown, false, NULL));
	g_clear_pointer(&trial->setup, launch_free);
	return interrupt_check(error);
}

/* A tear-down suggests something that no process of ours holds, such as a container. */
bool trial_holds_resources(const Trial *trial)
{
	return trial->has_server || (trial->bench->setup && trial->bench->teardown);
}

bool trials_share_setup_file(const Trial *a, const Trial *b)
{
	return activities_share_file(&a->setup_activity, &b->setup_activity);
}

bool trial_run_until(Trial *trial, RunKind kind, int count, GError **error)
{
	while (!trial->failure && trial->run_counts[kind] < count) {
		g_auto(RunResult) result = { 0 };

		if (!trial_set_up(trial, error))
			return false;
		if (trial->failure)
			break;
		if (!trial_run(trial, &(RunRequest){ .kind = kind }, &result, error))
			return false;
		trial_keep(trial, kind, &result);
	}
	return true;
}

bool trial_measure_alone(Trial *trial, GError **error)
{
	const Bench *bench = trial->bench;
	int runs = bench->runs ? bench->runs : bench_has_results(bench) ? 1 : RUNS_ALONE;

	for (int i = 1; bench->is_timed && i <= runs && !trial->failure; i++) {
		if (!trial_run_until(trial, RUN_TIMED, i, error))
			return false;
		if (!trial->failure && !accumulator_is_exact(trial->accumulator))
			contention_sample(&trial->contention);
	}
	if (!bench_is_exact(bench))
		return trial_run_until(trial, RUN_PROFILED, bench_is_profiled(bench), error);
	return trial_run_until(trial, RUN_PROFILED, RUNS_TO_SEE_A_REPEAT, error) &&
	       (accumulator_counts_repeat(trial->accumulator) ||
		trial_run_until(trial, RUN_PROFILED, RUNS_OF_A_VARYING_COUNT, error));
}

static char *describe_toolchain(const Trial *trial)
{
	const char *build = trial->build->command;
	g_autofree char *commands = g_strjoin("\n", trial->bench->command, build ? build : "",
					      trial->bench->setup, NULL);

	return toolchain_describe(commands, trial->build->tree, trial->place.environment);
}

GPtrArray *trial_finish(Trial *trial, GError **error)
{
	if (!trial_tear_down(trial, error))
		return NULL;
	if (accumulator_is_empty(trial->accumulator) && !trial->job->patterns)
		fail_take(trial,
			  trial_describe_failure(trial, STATUS_FAILED, "",
						 "it gave neither a number nor a profile", NULL));

	GPtrArray *aggregates =
		accumulator_close(trial->accumulator, bench_is_exact(trial->bench), error);
	g_autofree char *toolchain = describe_toolchain(trial);

	for (guint i = 0; aggregates && i < aggregates->len; i++) {
		Outcome *outcome = ((Aggregate *)aggregates->pdata[i])->outcome;

		outcome->contention = contention_factor(&trial->contention);
		text_replace(&outcome->toolchain, toolchain);
	}
	return aggregates;
}
