/*
 * The tables of a Firefox Profiler file, in either layout: the Gecko format has a schema and rows,
 * and the processed format has one array for each column. Both are held by column.
 */
#pragma once

#include "core/base/json_pull.h"

typedef enum {
	TABLE_SAMPLES,
	TABLE_JS_ALLOCATIONS,
	TABLE_NATIVE_ALLOCATIONS,
	TABLE_STACKS,
	TABLE_FRAMES,
	TABLE_FUNCTIONS,
	TABLE_RESOURCES,
	TABLE_SOURCES,
	TABLE_COUNT,
} FirefoxTableId;

typedef struct {
	GHashTable *columns; /* from a name to an array of doubles; NULL if there is no table */
	char *weight_type;
} FirefoxTable;

/* Those of one thread, or those that all threads share. */
typedef struct {
	FirefoxTable tables[TABLE_COUNT];
	GPtrArray *strings;
} FirefoxTables;

/* Takes an object. Faults are recorded in `pull`. */
FirefoxTables *firefox_tables_pull(JsonPull *pull);
void firefox_tables_free(FirefoxTables *tables);

/* Takes any value, and gives a copy of it if it is a string. */
char *firefox_pull_label(JsonPull *pull);

/* NULL if the table or the column is absent. */
const GArray *firefox_column(const FirefoxTable *table, const char *name);
/* NAN if the column is NULL, is too short, or has null there. */
double firefox_number(const GArray *column, int64_t row);
/* The same for an index into another table, with -1 for none. */
int64_t firefox_index(const GArray *column, int64_t row);
