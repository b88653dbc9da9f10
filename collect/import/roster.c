#include "collect/import/roster.h"

#include "core/base/text.h"

struct roster {
	const char *name;
	GPtrArray *outcomes;
	/* Each maps text to the first outcome that it fitted. */
	GHashTable *by_identity;
	GHashTable *by_jmh_key;
	GHashTable *by_home;
	GHashTable *by_ancestor;
};

static bool index_add_take(GHashTable *index, char *key, Outcome *outcome)
{
	if (!g_hash_table_contains(index, key))
		return g_hash_table_insert(index, key, outcome);
	g_free(key);
	return false;
}

static Outcome *index_find_take(GHashTable *index, char *key)
{
	Outcome *outcome = g_hash_table_lookup(index, key);

	g_free(key);
	return outcome;
}

/* The reader adds "threads" to JMH's own parameters, and directory names lack it. */
static void index_jmh(Roster *roster, Outcome *outcome)
{
	g_autoptr(GArray) own = params_new();

	for (guint i = 0; i < outcome->params->len; i++) {
		const Param *param = params_at(outcome->params, i);

		if (!g_str_equal(param->name, "threads"))
			params_set(own, param->name, param->value);
	}
	index_add_take(roster->by_jmh_key, layout_jmh_key(outcome->benchmark, outcome->params),
		       outcome);
	index_add_take(roster->by_jmh_key, layout_jmh_key(outcome->benchmark, own), outcome);
}

static void index_outcome(Roster *roster, Outcome *outcome, const char *origin)
{
	Span directory = span_of(origin), last;

	index_add_take(roster->by_identity, result_identity(outcome->benchmark, outcome->params),
		       outcome);
	while (span_split_last(directory, '/', &directory, &last) &&
	       index_add_take(roster->by_ancestor, span_dup(directory), outcome)) {
	}
}

static void index_result(Roster *roster, const Result *result)
{
	Place place;

	index_outcome(roster, result->outcome, result->origin);
	if (g_str_equal(result->reader->tool, "jmh"))
		index_jmh(roster, result->outcome);
	place_init(&place, result->origin);
	if (place.layout == LAYOUT_IAI || g_str_has_suffix(result->origin, "/new/estimates.json"))
		index_add_take(roster->by_home, g_steal_pointer(&place.home), result->outcome);
	place_clear(&place);
}

Roster *roster_new(GPtrArray *results, const char *name)
{
	Roster *roster = g_new(Roster, 1);

	*roster = (Roster){
		name, NULL, text_table_new(), text_table_new(), text_table_new(), text_table_new()
	};
	for (guint i = 0; i < results->len; i++)
		index_result(roster, results->pdata[i]);
	roster->outcomes = results_to_outcomes(results);
	return roster;
}

void roster_free(Roster *roster)
{
	if (!roster)
		return;
	g_ptr_array_unref(roster->outcomes);
	g_hash_table_unref(roster->by_identity);
	g_hash_table_unref(roster->by_jmh_key);
	g_hash_table_unref(roster->by_home);
	g_hash_table_unref(roster->by_ancestor);
	g_free(roster);
}

static Outcome *find_by_place(const Roster *roster, const Place *place)
{
	Outcome *outcome = place->home ? g_hash_table_lookup(roster->by_home, place->home) : NULL;

	if (!outcome && place->layout == LAYOUT_JMH)
		outcome = index_find_take(roster->by_jmh_key, place_jmh_key(place));
	if (!outcome && place->benchmark)
		outcome = index_find_take(roster->by_identity,
					  result_identity(place->benchmark, place->params));
	return outcome;
}

Outcome *roster_find(const Roster *roster, const Source *source)
{
	Outcome *outcome = find_by_place(roster, &source->place);

	if (outcome || source->place.benchmark)
		return outcome;
	return index_find_take(roster->by_identity,
			       result_identity(roster->name ? roster->name : source->stem, NULL));
}

Outcome *roster_claim(Roster *roster, const Source *source)
{
	Outcome *outcome = roster_find(roster, source);

	if (outcome)
		return outcome;
	if (source->place.benchmark) {
		outcome = outcome_new(source->place.benchmark);
		params_set_all(outcome->params, source->place.params);
	} else {
		outcome = outcome_new(roster->name ? roster->name : source->stem);
	}
	g_ptr_array_add(roster->outcomes, outcome);
	index_outcome(roster, outcome, source->real);
	return outcome;
}

static bool is_empty(const Outcome *outcome)
{
	return outcome->status == STATUS_OK && !outcome->measurements->len &&
	       !outcome->profiles->len && !outcome->attachments->len;
}

Outcome *roster_nearest(const Roster *roster, const Source *source)
{
	Span directory = span_of(source->real), last;

	while (span_split_last(directory, '/', &directory, &last)) {
		Outcome *outcome = index_find_take(roster->by_ancestor, span_dup(directory));

		if (outcome && !is_empty(outcome))
			return outcome;
	}
	for (guint i = 0; i < roster->outcomes->len; i++)
		if (!is_empty(roster->outcomes->pdata[i]))
			return roster->outcomes->pdata[i];
	return NULL;
}

GPtrArray *roster_finish(Roster *roster)
{
	GPtrArray *outcomes = outcome_array_new();

	for (guint i = 0; i < roster->outcomes->len; i++)
		if (!is_empty(roster->outcomes->pdata[i]))
			g_ptr_array_add(outcomes, g_steal_pointer(&roster->outcomes->pdata[i]));
	return outcomes;
}
