/* Collects the boxes of a flamegraph SVG, each with the name and amount that its tooltip gives. */
#pragma once

#include "core/base/decimal.h"
#include "core/base/input.h"

typedef struct {
	Span name;
	Decimal amount;
	double left, right, y; /* in whatever unit the file uses */
	bool is_total;	       /* the "all" that the other boxes stand on */
} SvgBox;

typedef struct {
	GArray *boxes;
	size_t unlabelled_count; /* boxes whose tooltip has no amount */
	char *weight_name;	 /* NULL unless flamedex drew the graph */
	char *unit;
	GStringChunk *names;
} SvgBoxes;

/* Fills `found`, which starts as zeros and must be cleared even after a failure. */
bool svg_boxes_read(SvgBoxes *found, Input *in, GError **error);
void svg_boxes_clear(SvgBoxes *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SvgBoxes, svg_boxes_clear)
