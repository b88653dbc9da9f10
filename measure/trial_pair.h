/* Sets up the two sides of a comparison so that neither gets in the other's way. */
#pragma once

#include "measure/trial.h"

enum {
	BASE,
	HEAD,
	SIDE_COUNT
};

/* Two trials of one job. Set `sides` and `reporter`, and leave the rest zero. */
typedef struct {
	Trial *sides[SIDE_COUNT];
	const Reporter *reporter;
	bool is_started;
	bool is_exclusive; /* only one side may be set up at a time */
} TrialPair;

/* Whether either side has failed. */
bool trial_pair_has_failed(const TrialPair *trials);
/* Settles `is_exclusive`, which may take setting up both sides. Only the first call does anything.
 */
bool trial_pair_start(TrialPair *trials, GError **error);
/* Sets up one side, and tears the other down first if they cannot both be. */
bool trial_pair_set_up(TrialPair *trials, int side, GError **error);

/* Runs one side and then, unless that fails, the other. */
bool trial_pair_run(TrialPair *trials, const RunRequest *request, int first,
		    RunResult results[SIDE_COUNT], GError **error);
/* Whether both sides ran, and succeeded. */
bool pair_is_whole(const RunResult results[SIDE_COUNT]);
