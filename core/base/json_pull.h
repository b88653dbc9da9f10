/*
 * The one JSON tokenizer. It streams, so a profile never has to fit in memory as a tree, and it
 * takes the bare NaN and Infinity that real tools write.
 *
 * A fault is sticky: every later call yields TOKEN_ERROR or false, so loops just end, and
 * json_pull_check() says why. The input's position follows the tokens.
 */
#pragma once

#include "core/base/input.h"

typedef enum {
	TOKEN_ERROR,
	TOKEN_END, /* of the input, between top-level values */
	TOKEN_OBJECT,
	TOKEN_OBJECT_END,
	TOKEN_ARRAY,
	TOKEN_ARRAY_END,
	TOKEN_KEY,
	TOKEN_STRING,
	TOKEN_NUMBER,
	TOKEN_TRUE,
	TOKEN_FALSE,
	TOKEN_NULL, /* also NaN and the infinities */
} JsonToken;

typedef struct json_pull JsonPull;

/* Reads from where `in` stands, which must be text. Several top-level values may follow. */
JsonPull *json_pull_new(Input *in);
void json_pull_free(JsonPull *pull);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonPull, json_pull_free)

JsonToken json_pull_next(JsonPull *pull);
/* Makes json_pull_next() give the last token once more. */
void json_pull_unread(JsonPull *pull);
/* The last key or string, unescaped, or the last number as spelt. Valid until the next token. */
Span json_pull_text(const JsonPull *pull);

/* Records a fault of the caller's finding, unless there is one already. Returns false. */
bool json_pull_fail(JsonPull *pull, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* False, with the fault, if there has been one. */
bool json_pull_check(const JsonPull *pull, GError **error);

/* Takes the next token if it is of that kind, and says whether it was. */
bool json_pull_accept(JsonPull *pull, JsonToken wanted);

/* The same, but a value of another kind is passed over. */
bool json_pull_accept_or_skip(JsonPull *pull, JsonToken wanted);

/* Each takes the next value, or its opening bracket, and records a fault if it is another kind. */
bool json_pull_expect(JsonPull *pull, JsonToken wanted);
bool json_pull_string(JsonPull *pull, Span *text);
bool json_pull_integer(JsonPull *pull, int64_t *value);
bool json_pull_double(JsonPull *pull, double *value);
/* Passes over the next value, however large. */
bool json_pull_skip(JsonPull *pull);

/* In an object: takes the next key, whose value the caller must take. False at the '}'. */
bool json_pull_next_key(JsonPull *pull, Span *key);
/* In an array: whether a value follows, which the caller must take. False at the ']'. */
bool json_pull_next_item(JsonPull *pull);
/*
 * A short cut through a long array, after one of its items: takes up to `most` further items for
 * as long as they are plain integers, and returns how many. It may stop at any item.
 */
size_t json_pull_more_integers(JsonPull *pull, int64_t *values, size_t most);
