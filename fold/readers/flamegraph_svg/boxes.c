#include "fold/readers/flamegraph_svg/boxes.h"

#include <math.h>

#include "core/base/limits.h"
#include "core/base/xml.h"

/* A box is <g><title>TOOLTIP</title><rect/></g>, with <a> for <g> if it is a link. */
typedef struct {
	SvgBoxes *found;
	GString *tooltip;
	GString *tower;	    /* flamedex's list of the boxes that stand exactly on this one */
	GString *open_text; /* one of those two, or NULL */
	double row_step;
	bool has_rect;
	bool has_exact_amount;
	SvgBox box;
} Collector;

/* Takes "1,234.5" off the start of `text`. */
static bool take_amount(Span *text, Decimal *amount)
{
	char digits[DECIMAL_TEXT_SIZE];
	size_t length = 0;
	Span word;

	if (!span_next_word(text, &word))
		return false;
	for (size_t i = 0; i < word.length && length < sizeof(digits); i++)
		if (word.data[i] != ',')
			digits[length++] = word.data[i];
	return decimal_parse((Span){ digits, length }, amount) == DECIMAL_OK;
}

/* Names and units may hold brackets too, so this looks for the last one that opens a number. */
static bool split_tooltip(Span tooltip, Span *name, Span *figures)
{
	Span before = span_trim_end(tooltip), after;

	if (!span_take_suffix(&before, ")"))
		return false;
	for (const char *end = span_end(before); span_split_last(before, '(', &before, &after);) {
		if (after.length && g_ascii_isdigit(after.data[0]) &&
		    span_take_suffix(&before, " ")) {
			*name = before;
			*figures = span_between(after.data, end);
			return true;
		}
	}
	return false;
}

/* "NAME (1,234 samples, 5.67%)". In a differential graph, "; +0.89%" follows the share. */
static bool parse_tooltip(Span tooltip, SvgBox *box, Span *unit)
{
	Span figures, share, change;

	if (!split_tooltip(tooltip, &box->name, &figures) || !take_amount(&figures, &box->amount))
		return false;
	span_split_first(figures, ';', &figures, &change);
	if (!span_last_word(&figures, &share) || !span_ends_with(share, "%"))
		return false;
	span_take_suffix(&figures, ",");
	*unit = span_trim(figures);
	box->is_total = span_is(share, "100%") &&
			(span_is(box->name, "all") || span_is(box->name, "all samples"));
	return true;
}

/* inferno gives lengths in per cent. */
static bool get_length(const char **attributes, const char *name, double *length)
{
	Span text = span_trim(span_of(xml_attribute(attributes, name)));

	if (!span_take_suffix(&text, "%"))
		span_take_suffix(&text, "px");
	return span_to_double(text, length) && fabs(*length) < 0x1p64;
}

/* Where inferno gives a box's place in samples as well, that is exact. */
static bool get_place(const char **attributes, SvgBox *box)
{
	double width;

	if ((!get_length(attributes, "fg:x", &box->left) ||
	     !get_length(attributes, "fg:w", &width)) &&
	    (!get_length(attributes, "x", &box->left) || !get_length(attributes, "width", &width)))
		return false;
	box->right = box->left + MAX(width, 0);
	return get_length(attributes, "y", &box->y);
}

static void begin_box(Collector *collector, const char **attributes)
{
	const char *exact = xml_attribute(attributes, "w");

	g_string_truncate(collector->tooltip, 0);
	g_string_truncate(collector->tower, 0);
	collector->has_rect = false;
	collector->has_exact_amount =
		exact && decimal_parse(span_of(exact), &collector->box.amount) == DECIMAL_OK;
}

static void add_box(SvgBoxes *found, SvgBox box)
{
	box.name.data =
		g_string_chunk_insert_len(found->names, box.name.data, (gssize)box.name.length);
	g_array_append_val(found->boxes, box);
}

/* A tower's rectangle covers all its rows. Each line of its list is "COLOUR NAME". */
static void add_tower(Collector *collector, SvgBox box)
{
	Span list = span_of_string(collector->tower), line, colour;

	for (Span rest = list; collector->row_step < 0 && span_next_field(&rest, '\n', &line);)
		box.y -= collector->row_step;
	add_box(collector->found, box);
	box.is_total = false;
	while (span_next_field(&list, '\n', &line)) {
		box.y += collector->row_step;
		if (span_split_first(line, ' ', &colour, &box.name))
			add_box(collector->found, box);
		else
			collector->found->unlabelled_count++;
	}
}

