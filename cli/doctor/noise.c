#include "cli/doctor/noise.h"

#include <time.h>

#include "collect/collect.h"
#include "collect/range/recipe.h"
#include "compare/verdict.h"
#include "core/base/escape.h"
#include "core/base/interrupt.h"
#include "core/model/unit.h"

/* Larger than a core's own caches, so that the work feels its neighbours as a real program does. */
#define TABLE_WORDS ((size_t)1 << 20)
#define WORK_STEPS 400000

static double read_clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void do_fixed_work(volatile uint64_t *table)
{
	uint64_t state = 1;

	for (int step = 0; step < WORK_STEPS; step++) {
		/* Knuth's MMIX generator. */
		state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
		state ^= table[(state >> 40) % TABLE_WORDS]++;
	}
}

static Outcome *time_fixed_work(int runs)
{
	Outcome *outcome = outcome_new("fixed work");
	uint64_t *table = g_new0(uint64_t, TABLE_WORDS);
	Measurement *wall =
		outcome_measurement(outcome, METRIC_WALL, UNIT_NANOSECONDS, BETTER_LOWER);
	Measurement *cpu = outcome_measurement(outcome, METRIC_CPU, UNIT_NANOSECONDS, BETTER_LOWER);

	for (int run = 0; run < runs && !interrupt_signal(); run++) {
		double wall_ns = read_clock_ns(CLOCK_MONOTONIC);
		double cpu_ns = read_clock_ns(CLOCK_THREAD_CPUTIME_ID);

		do_fixed_work(table);
		measurement_add(cpu, read_clock_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_ns);
		measurement_add(wall, read_clock_ns(CLOCK_MONOTONIC) - wall_ns);
	}
	g_free(table);
	return outcome;
}

static Outcome *time_command(const char *const *command, int runs, const Reporter *reporter,
			     GError **error)
{
	const CollectOptions options = { .workload = { .arguments = command,
						       .output = OUTPUT_HIDDEN },
					 .collector = COLLECTOR_NONE,
					 .runs = runs };
	g_autoptr(Outcome) outcome = collect_measure(&options, reporter, error);

	if (!outcome || outcome->status == STATUS_OK)
		return g_steal_pointer(&outcome);
	error_set(error, ERROR_FAILED, "%s %s; give a command that succeeds", outcome->command,
		  outcome->message);
	return NULL;
}

/* Without the first run, which is the warm-up. */
static Values counted_values(const Measurement *measurement)
{
	Values values = values_of(measurement->values);

	return (Values){ values.data + 1, values.count - 1 };
}

static void write_row(Output *out, const Measurement *measurement)
{
	Values values = counted_values(measurement);
	double median = values_median(values);
	g_autofree char *level = unit_format(median, measurement->unit);

	output_printf(out, "  %-5s %10s", measurement->metric, level);
	if (!values_are_positive(values)) {
		output_text(out, "  too short to tell; give the command more work\n");
		return;
	}
	output_printf(out, " %7.1f%% %13.1f%% %12u\n", 100 * values_spread(values) / median,
		      100 * verdict_detectable(values, VERDICT_DEFAULT_RUNS),
		      verdict_runs_needed(values, TOLERANCE_NOISY));
}

bool noise_report_write(Output *out, const char *const *command, int runs, const Reporter *reporter,
			GError **error)
{
	static const char *const metrics[] = { METRIC_WALL, METRIC_CPU };

	interrupt_catch();

	g_autoptr(Outcome) outcome = command[0] ? time_command(command, runs + 1, reporter, error)
						: time_fixed_work(runs + 1);
	if (!outcome || !interrupt_check(error))
		return false;

	g_autofree char *name = escape_printable_dup(outcome->benchmark);
	output_printf(out, "%d runs of %s\n\n  %-5s %10s %8s %14s  runs for %.0f%%\n", runs, name,
		      "", "median", "spread", "detectable", 100 * TOLERANCE_NOISY);
	for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++) {
		const Measurement *measurement =
			measurement_find(outcome->measurements, metrics[i]);

		if (measurement)
			write_row(out, measurement);
	}
	output_printf(
		out,
		"\n'compare --run' would catch the detectable change four times in five, with its "
		"%d\nruns a side. For smaller ones, raise --runs, or set 'collector = "
		"callgrind'.\n",
		VERDICT_DEFAULT_RUNS);
	return true;
}
