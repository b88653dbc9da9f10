#include "render/palette_map.h"

#include "core/base/escape.h"
#include "core/base/file.h"
#include "core/base/input.h"
#include "core/base/text.h"
#include "core/model/mark.h"

struct palette_map {
	GHashTable *colors; /* by label */
};

void palette_map_free(PaletteMap *map)
{
	if (!map)
		return;
	g_hash_table_unref(map->colors);
	g_free(map);
}

/* A name may hold an arrow too, as in "operator->", so the last one counts. */
static bool read_line(PaletteMap *map, Span line)
{
	Span label, value;
	Color color;

	if (!span_split_last(line, '>', &label, &value) || !span_take_suffix(&label, "-") ||
	    !color_parse(span_trim(value), &color))
		return false;
	g_hash_table_insert(map->colors, span_dup(label), GUINT_TO_POINTER(color));
	return true;
}

static bool read_file(PaletteMap *map, const char *path, const Reporter *reporter, GError **error)
{
	g_autoptr(Input) in = input_open(path, reporter, error);
	Span line;

	if (!in)
		return false;
	input_begin_text(in);
	while (input_next_line(in, &line))
		if (span_trim(line).length && !read_line(map, line))
			input_skip(in, "expected NAME->rgb(R,G,B)");
	return input_finish(in, true, error);
}

PaletteMap *palette_map_read(const char *path, const Reporter *reporter, GError **error)
{
	PaletteMap *map = g_new(PaletteMap, 1);

	map->colors = text_table_new();
	if (!g_file_test(path, G_FILE_TEST_EXISTS) || read_file(map, path, reporter, error))
		return map;
	palette_map_free(map);
	return NULL;
}

Color palette_map_color(PaletteMap *map, const Frame *frame, Color fallback)
{
	g_autoptr(GString) label = g_string_new(NULL);
	void *color;

	mark_append_label(label, frame);

	g_autofree char *key = escape_printable_dup(label->str);
	if (g_hash_table_lookup_extended(map->colors, key, NULL, &color))
		return GPOINTER_TO_UINT(color);
	g_hash_table_insert(map->colors, g_steal_pointer(&key), GUINT_TO_POINTER(fallback));
	return fallback;
}

bool palette_map_write(const PaletteMap *map, const char *path, GError **error)
{
	g_autoptr(GPtrArray) labels = text_sorted_keys(map->colors);
	g_autoptr(GString) text = g_string_new(NULL);

	for (guint i = 0; i < labels->len; i++) {
		const char *label = labels->pdata[i];
		Color color = GPOINTER_TO_UINT(g_hash_table_lookup(map->colors, label));

		g_string_append_printf(text, "%s->rgb(%u,%u,%u)\n", label, color_red(color),
				       color_green(color), color_blue(color));
	}
	return file_update(path, span_of_string(text), error);
}
