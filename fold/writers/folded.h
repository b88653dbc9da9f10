/* Writes folded stacks, sorted by bytes. */
#pragma once

#include "core/base/output.h"
#include "core/model/profile.h"

#define FOLDED_MOST_COLUMNS 2

/*
 * Each line has the weights of `columns`: one, or two for a diff. Stacks that read the same merge.
 */
void folded_write(const Profile *profile, const ColumnId *columns, size_t column_count,
		  Output *out);
