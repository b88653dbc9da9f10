/* What the parts of a revision's page share. Private to site/. */
#pragma once

#include "analysis/changes.h"
#include "analysis/comparison.h"
#include "site/pages/batch.h"
#include "site/pages/variables.h"

typedef struct revision_page RevisionPage;

/* All that takes reading one profile. */
typedef struct {
	const RevisionPage *page;
	const Run *run;
	const Reference *reference;
	json_t *variables; /* NULL if the profile cannot be read */
	GError *damage;
	uint64_t bytes; /* of the files that were drawn for it */
} Illustration;

struct revision_page {
	Builder *builder;
	const Entry *entry;
	char *folder;		/* "rev/SLUG" */
	GHashTable *files;	/* the names that belong in it */
	const Row *row;		/* the one that sums up the series in hand */
	const Changes *changes; /* around it */
	GString *own_moves;	/* a digest on a line for each row that regressed or improved */
	bool is_drawable;	/* it has a profile or an attachment */
	bool illustrated;	/* else its profiles are not read, and only the viewer draws them */
	bool images_are_old;	/* those that exist were drawn from other inputs */
	bool incomplete;	/* something could not be read or drawn, so try again next time */
	GHashTable *illustrations; /* by Reference */
	/* With many profiles, they are drawn in the page's order, until this is spent. */
	bool is_crowded;
	uint64_t allowance_bytes;
};

/* Writes the profile's images, and fills in the rest. Several can be made for a page at once. */
bool illustration_make(Illustration *illustration, GError **error);

/* On a crowded page, makes the illustration if its pictures fit. */
bool revision_page_illustrate(RevisionPage *page, const Run *run, const Reference *reference,
			      GError **error);

/* Sets its `own_moves`. */
void revision_page_note_moves(RevisionPage *page, const Comparison *comparison);
/* Both are of the change points at its revision that those moves do not already show. */
Digest later_steps_digest(Digest digest, const RevisionPage *page);
void later_steps_describe(const RevisionPage *page, json_t *data);

/* Writes the script from which the page's table, and any comparison with the revision, is drawn. */
bool revision_values_write(RevisionPage *page, const Comparison *comparison, GError **error);

/* Writes the page and its attachments' previews, and removes what else is in its folder. */
bool revision_page_write(RevisionPage *page, GError **error);

/* In these, damage to the stored file becomes a "problem" variable. */
json_t *profile_section_describe(RevisionPage *page, const Run *run, const Reference *reference);
json_t *attachment_section_write(RevisionPage *page, const Run *run, const Reference *reference,
				 GError **error);

/* The histograms in a file of memray's statistics; for any other file, JSON's null. */
json_t *memory_section_describe(const char *name, Span contents);

/* Reports a damaged file, and returns its variables. */
json_t *revision_page_problem(RevisionPage *page, const char *name, const GError *damage);
