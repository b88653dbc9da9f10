#include "site/pages/batch.h"

#include "site/links.h"
#include "site/pages/variables.h"

Batch batch_find(const Entry *entry, const Run *like)
{
	RunGroup group = run_group_find(entry->runs, like);

	return (Batch){ entry, group.runs, group.count };
}

bool batch_next(Batch *batch)
{
	const GPtrArray *runs = batch->entry->runs;
	guint index =
		batch->runs ? (guint)(batch->runs - (Run *const *)runs->pdata) + batch->count : 0;

	if (index == runs->len)
		return false;
	*batch = batch_find(batch->entry, runs->pdata[index]);
	return true;
}

const Measurement *batch_headline(Batch batch)
{
	g_autoptr(GPtrArray) metrics = g_ptr_array_new();

	batch_gather_metrics(batch, metrics);
	return metrics->len ? metrics->pdata[0] : NULL;
}

EntryRun batch_profiled(Batch batch, const char *name)
{
	for (guint i = 0; i < batch.count; i++)
		if (site_find_profile(batch.runs[i], name))
			return (EntryRun){ batch.entry, batch.runs[i] };
	return (EntryRun){ batch.entry, batch.runs[0] };
}

json_t *batch_view_link(Batch batch)
{
	EntryRun at = batch_profiled(batch, NULL);
	const Reference *profile = site_find_profile(at.run, NULL);

	return variables_text_take(profile ? site_profile_link(at, profile, NULL) : NULL);
}

json_t *batch_diff_link(Batch base, Batch head)
{
	EntryRun after = batch_profiled(head, NULL);
	char *link = NULL;

	for (guint i = 0; i < base.count && !link; i++)
		link = site_diff_link((EntryRun){ base.entry, base.runs[i] }, after, NULL, NULL);
	return variables_text_take(link);
}
