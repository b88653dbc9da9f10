/* Joins what a tool reported several times into one measurement for each metric. */
#pragma once

#include "core/model/outcome.h"

/*
 * Copies `readings`, an array of Measurement, into an outcome that has none. Readings of one metric
 * count as separate processes, and lose their figures, which describe only a part of the values.
 * A reading in another unit than the metric's first becomes the metric "NAME (UNIT)".
 */
void readings_merge(Outcome *outcome, const GPtrArray *readings);
