#include "core/store/ancestry.h"

#include "core/base/git.h"
#include "core/store/history_outline.h"

/* Measured commits further apart than this are ordered by their dates. */
#define LONGEST_GAP "20000"

static bool is_known(const History *history, const char *id)
{
	return g_hash_table_contains(history->by_id, id) ||
	       g_hash_table_contains(history->first_parents, id);
}

/* The unknown parents of known commits: where the store's knowledge of history breaks off. */
static GPtrArray *find_loose_ends(const History *history)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *ends = g_ptr_array_new();
	GHashTableIter iterator;
	void *parent;

	g_hash_table_iter_init(&iterator, history->first_parents);
	while (g_hash_table_iter_next(&iterator, NULL, &parent))
		if (revision_is_commit(parent) && !is_known(history, parent) &&
		    g_hash_table_add(seen, parent))
			g_ptr_array_add(ends, parent);
	text_sort(ends);
	return ends;
}

static GHashTable *read_first_parents(const char *top, const GPtrArray *starts, GError **error)
{
	g_autofree char *input = text_join(starts, "\n");
	g_autoptr(GString) lines =
		git_output(&(Git){ .directory = top },
			   TEXT_LIST("rev-list", "--first-parent", "--parents", "--max-count",
				     LONGEST_GAP, "--ignore-missing", "--stdin"),
			   span_of(input), error);
	Span line, commit, parent;

	if (!lines)
		return NULL;

	GHashTable *parents = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	for (Span rest = span_of_string(lines); span_next_line(&rest, &line);)
		if (span_next_word(&line, &commit) && span_next_word(&line, &parent))
			g_hash_table_insert(parents, span_dup(commit), span_dup(parent));
	return parents;
}

/* The first parents from `start` to a known commit, or NULL if they lead to none. */
static json_t *find_chain(const History *history, GHashTable *parents, const char *start)
{
	g_autoptr(json_t) chain = json_array();

	for (const char *id = start; (id = g_hash_table_lookup(parents, id));) {
		json_array_append_new(chain, json_string(id));
		if (is_known(history, id))
			return g_steal_pointer(&chain);
	}
	return NULL;
}

bool ancestry_link(const char *top, Store *store, int64_t time_ms, GError **error)
{
	g_autoptr(History) history = history_read_outline(store, OUTLINE_OF_PARENTS, error);

	if (!history)
		return false;

	g_autoptr(GPtrArray) ends = find_loose_ends(history);
	if (ends->len == 0 || history->entries->len < 2)
		return true;

	g_autoptr(GHashTable) parents = read_first_parents(top, ends, error);
	for (guint i = 0; parents && i < ends->len; i++) {
		json_t *chain = find_chain(history, parents, ends->pdata[i]);

		if (chain && !events_put_take(history->events, store, EVENT_PARENTS, ends->pdata[i],
					      json_pack("{s:o}", "chain", chain), time_ms, error))
			return false;
	}
	return parents != NULL;
}
