#include "site/comment/post.h"

#include <inttypes.h>

#include "core/base/text.h"

#define ACTIONS_LOGIN "github-actions[bot]"

static bool has_marker(const json_t *comment, const void *marker)
{
	return g_str_has_prefix(json_tree_get_text(comment, "body", ""), marker);
}

static bool is_by(const json_t *comment, const char *login)
{
	const char *author = json_tree_get_text(json_object_get(comment, "user"), "login", "");

	return g_ascii_strcasecmp(author, login) == 0;
}

/* The token of a job or of an app belongs to no user, and GitHub refuses to say whose it is. */
static char *find_own_login(GitHub *github, GError **error)
{
	g_autoptr(GError) cause = NULL;
	g_autoptr(json_t) user = github_call(github, "GET", "/user", NULL, &cause);

	if (user || error_is(cause, ERROR_DENIED) || github->status == 404)
		return g_strdup(json_tree_get_text(user, "login", ACTIONS_LOGIN));
	error_pass(error, &cause);
	return NULL;
}

/* Anybody can write the marker, so the author must be right too. `found` may stay NULL. */
static bool find_ours(GitHub *github, const Posting *posting, const char *comments_path,
		      json_t **found, GError **error)
{
	g_autofree char *path = g_strconcat(comments_path, "?per_page=100", NULL);
	g_autoptr(json_t) marked = github_list(github, path, has_marker, posting->marker, error);

	if (json_array_size(marked) == 0)
		return marked != NULL;

	g_autofree char *login =
		posting->author ? g_strdup(posting->author) : find_own_login(github, error);
	if (!login)
		return false;
	for (size_t i = 0; i < json_array_size(marked) && !*found; i++)
		if (is_by(json_array_get(marked, i), login))
			*found = json_incref(json_array_get(marked, i));
	if (!*found)
		report(github->reporter, REPORT_WARNING,
		       "left alone a flamedex comment that is not by %s; if the token is an app's, "
		       "pass --author 'APP[bot]'",
		       login);
	return true;
}

static json_t *write_comment(GitHub *github, const char *method, const char *path, const char *body,
			     GError **error)
{
	g_autoptr(json_t) request = json_pack("{s:o}", "body", json_tree_text(body));

	return github_call(github, method, path, request, error);
}

static json_t *update(GitHub *github, json_t *comment, const char *body, GError **error)
{
	g_autofree char *path = g_strdup_printf("/repos/%s/issues/comments/%" JSON_INTEGER_FORMAT,
						github->repository,
						json_integer_value(json_object_get(comment, "id")));

	if (g_str_equal(json_tree_get_text(comment, "body", ""), body))
		return json_incref(comment);
	return write_comment(github, "PATCH", path, body, error);
}

bool comment_post(GitHub *github, const Posting *posting, char **url, GError **error)
{
	g_autofree char *path = g_strdup_printf("/repos/%s/issues/%" PRId64 "/comments",
						github->repository, posting->pull_request);
	g_autoptr(json_t) earlier = NULL;

	if (!find_ours(github, posting, path, &earlier, error))
		return false;
	if (!earlier && posting->only_updates) {
		report(github->reporter, REPORT_NOTE, "nothing changed, so no comment is made");
		return true;
	}

	g_autoptr(json_t) comment =
		earlier ? update(github, earlier, posting->body, error)
			: write_comment(github, "POST", path, posting->body, error);
	if (!comment)
		return false;
	text_replace(url, json_tree_get_text(comment, "html_url", NULL));
	report(github->reporter, REPORT_NOTE, "%s the comment on pull request %" PRId64,
	       earlier ? "updated" : "made", posting->pull_request);
	return true;
}
