/* Opaque sRGB colours. */
#pragma once

#include "core/base/span.h"

typedef uint32_t Color; /* 0xRRGGBB */

static inline unsigned color_red(Color color)
{
	return color >> 16 & 0xff;
}

static inline unsigned color_green(Color color)
{
	return color >> 8 & 0xff;
}

static inline unsigned color_blue(Color color)
{
	return color & 0xff;
}

/* Whether light text reads better on it than dark, by the luma of ITU-R BT.601. */
static inline bool color_is_dark(Color color)
{
	return 299 * color_red(color) + 587 * color_green(color) + 114 * color_blue(color) < 110000;
}

/* Reads "#rrggbb" or "rgb(r,g,b)". */
bool color_parse(Span text, Color *color);

/* Appends "#rrggbb". */
void color_append(GString *text, Color color);