static void end_box(Collector *collector)
{
	SvgBoxes *found = collector->found;
	SvgBox box = collector->box;
	Span unit;

	if (!collector->has_rect || collector->tooltip->len == 0)
		return;
	collector->has_rect = false;
	if (!parse_tooltip(span_of_string(collector->tooltip), &box, &unit)) {
		found->unlabelled_count++;
		return;
	}
	if (collector->has_exact_amount)
		box.amount = collector->box.amount;
	if (!found->unit)
		found->unit = span_dup(unit);
	add_tower(collector, box);
	g_string_truncate(collector->tower, 0);
}

/* Until 2013, flamegraph.pl wrote bare rectangles with onmouseover="s('TOOLTIP')". */
static void take_rect(Collector *collector, const char **attributes)
{
	Span script = span_of(xml_attribute(attributes, "onmouseover"));

	if (!collector->has_rect)
		collector->has_rect = get_place(attributes, &collector->box);
	if (span_take_prefix(&script, "s('") && span_take_suffix(&script, "')")) {
		span_assign(collector->tooltip, script);
		end_box(collector);
	}
}

static bool is_container(const char *element)
{
	return g_str_equal(element, "g") || g_str_equal(element, "a");
}

static bool on_start(void *state, const char *element, const char **attributes,
		     G_GNUC_UNUSED GError **error)
{
	Collector *collector = state;
	SvgBoxes *found = collector->found;

	if (is_container(element)) {
		begin_box(collector, attributes);
	} else if (g_str_equal(element, "rect")) {
		take_rect(collector, attributes);
	} else if (g_str_equal(element, "title")) {
		collector->open_text = g_string_truncate(collector->tooltip, 0);
	} else if (g_str_equal(element, "desc") && collector->row_step != 0 &&
		   g_strcmp0(xml_attribute(attributes, "class"), "tower") == 0) {
		collector->open_text = g_string_truncate(collector->tower, 0);
	} else if (g_str_equal(element, "svg") && !found->weight_name && !found->unit) {
		found->weight_name = g_strdup(xml_attribute(attributes, "data-weight"));
		found->unit = g_strdup(xml_attribute(attributes, "data-unit"));
		if (!get_length(attributes, "data-row-step", &collector->row_step))
			collector->row_step = 0;
	}
	return true;
}

static bool on_end(void *state, const char *element, GError **error)
{
	Collector *collector = state;

	collector->open_text = NULL;
	if (is_container(element))
		end_box(collector);
	return collector->found->boxes->len <= LIMIT_TREE_NODES ||
	       error_set(error, ERROR_INPUT, "the graph has more boxes than the limit of %d",
			 LIMIT_TREE_NODES);
}

static bool on_text(void *state, Span text, GError **error)
{
	Collector *collector = state;

	if (!collector->open_text)
		return true;
	span_append(collector->open_text, text);
	return collector->open_text->len <= LIMIT_TAG_BYTES ||
	       error_set(error, ERROR_INPUT, "a title is longer than the limit of %zu MiB",
			 LIMIT_TAG_BYTES / MEBIBYTE);
}

bool svg_boxes_read(SvgBoxes *found, Input *in, GError **error)
{
	g_autoptr(GString) tooltip = g_string_new(NULL);
	g_autoptr(GString) tower = g_string_new(NULL);
	Collector collector = { .found = found, .tooltip = tooltip, .tower = tower };

	found->boxes = g_array_new(false, false, sizeof(SvgBox));
	found->names = g_string_chunk_new(1 << 16);
	return xml_parse(in, &(XmlHandlers){ on_start, on_end, on_text }, &collector, error);
}

void svg_boxes_clear(SvgBoxes *found)
{
	g_clear_pointer(&found->boxes, g_array_unref);
	g_clear_pointer(&found->names, g_string_chunk_free);
	g_free(found->weight_name);
	g_free(found->unit);
}
