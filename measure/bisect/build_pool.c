#include "measure/bisect/build_pool.h"

/* The two that are being compared, and the probe before, which may be an end of the step. */
#define CAPACITY 3

typedef struct {
	char *key;
	Build *build;
	bool is_warm;
} Member;

struct build_pool {
	const BuildSetup *setup;
	const Job *job;
	GPtrArray *members; /* the last used last */
};

static void member_free(void *data)
{
	Member *member = data;

	build_free(member->build);
	g_free(member->key);
	g_free(member);
}

BuildPool *build_pool_new(const BuildSetup *setup, const Job *job)
{
	BuildPool *pool = g_new(BuildPool, 1);

	*pool = (BuildPool){ setup, job, g_ptr_array_new_with_free_func(member_free) };
	return pool;
}

void build_pool_free(BuildPool *pool)
{
	if (!pool)
		return;
	g_ptr_array_unref(pool->members);
	g_free(pool);
}

char *build_pool_key(const CommitRange *range, guint position)
{
	const char *id = range_commit(range, position)->id;

	return range->host ? g_strjoin(" ", range->host, range->name, id, NULL) : g_strdup(id);
}

static Build *build_commit(const BuildPool *pool, const CommitRange *range, guint position,
			   GError **error)
{
	const Revision *commit = range_commit(range, position);

	report(pool->setup->reporter, REPORT_NOTE, "trying %.12s (%s)", commit->id,
	       commit->subject ? commit->subject : "");
	if (!range->host)
		return build_obtain(pool->setup, commit, pool->job->variant, error);

	/* As a part of the build's command, the pin also keeps the build apart in the cache. */
	Recipe recipe = *pool->setup->recipe;
	BuildSetup setup = *pool->setup;
	g_autoptr(Revision) host = revision_new(range->host);
	g_autofree char *command =
		g_strdup_printf("pinned=%s\n%s\n%s", commit->id, range->pin,
				recipe.build_command ? recipe.build_command : "");

	recipe.build_command = command;
	setup.recipe = &recipe;
	return build_obtain(&setup, host, pool->job->variant, error);
}

static Member *obtain(BuildPool *pool, const CommitRange *range, guint position, GError **error)
{
	g_autofree char *key = build_pool_key(range, position);
	GPtrArray *members = pool->members;

	for (guint i = 0; i < members->len; i++) {
		if (g_str_equal(((Member *)members->pdata[i])->key, key)) {
			g_ptr_array_add(members, g_ptr_array_steal_index(members, i));
			return members->pdata[members->len - 1];
		}
	}
	if (members->len == CAPACITY)
		g_ptr_array_remove_index(members, 0);

	Build *build = build_commit(pool, range, position, error);
	if (!build)
		return NULL;

	Member *member = g_new(Member, 1);
	*member = (Member){ g_steal_pointer(&key), build, false };
	g_ptr_array_add(members, member);
	return member;
}

const Build *build_pool_build(BuildPool *pool, const CommitRange *range, guint position,
			      GError **error)
{
	const Member *member = obtain(pool, range, position, error);

	return member ? member->build : NULL;
}

Trial *build_pool_new_trial(BuildPool *pool, const CommitRange *range, guint position,
			    GError **error)
{
	Member *member = obtain(pool, range, position, error);
	Trial *trial = member ? trial_new(member->build, pool->job, pool->setup->reporter) : NULL;

	if (trial)
		trial_share_warm_up(trial, &member->is_warm);
	return trial;
}
