#include "core/base/json_tree.h"

#include <math.h>

#include "core/base/limits.h"

static json_t *string_of(Span text)
{
	g_autofree char *valid = span_dup_valid(text);

	return json_string_nocheck(valid);
}

static json_t *value_of(JsonToken token, Span text)
{
	int64_t integer;
	double real;

	switch (token) {
	case TOKEN_OBJECT:
		return json_object();
	case TOKEN_ARRAY:
		return json_array();
	case TOKEN_STRING:
		return string_of(text);
	case TOKEN_NUMBER:
		if (span_to_i64(text, &integer))
			return json_integer(integer);
		return span_to_double(text, &real) ? json_real(real) : json_null();
	case TOKEN_TRUE:
	case TOKEN_FALSE:
		return json_boolean(token == TOKEN_TRUE);
	case TOKEN_NULL:
		return json_null();
	default:
		return NULL;
	}
}

json_t *json_tree_pull(JsonPull *pull)
{
	g_autoptr(json_t) root = NULL;
	g_autofree char *key = NULL;
	json_t *open[LIMIT_TREE_NESTING];
	size_t depth = 0;

	do {
		JsonToken token = json_pull_next(pull);

		if (depth && (token == TOKEN_OBJECT_END || token == TOKEN_ARRAY_END)) {
			depth--;
			continue;
		}
		if (depth && token == TOKEN_KEY) {
			g_free(key);
			key = span_dup_valid(json_pull_text(pull));
			continue;
		}

		json_t *value = value_of(token, json_pull_text(pull));
		if (!value) {
			json_pull_fail(pull, "expected a JSON value");
			return NULL;
		}
		if (depth == 0)
			root = value;
		else if (json_is_array(open[depth - 1]))
			json_array_append_new(open[depth - 1], value);
		else
			json_object_set_new_nocheck(open[depth - 1], key, value);

		if (token != TOKEN_OBJECT && token != TOKEN_ARRAY)
			continue;
		if (depth == LIMIT_TREE_NESTING) {
			json_pull_fail(pull, "the JSON nests deeper than the limit of %d levels",
				       LIMIT_TREE_NESTING);
			return NULL;
		}
		open[depth++] = value;
	} while (depth);
	return g_steal_pointer(&root);
}

json_t *json_tree_parse(const char *name, Span text, GError **error)
{
	g_autoptr(Input) in = input_new_from_memory(name, text, NULL);

	input_begin_text(in);

	g_autoptr(JsonPull) pull = json_pull_new(in);
	g_autoptr(json_t) value = json_tree_pull(pull);

	json_pull_expect(pull, TOKEN_END);
	return input_finish(in, json_pull_check(pull, error), error) ? g_steal_pointer(&value)
								     : NULL;
}

json_t *json_tree_text(const char *text)
{
	return text ? string_of(span_of(text)) : json_null();
}

json_t *json_tree_number(double value)
{
	if (!isfinite(value))
		return json_null();
	if (value == floor(value) && fabs(value) < 0x1p63)
		return json_integer((json_int_t)value);
	return json_real(value);
}

void json_tree_set_text(json_t *object, const char *key, const char *text)
{
	if (text && *text)
		json_object_set_new(object, key, json_tree_text(text));
}

const char *json_tree_get_text(const json_t *object, const char *key, const char *fallback)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : fallback;
}

double json_tree_get_number(const json_t *object, const char *key, double fallback)
{
	const json_t *value = json_object_get(object, key);

	return json_is_number(value) ? json_number_value(value) : fallback;
}

static int append_piece(const char *piece, size_t length, void *text)
{
	g_string_append_len(text, piece, (gssize)length);
	return 0;
}

GString *json_tree_format(const json_t *value, bool indented)
{
	GString *text = g_string_new(NULL);

	/* At 15 digits, 0.1 prints as 0.1; no measurement is known more finely. */
	json_dump_callback(value, append_piece, text,
			   JSON_ENCODE_ANY | JSON_REAL_PRECISION(15) |
				   (indented ? JSON_INDENT(2) : JSON_COMPACT));
	return g_string_append_c(text, '\n');
}
