#include "measure/bisect/evaluator.h"

#include "core/base/text.h"
#include "measure/bisect/pick.h"
#include "measure/bisect/reading.h"
#include "measure/build_inputs.h"
#include "measure/profiling.h"

#define PAIRING_TRIES 3

static char *journal_path(const Evaluator *evaluator, const CommitRange *range)
{
	const BuildSetup *setup = &evaluator->runner->setup;
	g_autofree char *environment = build_inputs_hash_environment(NULL, "");
	g_autofree char *question =
		g_strdup_printf("%s\n%s\n%s\n%s\n%s\n%s\n%s\n%.0f", setup->checkout, environment,
				evaluator->job->hash, range_commit(range, 0)->id,
				range_commit(range, range->commits->len - 1)->id,
				evaluator->target.result ? evaluator->target.result : "",
				evaluator->target.metric ? evaluator->target.metric : "",
				1000 * evaluator->job->bench->timeout_seconds);
	g_autofree char *hash = text_sha256(span_of(question));

	return g_build_filename(setup->cache, "bisections", hash, NULL);
}

Evaluator *evaluator_new(Runner *runner, BisectTarget target, const CommitRange *range,
			 History *history, GError **error)
{
	g_autoptr(Evaluator) evaluator = g_new0(Evaluator, 1);

	evaluator->runner = runner;
	evaluator->job = runner->jobs->pdata[0];
	evaluator->target = target;
	evaluator->pool = build_pool_new(&runner->setup, evaluator->job);
	evaluator->history = history;
	evaluator->params = params_new();
	evaluator->readings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	evaluator->tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						  (GDestroyNotify)pair_table_free);

	g_autofree char *path = journal_path(evaluator, range);
	evaluator->journal = journal_open(path, runner->setup.rebuilds, error);
	return evaluator->journal ? g_steal_pointer(&evaluator) : NULL;
}

void evaluator_free(Evaluator *evaluator)
{
	if (!evaluator)
		return;
	build_pool_free(evaluator->pool);
	journal_free(evaluator->journal);
	g_hash_table_unref(evaluator->readings);
	g_hash_table_unref(evaluator->tables);
	g_array_unref(evaluator->params);
	g_free(evaluator->benchmark);
	g_free(evaluator->title);
	g_free(evaluator->metric);
	g_free(evaluator->unit);
	g_free(evaluator->failure);
	g_free(evaluator);
}

bool evaluator_checks_success(const Evaluator *evaluator)
{
	return g_strcmp0(evaluator->target.metric, METRIC_WORKS) == 0;
}

/* The trials of an interval's two ends. */
static bool open_trials(Evaluator *evaluator, const CommitRange *range, Interval interval,
			Trial *sides[SIDE_COUNT], GError **error)
{
	return (sides[BASE] = build_pool_new_trial(evaluator->pool, range, interval.from, error)) &&
	       (sides[HEAD] = build_pool_new_trial(evaluator->pool, range, interval.to, error));
}

static char *key_of(const CommitRange *range, Interval interval)
{
	g_autofree char *from = build_pool_key(range, interval.from);
	g_autofree char *to = build_pool_key(range, interval.to);

	return g_strjoin("..", from, to, NULL);
}

/* Puts the pairs in a record of the journal. There are none if either commit fails, or lacks the
 * metric. */
static bool run_pairs(Evaluator *evaluator, const Question *question, const Tolerance *tolerance,
		      json_t *record, GError **error)
{
	const PairFocus focus = { evaluator->benchmark, evaluator->params, evaluator->metric,
				  *tolerance, question->placement };
	const PairPlan plan = { .kind = evaluator->kind,
				.rules = { evaluator->runner->setup.recipe->thresholds, 1, &focus },
				.most_pairs = question->most_pairs,
				.leaves_no_values = true,
				.is_brief = true,
				.precedent = &evaluator->precedent };
	TrialPair trials = { .reporter = evaluator_reporter(evaluator) };
	g_autoptr(PairTable) table =
		open_trials(evaluator, evaluator->range, question->interval, trials.sides, error)
			? pairs_measure(&trials, &plan, error)
			: NULL;
	const PairedBenchmark *benchmark =
		table && !trial_pair_has_failed(&trials)
			? pair_table_find(table, evaluator->benchmark, evaluator->params)
			: NULL;
	const PairedValues *values =
		benchmark ? paired_run_values(benchmark->pairs, evaluator->metric) : NULL;
	json_t *before = json_array(), *after = json_array();

	for (guint i = 0; values && i < values->before->len; i++) {
		json_array_append_new(before, json_real(g_array_index(values->before, double, i)));
		json_array_append_new(after, json_real(g_array_index(values->after, double, i)));
	}
	json_object_set_new(record, "before", before);
	json_object_set_new(record, "after", after);
	json_object_set_new(
		record, "exact",
		json_boolean(
			values &&
			measurement_find(benchmark->head->measurements, evaluator->metric)->exact));
	trial_free(trials.sides[BASE]);
	trial_free(trials.sides[HEAD]);
	if (!values || question->placement)
		return table != NULL;
	g_hash_table_insert(evaluator->tables, key_of(evaluator->range, question->interval),
			    g_steal_pointer(&table));
	return true;
}

