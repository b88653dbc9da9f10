#include "render/svg.h"

#include "core/base/embedded.h"
#include "core/base/escape.h"
#include "render/captions.h"
#include "render/change.h"
#include "render/towers.h"

#define MOST_PLACES 9

/* The style sheet and the scripts of render/viewer, in the order that they are needed. */
extern const EmbeddedFile render_viewer_files[];

typedef struct {
	const Figure *figure;
	GString *text;	  /* what is not yet written */
	GString *scratch; /* users' text on its way to being escaped */
	int places;	  /* after the point, in x and width */
	double steps;	  /* to the pixel, with that many places */
	const Box *previous;
	int64_t *ends; /* by depth: where the last box ended */
} Writer;

/* A frame is some forty short pieces, each too short to be worth a call to GLib. */
static inline void add_span(Writer *writer, Span markup)
{
	GString *text = writer->text;

	if (text->len + markup.length >= text->allocated_len) {
		span_append(text, markup);
		return;
	}
	memcpy(text->str + text->len, markup.data, markup.length);
	text->len += markup.length;
	text->str[text->len] = '\0';
}

static inline void add(Writer *writer, const char *markup)
{
	add_span(writer, span_of(markup));
}

static inline bool is_plain(char byte)
{
	return byte >= ' ' && byte <= '~' && byte != '<' && byte != '>' && byte != '&';
}

/* An element's content, nearly all of which needs no escaping. */
static void add_content(Writer *writer, Span text)
{
	size_t plain = 0;

	while (plain < text.length && is_plain(text.data[plain]))
		plain++;
	add_span(writer, span_first(text, plain));
	escape_markup(writer->text, span_after(text, plain));
}

static inline void open_attribute(Writer *writer, const char *name)
{
	g_string_append_c(writer->text, ' ');
	add(writer, name);
	add(writer, "=\"");
}

static inline void add_decimal(Writer *writer, const char *name, Decimal number)
{
	char buffer[DECIMAL_TEXT_SIZE];

	open_attribute(writer, name);
	add_span(writer, decimal_format(number, buffer));
	g_string_append_c(writer->text, '"');
}

static void add_number(Writer *writer, const char *name, double value)
{
	add_decimal(writer, name, (Decimal){ llround(value * 100), 2 });
}

static void add_color(Writer *writer, const char *name, Color color)
{
	open_attribute(writer, name);
	color_append(writer->text, color);
	g_string_append_c(writer->text, '"');
}

static void add_text(Writer *writer, const char *name, const char *value)
{
	open_attribute(writer, name);
	escape_markup(writer->text, span_of(value));
	g_string_append_c(writer->text, '"');
}

static void flush(Writer *writer, Output *out)
{
	output_write(out, span_of_string(writer->text));
	g_string_truncate(writer->text, 0);
}

/* Readers find callers by geometry, so even the narrowest box must keep two digits of width. */
static void choose_places(Writer *writer)
{
	const Figure *figure = writer->figure;
	int64_t lightest = INT64_MAX;

	for (guint i = 0; i < figure->boxes->len; i++)
		lightest = MIN(lightest, figure_box(figure, i)->span);

	double narrowest = figure_x(figure, lightest) - FIGURE_MARGIN;
	for (writer->places = 2; writer->places < MOST_PLACES; writer->places++)
		if (narrowest * (double)decimal_power(writer->places) >= 9.5)
			break;
	writer->steps = (double)decimal_power(writer->places);
}

