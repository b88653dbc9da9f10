#include "core/model/slug.h"

#include "core/base/text.h"

#define LONGEST_PLAIN_PART 48
#define HASH_DIGITS 10

char *slug_plain(const char *text)
{
	GString *slug = g_string_new(NULL);

	for (; *text && slug->len < LONGEST_PLAIN_PART; text++) {
		/* Punctuation never leads, since Jekyll hides such names, and never repeats. */
		if (g_ascii_isalnum(*text))
			g_string_append_c(slug, g_ascii_tolower(*text));
		else if (slug->len && g_ascii_isalnum(slug->str[slug->len - 1]))
			g_string_append_c(slug, (char)(*text == '.' || *text == '_' ? *text : '-'));
	}
	if (slug->len && !g_ascii_isalnum(slug->str[slug->len - 1]))
		g_string_truncate(slug, slug->len - 1);
	return g_string_free(slug->len ? slug : g_string_append_c(slug, 'x'), false);
}

char *slug_with_hash(const char *text, Span identity)
{
	g_autofree char *plain = slug_plain(text);
	g_autofree char *hash = text_sha256_start(identity, HASH_DIGITS);

	return g_strconcat(plain, "--", hash, NULL);
}

char *slug_of(const char *text)
{
	g_autofree char *plain = slug_plain(text);

	/* A directory called index.html would take the place of its parent's page. */
	if (g_str_equal(plain, text) && !g_str_equal(text, "index.html"))
		return g_steal_pointer(&plain);
	return slug_with_hash(text, span_of(text));
}
