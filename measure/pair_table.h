/* The pairs of values so far, by benchmark, and which benchmarks they have decided. */
#pragma once

#include "core/model/outcome.h"
#include "stats/paired.h"

/* Narrows the question to one row, as a bisection does. */
typedef struct {
	const char *benchmark;
	const GArray *params;
	const char *metric;
	Tolerance tolerance;
	const Placement *placement; /* or NULL */
} PairFocus;

/* Everything is borrowed. */
typedef struct {
	const GArray *thresholds; /* of ThresholdRule */
	guint table_count;	  /* how many tables share one comparison's error rate */
	const PairFocus *focus;	  /* or NULL */
} PairRules;

typedef struct {
	Outcome *
		head; /* its name and parameters, and every value that the head gave in the pairs */
	PairedRun *pairs; /* its base is left for the caller to name */
	bool is_decided;
} PairedBenchmark;

typedef struct {
	GPtrArray *benchmarks; /* of PairedBenchmark */
	PairingMode mode;
	guint round_count;
	bool lacks_undecided; /* the last round left out a benchmark that is undecided */

	/* Private. */
	PairRules rules;
	GHashTable *by_identity;
	guint row_count;
} PairTable;

PairTable *pair_table_new(const PairRules *rules, PairingMode mode);
void pair_table_free(PairTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PairTable, pair_table_free)

/*
 * Adds a round: two arrays of Outcome. A benchmark that was decided before it keeps the pairs that
 * decided it, and is removed from both arrays.
 */
void pair_table_add(PairTable *table, GPtrArray *base, GPtrArray *head);
/* Marks the benchmarks whose rows are all decided now. Returns whether every one is. */
bool pair_table_decide(PairTable *table);
/* The names of those that are not. */
GStrv pair_table_list_undecided(const PairTable *table);

/* The one with the outcome's name and parameters, or NULL. */
const PairedBenchmark *pair_table_find(const PairTable *table, const char *benchmark,
				       const GArray *params);
/* False if the metric has no pairs, or gates nothing. */
bool pair_table_judge(const PairTable *table, const PairedBenchmark *benchmark, const char *metric,
		      Judgement *judgement);
