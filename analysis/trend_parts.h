/* The stages in making a trend. Private to analysis/. */
#pragma once

#include "analysis/trend.h"

/* Pairs further apart than this many revisions say nothing of a trend. */
#define FURTHEST_PAIR 30

/* A trend's points that have values. */
typedef struct {
	const Window *window;
	Trend *trend;
	Point **points;
	guint count;
	GArray *steps; /* all that are found, the margins' too */
} TrendWork;

/* Where a point's link starts, if that is on the main line and near. */
typedef struct {
	const Entry *entry; /* NULL if the base is not in the site */
	int position;	    /* of the base, or of the last entry before it; -1 if there is none */
} LinkStart;

bool link_find_start(const Window *window, const Point *point, const Link *link, LinkStart *start);

/* A step at `points[index]` whose cause lies between those two points. */
Step step_between(const TrendWork *work, StepKind kind, guint base, guint index, guint head);
/* The same for what a link of `points[index]` spans. */
Step step_of_link(const TrendWork *work, StepKind kind, guint index, const Link *link);
/* Gives the step its verdict, and adds it. */
void step_add(const TrendWork *work, Step step);

void find_paired_steps(const TrendWork *work);
void find_unpaired_steps(const TrendWork *work);
/* Comes after the others. */
void find_creep(const TrendWork *work);
/* Sets each point's value, once the steps are known. */
void chain_values(const TrendWork *work);

/* Comes after the steps that are shown have been chosen. */
void find_jumps_at_edges(const TrendWork *work);

/* The first point after `first` that starts other work, or the count. */
guint find_workload_end(const TrendWork *work, guint first);
