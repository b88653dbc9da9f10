/*
 * A level of separate jobs must hold for some points on both sides before it is a change point. At
 * the ends of a series, a revision's own verdict stands in for one. Private to analysis/.
 */
#pragma once

#include "analysis/trend.h"

/* For each trend that has any, an array of such steps, as far as later points bear them out. */
GHashTable *edge_steps_find(Analysis *analysis, const GPtrArray *trends);
