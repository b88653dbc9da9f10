#include "analysis/acceptance.h"

#include "analysis/outstanding.h"
#include "core/store/history_outline.h"

bool acceptance_check_globs(const Store *store, const char *revision, const char *const *globs,
			    GError **error)
{
	g_autoptr(History) history = history_read_outline(store, OUTLINE_FROM_SUMMARIES, error);
	const Entry *entry = history ? g_hash_table_lookup(history->by_id, revision) : NULL;

	if (entry)
		history_load(history, entry);
	for (; entry && *globs; globs++) {
		guint at = 0;

		while (at < entry->runs->len &&
		       !g_pattern_match_simple(*globs, ((Run *)entry->runs->pdata[at])->benchmark))
			at++;
		if (at == entry->runs->len)
			return error_set(
				error, ERROR_USAGE,
				"no benchmark of that revision matches '%s'; 'flamedex show' "
				"lists them",
				*globs);
	}
	return history != NULL;
}

bool acceptance_put(Events *events, Store *store, const Acceptance *acceptance, int64_t time_ms,
		    GError **error)
{
	g_autofree char *subject =
		g_strconcat(acceptance->revision, " ", acceptance->benchmark, NULL);
	json_t *value = json_object();

	if (!acceptance->is_withdrawn) {
		json_tree_set_text(value, "revision", acceptance->revision);
		json_tree_set_text(value, "benchmark", acceptance->benchmark);
		json_tree_set_text(value, "reason", acceptance->reason);
	}
	return events_put_take(events, store, EVENT_ACCEPTANCE, subject, value, time_ms, error);
}

bool acceptances_copy(Events *events, Store *store, const json_t *list, GError **error)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *value = json_array_get(list, i);
		const Acceptance acceptance = { json_tree_get_text(value, "revision", ""),
						json_tree_get_text(value, "benchmark", "*"),
						json_tree_get_text(value, "reason", NULL), false };

		if (!acceptance_put(events, store, &acceptance, 0, error))
			return false;
	}
	return true;
}

json_t *acceptances_list(const Events *events)
{
	g_autoptr(json_t) all = events_of_type(events, EVENT_ACCEPTANCE);
	json_t *list = json_array(), *value;
	const char *subject;

	json_object_foreach(all, subject, value)
		if (json_tree_get_text(value, "revision", NULL))
			json_array_append(list, value);
	return list;
}

static bool acceptance_covers(const json_t *acceptance, const char *revision, const char *benchmark)
{
	return g_str_equal(json_tree_get_text(acceptance, "revision", ""), revision) &&
	       g_pattern_match_simple(json_tree_get_text(acceptance, "benchmark", "*"), benchmark);
}

bool row_is_accepted(const Row *row, const json_t *acceptances, const char *head)
{
	for (size_t i = 0; i < json_array_size(acceptances); i++)
		if (acceptance_covers(json_array_get(acceptances, i), head, row->key->benchmark))
			return row->judgement.verdict == VERDICT_REGRESSED;
	return false;
}

void comparison_mark_accepted(Comparison *comparison, const Events *events, const char *head)
{
	g_autoptr(json_t) acceptances = acceptances_list(events);

	for (guint i = 0; i < comparison->rows->len; i++) {
		Row *row = comparison->rows->pdata[i];

		row->policy.gates &= !row_is_accepted(row, acceptances, head);
	}
}

static bool is_pinned(const Step *step)
{
	Range suspects = step_suspects(step);

	return step->kind != STEP_CREEP && suspects.end - suspects.first == 1;
}

static const json_t *find_acceptance(const json_t *acceptances, const Window *window,
				     const Step *step, GHashTable *pinned)
{
	Range suspects = step_suspects(step);

	for (guint at = suspects.first; at < suspects.end; at++) {
		const Entry *entry = window_entry(window, at);

		if (entry != step->entry && g_hash_table_contains(pinned, entry))
			continue;
		for (size_t i = 0; i < json_array_size(acceptances); i++)
			if (acceptance_covers(json_array_get(acceptances, i), entry->revision->id,
					      step->series->like->benchmark))
				return json_array_get(acceptances, i);
	}
	return NULL;
}

GArray *moves_take_accepted(GArray *moves, const Window *window)
{
	g_autoptr(json_t) acceptances =
		acceptances_list(analysis_history(window->analysis)->events);
	g_autoptr(GHashTable) pinned = g_hash_table_new(NULL, NULL);
	GArray *accepted = g_array_new(false, false, sizeof(Move));
	guint kept = 0;

	for (guint i = 0; i < moves->len; i++) {
		const Step *step = &g_array_index(moves, Move, i).step;

		if (is_pinned(step))
			g_hash_table_add(pinned, (void *)step->entry);
	}
	for (guint i = 0; i < moves->len; i++) {
		Move move = g_array_index(moves, Move, i);

		move.acceptance = find_acceptance(acceptances, window, &move.step, pinned);
		if (move.acceptance)
			g_array_append_val(accepted, move);
		else
			g_array_index(moves, Move, kept++) = move;
	}
	g_array_set_size(moves, kept);
	return accepted;
}
