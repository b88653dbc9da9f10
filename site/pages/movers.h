/* The functions whose own cost differs between two profiles by more than sampling explains. */
#pragma once

#include "site/links.h"
#include "site/pages/batch.h"
#include "site/pages/builder.h"

/*
 * {"risen", "fallen"}, each with the largest first, for the profiles called `name`. JSON's null if
 * either is lacking or damaged, or if they cannot be compared.
 */
json_t *movers_describe(Builder *builder, EntryRun base, EntryRun head, const char *name);

/* The function that best explains why `metric` became `worse` or better, or JSON's null. */
json_t *movers_find_cause(Builder *builder, Batch base, Batch head, const Measurement *metric,
			  bool worse);
