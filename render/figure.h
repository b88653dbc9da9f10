/* A flamegraph with its sizes, colours and words decided: all that the writers share. */
#pragma once

#include "render/amount.h"
#include "render/layout.h"
#include "render/palette.h"
#include "render/render.h"

#define FIGURE_MARGIN 10
#define FIGURE_LABEL_INSET 3
/* Frames at least this wide have round corners and a gap to their right. */
#define FIGURE_ROUND_WIDTH 5
#define FIGURE_CORNER_RADIUS 2
#define FIGURE_DARK_INK ((Color)0x1c1917)
#define FIGURE_LIGHT_INK ((Color)0xffffff)

/* A line of text outside the frames. */
typedef struct {
	const char *role; /* "title", "subtitle", "summary" or NULL */
	char *text;	  /* printable, and short enough to fit */
	double baseline;
	double size;
	bool bold;
	Color color;
	double x;
} Caption;

/* A patch of colour in the legend. */
typedef struct {
	double x, y, width, height;
	Color color;
} Swatch;

typedef struct {
	int step;	    /* on the scale of change.h */
	const char *prefix; /* for the label, if the frame is on one side only; else NULL */
} BoxChange;

typedef struct {
	const Profile *profile;
	const RenderOptions *options;
	LayoutRules rules;
	bool is_diff; /* the companion column is "before"; otherwise it counts samples */
	AmountStyle amounts, companion_amounts;

	GArray *boxes;
	Color *fills;	    /* for each box */
	BoxChange *changes; /* for each box of a diff; else NULL */
	uint32_t rows;	    /* boxes at this depth or more are not drawn */
	uint32_t cut_rows;  /* if any, the row after the last is free for a mark that says so */

	int width, height;
	int frames_top, frames_bottom, footer_top;
	int box_height;
	Background background;
	Color ink;
	const char *label_font, *caption_font; /* CSS lists of families */
	GArray *captions, *swatches;
} Figure;

/* Borrows its arguments. `options` must have been checked. Rows past `max_height` are cut. */
Figure *figure_new(const Profile *profile, const RenderOptions *options, int max_height,
		   const Reporter *reporter, GError **error);
void figure_free(Figure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Figure, figure_free)

static inline const Box *figure_box(const Figure *figure, guint index)
{
	return &g_array_index(figure->boxes, Box, index);
}

/* The edge that has `span` to its left. */
static inline double figure_x(const Figure *figure, int64_t span)
{
	double share = (double)span / (double)figure_box(figure, 0)->span;

	return FIGURE_MARGIN + share * (figure->width - 2 * FIGURE_MARGIN);
}

/* The top of the boxes at `depth`. */
int figure_y(const Figure *figure, uint32_t depth);
/* How far below a box's top its label stands. */
int figure_label_drop(const Figure *figure);
bool figure_has_labels(const Figure *figure);

/* What goes before the name in a box's label, or NULL. */
const char *figure_label_prefix(const Figure *figure, const Box *box);
Span figure_name(const Figure *figure, const Box *box);
/* Sets `label` to what fits in the box, which may be nothing. */
void figure_label(const Figure *figure, const Box *box, GString *label);