static GArray *read_values(const json_t *record, const char *key)
{
	const json_t *list = json_object_get(record, key);
	GArray *values = g_array_new(false, false, sizeof(double));

	for (size_t i = 0; i < json_array_size(list); i++)
		g_array_append_vals(values, &(double){ json_number_value(json_array_get(list, i)) },
				    1);
	return values;
}

/* The answer's `pair_count` stays 0 if there are no pairs. */
static bool answer_by_pairs(Evaluator *evaluator, const Question *question, Answer *answer,
			    GError **error)
{
	const Tolerance *tolerance =
		question->tolerance ? question->tolerance : &evaluator->rules.tolerance;
	g_autofree char *key = key_of(evaluator->range, question->interval);
	g_autoptr(json_t) record = journal_replay(evaluator->journal, key);

	if (!record && (!run_pairs(evaluator, question, tolerance, record = json_object(), error) ||
			!journal_append(evaluator->journal, key, record, error)))
		return false;

	g_autoptr(GArray) before = read_values(record, "before"),
			  after = read_values(record, "after");
	if (!before->len || before->len != after->len)
		return true;

	Judgement judgement =
		verdict_judge(&(Evidence){ .before = values_of(before),
					   .after = values_of(after),
					   .tolerance = *tolerance,
					   .better = evaluator->rules.better,
					   .exact = json_is_true(json_object_get(record, "exact")),
					   .paired = true });
	*answer = (Answer){ { PROBE_VALUE, PROBE_VALUE },
			    { judgement.before, judgement.after },
			    judgement,
			    before->len };
	return true;
}

/* `*is_answered` is false if both commits have values, but only pairs can compare them. */
static bool answer_by_readings(Evaluator *evaluator, const Question *question, Answer *answer,
			       bool *is_answered, GError **error)
{
	CommitReading from, to;

	if (!evaluator_read(evaluator, question->interval.from, &from, error) ||
	    !evaluator_read(evaluator, question->interval.to, &to, error))
		return false;
	*answer = (Answer){ .kinds = { from.kind, to.kind }, .levels = { from.value, to.value } };
	evaluator->is_noisy |=
		(from.kind == PROBE_VALUE && !from.exact) || (to.kind == PROBE_VALUE && !to.exact);
	*is_answered = !evaluator->is_noisy || from.kind != PROBE_VALUE || to.kind != PROBE_VALUE;

	const double before[] = { from.value, from.value }, after[] = { to.value, to.value };
	answer->judgement = verdict_judge(
		&(Evidence){ .before = { before, 2 },
			     .after = { after, 2 },
			     .tolerance = question->tolerance ? *question->tolerance
							      : evaluator->rules.tolerance,
			     .better = evaluator->rules.better,
			     .exact = true,
			     .paired = true });
	return true;
}

static bool compare(const Question *question, Answer *answer, void *context, GError **error)
{
	Evaluator *evaluator = context;
	bool goes_by_pairs = evaluator->is_noisy &&
			     !evaluator_knows_failure(evaluator, question->interval.from) &&
			     !evaluator_knows_failure(evaluator, question->interval.to);

	/* Running each alone shows which of the two made their pairs fail, if either does so again.
	 */
	for (int attempt = 0; attempt < PAIRING_TRIES; attempt++) {
		bool is_answered = false;

		if ((attempt || !goes_by_pairs) &&
		    !answer_by_readings(evaluator, question, answer, &is_answered, error))
			return false;
		if (!is_answered && !answer_by_pairs(evaluator, question, answer, error))
			return false;
		if (is_answered || answer->pair_count)
			return true;
	}
	answer->kinds[HEAD] = PROBE_BROKEN;
	return true;
}

