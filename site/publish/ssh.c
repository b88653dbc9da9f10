#include "site/publish/ssh.h"

#include "core/base/interrupt.h"
#include "core/base/text.h"

#define MOST_CONNECTIONS 6
#define FIRST_PAUSE_MS 250

/* A user or host that starts with '-' would be taken for one of ssh's options. */
static bool parse_place(Ssh *ssh, const char *place, GError **error)
{
	g_autoptr(GRegex) form = g_regex_new("^((?:\\w[\\w.+@-]*@)?(?:\\w[\\w.-]*|\\[[\\w:.%]+\\]))"
					     ":(?!:|//)(?:~/+(?=.))?([^\\n]+)\\z",
					     G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(form, place, 0, &match))
		return error_set(
			error, ERROR_USAGE,
			"expected [USER@]HOST:DIR, where neither USER nor HOST starts with "
			"'-'; '%s' will not do",
			place);

	g_autofree char *directory = g_match_info_fetch(match, 2);
	ssh->host = g_match_info_fetch(match, 1);
	ssh->directory = g_strconcat(*directory == '/' ? "" : "./", directory, NULL);
	return true;
}

bool ssh_init(Ssh *ssh, const char *place, const char *command, const Reporter *reporter,
	      GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) words = NULL;

	if (!parse_place(ssh, place, error))
		return false;
	if (!g_shell_parse_argv(command ? command : "ssh", NULL, &words, NULL))
		return error_set(error, ERROR_USAGE,
				 "--ssh-command is empty, or has an open quote");
	/* ssh takes an option's first value, so these yield to the user's own. */
	text_builder_add_all(builder, (const char *const *)words);
	text_builder_add_all(builder,
			     TEXT_LIST("-o", "StrictHostKeyChecking=yes", "-o", "ConnectTimeout=30",
				       "-o", "ServerAliveInterval=15", "-T"));
	ssh->command = g_strv_builder_end(builder);
	ssh->reporter = reporter;
	return true;
}

void ssh_clear(Ssh *ssh)
{
	g_strfreev(ssh->command);
	g_free(ssh->host);
	g_free(ssh->directory);
}

/* The login shell may be any; it only has to start sh. */
static char *remote_command(const Ssh *ssh, const char *text)
{
	g_autofree char *script = g_strconcat("dir=$1; shift; ", text, NULL);
	g_autofree char *quoted_script = g_shell_quote(script);
	g_autofree char *quoted_directory = g_shell_quote(ssh->directory);

	return g_strdup_printf("sh -c %s flamedex %s", quoted_script, quoted_directory);
}

static bool explain_failure(const Ssh *ssh, const char *purpose, const ProcessResult *result,
			    GError **error)
{
	Span said = span_trim(span_of_string(result->errors));
	const char *remedy = span_find(said, "Host key verification failed")
				     ? "\nPut the host's key, from a source that you trust, in "
				       "~/.ssh/known_hosts"
				     : "";

	return error_set(error, ERROR_FAILED, "cannot %s on %s (exit %d)%s%.*s%s", purpose,
			 ssh->host, result->exit_code, said.length ? ":\n" : "", SPAN_FORMAT(said),
			 remedy);
}

/*
 * When many jobs connect at once, sshd turns some away (MaxStartups) before anything has run. Once
 * a session has begun, ssh says "Connection to" instead.
 */
static bool was_turned_away(const char *said)
{
	return strstr(said, "_exchange_identification") || strstr(said, "Connection closed by ");
}

static bool run_patiently(const Ssh *ssh, const char *purpose, GStrvBuilder *command,
			  GError **error)
{
	g_auto(GStrv) arguments = g_strv_builder_end(command);
	Process process = { .arguments = (const char *const *)arguments };

	for (int connections = 1;; connections++) {
		g_auto(ProcessResult) result = { 0 };
		int pause_ms = FIRST_PAUSE_MS << connections;

		if (!process_run(&process, &result, error))
			return false;
		if (result.exit_code == 0)
			return true;
		if (connections == MOST_CONNECTIONS || !was_turned_away(result.errors->str))
			return explain_failure(ssh, purpose, &result, error);
		report(ssh->reporter, REPORT_NOTE, "%s turned us away; trying again", ssh->host);
		if (!interrupt_sleep(g_random_int_range(pause_ms / 2, pause_ms), error))
			return false;
	}
}

bool ssh_run(const Ssh *ssh, const RemoteScript *script, GError **error)
{
	g_autoptr(GStrvBuilder) command = g_strv_builder_new();
	g_autofree char *remote = remote_command(ssh, script->text);
	g_autoptr(GString) host = g_string_new(ssh->host);

	g_string_replace(host, "[", "", 1);
	g_string_replace(host, "]", "", 1);
	/* A site can be too large for memory, so the streams are files. */
	text_builder_add_all(command,
			     TEXT_LIST("sh", "-c", "exec <\"$1\" >\"$2\"; shift 2; exec \"$@\"",
				       "flamedex", script->input ? script->input : "/dev/null",
				       script->output ? script->output : "/dev/null"));
	text_builder_add_all(command, (const char *const *)ssh->command);
	text_builder_add_all(command, TEXT_LIST(host->str, remote));
	return run_patiently(ssh, script->purpose, command, error);
}

char *ssh_rsync_operand(const Ssh *ssh)
{
	return g_strconcat(ssh->host, ":./", NULL);
}

/* rsync splits its --rsh itself: inside quotes, a doubled quote stands for one. */
static char *rsync_shell_option(const Ssh *ssh)
{
	GString *option = g_string_new("--rsh=");

	for (char **word = ssh->command; *word; word++) {
		g_autoptr(GString) quoted = g_string_new(*word);

		g_string_replace(quoted, "'", "''", 0);
		g_string_append_printf(option, "%s'%s'", word == ssh->command ? "" : " ",
				       quoted->str);
	}
	return g_string_free(option, false);
}

/* The directory never is an operand, because each version of rsync expands those in its own way. */
bool ssh_rsync(const Ssh *ssh, const RemoteScript *script, const char *const *arguments,
	       GError **error)
{
	g_autoptr(GStrvBuilder) command = g_strv_builder_new();
	g_autofree char *shell = rsync_shell_option(ssh);
	g_autofree char *text = g_strconcat(script->text, "exec rsync \"$@\"", NULL);
	g_autofree char *remote = remote_command(ssh, text);
	g_autofree char *program = g_strconcat("--rsync-path=", remote, NULL);

	text_builder_add_all(command,
			     TEXT_LIST("rsync", "--recursive", "--compress", shell, program));
	text_builder_add_all(command, arguments);
	return run_patiently(ssh, script->purpose, command, error);
}
