/* Publishing to git never merges: take the branch's tip, add our runs, rebuild, commit and push. */
#include "core/base/interrupt.h"
#include "core/base/text.h"
#include "site/publish/branch_build.h"
#include "site/publish/targets.h"

/* Each lost race is another writer's win, so this many writers can race at once. */
#define MOST_ATTEMPTS 64
/* A refusal while the branch stands still is no lost race, unless it met another push's lock. */
#define MOST_REFUSALS 3
/* Pauses are counted in the time that an attempt takes, so that they suit any network. */
#define FIRST_PAUSE 4
#define LONGEST_PAUSE 16
#define LONGEST_PAUSE_MS 60000

/* A shallow repository hides parents from everything but the object itself. */
static bool has_parent(const BranchTree *tree)
{
	Span rest = span_of(tree->commit), first_line;

	return span_next_line(&rest, &first_line) && span_starts_with(rest, "parent ");
}

static char *make_commit(const BranchTree *tree, const char *mirror, const Published *published,
			 GError **error)
{
	g_autofree char *message = branch_build_message(tree, published);
	g_autofree char *id = branch_tree_commit(tree, published->changes, mirror, message, error);

	if (!id || !tree->target->squash)
		return g_steal_pointer(&id);

	g_autofree char *contents = g_strconcat(id, "^{tree}", NULL);
	return git_text(tree->git, TEXT_LIST("commit-tree", contents, "-m", message), error);
}

/* Sets `refusal`, and still returns true, if only the push failed. */
static bool attempt(BranchTree *tree, const Store *from, Published *published, GError **refusal,
		    GError **error)
{
	const Target *target = tree->target;
	g_autofree char *mirror = g_build_filename(tree->git->directory, "site", NULL);
	g_autofree char *name = g_strconcat(target->branch, ":", target->place, NULL);

	if (!branch_build(tree, from, mirror, published, error))
		return mirror_rename_in_error(mirror, name, error);
	if (target->dry_run || (!published->changes->len && !(target->squash && has_parent(tree))))
		return true;

	g_autofree char *id = make_commit(tree, mirror, published, error);
	if (!id)
		return false;

	g_autofree char *refspec = g_strconcat(id, ":", tree->ref, NULL);
	g_autofree char *lease =
		g_strconcat("--force-with-lease=", tree->ref, ":", tree->tip, NULL);
	/* Git would fetch the old files in order to send differences from them. */
	git_run(tree->git,
		TEXT_LIST("-c", "pack.window=0", "push", "--quiet",
			  target->squash ? lease : "--no-force", PRIVATE_REMOTE, refspec),
		refusal);
	return true;
}

static bool pause_at_random(int most_attempts, int64_t start_us, GError **error)
{
	int64_t most_ms = most_attempts * (g_get_monotonic_time() - start_us) / 1000;

	return interrupt_sleep(g_random_int_range(0, (int)CLAMP(most_ms, 1, LONGEST_PAUSE_MS)),
			       error);
}

static bool race(BranchTree *tree, const Store *from, Published *published, GError **error)
{
	g_autoptr(GError) refusal = NULL;
	g_autofree char *former_tip = NULL;
	int pause = FIRST_PAUSE, refusals = 0;

	for (int attempts = 0; attempts < MOST_ATTEMPTS; attempts++) {
		int64_t start_us = g_get_monotonic_time();

		if (!branch_tree_fetch(tree, error))
			return false;
		refusals = g_strcmp0(tree->tip, former_tip) == 0 ? refusals + 1 : 0;
		if (refusals == MOST_REFUSALS)
			break;
		g_clear_error(&refusal);
		if (!attempt(tree, from, published, &refusal, error))
			return false;
		if (!refusal)
			return true;
		report(store_reporter(from), REPORT_NOTE,
		       "the push to %s was refused; trying again", tree->target->branch);
		text_replace(&former_tip, tree->tip);
		if (!pause_at_random(refusals ? 1 : pause, start_us, error))
			return false;
		pause = MIN(pause * 2, LONGEST_PAUSE);
	}
	return error_set(error, ERROR_FAILED,
			 "cannot push to %s; check that you may write to it (in GitHub Actions: "
			 "'permissions: contents: write'). %s",
			 tree->target->branch, refusal ? refusal->message : "");
}

bool branch_publish(const Store *from, const Target *target, Published *published, GError **error)
{
	g_auto(BranchTree) tree = { 0 };

	return branch_tree_init(&tree, target, error) && race(&tree, from, published, error);
}

bool branch_download_data(const Target *target, const char *directory, GError **error)
{
	g_auto(BranchTree) tree = { 0 };

	if (!branch_tree_init(&tree, target, error) || !branch_tree_fetch(&tree, error))
		return false;
	if (!*tree.tip)
		return error_set(error, ERROR_FAILED,
				 "the remote has no branch %s; check --branch, or publish first",
				 target->branch);

	g_autoptr(GPtrArray) paths = branch_tree_paths(&tree, SITE_DATA);
	return branch_tree_copy(&tree, paths, directory, error);
}
