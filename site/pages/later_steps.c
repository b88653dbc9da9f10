/*
 * A revision's verdicts rest on its ancestors alone, but later revisions may show that the level
 * did move there. Its page names those steps without their sizes, which each new revision alters.
 */
#include "site/links.h"
#include "site/pages/revision_page.h"
#include "site/pages/variables.h"

#define MOST_LISTED 12

static DigestText name_move(const Run *like, const Measurement *metric, Verdict verdict)
{
	g_autofree char *key = site_series_key(like);

	return digest_format(digest_add_number(
		digest_add_text(digest_add_text(0, key), metric->metric), verdict));
}

void revision_page_note_moves(RevisionPage *page, const Comparison *comparison)
{
	g_string_truncate(page->own_moves, 0);
	for (guint i = 0; i < comparison->rows->len; i++) {
		const Row *row = comparison->rows->pdata[i];

		if (row->metric && verdict_is_move(row->judgement.verdict))
			g_string_append_printf(
				page->own_moves, "%s\n",
				name_move(row->key, row->metric, row->judgement.verdict).text);
	}
}

static GPtrArray *list_steps(const RevisionPage *page)
{
	const GArray *all = page->changes->steps;
	GPtrArray *steps = g_ptr_array_new();

	for (guint i = 0; i < all->len; i++) {
		Step *step = &g_array_index(all, Step, i);

		if (step->entry == page->entry && verdict_is_move(step->verdict) &&
		    (step->kind == STEP_CREEP ||
		     !strstr(page->own_moves->str,
			     name_move(step->series->like, step->metric, step->verdict).text)))
			g_ptr_array_add(steps, step);
	}
	return steps;
}

Digest later_steps_digest(Digest digest, const RevisionPage *page)
{
	g_autoptr(GPtrArray) steps = list_steps(page);

	for (guint i = 0; i < steps->len; i++) {
		const Step *step = steps->pdata[i];

		digest = digest_add_text(
			digest_add_number(digest, step->kind),
			name_move(step->series->like, step->metric, step->verdict).text);
	}
	return digest;
}

void later_steps_describe(const RevisionPage *page, json_t *data)
{
	g_autoptr(GPtrArray) steps = list_steps(page);
	json_t *list = json_array();

	for (guint i = 0; i < MIN(steps->len, MOST_LISTED); i++) {
		const Step *step = steps->pdata[i];
		json_t *json = variables_of_series(step->series->like);

		json_object_update_new(json,
				       json_pack("{s:s,s:s,s:b}", "metric", step->metric->metric,
						 "verdict", verdict_name(step->verdict), "is_creep",
						 step->kind == STEP_CREEP));
		json_array_append_new(list, json);
	}
	json_object_set_new(data, "later_steps", list);
	json_object_set_new(data, "more_later_steps", variables_more(steps->len, MOST_LISTED));
}
