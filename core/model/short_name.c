#include "core/model/short_name.h"

#include "core/base/text.h"

/* From the shortest spelling of a name to the whole. */
#define SPELLINGS 5
/* In characters. What follows cannot show in any list. */
#define LONGEST_NAME 600

typedef enum {
	PLACE,
	TOKEN,
	TRAIT,
	LEFTOVER,
	RESULT,
	PATH,
	SCOPE_END,
	PACKAGES,
	PATTERNS
} Pattern;

static void *compile_patterns(G_GNUC_UNUSED void *unused)
{
	static const char *const sources[PATTERNS] = {
		[PLACE] = "(?<=\\S) \\([^()]*\\)$",
		[TOKEN] = "(operator ?(?:\\(\\)|[<>=-]+)|->|[<>()])",
		[TRAIT] = " as .*",
		[LEFTOVER] = "\\(anonymous namespace\\)::|::(?=::|$)| const$",
		[RESULT] = "^(?!.*operator )(?:[\\w:.*&\\[\\]]+ )+(?=\\S+$)",
		[PATH] = "^[a-z][\\w./-]*/(?=[A-Za-z_][\\w$-]*\\.)",
		/* Not before a file's extension, or a compiler's suffix such as ".isra.0". */
		[SCOPE_END] = ("(?:(?<=\\S::)|(?<=\\S\\.))(?=[A-Za-z_~(][^/]{2})"
			       "(?!\\w+\\.\\d|cold\\b|py::)"),
		[PACKAGES] = "(?<![\\w$.:/])(?:[a-z_][\\w-]*(?:::|[./]))+(?=[A-Za-z_(])",
	};
	static GRegex *patterns[PATTERNS];

	for (size_t i = 0; i < PATTERNS; i++)
		patterns[i] = g_regex_new(sources[i], 0, 0, NULL);
	return (void *)patterns;
}

static const GRegex *pattern(Pattern which)
{
	static GOnce once = G_ONCE_INIT;

	return ((GRegex **)g_once(&once, compile_patterns, NULL))[which];
}

static char *without(Pattern which, const char *text)
{
	return g_regex_replace_literal(pattern(which), text, -1, 0, "", 0, NULL);
}

static bool takes_brackets(const GString *text)
{
	return text->len &&
	       (g_ascii_isalnum(text->str[text->len - 1]) ||
		strchr("_]):", text->str[text->len - 1]) || strstr(text->str, "operator"));
}

/* Without parameters, type arguments, traits and the result's type. */
static char *make_bare(const char *name)
{
	g_autofree char *named = without(LEFTOVER, name);
	g_auto(GStrv) tokens = g_regex_split(pattern(TOKEN), named, 0);
	g_autoptr(GString) kept = g_string_new(NULL);
	int depth = 0;

	for (char **token = tokens; *token; token++) {
		bool opens = span_is_any(span_of(*token), TEXT_LIST("<", "("));

		if (depth > 0) {
			depth += opens - span_is_any(span_of(*token), TEXT_LIST(">", ")"));
		} else if (opens && takes_brackets(kept)) {
			depth = 1;
		} else if (!span_is_any(span_of(*token), TEXT_LIST("<", ">"))) {
			g_autofree char *piece = without(TRAIT, *token);

			g_string_append(kept, piece);
		}
	}

	g_autofree char *bare = without(LEFTOVER, kept->str);
	return g_str_has_suffix(named, ")") ? without(RESULT, bare) : g_steal_pointer(&bare);
}

/* The last two, or only the last if they have more than `most` bytes. */
static char *keep_scopes(const char *bare, size_t most)
{
	g_autofree char *local = without(PATH, bare);
	g_autoptr(GMatchInfo) match = NULL;
	int start = 0, last = 0;

	for (g_regex_match(pattern(SCOPE_END), local, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		start = last;
		g_match_info_fetch_pos(match, 0, &last, NULL);
	}
	return g_strdup(local + (strlen(local + start) > most ? last : start));
}

static char *cut_to_longest(const char *valid)
{
	return g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), LONGEST_NAME));
}

static char **spell(const char *name)
{
	g_autofree char *valid = g_utf8_make_valid(name, -1);
	g_autofree char *whole = cut_to_longest(valid);
	g_autofree char *head = without(PLACE, whole);
	g_autofree char *bare = make_bare(head), *plain = without(PACKAGES, head);
	g_autofree char *scopes = keep_scopes(bare, SIZE_MAX);
	const char *place = whole + strlen(head);
	char **spellings = g_new0(char *, SPELLINGS + 1);
	const char *const heads[] = { scopes, scopes, plain, bare };

	/* A name in brackets stands for a library or a thread, and has no scopes. */
	for (size_t i = 0; i < SPELLINGS; i++)
		spellings[i] = i == SPELLINGS - 1 || *name == '[' || !*scopes
				       ? g_strdup(valid)
				       : g_strconcat(heads[i], i ? place : "", NULL);
	return spellings;
}

char *short_name_within(const char *name, size_t most)
{
	g_autofree char *valid = g_utf8_make_valid(name, -1);
	g_autofree char *whole = cut_to_longest(valid);
	g_autofree char *head = without(PLACE, whole);
	g_autofree char *bare = make_bare(head);
	g_autofree char *scopes = keep_scopes(bare, most);

	return *name == '[' || !*scopes ? g_steal_pointer(&valid) : g_steal_pointer(&scopes);
}

char *short_name(const char *name)
{
	return short_name_within(name, SIZE_MAX);
}

GPtrArray *short_names(const GPtrArray *names)
{
	g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
	GPtrArray *chosen = g_ptr_array_new_with_free_func(g_free);

	for (guint i = 0; i < names->len; i++)
		g_ptr_array_add(all, (void *)spell(names->pdata[i]));
	g_ptr_array_set_size(chosen, (int)names->len);
	for (size_t level = 0; level < SPELLINGS; level++) {
		g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);

		/* A spelling that two names share has no owner. */
		for (guint i = 0; i < all->len; i++) {
			char *spelling = ((char **)all->pdata[i])[level];
			void *owner;
			bool is_shared =
				g_hash_table_lookup_extended(owners, spelling, NULL, &owner) &&
				g_strcmp0(owner, names->pdata[i]) != 0;

			g_hash_table_insert(owners, spelling, is_shared ? NULL : names->pdata[i]);
		}
		for (guint i = 0; i < all->len; i++) {
			const char *spelling = ((char **)all->pdata[i])[level];

			if (!chosen->pdata[i] &&
			    (level == SPELLINGS - 1 || g_hash_table_lookup(owners, spelling)))
				chosen->pdata[i] = g_strdup(spelling);
		}
	}
	return chosen;
}
