#include "render/scene.h"

#include "core/base/escape.h"
#include "core/base/order.h"
#include "core/model/unit.h"
#include "render/captions.h"

#define CUT_MARK_FILL ((Color)0x44403c)
/* In multiples of the font size. */
#define LOGO_TOP 0.75
#define LOGO_HEIGHT 2.25
#define LOGO_LONGEST_ASPECT 5

static const char *keep(SceneStore *store, const char *text)
{
	g_autofree char *printable = escape_printable_dup(text);

	return g_string_chunk_insert(store->strings, printable);
}

static double snap(double length, double scale)
{
	return round(length * scale) / scale;
}

static SceneBox shape_of(const Figure *figure, const Box *box, double scale)
{
	double left = figure_x(figure, box->start);
	double right = figure_x(figure, box->start + box->span);
	SceneBox shape = { .y = snap(figure_y(figure, box->depth), scale),
			   .height = snap(figure->box_height, scale) };

	if (right - left >= FIGURE_ROUND_WIDTH) {
		left = snap(left, scale);
		right = snap(right - 1, scale);
		shape.radius = FIGURE_CORNER_RADIUS;
	}
	shape.x = left;
	shape.width = right - left;
	return shape;
}

static void add_box(SceneStore *store, const Figure *figure, SceneBox shape, const char *label)
{
	g_array_append_val(store->boxes, shape);
	if (!*label)
		return;

	SceneText text = {
		.text = keep(store, label),
		.x = shape.x + FIGURE_LABEL_INSET,
		.baseline = shape.y + figure_label_drop(figure),
		.max_width = shape.width - FIGURE_LABEL_INSET,
		.font = { figure->label_font, figure->options->font_size, false },
		.color = color_is_dark(shape.color) ? FIGURE_LIGHT_INK : FIGURE_DARK_INK,
	};
	g_array_append_val(store->texts, text);
}

static void add_frames(SceneStore *store, const Figure *figure, double scale)
{
	g_autoptr(GString) label = g_string_new(NULL);

	for (guint i = 0; i < figure->boxes->len; i++) {
		const Box *box = figure_box(figure, i);

		if (box->depth >= figure->rows)
			continue;

		SceneBox shape = shape_of(figure, box, scale);
		shape.color = figure->fills[i];
		figure_label(figure, box, label);
		add_box(store, figure, shape, label->str);
	}
}

static void add_cut_mark(SceneStore *store, const Figure *figure, double scale)
{
	Box whole_row = { .depth = figure->rows, .span = figure_box(figure, 0)->span };
	SceneBox shape = shape_of(figure, &whole_row, scale);
	g_autofree char *count = unit_format_number(figure->cut_rows);
	g_autofree char *words = g_strdup_printf("Cut here: %s deeper levels do not fit in an "
						 "image. The interactive SVG has them all.",
						 count);

	shape.color = CUT_MARK_FILL;
	add_box(store, figure, shape, figure_has_labels(figure) ? words : "");
}

static void add_swatches(SceneStore *store, const Figure *figure)
{
	for (guint i = 0; i < figure->swatches->len; i++) {
		const Swatch *swatch = &g_array_index(figure->swatches, Swatch, i);
		SceneBox shape = { swatch->x,	   swatch->y, swatch->width,
				   swatch->height, 0,	      swatch->color };

		g_array_append_val(store->boxes, shape);
	}
}

/* It has no width if there is no logo, or no band to hold it. */
static SceneBox place_logo(const Figure *figure)
{
	const RenderOptions *options = figure->options;
	double height = LOGO_HEIGHT * options->font_size;
	double width = fmin(LOGO_LONGEST_ASPECT * height, figure->width / 4.0);

	if (!options->logo.length || options->no_title_band)
		return (SceneBox){ 0 };
	return (SceneBox){ figure->width - FIGURE_MARGIN - width, LOGO_TOP * options->font_size,
			   width, .height = height };
}

static void add_captions(SceneStore *store, const Figure *figure, SceneBox logo_place)
{
	for (guint i = 0; i < figure->captions->len; i++) {
		const Caption *caption = &g_array_index(figure->captions, Caption, i);
		double taken = caption->baseline < figure->frames_top ? logo_place.width : 0;
		SceneText text = {
			.text = caption->text,
			.x = caption->x,
			.baseline = caption->baseline,
			.max_width = figure->width - FIGURE_MARGIN - caption->x - taken,
			.font = { figure->caption_font, caption->size, caption->bold },
			.color = caption->color,
		};

		g_array_append_val(store->texts, text);
	}
}

static int compare_boxes(const void *a, const void *b)
{
	return ORDER_OF(((const SceneBox *)a)->color, ((const SceneBox *)b)->color);
}

static int compare_texts(const void *a, const void *b)
{
	return ORDER_OF(((const SceneText *)a)->color, ((const SceneText *)b)->color);
}

void scene_store_init(SceneStore *store, const Figure *figure, double scale, bool shows_logo)
{
	const char *notes = figure->options->notes;
	SceneBox logo_place = shows_logo ? place_logo(figure) : (SceneBox){ 0 };

	store->boxes = g_array_new(false, false, sizeof(SceneBox));
	store->texts = g_array_new(false, false, sizeof(SceneText));
	store->strings = g_string_chunk_new(4096);
	add_frames(store, figure, scale);
	if (figure->cut_rows)
		add_cut_mark(store, figure, scale);
	add_swatches(store, figure);
	add_captions(store, figure, logo_place);
	/* GLib's sort is stable, so the result is reproducible. */
	g_array_sort(store->boxes, compare_boxes);
	g_array_sort(store->texts, compare_texts);
	store->scene = (Scene){
		.width = figure->width,
		.height = figure->height,
		.background_top = figure->background.top,
		.background_bottom = figure->background.bottom,
		.boxes = &g_array_index(store->boxes, SceneBox, 0),
		.box_count = store->boxes->len,
		.texts = &g_array_index(store->texts, SceneText, 0),
		.text_count = store->texts->len,
		.logo = logo_place.width > 0 ? figure->options->logo : SPAN(""),
		.logo_place = logo_place,
		.title = keep(store, captions_title(figure)),
		.notes = notes ? keep(store, notes) : NULL,
	};
}

void scene_store_clear(SceneStore *store)
{
	g_clear_pointer(&store->boxes, g_array_unref);
	g_clear_pointer(&store->texts, g_array_unref);
	g_clear_pointer(&store->strings, g_string_chunk_free);
}
