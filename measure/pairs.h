/*
 * The one loop that measures two revisions in pairs until the pairs decide, for `run`,
 * `compare --run` and `bisect`. docs/pairs.md has the method.
 */
#pragma once

#include "measure/interference.h"
#include "measure/pair_table.h"
#include "measure/trial_pair.h"

/* How the sides of one comparison ran, for those between them to go by. Start from zeros. */
typedef struct {
	bool is_set;
	const char *objection; /* to running together, or NULL */
	Interference interference;
} Precedent;

typedef struct {
	RunKind kind;
	PairRules rules;
	guint most_pairs;      /* 0 for as many as the test allows */
	bool leaves_no_values; /* in the trials, which then keep only a failure */
	bool is_brief;	       /* one run alone is enough to choose by */
	/* May be NULL. Pairs that only place a change follow it; any others set it. */
	Precedent *precedent;
} PairPlan;

/*
 * Measures until every row is decided, or as the benchmark's own `pairs` and `time-budget` say.
 * Runs alone are kept in the trials. The pairs end early if a side fails.
 */
PairTable *pairs_measure(TrialPair *trials, const PairPlan *plan, GError **error);
