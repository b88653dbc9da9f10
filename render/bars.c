#include "render/bars.h"

#include <math.h>

#include "core/base/escape.h"
#include "core/base/text.h"
#include "render/module.h"
#include "render/png_encoder.h"

#define WIDTH 760
#define SCALE 2
#define MARGIN 20
#define TITLE_HEIGHT 48
#define ROW_HEIGHT 26
#define HEADING_GAP 8
#define BAR_HEIGHT 18
#define FONT_SIZE 13
#define CHARACTER_WIDTH 7.6
#define WIDEST_LABEL 280
#define WIDEST_TEXT 220

#define INK 0x211d19
#define MUTED 0x6a6157
#define BAR 0xf59e5b
#define PAPER 0xffffff

typedef struct {
	GArray *boxes;
	GArray *texts;
	GPtrArray *strings;
} Chart;

static void add_text(Chart *chart, const char *text, double x, double middle, double width,
		     Color color, bool bold)
{
	SceneText item = { escape_printable_dup(text),
			   x,
			   middle + 0.35 * FONT_SIZE,
			   width,
			   { "sans-serif", FONT_SIZE + bold, bold },
			   color };

	g_ptr_array_add(chart->strings, (char *)item.text);
	g_array_append_val(chart->texts, item);
}

static void add_box(Chart *chart, double x, double middle, double width, double height, Color color)
{
	SceneBox box = { x, middle - height / 2, width, height, color == BAR ? 2 : 0, color };

	g_array_append_val(chart->boxes, box);
}

/* A bar starts at `left`, and has `pixels` for each unit of value. */
static void add_bar(Chart *chart, const Bar *bar, double middle, double left, double pixels)
{
	double low = left + fmax(bar->low, 0) * pixels, high = left + fmax(bar->high, 0) * pixels;
	double length = fmax(fmax(bar->value, 0) * pixels, 1);

	add_text(chart, bar->label, MARGIN, middle, left - MARGIN - 8, MUTED, false);
	add_box(chart, left, middle, length, BAR_HEIGHT, BAR);
	if (bar->high > bar->low) {
		add_box(chart, low, middle, high - low, 1, INK);
		add_box(chart, low, middle, 1, BAR_HEIGHT / 2.0, INK);
		add_box(chart, high, middle, 1, BAR_HEIGHT / 2.0, INK);
	}
	add_text(chart, bar->text, fmax(left + length, high) + 8, middle, WIDEST_TEXT, INK, false);
}

static double width_of(const char *text)
{
	return CHARACTER_WIDTH * (double)text_cells(text);
}

/* Returns the height that the chart has reached. */
static double add_bars(Chart *chart, const Bar *bars, size_t count)
{
	double highest = 0, label_width = 0, text_width = 0, top = TITLE_HEIGHT;

	for (size_t i = 0; i < count; i++) {
		highest = fmax(highest, fmax(bars[i].value, bars[i].high));
		label_width = fmax(label_width, width_of(bars[i].label));
		text_width = fmax(text_width, width_of(bars[i].text));
	}

	double left = round(MARGIN + fmin(label_width, WIDEST_LABEL) + 16);
	double room = WIDTH - MARGIN - fmin(text_width, WIDEST_TEXT) - 8 - left;

	for (size_t i = 0; i < count; i++) {
		if (bars[i].heading) {
			add_text(chart, bars[i].heading, MARGIN,
				 top + HEADING_GAP + ROW_HEIGHT / 2.0, WIDTH - 2 * MARGIN, INK,
				 false);
			top += HEADING_GAP + ROW_HEIGHT;
		}
		add_bar(chart, &bars[i], top + ROW_HEIGHT / 2.0, left,
			highest > 0 ? room / highest : 0);
		top += ROW_HEIGHT;
	}
	return top;
}

static bool draw(const Chart *chart, const char *title, int height, Output *out, GError **error)
{
	const DrawModule *module = module_load(error);
	g_autoptr(PngEncoder) png = png_encoder_new(out, NULL);
	PixelSink sink = png_encoder_sink(png);
	DrawOutcome outcome = { 0 };
	Scene scene = {
		.width = WIDTH,
		.height = height,
		.background_top = PAPER,
		.background_bottom = PAPER,
		.boxes = (const SceneBox *)(void *)chart->boxes->data,
		.box_count = chart->boxes->len,
		.texts = (const SceneText *)(void *)chart->texts->data,
		.text_count = chart->texts->len,
		.title = title,
	};

	if (!module || module->draw_pixels(&scene, SCALE, &sink, &outcome))
		return module != NULL;

	g_autofree char *failure = outcome.failure;
	return error_set(error, ERROR_FAILED, "cairo cannot draw the chart: %s", failure);
}

bool bars_write_png(const char *title, const Bar *bars, size_t count, Output *out, GError **error)
{
	g_autoptr(GArray) boxes = g_array_new(false, false, sizeof(SceneBox));
	g_autoptr(GArray) texts = g_array_new(false, false, sizeof(SceneText));
	g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
	Chart chart = { boxes, texts, strings };
	size_t shown = MIN(count, BARS_MOST);

	add_text(&chart, title, MARGIN, TITLE_HEIGHT * 0.55, WIDTH - 2 * MARGIN, INK, true);

	double height = add_bars(&chart, bars, shown);
	if (shown < count) {
		g_autofree char *rest = g_strdup_printf("and %zu more", count - shown);

		add_text(&chart, rest, MARGIN, height + ROW_HEIGHT / 2.0, WIDTH, MUTED, false);
		height += ROW_HEIGHT;
	}
	return draw(&chart, title, (int)height + MARGIN, out, error);
}
