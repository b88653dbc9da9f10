/*
 * The site's directory on a remote branch. Only its listing is fetched until files are asked for.
 */
#pragma once

#include "site/publish/private_git.h"
#include "site/publish/publish.h"

typedef struct {
	PrivateGit private_git;
	const Git *git;
	const Target *target;
	char *ref;
	char *prefix; /* the directory and a '/', or "" for the top */
	GChecksumType hash;

	/* These are set by branch_tree_fetch(). */
	char *tip;	/* "" if there is no such branch */
	char *commit;	/* the text of the tip's object */
	FileIds *files; /* the site's, by their paths from its top */
	bool has_blobs; /* the remote sent every file along */
} BranchTree;

bool branch_tree_init(BranchTree *tree, const Target *target, GError **error);
void branch_tree_clear(BranchTree *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BranchTree, branch_tree_clear)

/* Moves to the branch's present tip. */
bool branch_tree_fetch(BranchTree *tree, GError **error);

/* The paths in that part, borrowed from the tree. */
GPtrArray *branch_tree_paths(const BranchTree *tree, SitePart part);
/* Fetches those of the tree's files in one request, and writes them below `directory`. */
bool branch_tree_copy(BranchTree *tree, const GPtrArray *paths, const char *directory,
		      GError **error);

/* Makes a commit on the tip, with the changed files taken from `directory`. Returns its id. */
char *branch_tree_commit(const BranchTree *tree, const FileChanges *changes, const char *directory,
			 const char *message, GError **error);