static void add_root(Writer *writer)
{
	const Figure *figure = writer->figure;
	const RenderOptions *options = figure->options;
	const Column *column = profile_column(figure->profile, figure->rules.column);
	g_autofree char *step = g_strdup_printf("%d", figure_y(figure, 1) - figure_y(figure, 0));
	bool renamed = figure->amounts.unit == options->count_name;

	g_string_append_printf(writer->text,
			       "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
			       "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"flamegraph\" "
			       "width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\"",
			       figure->width, figure->height, figure->width, figure->height);
	add_text(writer, "aria-label", captions_title(figure));
	add_text(writer, "font-family", figure->caption_font);
	add_number(writer, "font-size", options->font_size);
	add_color(writer, "color", figure->ink);
	add_text(writer, "data-weight", column->name);
	add_text(writer, "data-unit", renamed ? options->count_name : column->unit);
	add_text(writer, "data-name-type", options->name_type ? options->name_type : "Function:");
	add_text(writer, "data-row-step", step);
	add_number(writer, "data-footer", figure->footer_top);
	if (figure_has_labels(figure))
		add_number(writer, "data-label-drop", figure_label_drop(figure));
	if (options->fits_window)
		add_text(writer, "data-fits-window", "");
	add(writer, ">\n");
	if (options->notes) {
		add(writer, "<desc id=\"notes\">");
		add_content(writer, span_of(options->notes));
		add(writer, "</desc>\n");
	}
}

static void add_viewer_files(Writer *writer, const char *element, const char *extension)
{
	g_string_append_printf(writer->text, "<%s><![CDATA[\n", element);
	for (const EmbeddedFile *file = render_viewer_files; file->path; file++)
		if (g_str_has_suffix(file->path, extension))
			add(writer, file->contents.data);
	g_string_append_printf(writer->text, "]]></%s>\n", element);
}

static void add_background(Writer *writer)
{
	add(writer, "<linearGradient id=\"background\" x2=\"0\" y2=\"1\"><stop");
	add_color(writer, "stop-color", writer->figure->background.top);
	add(writer, "/><stop offset=\"1\"");
	add_color(writer, "stop-color", writer->figure->background.bottom);
	add(writer, "/></linearGradient>\n"
		    "<rect width=\"100%\" height=\"100%\" fill=\"url(#background)\"/>\n");
}

static void add_swatch(Writer *writer, const Swatch *swatch)
{
	add(writer, "<rect class=\"swatch\"");
	add_number(writer, "x", swatch->x);
	add_number(writer, "y", swatch->y);
	add_number(writer, "width", swatch->width);
	add_number(writer, "height", swatch->height);
	add_color(writer, "fill", swatch->color);
	add(writer, "/>\n");
}

static void add_caption(Writer *writer, const Caption *caption)
{
	add(writer, "<text");
	if (caption->role)
		add_text(writer, "id", caption->role);
	add_number(writer, "x", caption->x);
	add_number(writer, "y", caption->baseline);
	add_number(writer, "font-size", caption->size);
	if (caption->bold)
		add_text(writer, "font-weight", "bold");
	add_color(writer, "fill", caption->color);
	add(writer, ">");
	add_content(writer, span_of(caption->text));
	add(writer, "</text>\n");
}

static void add_title(Writer *writer, const Box *box)
{
	const Figure *figure = writer->figure;
	GString *figures = g_string_assign(writer->scratch, " (");
	int64_t whole = MAX(figure_box(figure, 0)->total.weight, 1);

	amount_append(figures, &figure->amounts, box->total.weight);
	g_string_append(figures, ", ");
	if (box->depth)
		amount_append_share(figures, (double)box->total.weight / (double)whole);
	else
		g_string_append(figures, "100%");
	if (figure->is_diff) {
		change_describe(figures, figure, box);
	} else if (figure->rules.companion != COLUMN_NONE) {
		g_string_append(figures, "; ");
		amount_append(figures, &figure->companion_amounts, box->total.companion);
	}
	add(writer, "<title>");
	add_content(writer, figure_name(figure, box));
	add_content(writer, span_of_string(figures));
	add(writer, ")</title>");
}

/* What the script cannot work out for itself: a rounded weight, a span, and a gap to the left. */
static void add_exact_weights(Writer *writer, const Box *box)
{
	const AmountStyle *amounts = &writer->figure->amounts;
	bool is_first = !writer->previous || writer->previous->depth < box->depth;
	int64_t packed = is_first ? 0 : writer->ends[box->depth];

	if (is_first && writer->previous)
		packed = writer->previous->start;
	if (amounts->rounded)
		add_decimal(writer, "w", (Decimal){ box->total.weight, amounts->scale });
	if (writer->figure->rules.is_union)
		add_decimal(writer, "span", (Decimal){ box->span, 0 });
	if (box->start != packed)
		add_decimal(writer, "gap", (Decimal){ box->start - packed, amounts->scale });
	writer->ends[box->depth] = box->start + box->span;
	writer->previous = box;
}

