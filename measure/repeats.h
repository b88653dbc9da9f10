/*
 * A harness times itself by the clock, so each wait for a core adds to one of its figures. Such
 * waits come in bursts and never take time away, so the least of a few runs is close to a run
 * without any.
 */
#pragma once

#include "measure/trial_pair.h"

/* Of one comparison. Start from zeros. */
typedef struct {
	guint count; /* of the pairs that ran again */
	bool last_pair_waited;
} Repeats;

/*
 * If the machine is busy, runs the pair that gave `results` again, which then have each benchmark's
 * fastest outcome on each side, or a failure. The side `first` went first.
 */
bool repeats_run(Repeats *repeats, TrialPair *trials, const RunRequest *request, int first,
		 RunResult results[SIDE_COUNT], GError **error);
