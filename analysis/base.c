/* The one choice of what a revision is judged against. */
#include "analysis/comparison.h"

/* How many commits back the link goes, or 0 if it is not known to reach an ancestor. */
static guint count_commits(Analysis *analysis, const Entry *entry, const Link *link)
{
	guint commits = 0;

	if (link->distance)
		return link->distance;
	for (guint i = 0; entry->older && i < HISTORY_REACH; i++, entry = entry->older) {
		commits += 1 + (guint)MAX(entry->unmeasured, 0);
		if (entry->older == analysis_entry(analysis, link->base))
			return commits;
	}
	return 0;
}

static const char *find_paired_base(Analysis *analysis, const Entry *entry, const Level *level)
{
	const char *nearest = NULL;
	guint least = G_MAXUINT;

	for (const Link *link = level->context->links; link; link = link->next) {
		guint commits = count_commits(analysis, entry, link);

		if (commits && commits < least) {
			least = commits;
			nearest = link->base;
		}
	}
	return nearest;
}

/* Without a metric, any run that did not fail will do. */
static bool can_be_base(const Summary *summary, LevelKey key)
{
	guint first = summary_find_series(summary, key.series);

	if (key.metric)
		return summary_find(summary, key.series, key.metric);
	return first < summary->count && summary->levels[first].context->status == STATUS_OK;
}

/* The id of what one level of a revision is judged against, or NULL. */
static const char *choose_base(Analysis *analysis, const Entry *entry, LevelKey key,
			       const Level *level)
{
	const char *paired = find_paired_base(analysis, entry, level);
	const Entry *older = entry->older;

	for (guint i = 0; !paired && older && i < HISTORY_REACH; i++, older = older->older)
		if (can_be_base(analysis_summary(analysis, older), key))
			return older->revision->id;
	return paired || !entry->older ? paired : entry->older->revision->id;
}

/* The index of the row for one of the head's levels, or the length of `rows` if there is none. */
static guint find_row(const GPtrArray *rows, guint from, LevelKey key)
{
	for (; from < rows->len; from++) {
		const Row *row = rows->pdata[from];

		if (row && run_compare_series(row->key, key.series->like) == 0 &&
		    (!key.metric ||
		     (row->metric && g_str_equal(row->metric->metric, key.metric->metric))))
			break;
	}
	return from;
}

typedef struct {
	Comparison *comparison;
	guint next; /* its rows are taken in order */
} BaseComparison;

static void base_comparison_free(void *data)
{
	comparison_free(((BaseComparison *)data)->comparison);
	g_free(data);
}

Comparison *comparison_of_revision(Analysis *analysis, const Entry *entry)
{
	g_autoptr(GHashTable) by_base =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, base_comparison_free);
	const Side head = { entry->revision->id, entry, NULL };
	/* Loaded first, so that the summary is made from these runs and does not release them. */
	G_GNUC_UNUSED const GPtrArray *runs = analysis_runs(analysis, entry);
	const Summary *summary = analysis_summary(analysis, entry);
	Comparison *comparison = g_new0(Comparison, 1);

	comparison->rows = row_array_new();
	for (guint i = 0; i < summary->count; i++) {
		const char *id =
			choose_base(analysis, entry, summary->keys[i], &summary->levels[i]);
		BaseComparison *with = g_hash_table_lookup(by_base, id ? id : "");

		if (!with) {
			Side base = { id, id ? analysis_entry(analysis, id) : NULL, NULL };

			with = g_new0(BaseComparison, 1);
			with->comparison = comparison_between(analysis, base, head, false);
			g_hash_table_insert(by_base, (char *)(id ? id : ""), with);
		}

		GPtrArray *rows = with->comparison->rows;
		with->next = find_row(rows, with->next, summary->keys[i]);
		if (with->next < rows->len)
			g_ptr_array_add(comparison->rows,
					g_steal_pointer(&rows->pdata[with->next]));
	}
	return comparison;
}
