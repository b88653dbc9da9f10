#include "measure/profiling.h"

#include <unistd.h>

#include "analysis/cause_search.h"
#include "collect/collect.h"
#include "collect/deadline.h"
#include "collect/sampler.h"
#include "core/base/text.h"
#include "core/model/transform.h"

/*
 * Over the square of a relative change, the samples a side at which it is eight standard errors in
 * a function that is half of the work.
 */
#define SAMPLES_FOR_UNIT_CHANGE 42
/* From here on, sampling stops if the cause is plain. Fewer might not tell its line. */
#define FEWEST_PLAIN_SAMPLES 2500
#define FASTEST_HZ 3989
/* One run's profile can be skewed by a neighbour, however many samples it has. */
#define FEWEST_RUNS 5
#define MOST_RUNS 40
/* Naming a profile's frames can take longer than a short command, so several runs share one. */
#define LONGEST_BATCH_NS (0.3 * NS_PER_SECOND)
#define BATCHES 8
#define WAIT_SAMPLES_PER_RUN 30
/* A side that ends before its first sample has no profile to compare. */
#define FEWEST_SAMPLES_PER_RUN 5
/* They come faster than they can be read, so a run's must fit in a ring. */
#define FAULT_SAMPLES_PER_RUN 600
#define FAULT_RUNS 2
/* For each kind of profile. Each side gets one all the same, and a few while the limit allows. */
#define BUDGET_NS (15 * NS_PER_SECOND)
#define LIMIT_NS (60 * NS_PER_SECOND)
#define FEW_RUNS 3

/* What the rows that moved call for. */
typedef struct {
	const Bench *bench;
	GPtrArray *benchmarks;	   /* their names */
	double least_change;	   /* of those that running explains; 0 if there are none */
	double least_wait_ns;	   /* of those that waiting does; the same */
	double least_wall_ns;	   /* of either side of those */
	double max_rss_bytes;	   /* the larger side's, if that moved */
	double cpu_ns[SIDE_COUNT]; /* of the command, or 0 */
} Needs;

