#include "fold/support/json_sniff.h"

#include "core/base/json_pull.h"

static bool leads_to_any(const GString *path, const char *const *paths)
{
	for (; *paths; paths++)
		if (strncmp(*paths, path->str, path->len) == 0)
			return true;
	return false;
}

/* Whether a key is at one of `paths` and, if `cut_off` asks for that, its value never ends. */
static bool seek_key(JsonPull *pull, const char *const *paths, bool cut_off)
{
	g_autoptr(GString) path = g_string_new(NULL);
	/* The length of `path` at each open object. */
	g_autoptr(GArray) lengths = g_array_new(false, false, sizeof(gsize));

	do {
		JsonToken token = json_pull_next(pull);
		Span key = json_pull_text(pull);

		if (token == TOKEN_ERROR)
			break;
		if (token == TOKEN_OBJECT)
			g_array_append_val(lengths, path->len);
		if (token == TOKEN_KEY || token == TOKEN_OBJECT_END)
			g_string_truncate(path, g_array_index(lengths, gsize, lengths->len - 1));
		if (token == TOKEN_OBJECT_END)
			g_array_set_size(lengths, lengths->len - 1);
		if (token != TOKEN_KEY)
			continue;
		span_append(path, key);

		bool wanted = g_strv_contains(paths, path->str);
		if (wanted && (!cut_off || !json_pull_skip(pull)))
			return true;
		g_string_append_c(path, '/');
		if (!wanted && !leads_to_any(path, paths))
			json_pull_skip(pull);
	} while (lengths->len > 0);
	return false;
}

static bool find_key(Span head, const char *const *paths, bool cut_off)
{
	if (!span_starts_with(span_trim_start(head), "{"))
		return false;

	g_autoptr(Input) in = input_new_from_memory("head", head, NULL);
	g_autoptr(JsonPull) pull = json_pull_new(in);

	return seek_key(pull, paths, cut_off);
}

bool json_sniff_has(Span head, const char *const *paths)
{
	return find_key(head, paths, false);
}

bool json_sniff_ends_in(Span head, const char *const *paths)
{
	return head.length == INPUT_HEAD_BYTES && find_key(head, paths, true);
}
