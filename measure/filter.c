#include "measure/filter.h"

#include "core/base/text.h"
#include "measure/script.h"

/* Well below what the kernel allows one variable. */
#define LONGEST_FILTER_BYTES 60000
/* Not every tool's regular expressions have \b. */
#define END_OF_WORD "($|[^A-Za-z0-9_])"

/* The function of Go or Google Benchmark, which other words surround; else the last word. */
static char *find_word(const char *name)
{
	static const char *const patterns[] = { "\\b(Benchmark|BM_)\\w*",
						"\\b\\w*[A-Za-z]\\w*(?=[^A-Za-z]*$)" };

	for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
		g_autoptr(GRegex) regex = g_regex_new(patterns[i], G_REGEX_RAW, 0, NULL);
		g_autoptr(GMatchInfo) match = NULL;

		if (g_regex_match(regex, name, 0, &match))
			return g_match_info_fetch(match, 0);
	}
	return NULL;
}

/* False if a name has no word that is sure to be in the tool's own spelling of it. */
static bool gather_words(GHashTable *words, const char *const *names, bool *are_whole)
{
	for (; *names; names++) {
		/* What a wildcard is added to, or a parameter, may be a package's name. */
		bool is_plain_start = g_regex_match_simple("^\\w+\\*$", *names, G_REGEX_RAW, 0);
		char *word = is_plain_start || !strpbrk(*names, "*?=") ? find_word(*names) : NULL;

		if (!word)
			return false;
		*are_whole &= !is_plain_start;
		g_hash_table_add(words, word);
	}
	return true;
}

bool filter_set_variables(GPtrArray *environment, const char *const *names)
{
	g_autoptr(GHashTable) words = text_table_new();
	bool are_whole = true;
	bool narrows = names && *names && gather_words(words, names, &are_whole);
	g_autoptr(GPtrArray) sorted = text_sorted_keys(words);
	g_autofree char *choices = text_join(sorted, "|"), *keywords = text_join(sorted, " or ");
	g_autofree char *expression =
		g_strdup_printf("(%s)%s", choices, are_whole ? END_OF_WORD : "");

	narrows &= strlen(keywords) < LONGEST_FILTER_BYTES;
	script_set_variable(environment, FILTER_VARIABLE, narrows ? expression : ".");
	script_set_variable(environment, FILTER_KEYWORDS_VARIABLE, narrows ? keywords : "");
	return narrows;
}
