#include "core/base/text.h"

/* No flag, key or command is longer; the bound keeps the comparison on the stack. */
#define LONGEST_WORD 64

static int compare_strings(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void text_sort(GPtrArray *strings)
{
	g_ptr_array_sort(strings, compare_strings);
}

bool text_is_among(const char *text, const GPtrArray *strings)
{
	return g_ptr_array_find_with_equal_func((GPtrArray *)strings, text, g_str_equal, NULL);
}

GHashTable *text_table_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

GPtrArray *text_sorted_keys(GHashTable *table)
{
	GPtrArray *keys = g_ptr_array_sized_new(g_hash_table_size(table));
	GHashTableIter iterator;
	void *key;

	g_hash_table_iter_init(&iterator, table);
	while (g_hash_table_iter_next(&iterator, &key, NULL))
		g_ptr_array_add(keys, key);
	text_sort(keys);
	return keys;
}

char *text_join(const GPtrArray *strings, const char *separator)
{
	GString *joined = g_string_new(NULL);

	for (guint i = 0; i < strings->len; i++) {
		g_string_append(joined, i ? separator : "");
		g_string_append(joined, strings->pdata[i]);
	}
	return g_string_free(joined, false);
}

void text_builder_add_all(GStrvBuilder *builder, const char *const *strings)
{
	for (; strings && *strings; strings++)
		g_strv_builder_add(builder, *strings);
}

/* Edits that turn `a` into `b`, counting a swap of neighbours as one. */
static size_t edit_distance(Span a, Span b)
{
	uint8_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];

	for (size_t i = 0; i <= a.length; i++) {
		for (size_t j = 0; j <= b.length; j++) {
			if (i == 0 || j == 0) {
				cost[i][j] = (uint8_t)(i + j);
				continue;
			}
			bool same =
				g_ascii_tolower(a.data[i - 1]) == g_ascii_tolower(b.data[j - 1]);
			int best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;

			best = MIN(best, cost[i - 1][j - 1] + !same);
			if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] &&
			    a.data[i - 2] == b.data[j - 1])
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = (uint8_t)best;
		}
	}
	return cost[a.length][b.length];
}

const char *text_nearest(const char *word, const GPtrArray *choices)
{
	Span typed = span_first(span_of(word), LONGEST_WORD);
	size_t shortest = typed.length / 3 + 2;
	const char *nearest = NULL;

	for (guint i = 0; i < choices->len; i++) {
		const char *choice = choices->pdata[i];
		size_t distance = edit_distance(typed, span_first(span_of(choice), LONGEST_WORD));

		if (typed.length >= 3 && g_str_has_prefix(choice, word))
			distance = MIN(distance, 2);
		if (distance < shortest) {
			shortest = distance;
			nearest = choice;
		}
	}
	return nearest;
}

void text_replace(char **field, const char *value)
{
	char *copy = g_strdup(value);

	g_free(*field);
	*field = copy;
}

char *text_sha256(Span bytes)
{
	return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes.data,
					   bytes.length);
}

char *text_sha256_start(Span bytes, size_t digits)
{
	g_autofree char *hash = text_sha256(bytes);

	return g_strndup(hash, digits);
}

size_t text_character_cells(gunichar character)
{
	if (character < 0x80)
		return 1;
	if (g_unichar_iszerowidth(character))
		return 0;
	return g_unichar_iswide(character) ? 2 : 1;
}

size_t text_cells(const char *text)
{
	size_t cells = 0;

	for (; *text; text = g_utf8_find_next_char(text, NULL))
		cells += text_character_cells(g_utf8_get_char_validated(text, -1));
	return cells;
}
