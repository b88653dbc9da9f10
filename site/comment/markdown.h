/*
 * A comparison report, the JSON of `flamedex compare`, as GitHub's Markdown. The report is
 * untrusted: any value may be missing or of another type, and its text stays text.
 */
#pragma once

#include "core/base/json_tree.h"

/* Start it zeroed. */
typedef struct {
	/* The report's own links are followed only into the site at this address. May be NULL. */
	const char *site_url;
	/* Where the caller knows the whole report and its graphs to be. May be NULL. */
	const char *details_url;
	/* In bytes, and so in characters too; 0 for none. The heading needs some 5,000 at worst. */
	size_t limit;
} CommentOptions;

/*
 * Rows that do not fit are left out whole, the least important first, and counted in a last line.
 */
GString *comment_markdown(const json_t *report, const CommentOptions *options);

/* "2 regressions, 1 improvement". It holds nothing that the report wrote. */
char *comment_headline(const json_t *report);
