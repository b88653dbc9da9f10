/* Which edit answers for a line's cost. */
#pragma once

#include "analysis/line_tree.h"

/*
 * By line: the hunk that holds it, or a small one just above it in its function, or else NULL. For
 * a function of which only the first line is known, it is a hunk in what follows that.
 */
const Hunk **edit_reach_find(const LineTree *tree);
