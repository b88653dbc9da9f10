#include "cli/bisect/stored.h"

#include "core/base/order.h"

static int compare_newest_first(const void *first, const void *second)
{
	const Run *a = *(Run *const *)first, *b = *(Run *const *)second;

	return ORDER_OF(b->time_ms, a->time_ms);
}

GHashTable *stored_runs_index(const GPtrArray *stored, const JobRunner *runner, const Job *job)
{
	GHashTable *by_commit = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
						      (GDestroyNotify)g_ptr_array_unref);
	g_autoptr(GPtrArray) runs = g_ptr_array_new();

	for (guint i = 0; i < stored->len; i++) {
		Run *run = stored->pdata[i];

		if (g_strcmp0(run->job, job->hash) == 0 &&
		    g_str_equal(run->environment, runner->environment) &&
		    machine_equal(&run->machine, &runner->machine))
			g_ptr_array_add(runs, run);
	}
	g_ptr_array_sort(runs, compare_newest_first);
	for (guint i = 0; i < runs->len; i++) {
		Run *run = runs->pdata[i];
		GPtrArray *latest = g_hash_table_lookup(by_commit, run->revision->id);

		if (!latest) {
			latest = g_ptr_array_new();
			g_hash_table_insert(by_commit, run->revision->id, latest);
		}
		if (!latest->len || ((Run *)latest->pdata[0])->time_ms == run->time_ms)
			g_ptr_array_add(latest, run);
	}
	return by_commit;
}