static void needs_clear(Needs *needs)
{
	g_ptr_array_unref(needs->benchmarks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Needs, needs_clear)

static Needs needs_of(const TrialPair *trials)
{
	return (Needs){ .bench = trial_job(trials->sides[HEAD])->bench,
			.benchmarks = g_ptr_array_new() };
}

static void keep_least(double *least, double value)
{
	if (value > 0 && (*least == 0 || value < *least))
		*least = value;
}

/* The ratio of two such means is that of the pairs. */
static double geometric_mean(const GArray *values)
{
	g_autofree double *logarithms = values_scaled(values_of(values), true);

	return values->len && values_are_positive(values_of(values))
		       ? exp(values_mean((Values){ logarithms, values->len }))
		       : 0;
}

static void add_need(Needs *needs, const MetricMove *move, const PairedBenchmark *benchmark)
{
	const Judgement *judgement = &move->judgement;
	const PairedValues *cpu = paired_run_values(benchmark->pairs, METRIC_CPU);

	if (g_str_equal(move->metric->metric, METRIC_MAX_RSS)) {
		needs->max_rss_bytes = fmax(judgement->before, judgement->after);
	} else if (move->is_waiting) {
		keep_least(&needs->least_wait_ns, fabs(judgement->after - judgement->before));
		keep_least(&needs->least_wall_ns, fmin(judgement->before, judgement->after));
	} else if (!measurement_is_memory(move->metric)) {
		keep_least(&needs->least_change, fmin(fabs(judgement->change), 1));
	}
	if (!text_is_among(benchmark->head->benchmark, needs->benchmarks))
		g_ptr_array_add(needs->benchmarks, benchmark->head->benchmark);
	/* The profile of a server, or of another command, is not of what was timed. */
	if (cpu && !needs->bench->pid_file && !needs->bench->profile_command &&
	    !bench_has_results(needs->bench)) {
		needs->cpu_ns[BASE] = geometric_mean(cpu->before);
		needs->cpu_ns[HEAD] = geometric_mean(cpu->after);
	}
}

/* One kind of profile, being taken of both sides. */
typedef struct {
	TrialPair *trials;
	RunRequest request;
	double cpu_ns[SIDE_COUNT]; /* the levels to scale to, or 0 */
	bool is_optional;	   /* it was not configured, so a failure is not the benchmark's */
	double samples;		   /* that the head's runs gave */
	bool is_refused;
	GPtrArray *levelled[SIDE_COUNT]; /* borrows the profiles that were so scaled; or NULL */
} Series;

/*
 * A profiled run meets a faster or slower machine than the last, by more than most changes. So its
 * profile gives the shares, and the pairs the total, less what the sampler could not see.
 */
static bool level(Profile *profile, double cpu_ns, GError **error)
{
	Quality quality = profile_quality(profile);
	double seen = quality.coverage / (1 - (isfinite(quality.lost) ? quality.lost : 0));

	return !(cpu_ns > 0 && isfinite(seen)) ||
	       profile_scale_to(profile, cpu_ns * fmin(seen, 1), error);
}

static bool take_in(Series *series, int side, const RunResult *result, GError **error)
{
	double fewest = INFINITY;

	for (guint i = 0; i < result->outcomes->len; i++) {
		const GPtrArray *profiles = ((Outcome *)result->outcomes->pdata[i])->profiles;

		for (guint j = 0; j < profiles->len; j++) {
			const NamedProfile *named = profiles->pdata[j];
			ColumnId id;

			if (profile_find_column(named->profile, "samples", &id))
				fewest = fmin(fewest,
					      (double)profile_column(named->profile, id)->total);
			if (!series->levelled[side] || !g_str_equal(named->name, METRIC_CPU))
				continue;
			if (!level(named->profile, series->cpu_ns[side], error))
				return false;
			g_ptr_array_add(series->levelled[side], named->profile);
		}
	}
	series->samples += side == HEAD ? fewest : 0;
	return true;
}

static bool profile_side(Series *series, int side, GError **error)
{
	Trial *trial = series->trials->sides[side];
	g_auto(RunResult) result = { 0 };

	if (!trial_pair_set_up(series->trials, side, error))
		return false;
	series->is_refused |= trial_failure(trial) != NULL;
	if (series->is_refused)
		return true;
	if (!trial_run(trial, &series->request, &result, error))
		return false;
	if (result.failure && series->is_optional) {
		report(series->trials->reporter, REPORT_WARNING,
		       "%s: the change is not explained: %s", trial_job(trial)->bench->name,
		       result.failure->message);
		series->is_refused = true;
		return true;
	}
	if (!take_in(series, side, &result, error))
		return false;
	trial_keep(trial, RUN_PROFILED, &result);
	return true;
}

static bool has_plain_cause(const Series *series)
{
	const GPtrArray *before = series->levelled[BASE], *after = series->levelled[HEAD];

	return before && series->samples >= FEWEST_PLAIN_SAMPLES &&
	       MIN(before->len, after->len) >= FEW_RUNS &&
	       cause_is_plain(&(CauseQuery){ { before, after },
					     profile_main_column(after->pdata[0])->name,
					     NULL,
					     series->cpu_ns[HEAD] > series->cpu_ns[BASE],
					     fabs(series->cpu_ns[HEAD] - series->cpu_ns[BASE]) });
}

/* In turns, until there are that many runs and samples or a plain cause, or the time is up. */
static bool take_series(Series *series, int runs, double samples, GError **error)
{
	int64_t start_ns = monotonic_now_ns();

	for (int done = 0; !series->is_refused && done < MOST_RUNS; done++) {
		if (done &&
		    (monotonic_now_ns() - start_ns > (done < FEW_RUNS ? LIMIT_NS : BUDGET_NS) ||
		     (done >= runs && series->samples >= samples) || has_plain_cause(series)))
			break;
		for (int turn = 0; turn < SIDE_COUNT; turn++)
			if (!profile_side(series, (done + turn) % SIDE_COUNT, error))
				return false;
	}
	return true;
}

static bool has_own_sampler(const Bench *bench)
{
	return g_str_equal(bench->collector, COLLECTOR_NATIVE) ||
	       g_str_equal(bench->collector, COLLECTOR_PTRACE);
}

/* A rate that the user chose stands. */
static int choose_rate(const Bench *bench, double wanted_hz, int usual_hz, int most_hz)
{
	return bench->frequency_hz || !(wanted_hz > usual_hz) || !isfinite(wanted_hz)
		       ? 0
		       : (int)fmin(wanted_hz, most_hz) | 1;
}

static int choose_batch(const Bench *bench, double samples, int rate_hz, double cpu_ns)
{
	double runs = samples / BATCHES / (rate_hz * cpu_ns / NS_PER_SECOND);

	/* Each run must be prepared, and only our own sampler adds runs up. */
	if (bench->prepare || !has_own_sampler(bench) || !(cpu_ns > 0))
		return 1;
	return (int)fmax(fmin(ceil(runs), LONGEST_BATCH_NS / cpu_ns), 1);
}

static bool explain_running(Profiling *head, Series series, const Needs *needs, GError **error)
{
	const Bench *bench = needs->bench;
	double samples = SAMPLES_FOR_UNIT_CHANGE / pow(needs->least_change, 2);
	g_autoptr(GPtrArray) before = g_ptr_array_new(), after = g_ptr_array_new();

	if (head->cpu_ns == 0)
		head->cpu_ns = needs->cpu_ns[HEAD];
	if (needs->cpu_ns[HEAD] > 0) {
		series.cpu_ns[HEAD] = head->cpu_ns;
		series.cpu_ns[BASE] = head->cpu_ns * needs->cpu_ns[BASE] / needs->cpu_ns[HEAD];
		series.levelled[BASE] = before;
		series.levelled[HEAD] = after;
	}
	if (bench->wall && has_own_sampler(bench))
		series.request.sampling.event = SAMPLED_CPU;
	if (g_str_equal(bench->collector, COLLECTOR_NATIVE))
		series.request.sampling.frequency_hz = choose_rate(
			bench, samples / FEWEST_RUNS / needs->cpu_ns[HEAD] * NS_PER_SECOND,
			SAMPLER_CPU_HZ, FASTEST_HZ);

	int rate_hz = MAX(series.request.sampling.frequency_hz, bench->frequency_hz);
	series.request.sampling.runs = choose_batch(
		bench, samples, rate_hz ? rate_hz : SAMPLER_CPU_HZ, needs->cpu_ns[HEAD]);
	series.is_optional = series.request.sampling.event != SAMPLED_AS_CONFIGURED;
	return take_series(&series, FEWEST_RUNS, samples, error);
}

static bool explain_waiting(Series series, const Needs *needs, GError **error)
{
	const Bench *bench = needs->bench;
	double for_change_hz = WAIT_SAMPLES_PER_RUN / needs->least_wait_ns * NS_PER_SECOND;
	double for_shorter_hz = FEWEST_SAMPLES_PER_RUN / needs->least_wall_ns * NS_PER_SECOND;

	series.is_optional = !bench->wall;
	series.request.sampling.event = bench->wall ? SAMPLED_AS_CONFIGURED : SAMPLED_WALL;
	if (has_own_sampler(bench))
		series.request.sampling.frequency_hz = choose_rate(
			bench, fmax(fmin(for_change_hz, SAMPLER_CPU_HZ), for_shorter_hz),
			SAMPLER_WALL_HZ, FASTEST_HZ);
	return g_str_equal(bench->collector, COLLECTOR_NONE) ||
	       take_series(&series, FEWEST_RUNS, 0, error);
}

static bool explain_memory(Series series, const Needs *needs, GError **error)
{
	double pages = needs->max_rss_bytes / (double)sysconf(_SC_PAGESIZE);

	series.is_optional = true;
	/* An odd period does not keep step with blocks of 2^n pages. */
	series.request.sampling =
		(SampledRun){ .event = SAMPLED_FAULTS,
			      .fault_period = (int)(pages / FAULT_SAMPLES_PER_RUN) | 1 };
	/* The peak is the command's, and not its server's. */
	return !g_str_equal(needs->bench->collector, COLLECTOR_NATIVE) || needs->bench->pid_file ||
	       take_series(&series, FAULT_RUNS, 0, error);
}

static bool meet(Profiling *head, TrialPair *trials, Needs *needs, bool needs_base, GError **error)
{
	Series series = { .trials = trials, .request.kind = RUN_PROFILED }, usual = series;
	bool has_moved = needs->benchmarks->len > 0, had_usual = head->has_usual;

	/* Every benchmark gets its usual profile, whatever moved. */
	if ((needs->least_change == 0 || needs->bench->wall || bench_has_results(needs->bench)) &&
	    ((!had_usual && !profile_side(&usual, HEAD, error)) ||
	     ((needs_base || has_moved) && !profile_side(&usual, BASE, error))))
		return false;
	head->has_usual = true;
	g_ptr_array_add(needs->benchmarks, NULL);
	if (bench_has_results(needs->bench))
		series.request.benchmarks = (const char *const *)needs->benchmarks->pdata;
	return (needs->least_change == 0 || explain_running(head, series, needs, error)) &&
	       (needs->least_wait_ns == 0 || explain_waiting(series, needs, error)) &&
	       (needs->max_rss_bytes == 0 || explain_memory(series, needs, error));
}

bool profiling_explain(Profiling *head, TrialPair *trials, const PairTable *verdicts,
		       bool needs_base, GError **error)
{
	g_auto(Needs) needs = needs_of(trials);

	/* A collector that counts gave its profiles with its numbers. */
	if (!bench_is_profiled(needs.bench) || bench_is_exact(needs.bench))
		return true;
	for (guint i = 0; i < verdicts->benchmarks->len; i++) {
		const PairedBenchmark *benchmark = verdicts->benchmarks->pdata[i];

		for (guint j = 0; j < benchmark->head->measurements->len; j++) {
			const Measurement *metric = benchmark->head->measurements->pdata[j];
			Judgement judgement;

			if (!pair_table_judge(verdicts, benchmark, metric->metric, &judgement) ||
			    !judgement.moved)
				continue;

			MetricMove move = move_of_pairs(metric, judgement, benchmark->pairs);
			add_need(&needs, &move, benchmark);
		}
	}
	return meet(head, trials, &needs, needs_base, error);
}

bool profiling_explain_move(TrialPair *trials, const MetricMove *move,
			    const PairedBenchmark *benchmark, GError **error)
{
	g_auto(Needs) needs = needs_of(trials);

	add_need(&needs, move, benchmark);
	return meet(&(Profiling){ 0 }, trials, &needs, true, error);
}
