#include "fold/readers/firefox/tables.h"

#include <math.h>

/* Gecko's widest table has nine columns. */
#define MAX_ROW_WIDTH 16

static const char *const table_keys[TABLE_COUNT] = {
	[TABLE_SAMPLES] = "samples",
	[TABLE_JS_ALLOCATIONS] = "jsAllocations",
	[TABLE_NATIVE_ALLOCATIONS] = "nativeAllocations",
	[TABLE_STACKS] = "stackTable",
	[TABLE_FRAMES] = "frameTable",
	[TABLE_FUNCTIONS] = "funcTable",
	[TABLE_RESOURCES] = "resourceTable",
	[TABLE_SOURCES] = "sources",
};

static bool is_wanted(const char *column)
{
	static const char *const wanted[] = {
		"stack",	"weight",      "threadCPUDelta", "prefix",
		"prefixOffset", "frame",       "location",	 "func",
		"line",		"inlineDepth", "implementation", "category",
		"lib",		"name",	       "isJS",		 "resource",
		"fileName",	"lineNumber",  "source",	 "filename",
		NULL,
	};

	return g_strv_contains(wanted, column);
}

static void column_free(void *column)
{
	g_array_unref(column);
}

static GArray *column_new(void)
{
	return g_array_new(false, false, sizeof(double));
}

static double pull_cell(JsonPull *pull)
{
	JsonToken token = json_pull_next(pull);
	double number = NAN;
	int64_t whole;

	if (token == TOKEN_TRUE || token == TOKEN_FALSE)
		return token == TOKEN_TRUE;
	if (token == TOKEN_NUMBER && span_to_i64(json_pull_text(pull), &whole))
		return (double)whole;
	json_pull_unread(pull);
	if (token == TOKEN_NUMBER)
		json_pull_double(pull, &number);
	else
		json_pull_skip(pull);
	return number;
}

char *firefox_pull_label(JsonPull *pull)
{
	return json_pull_accept_or_skip(pull, TOKEN_STRING) ? span_dup(json_pull_text(pull)) : NULL;
}

static void pull_column(FirefoxTable *table, JsonPull *pull, const char *name)
{
	if (!json_pull_accept_or_skip(pull, TOKEN_ARRAY))
		return;

	GArray *column = column_new();
	g_hash_table_replace(table->columns, g_strdup(name), column);
	while (json_pull_next_item(pull)) {
		double cell = pull_cell(pull);

		g_array_append_val(column, cell);
	}
}

/* The Gecko layout, whose schema may come before or after its rows. */
typedef struct {
	char *names[MAX_ROW_WIDTH];
	GArray *columns[MAX_ROW_WIDTH];
	bool has_schema;
} Rows;

static void pull_schema(Rows *rows, JsonPull *pull)
{
	Span key;

	rows->has_schema = json_pull_expect(pull, TOKEN_OBJECT);
	while (json_pull_next_key(pull, &key)) {
		g_autofree char *name = span_dup(key);
		int64_t place;

		if (!json_pull_integer(pull, &place) || !is_wanted(name))
			continue;
		if (place < 0 || place >= MAX_ROW_WIDTH || rows->names[place])
			json_pull_fail(pull, "the schema gives '%s' an impossible place", name);
		else
			rows->names[place] = g_steal_pointer(&name);
	}
}

/* A row may stop before its last columns. */
static void pull_row(Rows *rows, JsonPull *pull)
{
	bool more = json_pull_expect(pull, TOKEN_ARRAY);

	for (size_t place = 0; more || place < MAX_ROW_WIDTH; place++) {
		GArray *column = place < MAX_ROW_WIDTH ? rows->columns[place] : NULL;
		double cell = NAN;

		more = more && json_pull_next_item(pull);
		if (more && column)
			cell = pull_cell(pull);
		else if (more)
			json_pull_skip(pull);
		if (column)
			g_array_append_val(column, cell);
	}
}

static void pull_rows(Rows *rows, JsonPull *pull)
{
	for (size_t place = 0; place < MAX_ROW_WIDTH; place++)
		if (!rows->columns[place] && (!rows->has_schema || rows->names[place]))
			rows->columns[place] = column_new();
	json_pull_expect(pull, TOKEN_ARRAY);
	while (json_pull_next_item(pull))
		pull_row(rows, pull);
}

static void adopt_rows(FirefoxTable *table, Rows *rows)
{
	for (size_t place = 0; place < MAX_ROW_WIDTH; place++) {
		if (rows->names[place] && rows->columns[place])
			g_hash_table_replace(table->columns, g_steal_pointer(&rows->names[place]),
					     g_steal_pointer(&rows->columns[place]));
		g_free(rows->names[place]);
		g_clear_pointer(&rows->columns[place], g_array_unref);
	}
}

static void pull_table(FirefoxTable *table, JsonPull *pull)
{
	Rows rows = { 0 };
	Span key;

	if (json_pull_accept(pull, TOKEN_NULL))
		return;
	json_pull_expect(pull, TOKEN_OBJECT);
	if (!table->columns)
		table->columns =
			g_hash_table_new_full(g_str_hash, g_str_equal, g_free, column_free);
	while (json_pull_next_key(pull, &key)) {
		g_autofree char *name = span_dup(key);

		if (g_str_equal(name, "schema"))
			pull_schema(&rows, pull);
		else if (g_str_equal(name, "data"))
			pull_rows(&rows, pull);
		else if (is_wanted(name))
			pull_column(table, pull, name);
		else if (g_str_equal(name, "weightType") && !table->weight_type)
			table->weight_type = firefox_pull_label(pull);
		else
			json_pull_skip(pull);
	}
	adopt_rows(table, &rows);
}

static void pull_strings(FirefoxTables *tables, JsonPull *pull)
{
	Span text;

	json_pull_expect(pull, TOKEN_ARRAY);
	while (json_pull_next_item(pull) && json_pull_string(pull, &text))
		g_ptr_array_add(tables->strings, span_dup(text));
}

FirefoxTables *firefox_tables_pull(JsonPull *pull)
{
	FirefoxTables *tables = g_new0(FirefoxTables, 1);
	Span key;

	tables->strings = g_ptr_array_new_with_free_func(g_free);
	json_pull_expect(pull, TOKEN_OBJECT);
	while (json_pull_next_key(pull, &key)) {
		size_t id = 0;

		while (id < TABLE_COUNT && !span_is(key, table_keys[id]))
			id++;
		if (id < TABLE_COUNT)
			pull_table(&tables->tables[id], pull);
		else if (span_is(key, "stringArray") || span_is(key, "stringTable"))
			pull_strings(tables, pull);
		else
			json_pull_skip(pull);
	}
	return tables;
}

void firefox_tables_free(FirefoxTables *tables)
{
	if (!tables)
		return;
	for (size_t id = 0; id < TABLE_COUNT; id++) {
		g_clear_pointer(&tables->tables[id].columns, g_hash_table_unref);
		g_free(tables->tables[id].weight_type);
	}
	g_ptr_array_unref(tables->strings);
	g_free(tables);
}

const GArray *firefox_column(const FirefoxTable *table, const char *name)
{
	return table->columns ? g_hash_table_lookup(table->columns, name) : NULL;
}

double firefox_number(const GArray *column, int64_t row)
{
	return column && row >= 0 && row < column->len ? g_array_index(column, double, row) : NAN;
}

int64_t firefox_index(const GArray *column, int64_t row)
{
	double number = firefox_number(column, row);

	return number >= 0 ? (int64_t)MIN(number, INT32_MAX) : -1;
}
