/* The search for a change's cause in two sets of profiles. docs/causes.md has the method. */
#pragma once

#include "core/model/source_diff.h"

typedef enum {
	LINE_CHANGE_UNKNOWN,
	LINE_UNCHANGED,
	LINE_CHANGED,
} LineChange;

/* It owns every field. Where the profiles cannot tell, all but `note` are empty. */
typedef struct {
	char *function;
	char *file;    /* NULL if unknown */
	uint32_t line; /* the head's; 0 if unknown */
	LineChange change;
	/* The cost of its changed lines, or else of the whole function, with what they call. */
	double before, after;
	char *spent_in; /* NULL, or the function that it calls in which most of the change lies */
	char *note;	/* NULL, or a sentence on why no more is known */
} Cause;

void cause_clear(Cause *cause);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cause, cause_clear)

typedef struct {
	const GPtrArray *sides[2]; /* of Profile, normalised; neither is empty */
	const char *column;	   /* which each of them has */
	const SourceDiff *diff;	   /* or NULL */
	bool rise;		   /* whether the cost rose */
	/* How far the metric says that it moved, in the column's unit; NAN if unknown. */
	double expected;
} CauseQuery;

Cause cause_search(const CauseQuery *query);

/* Whether one function holds the change so surely that more samples would name no other. */
bool cause_is_plain(const CauseQuery *query);
