/* Runs git, which brings the user's credentials and proxies with it. */
#pragma once

#include "core/base/process.h"
#include "core/base/text.h"

typedef struct {
	const char *directory;
	const char *const *environment; /* as in Process, or NULL */
} Git;

/* Below, `arguments` are those after "git", as from TEXT_LIST(). */

/* What git printed. Any exit code but 0 is a failure that quotes git's own message. */
GString *git_output(const Git *git, const char *const *arguments, Span input, GError **error);

/* The same without input, and without the final newline. */
char *git_text(const Git *git, const char *const *arguments, GError **error);

/* The same, where only success matters. */
bool git_run(const Git *git, const char *const *arguments, GError **error);
