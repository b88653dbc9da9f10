#include "cli/usage/offers.h"

#include "cli/workspace.h"
#include "core/base/git.h"

void offers_add(Offers *offers, const char *word, const char *description)
{
	if (!*word || !g_str_has_prefix(word, offers->typed))
		return;
	for (const char *at = word; *at; at++)
		if (g_ascii_iscntrl(*at))
			return;
	g_string_append_printf(offers->lines, "%s%s%s\n", word, description ? "\t" : "",
			       description ? description : "");
}

static void pass_last(Offers *offers, const char *separator)
{
	const char *last = g_strrstr(offers->typed, separator);

	if (last)
		offers->typed = last + strlen(separator);
}

static void add_git_lines(Offers *offers, App *place, const char *const *arguments)
{
	const Git git = { .directory = workspace_checkout(place) };
	g_autofree char *text = git.directory ? git_text(&git, arguments, NULL) : NULL;
	g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);

	for (char **line = lines; *line; line++)
		offers_add(offers, *line, NULL);
}

static void add_revisions(Offers *offers, App *place)
{
	pass_last(offers, "..");
	offers_add(offers, "HEAD", NULL);
	add_git_lines(offers, place,
		      TEXT_LIST("for-each-ref", "--format=%(refname:short)", "refs/heads",
				"refs/tags", "refs/remotes"));
}

typedef struct {
	Offers *offers;
	const char *section;
} SectionSearch;

static bool add_heading(const IniEntry *entry, void *context, G_GNUC_UNUSED GError **error)
{
	const SectionSearch *search = context;

	if (!entry->key && g_str_equal(entry->section, search->section))
		offers_add(search->offers, entry->name, NULL);
	return true;
}

static void add_section_names(Offers *offers, App *place, const char *section)
{
	const Config *config = workspace_config(place, NULL);
	SectionSearch search = { offers, section };

	if (config)
		config_for_each(config, add_heading, &search, NULL);
}

/* The help writes in capitals what the user must fill in, and the rest as it is typed. */
static bool is_literal(const char *name)
{
	return g_ascii_islower(name[0]);
}

static void add_by_name(Offers *offers, App *place, const char *name)
{
	static const char *const files[] = { "FILE",   "FILE.md", "REPORT.json", "PATH",
					     "BEFORE", "AFTER",	  NULL };
	static const char *const revisions[] = { "REV", "GOOD", "BAD", "BASE", "HEAD", NULL };

	if (is_literal(name))
		offers_add(offers, name, NULL);
	else if (g_strv_contains(revisions, name))
		add_revisions(offers, place);
	else if (g_strv_contains(files, name))
		offers->kind = OFFER_FILES;
	else if (g_str_equal(name, "DIR"))
		offers->kind = MAX(offers->kind, OFFER_DIRECTORIES);
}

/* `names` is such as "text|json" or "NAME|DIR". */
static void add_by_names(Offers *offers, App *place, const char *names)
{
	g_auto(GStrv) alternatives = g_strsplit(names, "|", -1);

	for (char **name = alternatives; *name; name++)
		add_by_name(offers, place, *name);
}

void offers_add_values(Offers *offers, App *place, const Flag *flag)
{
	if (strstr(flag->value, "[,"))
		pass_last(offers, ",");
	for (guint i = 0; i < flag->choices->len; i++)
		offers_add(offers, flag->choices->pdata[i], NULL);

	if (g_str_equal(flag->name, "--bench") || g_str_equal(flag->value, "BENCHMARK"))
		add_section_names(offers, place, "bench");
	else if (g_str_equal(flag->name, "--variant"))
		add_section_names(offers, place, "variant");
	else if (g_str_equal(flag->name, "--remote"))
		add_git_lines(offers, place, TEXT_LIST("remote"));
	else
		add_by_names(offers, place, flag->value);
}

/* What a form such as "tar FILE" or "[FILE...]" calls the operand after `given`, or NULL. */
static char *name_next_operand(Span form, const GPtrArray *given)
{
	Span word;

	for (guint i = 0; span_next_word(&form, &word); i++) {
		bool repeats = span_take_suffix(&word, "...");

		if (span_take_prefix(&word, "["))
			span_take_suffix(&word, "]");
		if (span_take_suffix(&word, "...") || repeats || i == given->len)
			return span_dup(word);
		if (is_literal(word.data) && !span_is(word, given->pdata[i]))
			return NULL;
	}
	return NULL;
}

void offers_add_operands(Offers *offers, App *place, const Command *command, const GPtrArray *given)
{
	g_auto(GStrv) forms = g_strsplit(command->operands, OPERAND_FORM_SEPARATOR, -1);

	for (char **form = forms; *form; form++) {
		g_autofree char *names = name_next_operand(span_of(*form), given);

		if (names)
			add_by_names(offers, place, names);
	}
}
