#include "cli/compare/sides.h"

#include "core/base/git.h"
#include "core/store/repository.h"

typedef struct {
	const char *checkout; /* or NULL */
	const Store *store;
	const History *history;
	bool measuring;
} Lookup;

void side_clear(Side *side)
{
	g_clear_pointer(&side->id, g_free);
	g_clear_pointer(&side->subject, g_free);
	g_clear_pointer(&side->runs, g_ptr_array_unref);
}

/* Stored runs of "." are those of one state of the tree, and a tree without edits is HEAD. */
static char *resolve_working_tree(const Lookup *lookup, GError **error)
{
	const Entry *entry = history_find(lookup->history, REVISION_WORKING_TREE, NULL);
	g_autofree char *head = lookup->checkout && !lookup->measuring
					? repository_resolve(lookup->checkout, "HEAD")
					: NULL;

	if (!head)
		return g_strdup(REVISION_WORKING_TREE);

	g_autofree char *edits =
		repository_edits(lookup->checkout, store_site(lookup->store), error);
	if (!edits)
		return NULL;

	bool stale = entry &&
		     (g_strcmp0(revision_first_parent(entry->revision), head) != 0 ||
		      !g_str_equal(edits, entry->revision->edits ? entry->revision->edits : ""));
	if (!*edits && (!entry || stale))
		return g_steal_pointer(&head);
	if (stale)
		report(store_reporter(lookup->store), REPORT_WARNING,
		       "the working tree has changed since it was measured; measure it again, or "
		       "add --run");
	return g_strdup(REVISION_WORKING_TREE);
}

/* The site answers first, as it does for `show`. */
static char *resolve(const Lookup *lookup, const char *name, GError **error)
{
	if (revision_is_working_tree(name))
		return resolve_working_tree(lookup, error);

	g_autoptr(GError) cause = NULL;
	const Entry *entry = history_find(lookup->history, name, &cause);
	if (entry)
		return g_strdup(entry->revision->id);

	char *id = lookup->checkout ? repository_resolve(lookup->checkout, name) : NULL;
	if (id)
		return id;
	if (error_is(cause, ERROR_USAGE)) {
		error_pass(error, &cause);
		return NULL;
	}
	/* Without git, a slip cannot be told from a version that was never measured. */
	if (!lookup->checkout || revision_is_commit(name))
		return g_strdup(name);
	error_set(error, ERROR_USAGE,
		  "neither git nor the site knows a revision '%s'; fetch it, or see 'flamedex log'",
		  name);
	return NULL;
}

static const char *first_parent(const Lookup *lookup, const char *id)
{
	const Entry *entry = g_hash_table_lookup(lookup->history->by_id, id);
	const char *parent = g_hash_table_lookup(lookup->history->first_parents, id);

	return parent || !entry ? parent : revision_first_parent(entry->revision);
}

/* The site knows only first parents, so a branch that took in the main line forks too early. */
static char *stored_merge_base(const Lookup *lookup, const char *base, const char *head)
{
	g_autoptr(GHashTable) of_base = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) of_head = g_hash_table_new(g_str_hash, g_str_equal);

	while (base && g_hash_table_add(of_base, (char *)base))
		base = first_parent(lookup, base);
	for (; head && g_hash_table_add(of_head, (char *)head); head = first_parent(lookup, head))
		if (g_hash_table_contains(of_base, head))
			return g_strdup(head);
	return NULL;
}

static const char *name_for_git(const char *id)
{
	return revision_is_working_tree(id) ? "HEAD" : id;
}

static char *merge_base(const Lookup *lookup, const char *base, const char *head, GError **error)
{
	const Git git = { .directory = lookup->checkout };
	char *id = NULL;

	if (lookup->checkout)
		id = git_text(&git,
			      TEXT_LIST("merge-base", "--end-of-options", name_for_git(base),
					name_for_git(head)),
			      NULL);
	if (!id)
		id = stored_merge_base(lookup, base, head);
	if (!id)
		error_set(error, ERROR_FAILED,
			  "no common ancestor of %s and %s is known; in a shallow clone, run "
			  "'git fetch --unshallow', or else name both revisions",
			  base, head);
	return id;
}

static GStrv split_operands(const App *app, bool *forked, GError **error)
{
	const char *first = app->arguments[0];

	*forked = !app->arguments[1] && strstr(first, "...");
	if (app->arguments[1])
		return g_strdupv(app->arguments);
	if (strstr(first, ".."))
		return g_strsplit(first, *forked ? "..." : "..", 2);
	error_set(error, ERROR_USAGE,
		  "compare needs two revisions: BASE HEAD or BASE...HEAD, where '.' is the working "
		  "tree");
	return NULL;
}

bool sides_resolve(App *app, const Store *store, const History *history, bool measuring, Side *base,
		   Side *head, GError **error)
{
	const Lookup lookup = { workspace_checkout(app), store, history, measuring };
	bool forked;
	g_auto(GStrv) names = split_operands(app, &forked, error);

	if (!names || !(base->id = resolve(&lookup, *names[0] ? names[0] : "HEAD", error)) ||
	    !(head->id = resolve(&lookup, *names[1] ? names[1] : "HEAD", error)))
		return false;
	if (forked) {
		g_autofree char *tip = base->id;

		base->id = merge_base(&lookup, tip, head->id, error);
	}
	return base->id;
}

void side_look_up(Side *side, const History *history, bool with_runs)
{
	side->entry = g_hash_table_lookup(history->by_id, side->id);
	side->runs = g_ptr_array_new();
	if (!side->entry)
		return;
	side->subject = g_strdup(side->entry->revision->subject);
	if (with_runs)
		g_ptr_array_extend(side->runs, side->entry->runs, NULL, NULL);
}