static void add_label(Writer *writer, const Box *box, Color fill)
{
	const Figure *figure = writer->figure;

	figure_label(figure, box, writer->scratch);
	if (writer->scratch->len == 0)
		return;
	add(writer, "<text");
	add_number(writer, "x", figure_x(figure, box->start) + FIGURE_LABEL_INSET);
	add_number(writer, "y", figure_y(figure, box->depth) + figure_label_drop(figure));
	if (color_is_dark(fill))
		add_color(writer, "fill", FIGURE_LIGHT_INK);
	add(writer, ">");
	add_content(writer, span_of_string(writer->scratch));
	add(writer, "</text>");
}

static void add_tower(Writer *writer, guint first, guint height)
{
	const Figure *figure = writer->figure;

	add(writer, "<desc class=\"tower\">");
	for (guint i = first + 1; i <= first + height; i++) {
		const Box *box = figure_box(figure, i);

		if (i > first + 1)
			add(writer, "\n");
		color_append(writer->text, figure->fills[i]);
		add(writer, " ");
		add_content(writer, figure_name(figure, box));
		writer->ends[box->depth] = box->start + box->span;
		writer->previous = box;
	}
	add(writer, "</desc>");
}

/* Adds the box at `index`, and the `more` of its tower. */
static void add_frame(Writer *writer, guint index, guint more)
{
	const Figure *figure = writer->figure;
	const Box *box = figure_box(figure, index);
	Color fill = figure->fills[index];
	int near = figure_y(figure, box->depth), far = figure_y(figure, box->depth + more);
	/* Rounding the edges, and not the width, keeps every box inside its caller's. */
	int64_t left = llround(figure_x(figure, box->start) * writer->steps);
	int64_t right = llround(figure_x(figure, box->start + box->span) * writer->steps);

	add(writer, "<g");
	add_exact_weights(writer, box);
	if (figure_label_prefix(figure, box))
		add_text(writer, "prefix", figure_label_prefix(figure, box));
	add(writer, ">");
	add_title(writer, box);
	add(writer, "<rect");
	add_decimal(writer, "x", (Decimal){ left, writer->places });
	add_decimal(writer, "y", (Decimal){ MIN(near, far), 0 });
	add_decimal(writer, "width", (Decimal){ right - left, writer->places });
	add_decimal(writer, "height", (Decimal){ figure->box_height + ABS(far - near), 0 });
	add_color(writer, "fill", fill);
	if ((double)(right - left) >= FIGURE_ROUND_WIDTH * writer->steps)
		add_number(writer, "rx", FIGURE_CORNER_RADIUS);
	add(writer, "/>");
	if (more)
		add_tower(writer, index, more);
	else
		add_label(writer, box, fill);
	add(writer, "</g>\n");
}

void svg_write(const Figure *figure, Output *out)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GString) scratch = g_string_new(NULL);
	int64_t *ends = g_new0(int64_t, figure->rows);
	Writer writer = { .figure = figure, .text = text, .scratch = scratch, .ends = ends };

	g_assert(figure->cut_rows == 0);
	choose_places(&writer);
	add_root(&writer);
	add_viewer_files(&writer, "style", ".css");
	add_background(&writer);
	for (guint i = 0; i < figure->swatches->len; i++)
		add_swatch(&writer, &g_array_index(figure->swatches, Swatch, i));
	for (guint i = 0; i < figure->captions->len; i++)
		add_caption(&writer, &g_array_index(figure->captions, Caption, i));
	add(&writer, "<g id=\"frames\"");
	add_text(&writer, "font-family", figure->label_font);
	add_color(&writer, "fill", FIGURE_DARK_INK);
	add(&writer, ">\n");
	for (guint i = 0, more; i < figure->boxes->len; i += 1 + more) {
		more = tower_height(figure, i);
		add_frame(&writer, i, more);
		flush(&writer, out);
	}
	add(&writer, "</g>\n");
	add_viewer_files(&writer, "script", ".js");
	add(&writer, "</svg>\n");
	flush(&writer, out);
	g_free(ends);
}
