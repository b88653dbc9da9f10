/* Keeps the other files of a run with its outcomes. */
#pragma once

#include "collect/import/roster.h"
#include "core/base/limits.h"

#define ATTACHMENT_BYTES (8 * MEBIBYTE)
/* For the files that one import finds in directories. */
#define ATTACHMENTS_TOTAL_BYTES (32 * MEBIBYTE)
#define ATTACHMENTS_PER_OUTCOME 32

/* Attaches each image and each other file among `sources`, or skips it and says why. */
bool attach_sources(GPtrArray *sources, Roster *roster, const Reporter *reporter, GError **error);
