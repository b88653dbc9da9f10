/* What every cmocka test includes. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/base/reporter.h"
#include "core/model/profile.h"

#define TEST(name) static void name(G_GNUC_UNUSED void **state)

/* The path of a file below tests/fixtures. */
char *fixture_path(const char *name);

/* Reads a profile of any format from memory, under the name "text". */
Profile *read_text(const char *text, GError **error);

/* A profile's default column as folded text. */
char *folded_text(const Profile *profile);

/* Up to `stack_count` stacks with awkward names, every frame field and two columns. */
Profile *random_profile(GRand *random, int stack_count);

/* A Reporter's function, whose context is a GString: it appends each message as a line. */
void keep_message(ReportLevel level, const char *message, void *text);

void assert_folded(const Profile *profile, const char *expected);
void assert_contains(const char *text, const char *part);
