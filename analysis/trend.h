/* One metric of one series along a window: its points, and the steps between them. */
#pragma once

#include "analysis/row.h"
#include "analysis/window.h"

typedef struct {
	const Entry *entry;
	const Level *level;
	const Measurement *metric; /* as this revision has it; NULL if it failed */
	const Link *link;    /* its pairs with the last point that has a value, or a later commit */
	double raw;	     /* as its job measured it; NAN if it failed */
	double value;	     /* chained from its neighbours where pairs join them; else raw */
	float middle, noise; /* the noise band's; NAN until trend_add_band(), or without one */
	guint position;
	/* Since that point. */
	bool new_workload : 1, new_machine : 1, new_toolchain : 1;
	bool is_joined : 1; /* the pairs are with that very point, so no commit between is unjudged
			     */
	bool starts_level : 1; /* a step leads to it */
	bool is_chained : 1;   /* its value follows from that point's */
} Point;

typedef enum {
	STEP_BETWEEN_JOBS, /* the level of separate jobs' numbers moved, and held */
	STEP_EXACT,
	STEP_PAIRED,
	STEP_CREEP, /* many commits added up, each too small to show */
} StepKind;

/* "jobs", "exact", "paired" or "creep". */
const char *step_kind_name(StepKind kind);

/* A change point. It lasts as long as the analysis. */
typedef struct {
	const Series *series;
	const Measurement *metric;
	StepKind kind;
	/* Its cause comes after the base, and no later than the head. */
	const char *base_id;
	const Entry *base, *head; /* a paired base need not be in the site, and is then NULL */
	guint base_position, head_position; /* for such a base, of the last entry before it */
	int unmeasured;			    /* as gap_count() gives it */
	const Entry *entry;		    /* where it most likely is */
	guint position;
	guint from, to; /* indexes of the points on either side of that, in its trend */
	double before, after, noise;
	Verdict verdict; /* inconclusive if something else can account for it */
	OtherCause other_cause;
	bool machine_changed;
	bool has_held;	       /* enough points follow it to make a level */
	double suite_slowdown; /* as a logarithm */
} Step;

static inline double step_change(const Step *step)
{
	return (step->after - step->before) / fabs(step->before);
}

typedef struct {
	const Series *series;
	const Measurement *metric;
	GArray *points; /* oldest first; those shown are from `first_shown` up to `end_shown` */
	guint first_shown, end_shown;
	bool is_chained;     /* some value is not the raw one */
	GArray *steps;	     /* those shown, in order */
	GArray *suite_steps; /* those that the whole suite made, the window's margins included */
	/* Steps shown that lie too near an end of the series to be sure, and have no numbers yet.
	 */
	GArray *jumps;
	GArray *chain; /* private: what pairs made of the values, or NULL */
} Trend;

Trend *trend_new(const Window *window, const Series *series, const Measurement *metric);
void trend_free(Trend *trend);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trend, trend_free)

/* Points are nearly all of a trend's memory, and a wide suite's would be half a million. */
void trend_drop_points(Trend *trend);
/*
 * A trend without steps. It has the points of `whole`, dropped or not, that `window` shows, and the
 * last value before those. `window` shows no more than that of `whole` did.
 */
Trend *trend_excerpt(const Trend *whole, const Window *window);

/* Works out how noisy the points are that are shown and not chained. */
void trend_add_band(Trend *trend);

static inline Point *trend_point(const Trend *trend, guint index)
{
	return &g_array_index(trend->points, Point, index);
}

/* The newest point shown that has a value, or NULL. */
const Point *trend_latest(const Trend *trend);
