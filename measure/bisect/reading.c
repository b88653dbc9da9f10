#include "measure/bisect/reading.h"

#include "core/base/text.h"
#include "core/store/repository.h"
#include "measure/bisect/pick.h"
#include "measure/script.h"
#include "measure/selector.h"
#include "stats/paired.h"

/* One failure or time-out may be the machine's doing. */
#define TRIES 2
/* The ends show whether a count repeats. */
#define REPEATS_AT_ENDS 2

static bool is_exact(const json_t *record)
{
	return json_is_true(json_object_get(record, "exact"));
}

/* A reading as the journal keeps it: a status, and with "ok" a value and what it is of. */
static json_t *describe_run(const Evaluator *evaluator, const Run *run, GError **error)
{
	g_autoptr(json_t) record = json_pack("{s:s}", "status", status_name(run->status));

	if (run->status != STATUS_OK || evaluator_checks_success(evaluator))
		return g_steal_pointer(&record);

	const Measurement *found = target_pick_metric(
		evaluator->metric ? evaluator->metric : evaluator->target.metric, run, error);
	if (!found)
		return NULL;

	g_autofree char *title = selector_of(run->benchmark, run->params);
	json_t *params = json_object();

	for (guint i = 0; i < run->params->len; i++)
		json_tree_set_text(params, params_at(run->params, i)->name,
				   params_at(run->params, i)->value);
	json_object_set_new(record, "params", params);
	json_object_set_new(record, "repeats", json_boolean(found->values->len > 1));
	json_object_set_new(record, "value", json_real(measurement_median(found)));
	json_object_set_new(record, "exact", json_boolean(found->exact));
	json_tree_set_text(record, "benchmark", run->benchmark);
	json_tree_set_text(record, "title", title);
	json_tree_set_text(record, "metric", found->metric);
	json_tree_set_text(record, "unit", found->unit);
	json_tree_set_text(record, "better", better_name(found->better));
	return g_steal_pointer(&record);
}

static bool is_end(const CommitRange *range, guint position)
{
	return position == 0 || position == range->commits->len - 1;
}

/* An exact number holds for good, as does a broken build. Of an end, only one that has repeated. */
static json_t *recall(const Evaluator *evaluator, guint position)
{
	const Run *run = evaluator_find_stored(evaluator, evaluator->range, position);
	g_autoptr(json_t) record = run ? describe_run(evaluator, run, NULL) : NULL;

	bool holds = is_end(evaluator->range, position)
			     ? is_exact(record) && json_is_true(json_object_get(record, "repeats"))
			     : is_exact(record) || (record && run->status == STATUS_BUILD_FAILED);

	if (!holds)
		return NULL;
	report(evaluator_reporter(evaluator), REPORT_NOTE, "reusing the stored result of %.12s",
	       run->revision->id);
	return g_steal_pointer(&record);
}

/* Whether the value comes from a collector that counts. */
static bool needs_collector(const Evaluator *evaluator)
{
	const Bench *bench = evaluator->job->bench;

	return !bench->is_timed ||
	       (bench_is_exact(bench) && !metric_is_timing(evaluator->target.metric) &&
		!evaluator_checks_success(evaluator));
}

/* Only what `flamedex run` would have stored alike, since that will not do the job again. */
static bool is_worth_storing(const Evaluator *evaluator, const Outcome *outcome,
			     const json_t *record)
{
	bool is_whole = !bench_is_profiled(evaluator->job->bench) || needs_collector(evaluator);

	return evaluator->range->kind == RANGE_PROJECT &&
	       (outcome->status == STATUS_BUILD_FAILED || (is_whole && is_exact(record)));
}

static bool store_aggregates(const Evaluator *evaluator, const char *id,
			     const GPtrArray *aggregates, GError **error)
{
	g_autoptr(Revision) revision =
		repository_read_commit(evaluator->range->repository, id, error);
	const RunOrigin origin = { revision, evaluator->job, evaluator->runner->pull_request };
	g_autoptr(GPtrArray) runs =
		revision ? runner_store(evaluator->runner, &origin, aggregates, error) : NULL;

	return runs != NULL;
}

