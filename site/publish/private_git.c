#include "site/publish/private_git.h"

void private_git_clear(PrivateGit *private_git)
{
	scratch_directory_free(private_git->scratch);
	g_clear_pointer(&private_git->environment, g_ptr_array_unref);
}

/*
 * Settings travel in the environment, where other users cannot read a token as they could an
 * argument.
 */
static void add_setting(GPtrArray *settings, Span key, Span value)
{
	guint number = settings->len / 2;

	g_ptr_array_add(settings,
			g_strdup_printf("GIT_CONFIG_KEY_%u=%.*s", number, SPAN_FORMAT(key)));
	g_ptr_array_add(settings,
			g_strdup_printf("GIT_CONFIG_VALUE_%u=%.*s", number, SPAN_FORMAT(value)));
}

static bool concerns_access(Span key)
{
	static const char *const prefixes[] = { "http.",	"credential.", "url.",
						"ssh.",		"user.",       "core.sshcommand",
						"core.askpass", "protocol.",   "safe." };

	for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
		if (span_starts_with(key, prefixes[i]))
			return true;
	return false;
}

/*
 * actions/checkout leaves its token in the checkout's own configuration, which we do not inherit.
 */
static bool borrow_settings(GPtrArray *settings, const char *checkout, bool *has_identity,
			    GError **error)
{
	g_autoptr(GString) list = git_output(
		&(Git){ .directory = checkout },
		TEXT_LIST("config", "--list", "--show-scope", "--null"), SPAN(""), error);
	Span scope, key;

	if (!list)
		return false;
	for (Span rest = span_of_string(list);
	     span_next_field(&rest, '\0', &scope) && span_next_field(&rest, '\0', &key);) {
		Span value = SPAN("true");

		span_split_first(key, '\n', &key, &value);
		has_identity[0] |= span_is(key, "user.name");
		has_identity[1] |= span_is(key, "user.email");
		if (!span_is(scope, "system") && !span_is(scope, "global") && concerns_access(key))
			add_setting(settings, key, value);
	}
	return true;
}

static char *find_url(const char *checkout, const char *remote, GError **error)
{
	char *url = checkout
			    ? git_text(&(Git){ .directory = checkout },
				       TEXT_LIST("remote", "get-url", "--push", "--", remote), NULL)
			    : NULL;
	g_autofree char *named = url ? url : g_strdup(remote);
	/* Git takes anything with a ':' before its first '/' for a URL. */
	bool is_path = named[strcspn(named, ":/")] != ':';

	if (!url && is_path && !g_file_test(remote, G_FILE_TEST_EXISTS)) {
		error_set(error, ERROR_USAGE,
			  "there is no git remote '%s'; add it, or name one or a URL with --remote",
			  remote);
		return NULL;
	}
	return is_path ? g_canonicalize_filename(named, url ? checkout : NULL)
		       : g_steal_pointer(&named);
}

static bool prepare_environment(GPtrArray *environment, const char *checkout, const char *url,
				GError **error)
{
	static const char *const fixed[][2] = {
		{ "core.hooksPath", "/dev/null" },
		{ "core.fsmonitor", "false" },
		{ "gc.auto", "0" },
		{ "maintenance.auto", "false" },
	};
	/* A hook that runs us has these pointing at the user's repository. */
	static const char *const unset[] = {
		"GIT_DIR",	  "GIT_WORK_TREE",	  "GIT_INDEX_FILE",
		"GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE"
	};
	bool has_identity[2] = { false, false };

	if (!borrow_settings(environment, checkout, has_identity, error))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
		add_setting(environment, span_of(fixed[i][0]), span_of(fixed[i][1]));
	if (!has_identity[0])
		add_setting(environment, SPAN("user.name"), SPAN("flamedex"));
	if (!has_identity[1])
		add_setting(environment, SPAN("user.email"), SPAN("flamedex@localhost"));
	add_setting(environment, SPAN("remote." PRIVATE_REMOTE ".url"), span_of(url));
	g_ptr_array_add(environment, g_strdup_printf("GIT_CONFIG_COUNT=%u", environment->len / 2));
	g_ptr_array_add(environment, g_strdup("GIT_LITERAL_PATHSPECS=1"));
	g_ptr_array_add(environment, g_strdup("LANGUAGE=en"));
	for (size_t i = 0; i < G_N_ELEMENTS(unset); i++)
		g_ptr_array_add(environment, g_strdup(unset[i]));
	g_ptr_array_add(environment, NULL);
	return true;
}

bool private_git_init(PrivateGit *private_git, const char *checkout, const char *remote,
		      GError **error)
{
	g_autofree char *url = find_url(checkout, remote, error);

	private_git->environment = g_ptr_array_new_with_free_func(g_free);
	if (!url || !prepare_environment(private_git->environment, checkout, url, error) ||
	    !(private_git->scratch = scratch_directory_new(error)))
		return false;
	private_git->git =
		(Git){ private_git->scratch, (const char *const *)private_git->environment->pdata };

	g_autofree char *hash =
		checkout ? git_text(&(Git){ .directory = checkout },
				    TEXT_LIST("rev-parse", "--show-object-format"), NULL)
			 : NULL;
	g_autofree char *format = g_strconcat("--object-format=", hash ? hash : "sha1", NULL);

	private_git->uses_sha256 = g_strcmp0(hash, "sha256") == 0;
	return git_run(&private_git->git, TEXT_LIST("init", "--quiet", "--template=", format),
		       error);
}
