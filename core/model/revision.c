#include "core/model/revision.h"

#include "core/model/slug.h"

#define SHORT_DIGITS 12
#define WORKING_TREE_SLUG "working-tree"

Revision *revision_new(const char *id)
{
	Revision *revision = g_new0(Revision, 1);

	revision->id = g_strdup(id);
	revision->parents = g_ptr_array_new_with_free_func(g_free);
	return revision;
}

Revision *revision_copy(const Revision *revision)
{
	Revision *copy = revision_new(revision->id);

	for (guint i = 0; i < revision->parents->len; i++)
		g_ptr_array_add(copy->parents, g_strdup(revision->parents->pdata[i]));
	copy->subject = g_strdup(revision->subject);
	copy->author = g_strdup(revision->author);
	copy->time_ms = revision->time_ms;
	copy->edits = g_strdup(revision->edits);
	return copy;
}

void revision_free(Revision *revision)
{
	if (!revision)
		return;
	g_free(revision->id);
	g_ptr_array_unref(revision->parents);
	g_free(revision->subject);
	g_free(revision->author);
	g_free(revision->edits);
	g_free(revision);
}

static bool is_hex_of_length(const char *text, size_t length)
{
	return strspn(text, "0123456789abcdef") == length && text[length] == '\0';
}

bool revision_is_commit(const char *id)
{
	return is_hex_of_length(id, 40) || is_hex_of_length(id, 64);
}

bool revision_is_working_tree(const char *id)
{
	return g_str_equal(id, REVISION_WORKING_TREE);
}

const char *revision_first_parent(const Revision *revision)
{
	return revision->parents->len ? revision->parents->pdata[0] : NULL;
}

char *revision_short_name(const char *id)
{
	return revision_is_commit(id) ? g_strndup(id, SHORT_DIGITS) : g_strdup(id);
}

char *revision_slug(const char *id)
{
	if (revision_is_commit(id))
		return revision_short_name(id);
	if (revision_is_working_tree(id))
		return g_strdup(WORKING_TREE_SLUG);
	if (is_hex_of_length(id, SHORT_DIGITS) || g_str_equal(id, WORKING_TREE_SLUG))
		return slug_with_hash(id, span_of(id));
	return slug_of(id);
}
