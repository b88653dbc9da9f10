#include "collect/results/distinct.h"

#include "collect/results/reader.h"
#include "core/base/text.h"

static char *identity_of(const Result *result)
{
	return result_identity(result->outcome->benchmark, result->outcome->params);
}

static char *title_of(const Result *result)
{
	return g_strdup(result->title);
}

/* Calls `change` on each result whose key another shares, with its number among those. */
static void separate(GPtrArray *results, char *(*key_of)(const Result *),
		     void (*change)(Result *, guint))
{
	g_autoptr(GHashTable) counts = text_table_new();
	g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(guint));

	for (guint i = 0; i < results->len; i++) {
		char *key = key_of(results->pdata[i]);
		guint number = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1;

		g_array_append_val(numbers, number);
		g_hash_table_insert(counts, key, GUINT_TO_POINTER(number));
	}
	for (guint i = 0; i < results->len; i++) {
		g_autofree char *key = key_of(results->pdata[i]);

		if (GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) > 1)
			change(results->pdata[i], g_array_index(numbers, guint, i));
	}
}

static void show_scope(Result *result, G_GNUC_UNUSED guint number)
{
	if (*result->scope)
		params_set(result->outcome->params, "in", result->scope);
}

static void show_title(Result *result, G_GNUC_UNUSED guint number)
{
	text_replace(&result->outcome->benchmark, result->title);
}

static void show_tool(Result *result, G_GNUC_UNUSED guint number)
{
	params_set(result->outcome->params, "tool", result->reader->name);
}

static void show_params(Result *result, G_GNUC_UNUSED guint number)
{
	g_autofree char *params = params_format(result->outcome->params);
	g_autofree char *title = g_strconcat(result->title, *params ? ":" : "", params, NULL);

	text_replace(&result->title, title);
}

static void show_number(Result *result, guint number)
{
	g_autofree char *title = g_strdup_printf("%s #%u", result->title, number);

	text_replace(&result->title, title);
}

static char *tool_and_identity_of(const Result *result)
{
	g_autofree char *identity = identity_of(result);

	return g_strconcat(result->reader->tool, "/", identity, NULL);
}

static bool is_preferred(const ResultReader *reader, const ResultReader *other)
{
	return reader->rounded != other->rounded ? other->rounded
						 : strcmp(reader->name, other->name) < 0;
}

/* For each benchmark of each tool, the reader to believe. */
static GHashTable *choose_readers(const GPtrArray *results)
{
	GHashTable *chosen = text_table_new();

	for (guint i = 0; i < results->len; i++) {
		const Result *result = results->pdata[i];
		g_autofree char *key = tool_and_identity_of(result);
		const ResultReader *other = g_hash_table_lookup(chosen, key);

		if (result->readings->len && (!other || is_preferred(result->reader, other)))
			g_hash_table_insert(chosen, g_steal_pointer(&key), (void *)result->reader);
	}
	return chosen;
}

static void drop_copies(GPtrArray *results)
{
	g_autoptr(GHashTable) chosen = choose_readers(results);
	guint kept = 0;

	for (guint i = 0; i < results->len; i++) {
		Result *result = g_steal_pointer(&results->pdata[i]);
		g_autofree char *key = tool_and_identity_of(result);
		const ResultReader *reader = g_hash_table_lookup(chosen, key);
		bool silent = !result->readings->len && result->outcome->status == STATUS_OK;

		if (silent || (reader && reader != result->reader))
			result_free(result);
		else
			results->pdata[kept++] = result;
	}
	g_ptr_array_set_size(results, (gint)kept);
}

void results_make_distinct(GPtrArray *results)
{
	drop_copies(results);
	separate(results, identity_of, show_scope);
	separate(results, identity_of, show_title);
	separate(results, identity_of, show_tool);
	separate(results, title_of, show_params);
	separate(results, title_of, show_number);
}
