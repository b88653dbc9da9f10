/* What every command shares: the global options, the messages, and the parsing of its own flags. */
#pragma once

#include "core/base/error.h"
#include "core/base/reporter.h"

typedef enum {
	EXIT_DONE = 0,
	EXIT_VERDICT = 1,
	EXIT_USAGE = 2,
	EXIT_FAILED = 3,
	EXIT_NO_CULPRIT = 4,
} ExitCode;

typedef struct command Command;
typedef struct config Config;

typedef struct {
	const Command *command; /* NULL on a command line that names none */
	/* What is left after app_parse(): the operands, NULL-terminated. */
	GStrv arguments;
	Reporter reporter;
	ExitCode exit_code; /* of a command that returns true */

	/* The rest is private to app.c, workspace.c and usage/. */
	GOptionContext *options;
	GPtrArray *flags; /* of usage/flags.h */
	bool only_declares;
	int verbosity;
	char *directory;
	char *site;
	char *config_path;
	GStrv overrides;
	char *top;
	Config *config;
} App;

typedef enum {
	GROUP_FILES,
	GROUP_MEASURING,
	GROUP_SITE,
} CommandGroup;

#define OPERAND_FORM_SEPARATOR " | "

/* A command is one file, cli/commands/NAME.c, that defines NAME_command. */
struct command {
	const char *name;
	CommandGroup group;
	/*
	 * "[FILE...]" or "gh-pages | tar FILE". usage/offers.c completes operands by these names.
	 */
	const char *operands;
	const char *summary;
	const char *examples; /* lines, each indented by two blanks */
	/* Flags end at the first operand, because the rest is another program's command line. */
	bool runs_program;
	/* Adds its flags and calls app_parse() before it does anything else, then does the work. */
	bool (*run)(App *app, GError **error);
};

/* `arguments` is the command line without the command's name. */
void app_init(App *app, const Command *command, GStrv arguments_take);
/* Has the command declare its flags, and no more. */
void app_init_declared(App *app, const Command *command);
void app_clear(App *app);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(App, app_clear)

/*
 * Adds flags, up to an empty entry. Take text as G_OPTION_ARG_FILENAME, which keeps its bytes;
 * G_OPTION_ARG_STRING refuses anything but ASCII in the C locale.
 */
void app_add_flags(App *app, const GOptionEntry *entries);

/* Names values of an added `flag` ("--from"), for the help and completion. It checks nothing. */
void app_offer(App *app, const char *flag, const char *choice);
void app_offer_all(App *app, const char *flag, const char *const *choices);

/* Parses the command line and enters the directory of -C. With --help it prints and exits. */
bool app_parse(App *app, GError **error);

/* A usage error unless there are from `least` to `most` operands. */
bool app_expect_operands(const App *app, guint least, guint most, GError **error);

/* Finds `value` among the NULL-terminated `choices` of `flag`. NULL picks the first. */
bool app_choose(const char *flag, const char *value, const char *const *choices, int *index,
		GError **error);

#define FLAG_SWITCH(name, target, help)                           \
	{                                                         \
		name, 0, 0, G_OPTION_ARG_NONE, target, help, NULL \
	}
#define FLAG_TEXT(name, letter, target, value, help)                        \
	{                                                                   \
		name, letter, 0, G_OPTION_ARG_FILENAME, target, help, value \
	}
#define FLAG_TEXTS(name, letter, target, value, help)                             \
	{                                                                         \
		name, letter, 0, G_OPTION_ARG_FILENAME_ARRAY, target, help, value \
	}
#define FLAG_INTEGER(name, letter, target, value, help)                \
	{                                                              \
		name, letter, 0, G_OPTION_ARG_INT, target, help, value \
	}
#define FLAG_NUMBER(name, target, value, help)                       \
	{                                                            \
		name, 0, 0, G_OPTION_ARG_DOUBLE, target, help, value \
	}
