/* The functions behind a row's change, as the variables of a page. */
#pragma once

#include "analysis/row.h"
#include "site/pages/batch.h"

/*
 * {"risen", "fallen"}, each with the largest first, for the profiles called `name`. JSON's null if
 * either is lacking or damaged, or if they cannot be compared.
 */
json_t *movers_describe(const Builder *builder, const Row *row, const char *name);

/* Sets "cause", and "cause_note" to what the profiles leave open. Both are null without a row. */
void movers_add_cause(json_t *json, const Builder *builder, const Row *row);
