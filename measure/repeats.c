#include "measure/repeats.h"

#include "analysis/suite_shift.h"
#include "collect/deadline.h"
#include "collect/results/result.h"
#include "core/base/text.h"

#define MOST_TRIES 3
/* Threads that wake each other seem to wait for up to 6% of a run on an idle machine. */
#define MOST_WAIT_SHARE 0.1
/* A shorter run is sampled too few times to tell. */
#define LEAST_CPU_NS (50 * NS_PER_MS)

static bool waited_for_core(const RunResult *run)
{
	return run->cpu_ns >= LEAST_CPU_NS && (double)(run->elapsed_ns - run->activity.wall_ns) >
						      MOST_WAIT_SHARE * (double)run->elapsed_ns;
}

/* By its first metric that is a time or a rate. */
static bool is_faster(const Outcome *outcome, const Outcome *than)
{
	for (guint i = 0; i < outcome->measurements->len; i++) {
		const Measurement *own = outcome->measurements->pdata[i];
		const Measurement *other = measurement_find(than->measurements, own->metric);
		int sign = slowdown_sign(own);

		if (sign && other)
			return sign * (measurement_median(own) - measurement_median(other)) < 0;
	}
	return false;
}

/* Of each benchmark that both runs have, `kept` gets the outcome that took less time. */
static void keep_faster(RunResult *kept, RunResult *other)
{
	g_autoptr(GHashTable) places = text_table_new();

	for (guint i = 0; i < kept->outcomes->len; i++) {
		const Outcome *outcome = kept->outcomes->pdata[i];

		g_hash_table_insert(places, result_identity(outcome->benchmark, outcome->params),
				    &kept->outcomes->pdata[i]);
	}
	for (guint i = 0; i < other->outcomes->len; i++) {
		Outcome *outcome = other->outcomes->pdata[i];
		g_autofree char *identity = result_identity(outcome->benchmark, outcome->params);
		Outcome **place = g_hash_table_lookup(places, identity);

		/* A benchmark that fails now and then has failed. */
		if (place && (*place)->status == STATUS_OK &&
		    (outcome->status != STATUS_OK || is_faster(outcome, *place))) {
			other->outcomes->pdata[i] = *place;
			*place = outcome;
		}
	}
}

static bool has_waited(const RunResult results[SIDE_COUNT])
{
	return waited_for_core(&results[BASE]) || waited_for_core(&results[HEAD]);
}

/*
 * Both sides run each time, or one would have the edge. A short wait goes unseen, so waits in the
 * pair before count too.
 */
bool repeats_run(Repeats *repeats, TrialPair *trials, const RunRequest *request, int first,
		 RunResult results[SIDE_COUNT], GError **error)
{
	bool is_busy = repeats->last_pair_waited || has_waited(results), is_going = true;

	repeats->last_pair_waited = has_waited(results);
	repeats->count += is_busy;
	for (int tries = 1; is_going && is_busy && tries < MOST_TRIES && pair_is_whole(results);
	     tries++) {
		RunResult again[SIDE_COUNT] = { 0 };

		is_going =
			trial_pair_run(trials, request, (first + tries) % SIDE_COUNT, again, error);
		repeats->last_pair_waited |= has_waited(again);

		bool counts = is_going && pair_is_whole(again);
		for (int side = 0; side < SIDE_COUNT; side++) {
			if (counts)
				keep_faster(&results[side], &again[side]);
			results[side].failure = g_steal_pointer(&again[side].failure);
			run_result_clear(&again[side]);
		}
	}
	return is_going;
}
