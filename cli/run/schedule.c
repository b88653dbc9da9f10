#include "cli/run/schedule.h"

#include "core/base/text.h"
#include "core/store/runs.h"

bool shard_parse(const char *text, Shard *shard, GError **error)
{
	Span index, count;

	*shard = (Shard){ 1, 1 };
	return !text ||
	       (span_split_first(span_of(text), '/', &index, &count) &&
		span_to_u64(index, &shard->index) && span_to_u64(count, &shard->count) &&
		shard->index >= 1 && shard->index <= shard->count) ||
	       error_set(error, ERROR_USAGE,
			 "--shard takes I/N with I from 1 to N, such as 2/4, not '%s'", text);
}

static void task_clear(void *data)
{
	g_ptr_array_unref(((Task *)data)->jobs);
}

void schedule_clear(Schedule *schedule)
{
	g_clear_pointer(&schedule->tasks, g_array_unref);
}

static char *key_of(const Revision *revision, const char *job)
{
	return g_strjoin(" ", job, revision->id, NULL);
}

/* The stored jobs, each with one of its runs: a successful one if there is any. */
static GHashTable *index_stored(const JobRunner *runner, const GPtrArray *runs, Repeat repeat)
{
	GHashTable *stored = text_table_new();

	for (guint i = 0; i < runs->len; i++) {
		Run *run = runs->pdata[i];

		/* A commit that was measured in a pull request has yet to join the main line. */
		if (!run->job || revision_is_working_tree(run->revision->id) ||
		    !g_str_equal(run->environment, runner->environment) ||
		    (run->pull_request && run->pull_request != runner->measuring->pull_request))
			continue;

		g_autofree char *key = key_of(run->revision, run->job);
		if (run->status == STATUS_OK ||
		    (repeat == REPEAT_NONE && !g_hash_table_contains(stored, key)))
			g_hash_table_insert(stored, g_steal_pointer(&key), run);
	}
	return stored;
}

static void add_job(Schedule *schedule, GHashTable *stored, const Revision *revision, Job *job)
{
	g_autofree char *key = key_of(revision, job->hash);
	const Run *run = g_hash_table_lookup(stored, key);
	GArray *tasks = schedule->tasks;

	if (run) {
		schedule->skipped_count++;
		schedule->old_failure_count += run->status != STATUS_OK;
		return;
	}

	const Task *last = tasks->len ? &g_array_index(tasks, Task, tasks->len - 1) : NULL;
	if (!last || last->revision != revision || last->variant != job->variant)
		g_array_append_vals(tasks, &(Task){ revision, job->variant, g_ptr_array_new() }, 1);
	g_ptr_array_add(g_array_index(tasks, Task, tasks->len - 1).jobs, job);
	schedule->job_count++;
}

bool schedule_plan(Schedule *schedule, const JobRunner *runner, const GPtrArray *revisions,
		   Shard shard, Repeat repeat, GError **error)
{
	const Store *store = measuring_site(runner->measuring);
	const GPtrArray *jobs = runner->jobs;
	g_autoptr(GPtrArray) runs = repeat == REPEAT_ALL || !store_exists(store)
					    ? g_ptr_array_new()
					    : runs_read_all(store, error);

	if (!runs)
		return false;

	g_autoptr(GHashTable) stored = index_stored(runner, runs, repeat);
	schedule->tasks = g_array_new(false, false, sizeof(Task));
	g_array_set_clear_func(schedule->tasks, task_clear);
	for (guint64 i = 0; i < revisions->len; i++) {
		for (guint j = 0; j < jobs->len; j++) {
			/*
			 * Whole revisions, which are then built only once, unless they are too few.
			 */
			guint64 turn = revisions->len >= shard.count ? i : i * jobs->len + j;

			if (turn % shard.count == shard.index - 1)
				add_job(schedule, stored, revisions->pdata[i], jobs->pdata[j]);
		}
	}
	return true;
}
