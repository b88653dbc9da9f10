/*
 * A month is updated in parts of a few revisions, counted from its start, so that one more revision
 * costs the same however many the month has.
 */
#pragma once

#include "site/pages/period.h"

#define PARTS_FOLDER "catalog/parts"
#define PART_RECORD "record.json.gz"
#define PART_REVISIONS 16

typedef struct {
	const Month *month;
	guint number;	 /* from 0, for the oldest */
	Entry **entries; /* newest first */
	guint count;
	Range range; /* of those on the main line */
} Part;

/* An array of Part, the newest first. */
GArray *month_parts(const Month *month);

/*
 * Writes what belongs to the parts that changed. Returns {"rows", "catalog"}, each with an item for
 * each of the month's entries. Sets `*incomplete` if the next update should try again.
 */
json_t *parts_write(Builder *builder, const Month *month, bool *incomplete, GError **error);

/* `period` is that of the part. Sets `*incomplete` if something was damaged. */
bool revision_pages_write(Builder *builder, const Part *part, const Period *period,
			  bool *incomplete, GError **error);
