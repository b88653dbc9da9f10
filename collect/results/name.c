#include "collect/results/name.h"

#define MOST_PARAMS 64

void name_set_param(GArray *params, Span name, Span value)
{
	if (params->len >= MOST_PARAMS)
		return;

	g_autofree char *valid_name = span_dup_valid(name), *valid_value = span_dup_valid(value);

	params_set(params, valid_name, valid_value);
}

static bool is_number(Span text)
{
	double value;

	return span_to_double(text, &value);
}

static bool is_key(Span text)
{
	return span_is_made_of(text, SPAN_IDENTIFIER_BYTES "-");
}

/* Takes "k=v", "k=v,k=v" or "k:NUMBER", if `part` is one of those. */
static bool take_named(Span part, GArray *params)
{
	Span key, value, pair, rest = part;

	if (span_split_first(part, ':', &key, &value) && is_key(key) && is_number(value)) {
		name_set_param(params, key, value);
		return true;
	}
	while (span_next_field(&rest, ',', &pair))
		if (!span_split_first(pair, '=', &key, &value) || !is_key(key))
			return false;
	for (rest = part; span_next_field(&rest, ',', &pair);)
		if (span_split_first(pair, '=', &key, &value))
			name_set_param(params, key, value);
	return part.length > 0;
}

char *name_split_path(Span title, GArray *params)
{
	Span part = SPAN("");
	unsigned positional = 0;

	span_next_field(&title, '/', &part);

	GString *name = g_string_new_len(part.data, (gssize)part.length);
	while (span_next_field(&title, '/', &part)) {
		if (is_number(part)) {
			g_autofree char *key = positional++ ? g_strdup_printf("arg%u", positional)
							    : g_strdup("arg");

			name_set_param(params, span_of(key), part);
		} else if (!take_named(part, params)) {
			g_string_append_printf(name, "/%.*s", SPAN_FORMAT(part));
		}
	}
	return g_string_free(name, false);
}

/* Removes one of `words`, and the mark before it, from the end of `name`. */
static bool take_last_word(Span *name, const char *marks, const char *words)
{
	Span rest = span_of(words), word;

	while (span_next_word(&rest, &word)) {
		if (name->length < word.length + 2)
			continue;

		size_t mark = name->length - word.length - 1;
		if (strchr(marks, name->data[mark]) &&
		    g_ascii_strncasecmp(name->data + mark + 1, word.data, word.length) == 0) {
			name->length = mark;
			return true;
		}
	}
	return false;
}

/* Takes off the process ids and dates that some profilers put in their files' names. */
static Span without_run_numbers(Span name)
{
	static const char *const numbering[] = { "callgrind.out.", "cachegrind.out.", "massif.out.",
						 "heaptrack.",	   "memray-",	      "CPU.",
						 "Heap." };
	Span rest, last;

	for (size_t i = 0; i < G_N_ELEMENTS(numbering); i++)
		while (span_starts_with(name, numbering[i]) &&
		       span_split_last(name, '.', &rest, &last) && span_is_digits(last))
			name = rest;
	return name;
}

char *name_of_file(const char *path)
{
	static const char extensions[] =
		"gz zst txt log json csv xml html svg png pdf md out data bin pb prof pprof jfr "
		"perf script cpuprofile speedscope callgrind massif heaptrack memray profile";
	static const char formats[] = "folded collapsed stacks flamegraph stats";
	static const char *const prefixes[] = { "memray-stats-",      "memray-csv-",
						"memray-flamegraph-", "callgrind.out.",
						"cachegrind.out.",    "massif.out.",
						"heaptrack." };
	Span name = span_basename(span_of(path));

	while (take_last_word(&name, ".", extensions) || take_last_word(&name, "._-", formats)) {
	}
	name = without_run_numbers(name);
	span_take_suffix(&name, ".out");
	for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
		span_take_prefix(&name, prefixes[i]);
	return name.length ? span_dup_valid(name) : g_strdup("benchmark");
}