bool evaluator_search(Evaluator *evaluator, CommitRange *range, GError **error)
{
	evaluator->range = range;
	range->bisection = bisect_search(
		&(BisectProblem){ range->commits->len, &evaluator->rules, compare, evaluator },
		error);
	return range->bisection != NULL;
}

static bool add_stored_profile(const Evaluator *evaluator, const CommitRange *range, guint position,
			       GPtrArray *profiles)
{
	const Run *stored = evaluator_find_stored(evaluator, range, position);
	const Reference *first = stored && stored->profiles->len
					 ? &g_array_index(stored->profiles, Reference, 0)
					 : NULL;
	Profile *profile =
		first ? store_get_profile(evaluator->runner->site.store, first->id, NULL) : NULL;

	if (profile)
		named_profiles_add_take(profiles, first->name, profile);
	return profile != NULL;
}

static bool take_profiles(const Evaluator *evaluator, Trial *trial, MetricMove *move,
			  GPtrArray *profiles, GError **error)
{
	g_autoptr(GPtrArray) aggregates = trial_finish(trial, error);
	const Aggregate *aggregate =
		aggregates ? evaluator_pick(evaluator, aggregates, NULL) : NULL;

	/* A profile of a whole harness goes by the section's name, and moves less than one result.
	 */
	for (guint i = 0; aggregate && !aggregate->outcome->profiles->len && i < aggregates->len;
	     i++) {
		const Aggregate *whole = aggregates->pdata[i];

		if (g_str_equal(whole->outcome->benchmark, evaluator->job->bench->name)) {
			aggregate = whole;
			move->judgement.change = NAN;
		}
	}
	while (aggregate && aggregate->outcome->profiles->len)
		g_ptr_array_add(profiles, g_ptr_array_steal_index(aggregate->outcome->profiles, 0));
	return aggregates != NULL;
}

static bool run_each_once(TrialPair *trials, RunKind kind, GError **error)
{
	for (int side = 0; side < SIDE_COUNT; side++)
		if (!trial_pair_set_up(trials, side, error) ||
		    !trial_run_until(trials->sides[side], kind, 1, error))
			return false;
	return true;
}

/*
 * The choice of profile takes all the metrics of the step's pairs. `known` is NULL if the journal
 * answered for those, as it keeps only one. A timed run tells which benchmarks a harness has.
 */
static bool sample(const Evaluator *evaluator, const PairTable *known, TrialPair *trials,
		   MetricMove *move, GError **error)
{
	const PairFocus focus = { evaluator->benchmark, evaluator->params, evaluator->metric,
				  evaluator->rules.tolerance, NULL };
	const PairPlan plan = { .kind = RUN_TIMED,
				.rules = { evaluator->runner->setup.recipe->thresholds, 1, &focus },
				.is_brief = true };
	g_autoptr(PairTable) fresh = NULL;

	if (!known)
		known = fresh = pairs_measure(trials, &plan, error);
	if (!known || (!fresh && bench_has_results(evaluator->job->bench) &&
		       !run_each_once(trials, RUN_TIMED, error)))
		return false;

	const PairedBenchmark *benchmark =
		pair_table_find(known, evaluator->benchmark, evaluator->params);
	if (!benchmark)
		return true;
	*move = move_of_pairs(move->metric, move->judgement, benchmark->pairs);
	return profiling_explain_move(trials, move, benchmark, error);
}

bool evaluator_profile(Evaluator *evaluator, const CommitRange *range, Interval step,
		       MetricMove *move, GPtrArray *const profiles[2], GError **error)
{
	bool counts = bench_is_exact(evaluator->job->bench);
	g_autofree char *key = key_of(range, step);
	TrialPair trials = { .reporter = evaluator_reporter(evaluator) };

	if (counts && add_stored_profile(evaluator, range, step.from, profiles[BASE]) &&
	    add_stored_profile(evaluator, range, step.to, profiles[HEAD]))
		return true;
	g_ptr_array_set_size(profiles[BASE], 0);

	bool is_done = open_trials(evaluator, range, step, trials.sides, error) &&
		       (counts ? run_each_once(&trials, RUN_PROFILED, error)
			       : sample(evaluator, g_hash_table_lookup(evaluator->tables, key),
					&trials, move, error)) &&
		       take_profiles(evaluator, trials.sides[BASE], move, profiles[BASE], error) &&
		       take_profiles(evaluator, trials.sides[HEAD], move, profiles[HEAD], error);

	trial_free(trials.sides[BASE]);
	trial_free(trials.sides[HEAD]);
	return is_done;
}
