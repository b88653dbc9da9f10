#include "fold/readers/callgrind/events.h"

#include "core/base/limits.h"
#include "core/model/unit.h"

/* One product in the sum that gives a column. */
typedef struct {
	ColumnId column;
	uint32_t source; /* a place on the cost line, or for a derived event another column */
	int64_t factor;
} Term;

struct callgrind_events {
	Profile *profile;
	GString *names;
	GHashTable *long_names;
	GPtrArray *formulas; /* "Sum = Ir + Dr", not yet settled */
	GArray *listed, *derived;
	bool changed;
};

CallgrindEvents *callgrind_events_new(Profile *profile)
{
	CallgrindEvents *events = g_new0(CallgrindEvents, 1);

	events->profile = profile;
	events->names = g_string_new(NULL);
	events->long_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	events->formulas = g_ptr_array_new_with_free_func(g_free);
	events->listed = g_array_new(false, false, sizeof(Term));
	events->derived = g_array_new(false, false, sizeof(Term));
	return events;
}

void callgrind_events_free(CallgrindEvents *events)
{
	g_string_free(events->names, true);
	g_hash_table_unref(events->long_names);
	g_ptr_array_unref(events->formulas);
	g_array_unref(events->listed);
	g_array_unref(events->derived);
	g_free(events);
}

void callgrind_events_list(CallgrindEvents *events, Span names)
{
	span_assign(events->names, names);
	events->changed = true;
}

void callgrind_events_define(CallgrindEvents *events, Span definition)
{
	Span long_name = SPAN(""), formula;

	span_split_first(definition, ':', &definition, &long_name);

	Span name = definition;
	if (span_split_first(definition, '=', &name, &formula))
		g_ptr_array_add(events->formulas, span_dup(definition));
	g_hash_table_insert(events->long_names, span_dup(span_trim(name)), span_dup(long_name));
}

/* Takes the number off the start of "10 * Bm", "10 Bm" or "10ns". Without one it is 1. */
static int64_t take_factor(Span *text)
{
	Span rest = *text;
	int64_t factor;

	if (!span_to_i64(span_take_digits(&rest), &factor))
		return 1;
	*text = span_trim(rest);
	span_take_prefix(text, "*");
	*text = span_trim(*text);
	return factor;
}

/* The unit of time or size that ends "sysTime (elapsed ms)", "Time_(10ns)" or "ns", or NULL. */
static char *stated_unit(Span text, int64_t *factor)
{
	Span before, word;
	double size;

	if (span_take_suffix(&text, ")"))
		span_split_last(text, '(', &before, &text);
	if (!span_last_word(&text, &word))
		return NULL;

	int64_t multiple = take_factor(&word);
	g_autofree char *unit = span_dup(word);
	g_autofree char *base = unit_base(unit, &size);

	if (word.length < 2 ||
	    !(g_str_equal(base, UNIT_NANOSECONDS) || g_str_equal(base, UNIT_BYTES)))
		return NULL;
	*factor = multiple;
	return g_steal_pointer(&unit);
}

static ColumnId add_column(CallgrindEvents *events, Span event, int64_t *factor)
{
	g_autofree char *name = span_dup(event);
	g_autofree char *unit = stated_unit(event, factor);

	if (!unit)
		unit = stated_unit(span_of(g_hash_table_lookup(events->long_names, name)), factor);
	if (!unit)
		unit = g_strdup(g_str_equal(name, "Ir") ? "instructions" : UNIT_COUNT);
	return profile_add_column(events->profile, name, unit);
}

static bool settle_list(CallgrindEvents *events, GError **error)
{
	Span rest = span_of_string(events->names), name;

	g_array_set_size(events->listed, 0);
	while (span_next_word(&rest, &name)) {
		Term term = { .source = events->listed->len, .factor = 1 };

		if (events->listed->len == LIMIT_COLUMNS)
			return error_set(error, ERROR_INPUT,
					 "there are more events than the limit of %d",
					 LIMIT_COLUMNS);
		term.column = add_column(events, name, &term.factor);
		g_array_append_val(events->listed, term);
	}
	events->changed = false;
	return true;
}

/* A formula over events that were not recorded is left out, as in KCachegrind. */
static void settle_formula(CallgrindEvents *events, Span formula)
{
	Span name = formula, product;
	guint first = events->derived->len;
	ColumnId column;

	span_split_first(formula, '=', &name, &formula);

	g_autofree char *own_name = span_dup(span_trim(name));
	if (profile_find_column(events->profile, own_name, &column))
		return;
	while (span_next_field(&formula, '+', &product)) {
		product = span_trim(product);

		Term term = { .column = profile_column_count(events->profile),
			      .factor = take_factor(&product) };
		g_autofree char *source = span_dup(product);

		if (events->derived->len - first == LIMIT_COLUMNS || term.column == LIMIT_COLUMNS ||
		    !profile_find_column(events->profile, source, &term.source)) {
			g_array_set_size(events->derived, first);
			return;
		}
		g_array_append_val(events->derived, term);
	}
	profile_add_column(events->profile, own_name, UNIT_COUNT);
}

bool callgrind_events_settle(CallgrindEvents *events, GError **error)
{
	if (events->changed && !settle_list(events, error))
		return false;
	if (events->listed->len == 0)
		return true;
	for (guint i = 0; i < events->formulas->len; i++)
		settle_formula(events, span_of(g_ptr_array_index(events->formulas, i)));
	g_ptr_array_set_size(events->formulas, 0);
	return profile_check(events->profile, error);
}

uint32_t callgrind_events_count(const CallgrindEvents *events)
{
	return events->listed->len;
}

static bool add_term(const Term *term, const int64_t *sources, int64_t *costs)
{
	int64_t product;

	return !__builtin_mul_overflow(sources[term->source], term->factor, &product) &&
	       !__builtin_add_overflow(costs[term->column], product, &costs[term->column]);
}

bool callgrind_events_convert(const CallgrindEvents *events, const int64_t *numbers, uint32_t count,
			      int64_t *costs)
{
	memset(costs, 0, profile_column_count(events->profile) * sizeof(*costs));
	for (uint32_t i = 0; i < count; i++)
		if (!add_term(&g_array_index(events->listed, Term, i), numbers, costs))
			return false;
	for (guint i = 0; i < events->derived->len; i++)
		if (!add_term(&g_array_index(events->derived, Term, i), costs, costs))
			return false;
	return true;
}
