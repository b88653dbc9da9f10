#include "measure/pair_table.h"

#include "collect/results/result.h"
#include "core/base/text.h"

static void paired_benchmark_free(void *data)
{
	PairedBenchmark *benchmark = data;

	outcome_free(benchmark->head);
	paired_run_free(benchmark->pairs);
	g_free(benchmark);
}

PairTable *pair_table_new(const PairRules *rules, PairingMode mode)
{
	PairTable *table = g_new(PairTable, 1);

	*table = (PairTable){ .benchmarks = g_ptr_array_new_with_free_func(paired_benchmark_free),
			      .mode = mode,
			      .rules = *rules,
			      .by_identity = text_table_new() };
	return table;
}

void pair_table_free(PairTable *table)
{
	if (!table)
		return;
	g_ptr_array_unref(table->benchmarks);
	g_hash_table_unref(table->by_identity);
	g_free(table);
}

static void *look_up(GHashTable *by_identity, const char *benchmark, const GArray *params)
{
	g_autofree char *identity = result_identity(benchmark, params);

	return g_hash_table_lookup(by_identity, identity);
}

const PairedBenchmark *pair_table_find(const PairTable *table, const char *benchmark,
				       const GArray *params)
{
	return look_up(table->by_identity, benchmark, params);
}

static PairedBenchmark *obtain(PairTable *table, const Outcome *outcome)
{
	PairedBenchmark *benchmark =
		look_up(table->by_identity, outcome->benchmark, outcome->params);

	if (benchmark)
		return benchmark;
	benchmark = g_new(PairedBenchmark, 1);
	*benchmark = (PairedBenchmark){ outcome_new(outcome->benchmark),
					paired_run_new(NULL, 0, table->mode), false };
	params_set_all(benchmark->head->params, outcome->params);
	g_ptr_array_add(table->benchmarks, benchmark);
	g_hash_table_insert(table->by_identity,
			    result_identity(outcome->benchmark, outcome->params), benchmark);
	return benchmark;
}

/* Iterations inside a process are not independent, so a run gives one value. */
static double value_of(const Measurement *measurement)
{
	g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));

	process_values_append(values, measurement);
	return values_median(values_of(values));
}

/* Adds the values of `after` to the head's own, which then say whether a count is exact. */
static void add_head_values(Outcome *head, const Measurement *after)
{
	Measurement *all = outcome_measurement(head, after->metric, after->unit, after->better);

	g_array_append_vals(all->values, after->values->data, after->values->len);
	all->is_side_figure = after->is_side_figure;
	all->exact =
		after->exact && (all->values->len < 2 || values_repeat(values_of(all->values)));
}

static void add_pair(PairedBenchmark *benchmark, const Outcome *base, const Outcome *head)
{
	for (guint i = 0; i < head->measurements->len; i++) {
		const Measurement *after = head->measurements->pdata[i];
		const Measurement *before = measurement_find(base->measurements, after->metric);

		if (!before || !g_str_equal(before->unit, after->unit))
			continue;
		add_head_values(benchmark->head, after);
		paired_run_add(benchmark->pairs, after->metric, value_of(before), value_of(after));
	}
}

static bool is_in_focus(const PairTable *table, const PairedBenchmark *benchmark,
			const char *metric)
{
	const PairFocus *focus = table->rules.focus;

	return !focus || (g_str_equal(focus->metric, metric) &&
			  pair_table_find(table, focus->benchmark, focus->params) == benchmark);
}

static bool gather_evidence(const PairTable *table, const PairedBenchmark *benchmark,
			    const char *metric, Evidence *evidence)
{
	const PairedValues *values = paired_run_values(benchmark->pairs, metric);
	const Measurement *head = measurement_find(benchmark->head->measurements, metric);

	if (!values || !is_in_focus(table, benchmark, metric))
		return false;

	const PairFocus *focus = table->rules.focus;
	Policy policy = policy_of(table->rules.thresholds, benchmark->head->benchmark, head);

	*evidence = (Evidence){ .before = values_of(values->before),
				.after = values_of(values->after),
				.tolerance = focus ? focus->tolerance : policy.tolerance,
				.better = policy.better,
				.exact = head->exact,
				.paired = true,
				.family_size = benchmark->pairs->family_size };
	return focus || policy.gates;
}

