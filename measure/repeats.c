#include "measure/repeats.h"

#include "analysis/suite_shift.h"
#include "collect/deadline.h"
#include "collect/results/result.h"
#include "core/base/text.h"

/* Threads that wake each other seem to wait for up to 6% of a run on an idle machine. */
#define MOST_WAIT_SHARE 0.1
/* A shorter run is sampled too few times to tell. */
#define LEAST_CPU_NS (50 * NS_PER_MS)

bool run_waited_for_core(const RunResult *run)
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

void run_keep_faster(RunResult *kept, RunResult *other)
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