static void note_failure(Evaluator *evaluator, const char *id, const char *message, GBytes *log)
{
	g_autofree char *lines = script_log_end(log);

	report(evaluator_reporter(evaluator), REPORT_NOTE, "  %.12s: %s", id, message);
	g_free(evaluator->failure);
	evaluator->failure =
		g_strdup_printf("%.12s: %s%s%s", id, message, *lines ? "\n" : "", lines);
}

static GPtrArray *run_alone(Evaluator *evaluator, guint position, int count, GError **error)
{
	g_autoptr(Trial) trial =
		build_pool_new_trial(evaluator->pool, evaluator->range, position, error);

	return trial &&
			       trial_run_until(trial, RUN_TIMED,
					       evaluator->job->bench->is_timed ? count : 0,
					       error) &&
			       trial_run_until(trial, RUN_PROFILED,
					       needs_collector(evaluator) ? count : 0, error)
		       ? trial_finish(trial, error)
		       : NULL;
}

/* `*worth_storing` becomes the array of Aggregate, or NULL. */
static json_t *run_commit(Evaluator *evaluator, guint position, int count,
			  GPtrArray **worth_storing, GError **error)
{
	const char *id = range_commit(evaluator->range, position)->id;
	g_autoptr(GPtrArray) aggregates = run_alone(evaluator, position, count, error);
	g_autoptr(GPtrArray) runs = aggregates ? aggregates_as_runs(aggregates) : NULL;
	g_autoptr(GError) lack = NULL;
	guint index;

	g_clear_pointer(worth_storing, g_ptr_array_unref);
	if (!runs)
		return NULL;

	g_autoptr(json_t) record = evaluator_pick_run(evaluator, runs, &index, &lack)
					   ? describe_run(evaluator, runs->pdata[index], &lack)
					   : NULL;
	if (!record && evaluator->range->kind == RANGE_PROJECT &&
	    is_end(evaluator->range, position)) {
		error_set(error, ERROR_USAGE, "at %.12s: %s", id, lack->message);
		return NULL;
	}
	if (!record) {
		note_failure(evaluator, id, lack->message, NULL);
		return json_pack("{s:s}", "status", status_name(STATUS_FAILED));
	}

	const Outcome *outcome = ((Aggregate *)aggregates->pdata[index])->outcome;
	if (outcome->status != STATUS_OK)
		note_failure(evaluator, id, outcome->message ? outcome->message : "it failed",
			     outcome->log);
	if (is_worth_storing(evaluator, outcome, record))
		*worth_storing = g_steal_pointer(&aggregates);
	return g_steal_pointer(&record);
}

static json_t *run_and_check(Evaluator *evaluator, guint position, GError **error)
{
	g_autoptr(GPtrArray) aggregates = NULL;
	g_autoptr(json_t) record = run_commit(evaluator, position, 1, &aggregates, error);

	if (is_exact(record) && is_end(evaluator->range, position)) {
		double values[] = { json_tree_get_number(record, "value", 0), 0 };

		json_decref(record);
		record = run_commit(evaluator, position, REPEATS_AT_ENDS, &aggregates, error);
		values[1] = json_tree_get_number(record, "value", 0);
		if (is_exact(record) && !values_repeat((Values){ values, 2 })) {
			json_object_set_new(record, "exact", json_false());
			g_clear_pointer(&aggregates, g_ptr_array_unref);
		}
	}
	if (record && aggregates &&
	    !store_aggregates(evaluator, range_commit(evaluator->range, position)->id, aggregates,
			      error))
		return NULL;
	return g_steal_pointer(&record);
}

