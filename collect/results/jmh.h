/* What JMH's three output formats have in common. */
#pragma once

#include "collect/results/reader.h"

/* The result called "BENCHMARK:K=V,K=V". More than one thread becomes a parameter too. */
Result *jmh_result(ResultSet *set, Span benchmark, const GArray *params, double threads);

/* Whether `word` is one of the modes "thrpt", "avgt", "sample" and "ss". */
bool jmh_is_mode(Span word);

/* A reading with the figures "mean" and "error". `secondary` is empty for the primary score. */
Measurement *jmh_reading_new(Span mode, Span secondary, Span unit, double score, double error);
