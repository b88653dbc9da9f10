/* A bar chart as a PNG, drawn by cairo. */
#pragma once

#include "core/base/output.h"

typedef struct {
	const char *heading; /* of the group of bars that starts here, or NULL */
	const char *label;
	const char *text; /* the value as people read it */
	double value;
	double low, high; /* the ends of the error bar; equal for none */
} Bar;

/* Bars run from zero, one below the other. Past BARS_MOST, the rest are counted in a last line. */
#define BARS_MOST 200

bool bars_write_png(const char *title, const Bar *bars, size_t count, Output *out, GError **error);
