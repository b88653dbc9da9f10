#include "render/legend.h"

#include "core/base/text.h"
#include "render/captions.h"
#include "render/change.h"

/* In multiples of the legend's font size. */
#define BAND_HEIGHT 2.5
#define SWATCH_TOP 1.0
#define SWATCH_HEIGHT 1.5
#define SWATCH_WIDTH 4.6
#define BASELINE 2.1
#define SHRANK_WIDTH 4.2
#define GREW_WIDTH 4.0
#define GAP 0.5
#define DIGIT_WIDTH 0.6

#define SWATCH_COUNT (2 * CHANGE_STEPS + 1)
#define KEY_WIDTH (SHRANK_WIDTH + SWATCH_COUNT * SWATCH_WIDTH + GAP + GREW_WIDTH)

/* In a narrow graph the key is smaller, as it is of no use in part. */
static double font_size_of(const Figure *figure)
{
	return fmin(figure->options->font_size, (figure->width - 2 * FIGURE_MARGIN) / KEY_WIDTH);
}

int legend_height(const Figure *figure)
{
	return figure->is_diff ? (int)ceil(BAND_HEIGHT * font_size_of(figure)) : 0;
}

static void add_words(Figure *figure, double x, Color color, const char *text)
{
	double em = font_size_of(figure);

	captions_add(figure,
		     (Caption){ .x = round(x),
				.baseline = figure->frames_bottom + BASELINE * em,
				.size = em,
				.color = color },
		     text);
}

static void add_swatch(Figure *figure, double x, int step)
{
	double em = font_size_of(figure);
	const char *grey_name = figure->options->noise ? "noise" : "same";
	const char *name = step ? change_step_name(step) : grey_name;
	double name_width = (double)text_cells(name) * DIGIT_WIDTH * em;
	Swatch swatch = {
		.x = round(x),
		.y = round(figure->frames_bottom + SWATCH_TOP * em),
		.width = round(x + SWATCH_WIDTH * em) - round(x),
		.height = round(SWATCH_HEIGHT * em),
		.color = change_step_color(step, figure->options->negate),
	};

	g_array_append_val(figure->swatches, swatch);
	add_words(figure, x + (swatch.width - name_width) / 2,
		  color_is_dark(swatch.color) ? FIGURE_LIGHT_INK : FIGURE_DARK_INK, name);
}

void legend_add(Figure *figure)
{
	double em = font_size_of(figure), x = FIGURE_MARGIN;

	add_words(figure, x, figure->ink, "Shrank");
	x += SHRANK_WIDTH * em;
	for (int step = -CHANGE_STEPS; step <= CHANGE_STEPS; step++) {
		add_swatch(figure, x, step);
		x += SWATCH_WIDTH * em;
	}
	add_words(figure, x + GAP * em, figure->ink, "Grew");
	add_words(figure, x + (GAP + GREW_WIDTH) * em, captions_muted_ink(figure),
		  "Own cost, as a share of the whole. Width is the larger side.");
}
