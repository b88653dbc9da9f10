/*
 * The test for values that were measured in pairs, and the rule for when to stop measuring them.
 * docs/pairs.md explains both. A verdict depends on its own row alone, so stored pairs give the
 * verdict at which their measuring stopped, whatever other rows are shown beside them.
 */
#pragma once

#include "stats/verdict.h"

/* With fewer pairs, only a count that repeats gets a verdict. */
#define PAIRED_FEWEST 5
#define PAIRED_FIRST_LOOK 6
#define PAIRED_MOST 160

/* Whether there are several values, and they agree as closely as an exact count's do. */
bool values_repeat(Values values);

/* `evidence` has as many values before as after, and at least one. */
Judgement paired_judge(const Evidence *evidence);

/*
 * Whether measuring may stop here. It is true only at the numbers of pairs for which the test's
 * level allows, so it can be asked after each pair.
 */
bool paired_is_decided(const Evidence *evidence);

/* The sides are expected to differ either by nothing or by `change`, as in a bisection. */
typedef struct {
	double change;
	double deviation; /* of one pair's difference */
	bool logarithmic; /* both are of logarithms */
} Placement;

/* Whether the pairs so far tell which, with odds of 100 to 1. It can be asked after each pair. */
bool paired_is_placed(const Evidence *evidence, const Placement *placement);
