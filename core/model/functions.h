/* What each function costs, over all the places from which it is called. */
#pragma once

#include "core/model/profile.h"

typedef struct {
	const Frame *frame; /* one of its frames, borrowed from the profile */
	int64_t self;
	int64_t total; /* with its callees; a recursive function counts once in each stack */
} FunctionCost;

/*
 * One FunctionCost for each name that has weight, by falling self cost. Thread names are left out.
 */
GArray *functions_by_self_cost(const Profile *profile, ColumnId column);
