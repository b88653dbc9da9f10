#include "render/label.h"

#include "core/base/escape.h"
#include "core/base/text.h"

#define ELLIPSIS "…"
#define FEWEST_CUT_CELLS 3
/* Room for a character and several combining marks, which bounds the work on a huge name. */
#define MOST_BYTES_PER_CELL 16

void label_fit(GString *label, Span text, size_t cells)
{
	Span start = span_first(text, (cells + 1) * MOST_BYTES_PER_CELL);
	const char *at, *cut;
	size_t used = 0;

	g_string_truncate(label, 0);
	if (cells == 0)
		return;
	escape_printable(label, start);
	for (at = cut = label->str; *at && used <= cells;) {
		used += text_character_cells(g_utf8_get_char(at));
		at = g_utf8_next_char(at);
		if (used < cells)
			cut = at;
	}
	if (used <= cells && start.length == text.length)
		return;
	g_string_truncate(label, cells < FEWEST_CUT_CELLS ? 0 : (gsize)(cut - label->str));
	if (label->len)
		g_string_append(label, ELLIPSIS);
}
