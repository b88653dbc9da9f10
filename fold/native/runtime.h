/* The language runtimes that we know, and how the functions of each one's programs get names. */
#pragma once

#include "fold/native/elf_file.h"

typedef struct inspector Inspector;

/* What a variable of the environment must hold for a runtime to name its code. */
typedef struct {
	const char *variable, *value;
	bool is_list; /* of flags, which ours can join; otherwise the user's value stands */
	/* Each is sought in the variable and in the command, and may be NULL. */
	const char *const *unless; /* ours would clash with these */
	const char *only_with;	   /* without this, ours would change how the program runs */
	const char *file_flag;	   /* if ours makes it write files: with this they are the user's */
	/* Where some versions refuse to start with it: a command that must succeed with it. */
	const char *const *probe;
	const char *preload; /* a script for what the variable cannot say, or NULL */
} RuntimeSwitch;

typedef struct {
	const char *name;
	const char *symbol; /* which its program or library exports, and no other does */
	RuntimeSwitch setting;
	const Inspector *inspector; /* reads its frames from a live process, or NULL */
	/* The symbols of its interpreter, as patterns, which a graph is clearer without. */
	const char *const *interpreter_symbols;
	bool has_frameless_builtins; /* which lack unwind tables too */
	bool has_trampolines;	     /* JIT code that keeps one word on the stack */
	const char *advice;	     /* for a graph that shows nothing but the runtime */
} Runtime;

/* Ends with one that has no name. */
extern const Runtime runtimes[];
#define RUNTIME_V8 (&runtimes[1])

/* The runtime that is in this file, or NULL. */
const Runtime *runtime_in(const ElfFile *file);

bool runtime_is_interpreter_symbol(const Runtime *runtime, const char *symbol);
