/* The Markdown of one row of a comparison report, cell by cell. */
#pragma once

#include "site/comment/findings.h"

/* The benchmark with its parameters and variant, then a "|", then the metric. */
void cells_add_subject(GString *out, const json_t *row);

/* The row's number under `key`, in its unit. */
void cells_add_value(GString *out, const json_t *row, const char *key);

/* The relative change and its interval. */
void cells_add_change(GString *out, const RowFinding *finding);

/*
 * The functions that changed beyond noise, the reason for a doubt, and a link to the row's graph.
 */
void cells_add_explanation(GString *out, const RowFinding *finding, const char *site_url);
