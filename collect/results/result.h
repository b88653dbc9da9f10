/* What benchmark tools reported, gathered by benchmark. */
#pragma once

#include "core/base/span.h"
#include "core/model/outcome.h"

/* The metric of a format that names none. */
#define METRIC_UNNAMED "value"

typedef struct result_reader ResultReader;

/* One benchmark with one set of parameters. It owns every field but `reader`. */
typedef struct {
	char *title; /* the name in full, as the tool prints it: "BM_Sort/64" */
	char *scope;
	char *origin;	  /* what result_set_absorb() was told when it first met this, or NULL */
	Outcome *outcome; /* the name and parameters apart; no measurements */
	/* Measurements in base units, one for each time that the tool reported a metric. */
	GPtrArray *readings;
	const ResultReader *reader;
	guint process, process_start; /* private to result_add_iteration_take() */
} Result;

void result_free(Result *result);

/* How a reader identifies a benchmark. Only `title` is needed. */
typedef struct {
	Span title;
	Span benchmark;	      /* the title without its parameters */
	const GArray *params; /* may be NULL */
	Span scope;	      /* the test case, job or program, for where names repeat */
} ResultName;

typedef struct result_set ResultSet;

ResultSet *result_set_new(const char *default_name);
void result_set_free(ResultSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ResultSet, result_set_free)

/* For a benchmark that its file leaves unnamed. */
Span result_set_default_name(const ResultSet *set);
/* Says whose the results that follow are. */
void result_set_begin_reader(ResultSet *set, const ResultReader *reader);
/* Returns the result of that name, adding it if absent. It lives as long as the set. */
Result *result_set_get(ResultSet *set, ResultName name);
/* The same for a title that spells its parameters as name_split_path() reads them. */
Result *result_set_get_path(ResultSet *set, Span title, Span scope);

/* Moves in an array of Result from another file. Readings that it has already are left out. */
void result_set_absorb(ResultSet *set, GPtrArray *results, const char *origin);

/*
 * Empties the set into an array of Result, in order of appearance, leaving out those with nothing
 * to say. No two share a title, nor a benchmark and parameters.
 */
GPtrArray *result_set_finish(ResultSet *set);

/*
 * Adds a reading. Its first figure, if it has any, is the tool's central one, and stands in for
 * missing raw values. A reading without a number is dropped.
 */
void result_add_take(Result *result, Measurement *reading);
/*
 * Adds a reading of one value, for tools that repeat a benchmark without restarting. Values with
 * the same `process`, which must not be 0, join one reading.
 */
void result_add_iteration_take(Result *result, guint process, Measurement *reading);
/* Adds a reading of one value. */
void result_add_value(Result *result, const char *metric, double value, const char *unit,
		      Better better);
/* The same for a count that does not vary from run to run, where lower is better. */
void result_add_exact(Result *result, const char *metric, double value, const char *unit);
/* Marks the benchmark as failed. The first message is kept. */
void result_fail(Result *result, Span message);

/*
 * Moves an array of Result into an array of Outcome, with one measurement for each metric. An
 * unnamed metric is named by its unit.
 */
GPtrArray *results_to_outcomes(GPtrArray *results);

/* A reading of one value. */
Measurement *reading_new(const char *metric, double value, const char *unit, Better better);
/* What most tools call a figure in that unit: "time", "throughput", or else METRIC_UNNAMED. */
const char *metric_for_unit(const char *unit);
/* Lower for a time, higher for a rate, else unknown. */
Better better_for_unit(const char *unit);

/* Text that is equal for outcomes of one benchmark and parameters, and for no others. */
char *result_identity(const char *benchmark, const GArray *params);