static void adopt_metric(Evaluator *evaluator, const json_t *record)
{
	const json_t *params = json_object_get(record, "params");
	const char *name;
	json_t *value;

	evaluator->title = g_strdup(json_tree_get_text(record, "title", ""));
	evaluator->benchmark = g_strdup(json_tree_get_text(record, "benchmark", ""));
	json_object_foreach((json_t *)params, name, value)
		params_set(evaluator->params, name, json_tree_get_text(params, name, ""));
	evaluator->metric = g_strdup(json_tree_get_text(record, "metric", ""));
	evaluator->unit = g_strdup(json_tree_get_text(record, "unit", ""));

	const Measurement like = { .metric = evaluator->metric,
				   .unit = evaluator->unit,
				   .better = better_from_name(
					   json_tree_get_text(record, "better", NULL)),
				   .exact = is_exact(record) };
	Policy policy =
		policy_of(evaluator->runner->setup.recipe->thresholds, evaluator->benchmark, &like);

	evaluator->rules = (BisectMetric){ policy.better, policy.tolerance };
	evaluator->kind = needs_collector(evaluator) && !metric_is_timing(evaluator->metric)
				  ? RUN_PROFILED
				  : RUN_TIMED;
}

static CommitReading interpret(Evaluator *evaluator, guint position, const json_t *record)
{
	Status status = status_from_name(json_tree_get_text(record, "status", ""));

	/* If the bad end does not build, that is the failure that is being sought. */
	if (evaluator_checks_success(evaluator) && status == STATUS_BUILD_FAILED &&
	    evaluator->range->kind == RANGE_PROJECT &&
	    position == evaluator->range->commits->len - 1)
		evaluator->counts_builds = true;
	if (status == STATUS_BUILD_FAILED && !evaluator->counts_builds)
		return (CommitReading){ PROBE_BROKEN, .exact = true };
	if (evaluator_checks_success(evaluator))
		return (CommitReading){ PROBE_VALUE, status != STATUS_OK, true };
	if (status != STATUS_OK)
		return (CommitReading){ .kind = status == STATUS_TIMEOUT ? PROBE_TIMEOUT
									 : PROBE_BROKEN };
	if (!evaluator->metric)
		adopt_metric(evaluator, record);
	return (CommitReading){ PROBE_VALUE, json_tree_get_number(record, "value", 0),
				is_exact(record) };
}

static bool read_once(Evaluator *evaluator, guint position, const char *key, CommitReading *reading,
		      GError **error)
{
	g_autoptr(json_t) record = journal_replay(evaluator->journal, key);

	if (!record) {
		record = recall(evaluator, position);

		const Build *build = record ? NULL
					    : build_pool_build(evaluator->pool, evaluator->range,
							       position, error);
		/* The next search may be able to fetch it, so this is kept nowhere. */
		if (build && build->lacks_files) {
			note_failure(evaluator, range_commit(evaluator->range, position)->id,
				     build->failure, NULL);
			*reading = (CommitReading){ PROBE_BROKEN, .exact = true };
			return true;
		}
		if (build)
			record = run_and_check(evaluator, position, error);
		if (!record || !journal_append(evaluator->journal, key, record, error))
			return false;
	}
	*reading = interpret(evaluator, position, record);
	return true;
}

bool evaluator_read(Evaluator *evaluator, guint position, CommitReading *reading, GError **error)
{
	g_autofree char *key = build_pool_key(evaluator->range, position);
	const CommitReading *known = g_hash_table_lookup(evaluator->readings, key);

	*reading = known ? *known : (CommitReading){ .kind = PROBE_UNTRIED };
	if (known)
		return true;
	for (int i = 0; i < TRIES && reading->kind != PROBE_VALUE && !reading->exact; i++)
		if (!read_once(evaluator, position, key, reading, error))
			return false;
	g_hash_table_insert(evaluator->readings, g_steal_pointer(&key),
			    g_memdup2(reading, sizeof(*reading)));
	return true;
}

bool evaluator_knows_failure(const Evaluator *evaluator, guint position)
{
	g_autofree char *key = build_pool_key(evaluator->range, position);
	const CommitReading *known = g_hash_table_lookup(evaluator->readings, key);

	return known && known->kind != PROBE_VALUE;
}
