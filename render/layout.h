/* Places a profile's frames side by side, in units of weight. It knows nothing of pixels. */
#pragma once

#include "core/model/profile.h"

#define COLUMN_NONE ((ColumnId)UINT32_MAX)

typedef struct {
	int64_t weight;
	int64_t companion;
} Load;

typedef struct {
	NodeId node;
	FrameId frame; /* FRAME_NONE for the root */
	uint32_t depth;
	int64_t start; /* the span to its left */
	int64_t span;  /* its width: its total weight, unless the rules ask for a union */
	Load total;
	Load own; /* what is in none of its callees, drawn or not */
} Box;

typedef struct {
	ColumnId column;    /* gives the widths */
	ColumnId companion; /* is summed alongside; may be COLUMN_NONE */
	double least_share; /* of the total; lighter boxes are left out */
	/* Each stack is as wide as the larger of its two weights, in billionths of the whole. */
	bool is_union;
} LayoutRules;

/*
 * Both return an array of Box: the root first, and each box before its callees and those to its
 * right. Apart from the root, none spans nothing.
 */

/*
 * Equal stacks are merged. Callees are sorted by name and mark, which profile_merge_labels() makes
 * unique, and start at their caller's left edge.
 */
GArray *layout_graph(const Profile *profile, const LayoutRules *rules);

/*
 * Stacks stay in the order that the profile kept, and only neighbours are merged. It draws no
 * union.
 */
GArray *layout_chart(const Profile *profile, const LayoutRules *rules);
