/*
 * Finds where a metric changed along a line of commits, through noise and broken builds. The
 * measuring is passed in, and equal answers give an equal search. docs/bisect.md has the method.
 */
#pragma once

#include "core/base/error.h"
#include "stats/paired.h"

typedef enum {
	PROBE_UNTRIED, /* the commit was not tried */
	PROBE_VALUE,
	PROBE_TIMEOUT, /* worse than any value */
	PROBE_BROKEN,  /* it says nothing of the metric */
} ProbeKind;

/* It is read only after a value has come, so `compare` may be the one to fill it in. */
typedef struct {
	Better better;
	Tolerance tolerance; /* ends that are closer than this do not differ */
} BisectMetric;

/* The commits after `from`, up to `to`. */
typedef struct {
	guint from, to;
} Interval;

/* Do the two ends of an interval differ? */
typedef struct {
	Interval interval;
	const Tolerance *tolerance; /* NULL for the metric's */
	guint most_pairs;	    /* 0 for as many as the test allows */
	const Placement
		*placement; /* NULL unless it need only be told on which side a change lies */
} Question;

/* Arrays have the older commit first. */
typedef struct {
	ProbeKind kinds[2];
	double levels[2];    /* of those that have a value */
	Judgement judgement; /* if both have */
	guint pair_count;    /* 0 if the values are exact */
} Answer;

typedef struct {
	guint count; /* of commits, at least 2: position 0 is the good end, and the last the bad */
	const BisectMetric *metric;
	/* An error ends the search. */
	bool (*compare)(const Question *question, Answer *answer, void *context, GError **error);
	void *context;
} BisectProblem;

typedef struct {
	ProbeKind kind;
	double level;
	guint run_count; /* in pairs */
} Probe;

/* NAN if it failed or was not tried. */
static inline double probe_level(const Probe *probe)
{
	return probe->kind == PROBE_VALUE ? probe->level : NAN;
}

typedef enum {
	FINDING_STEP,	    /* confirmed; any commits between its two are broken */
	FINDING_DRIFT,	    /* no one commit makes much of the change */
	FINDING_UNSETTLED,  /* noise hid the step */
	FINDING_UNSEARCHED, /* the search had found enough steps, or too many broken commits */
} FindingKind;

/* A change that was made after the commit `from`, and no later than `to`. */
typedef struct {
	FindingKind kind;
	guint from, to;
	Judgement judgement; /* its numbers are NAN if either commit timed out */
	bool is_minor;	     /* it is a small part of the change, beside a larger */
} Finding;

typedef enum {
	BISECT_CULPRIT,	   /* one commit */
	BISECT_RANGE,	   /* one change that could not be narrowed to a commit */
	BISECT_SEVERAL,	   /* more than one finding that is not minor */
	BISECT_DRIFT,	   /* a gradual change */
	BISECT_NO_CHANGE,  /* the ends were not shown to differ */
	BISECT_BROKEN_END, /* one of them cannot be measured */
} BisectOutcome;

typedef struct {
	BisectOutcome outcome;
	Judgement ends;
	GArray *findings; /* oldest first */
	Probe *probes;	  /* by position */
	guint count;
} Bisection;

Bisection *bisect_search(const BisectProblem *problem, GError **error);
void bisection_free(Bisection *bisection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bisection, bisection_free)

static inline const Finding *bisection_finding(const Bisection *bisection, guint index)
{
	return &g_array_index(bisection->findings, Finding, index);
}

/* "culprit", "range", "several-steps", "drift", "no-change" or "broken-end". */
const char *bisect_outcome_name(BisectOutcome outcome);
/* "step", "drift", "unsettled" or "unsearched". */
const char *finding_kind_name(FindingKind kind);

/* The only finding that is not minor, or NULL. */
const Finding *bisection_sole_finding(const Bisection *bisection);