static const char *metric_at(const PairedBenchmark *benchmark, guint index)
{
	return ((const PairedValues *)benchmark->pairs->metrics->pdata[index])->metric;
}

/* The first round says how many rows there are. A count that repeats cannot raise a false alarm. */
static void share_error_rate(PairTable *table)
{
	Evidence evidence;

	for (guint i = 0; table->round_count == 1 && i < table->benchmarks->len; i++) {
		const PairedBenchmark *benchmark = table->benchmarks->pdata[i];

		for (guint j = 0; j < benchmark->pairs->metrics->len; j++)
			table->row_count += gather_evidence(table, benchmark,
							    metric_at(benchmark, j), &evidence) &&
					    !evidence.exact;
	}
	for (guint i = 0; i < table->benchmarks->len; i++)
		((PairedBenchmark *)table->benchmarks->pdata[i])->pairs->family_size =
			MAX(table->row_count, 1) * table->rules.table_count;
}

static void remove_decided(PairTable *table, GPtrArray *outcomes)
{
	for (guint i = 0; i < outcomes->len;) {
		const Outcome *outcome = outcomes->pdata[i];

		if (obtain(table, outcome)->is_decided && outcome->status == STATUS_OK)
			g_ptr_array_remove_index_fast(outcomes, i);
		else
			i++;
	}
}

void pair_table_add(PairTable *table, GPtrArray *base, GPtrArray *head)
{
	g_autoptr(GHashTable) partners = text_table_new();
	guint undecided_count = 0, paired_count = 0;

	remove_decided(table, head);
	remove_decided(table, base);
	for (guint i = 0; i < base->len; i++) {
		Outcome *outcome = base->pdata[i];

		if (outcome->status == STATUS_OK)
			g_hash_table_insert(partners,
					    result_identity(outcome->benchmark, outcome->params),
					    outcome);
	}
	for (guint i = 0; i < head->len; i++) {
		const Outcome *outcome = head->pdata[i];
		const Outcome *partner = look_up(partners, outcome->benchmark, outcome->params);

		/* Further rounds would not take back its failure. */
		if (outcome->status != STATUS_OK)
			obtain(table, outcome)->is_decided = true;
		else if (partner)
			add_pair(obtain(table, outcome), partner, outcome);
		paired_count += partner && outcome->status == STATUS_OK;
	}
	for (guint i = 0; i < table->benchmarks->len; i++)
		undecided_count += !((PairedBenchmark *)table->benchmarks->pdata[i])->is_decided;
	table->lacks_undecided = table->round_count && paired_count < undecided_count;
	table->round_count++;
	share_error_rate(table);
}

static bool has_only_decided_rows(const PairTable *table, const PairedBenchmark *benchmark)
{
	const Placement *placement = table->rules.focus ? table->rules.focus->placement : NULL;
	Evidence evidence;

	for (guint i = 0; i < benchmark->pairs->metrics->len; i++)
		if (gather_evidence(table, benchmark, metric_at(benchmark, i), &evidence) &&
		    !paired_is_decided(&evidence) &&
		    !(placement && paired_is_placed(&evidence, placement)))
			return false;
	return true;
}

bool pair_table_decide(PairTable *table)
{
	bool all = true;

	for (guint i = 0; i < table->benchmarks->len; i++) {
		PairedBenchmark *benchmark = table->benchmarks->pdata[i];

		benchmark->is_decided =
			benchmark->is_decided || has_only_decided_rows(table, benchmark);
		all &= benchmark->is_decided;
	}
	return all;
}

GStrv pair_table_list_undecided(const PairTable *table)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();

	for (guint i = 0; i < table->benchmarks->len; i++) {
		const PairedBenchmark *benchmark = table->benchmarks->pdata[i];

		if (!benchmark->is_decided)
			g_strv_builder_add(names, benchmark->head->benchmark);
	}
	return g_strv_builder_end(names);
}

bool pair_table_judge(const PairTable *table, const PairedBenchmark *benchmark, const char *metric,
		      Judgement *judgement)
{
	Evidence evidence;

	if (!gather_evidence(table, benchmark, metric, &evidence))
		return false;
	*judgement = verdict_judge(&evidence);
	return true;
}
