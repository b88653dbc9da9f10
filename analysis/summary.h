/*
 * One number for each metric of each series of a revision: all that trends and the history behind a
 * verdict need of it. A wide revision's summary is also kept in the site, since reading it costs a
 * hundredth of reading the runs.
 */
#pragma once

#include "analysis/names.h"
#include "stats/verdict.h"

/* What measuring in pairs against one base showed. */
typedef struct link Link;
struct link {
	const char *base; /* a revision's id */
	guint distance;	  /* in commits; 0 if unknown */
	double before, after;
	LogRatio ratio; /* NAN unless both sides are above 0 */
	bool moved;
	Verdict verdict;
	const Link *next;
};

typedef struct {
	const Series *series;
	const Measurement *metric; /* NULL if the series failed, or has only profiles */
} LevelKey;

/* How a value came about. Levels without links share one where they can, as a suite has thousands.
 */
typedef struct {
	const Run *conditions;
	const Link *links;
	float contention;
	guint8 status; /* a Status */
	bool has_profiles;
} LevelContext;

typedef struct {
	double value; /* the median over the newest run's processes; NAN without a metric */
	const LevelContext *context;
} Level;

typedef struct {
	/* By series, and within one the headline first. */
	const LevelKey *keys;
	Level *levels;
	guint count;

	/* Private. Neighbouring revisions mostly have the same keys, and then share them. */
	GArray *key_array, *first_by_series;
	GPtrArray *contexts;
	Link *links;
	GStringChunk *bases;
} Summary;

/* `runs` are ordered as an entry's, and `rules` are of ThresholdRule. */
GBytes *summary_encode(const GPtrArray *runs, const GArray *rules);

/* Decodes one summary after another. */
typedef struct summary_reader SummaryReader;

/* Borrows `names`. */
SummaryReader *summary_reader_new(Names *names);
void summary_reader_free(SummaryReader *reader);
/* NULL if the bytes are no summary. */
Summary *summary_decode(SummaryReader *reader, GBytes *bytes);
void summary_free(Summary *summary);

/* The index of the first level of `series`, or `count` if it has none. */
guint summary_find_series(const Summary *summary, const Series *series);
/* The level with the metric and unit of `like`, or NULL. */
const Level *summary_find(const Summary *summary, const Series *series, const Measurement *like);

static inline const Measurement *summary_metric(const Summary *summary, const Level *level)
{
	return summary->keys[level - summary->levels].metric;
}

bool metrics_are_alike(const Measurement *a, const Measurement *b);
