/* Narrows one change down to a commit, by comparing pairs of commits. Private to the bisection. */
#pragma once

#include "measure/bisect/bisection.h"

typedef struct {
	const BisectProblem *problem;
	Bisection *bisection;
	GArray *changes_seen; /* of Interval: any comparison's, if it went beyond the threshold */
	bool is_relative;     /* sizes are logarithms of ratios, and otherwise differences */
	double deviation;     /* of the size that one pair of the two ends gave */
} Search;

/* Asks the problem, and notes what that showed of both commits. */
bool search_compare(Search *search, const Question *question, Judgement *judgement, GError **error);

/* The same, but only until it is clear whether the interval holds a change of that size, or none.
 */
bool search_place(Search *search, Interval interval, double size, Judgement *part, GError **error);

/* The signed size of a change; NAN if either commit has no value. */
double search_size_of(const Search *search, const Judgement *judgement);

/* Half the size of its interval. */
double search_margin_of(const Search *search, const Judgement *judgement);

/* Takes a finding that holds a real change, and makes it as narrow as it can be. */
bool search_narrow(Search *search, Finding *finding, GError **error);
