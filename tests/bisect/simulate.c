/*
 * Bisects seeded histories. Its one optional argument is a file of timings, one a line, in order.
 */
#include <stdio.h>

#include "core/base/file.h"
#include "tests/bisect/history.h"

#define HISTORIES 1000
#define BROKEN_SHARE 0.1
#define STEP 1.2

typedef struct {
	guint wrong, narrowest, builds, runs;
} Tally;

static GArray *read_noise(const char *path)
{
	g_autoptr(GBytes) text = file_read(path, NULL);
	GArray *timings = g_array_new(false, false, sizeof(double));
	Span rest = text ? span_of_bytes(text) : SPAN(""), line;
	double value;

	while (span_next_line(&rest, &line))
		if (span_to_double(line, &value))
			g_array_append_val(timings, value);
	return timings;
}

static void try_history(guint32 seed, Values noise, double step, Tally *tally)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	guint culprit = (guint)g_rand_int_range(random, 1, LENGTH);
	guint from = culprit - 1, to = culprit;
	Past past = past_flat();

	past.noise = noise;
	past.moment = (guint)g_rand_int_range(random, 0, (gint32)noise.count);
	past_step(&past, culprit, step);
	for (guint i = 1; i < LENGTH - 1; i++)
		if (g_rand_double(random) < BROKEN_SHARE)
			past.kinds[i] = PROBE_BROKEN;
	while (past.kinds[from] == PROBE_BROKEN)
		from--;
	while (past.kinds[to] == PROBE_BROKEN)
		to++;

	g_autoptr(Bisection) result = past_search(&past);
	bool is_wrong = false;

	for (guint i = 0; i < result->findings->len; i++) {
		const Finding *found = bisection_finding(result, i);

		is_wrong |= found->kind == FINDING_STEP &&
			    (step == 1 || culprit <= found->from || culprit > found->to);
		tally->narrowest +=
			result->findings->len == 1 && found->from == from && found->to == to;
	}
	tally->wrong += is_wrong;
	tally->builds += past.build_count;
	tally->runs += past.run_count;
}

static Tally try_histories(Values noise, double step)
{
	Tally tally = { 0 };

	for (guint32 seed = 0; seed < HISTORIES; seed++)
		try_history(seed, noise, step, &tally);
	return tally;
}

static guint most_exact_builds(void)
{
	guint most = 0;

	for (guint culprit = 1; culprit < LENGTH; culprit++) {
		Past past = past_flat();

		past_step(&past, culprit, STEP);
		bisection_free(past_search(&past));
		most = MAX(most, past.build_count);
	}
	return most;
}

static void print_row(const char *figure, double measured, const char *target)
{
	printf("%-52s %8.1f  %s\n", figure, measured, target);
}

int main(int argc, char **argv)
{
	g_autoptr(GArray) noise = argc > 1 ? read_noise(argv[1]) : make_up_noise(1, 0.16, 4000);

	if (!noise->len) {
		fputs("the file holds no timings\n", stderr);
		return 1;
	}

	Tally stepped = try_histories(values_of(noise), STEP);
	Tally flat = try_histories(values_of(noise), 1);

	printf("%d histories of %d commits, 10%% broken, a 20%% step, %s noise\n", HISTORIES,
	       LENGTH, argc > 1 ? "replayed" : "made-up");
	print_row("name a wrong commit or range, %", 100.0 * stepped.wrong / HISTORIES,
		  "at most 1");
	print_row("end on the culprit or the smallest range, %",
		  100.0 * stepped.narrowest / HISTORIES, "at least 90");
	print_row("builds, mean", (double)stepped.builds / HISTORIES, "");
	print_row("runs, mean", (double)stepped.runs / HISTORIES, "");
	print_row("without the step: name a commit or range, %", 100.0 * flat.wrong / HISTORIES,
		  "");
	print_row("exact metric, nothing broken: builds, most", most_exact_builds(),
		  "at most log2(200) + 3 = 10.6");
	return 0;
}
