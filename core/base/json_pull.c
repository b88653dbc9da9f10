#include "core/base/json_pull.h"

#include <math.h>

#include "core/base/json_text.h"
#include "core/base/limits.h"

#define END_OF_INPUT (-1)

typedef enum {
	EXPECT_VALUE, /* at the top level */
	EXPECT_FIRST, /* just inside a bracket */
	EXPECT_COLON,
	EXPECT_COMMA,
} Expectation;

struct json_pull {
	Input *in;
	Span window; /* peeked from `in`; the first `at` bytes are done with */
	size_t at;
	GString *open; /* the unclosed brackets */
	Expectation expecting;
	JsonToken token;
	bool unread;
	Span text;
	bool is_short_integer; /* the last number is; then it has been read already */
	int64_t integer;
	GString *unescaped;
	GError *fault;
};

JsonPull *json_pull_new(Input *in)
{
	JsonPull *pull = g_new0(JsonPull, 1);

	pull->in = in;
	pull->window = input_peek(in, 0);
	pull->open = g_string_new(NULL);
	pull->unescaped = g_string_new(NULL);
	input_set_position(in, input_position(in) + 1);
	return pull;
}

void json_pull_free(JsonPull *pull)
{
	if (!pull)
		return;
	input_consume(pull->in, pull->at);
	g_string_free(pull->open, true);
	g_string_free(pull->unescaped, true);
	g_clear_error(&pull->fault);
	g_free(pull);
}

bool json_pull_fail(JsonPull *pull, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	if (!pull->fault)
		pull->fault = g_error_new_valist(FLAMEDEX_ERROR, ERROR_INPUT, format, arguments);
	va_end(arguments);
	return false;
}

bool json_pull_check(const JsonPull *pull, GError **error)
{
	if (pull->fault)
		g_propagate_error(error, g_error_copy(pull->fault));
	return !pull->fault;
}

static int byte_after_refill(JsonPull *pull, size_t ahead)
{
	if (ahead > LIMIT_LINE_BYTES) {
		json_pull_fail(pull, "a JSON value is longer than the limit of %zu MiB",
			       LIMIT_LINE_BYTES / MEBIBYTE);
		return END_OF_INPUT;
	}
	input_consume(pull->in, pull->at);
	pull->at = 0;
	pull->window = input_peek(pull->in, ahead + 1);
	return ahead < pull->window.length ? (unsigned char)pull->window.data[ahead] : END_OF_INPUT;
}

/* The byte that lies `ahead` of the cursor. Asking may move the window. */
static inline int byte_at(JsonPull *pull, size_t ahead)
{
	if (G_LIKELY(pull->at + ahead < pull->window.length))
		return (unsigned char)pull->window.data[pull->at + ahead];
	return byte_after_refill(pull, ahead);
}

/* What is buffered from `ahead` of the cursor on, which may be nothing. */
static inline Span buffered(const JsonPull *pull, size_t ahead)
{
	return span_after(pull->window, pull->at + ahead);
}

static int skip_some_blanks(JsonPull *pull)
{
	for (;; pull->at++) {
		int byte = byte_at(pull, 0);

		if (byte == '\n')
			input_set_position(pull->in, input_position(pull->in) + 1);
		else if (byte != ' ' && byte != '\t' && byte != '\r')
			return byte;
	}
}

/* Returns the byte after them. Profilers write none, so that case stays in line. */
static inline int skip_blanks(JsonPull *pull)
{
	int byte = byte_at(pull, 0);

	return G_LIKELY(byte > ' ') ? byte : skip_some_blanks(pull);
}

static JsonToken unexpected(JsonPull *pull, int byte, const char *wanted)
{
	if (byte == END_OF_INPUT)
		json_pull_fail(pull, "the JSON is cut off; " REMEDY_COPY_AGAIN);
	else if (g_ascii_isprint(byte))
		json_pull_fail(pull, "expected %s in the JSON, found '%c'", wanted, byte);
	else
		json_pull_fail(pull, "expected %s in the JSON, found byte 0x%02x", wanted, byte);
	return TOKEN_ERROR;
}

static bool unescape(JsonPull *pull)
{
	if (!json_text_unescape(pull->text, pull->unescaped))
		return json_pull_fail(pull, "a JSON string has an unknown \\ escape");
	pull->text = span_of_string(pull->unescaped);
	return true;
}

/* Goes on a byte at a time, from `length` bytes after the cursor, past escapes and refills. */
static JsonToken finish_string(JsonPull *pull, size_t length, JsonToken token)
{
	bool escaped = false;

	for (int byte; (byte = byte_at(pull, length)) != '"'; length++) {
		if (byte == END_OF_INPUT || byte == '\n')
			return unexpected(pull, byte, "the closing quote");
		if (byte == '\\') {
			escaped = true;
			length++;
		}
	}
	pull->text = span_first(span_after(pull->window, pull->at + 1), length - 1);
	pull->at += length + 1;
	return !escaped || unescape(pull) ? token : TOKEN_ERROR;
}

static inline JsonToken read_string(JsonPull *pull, JsonToken token)
{
	Span rest = buffered(pull, 1);
	size_t length = json_text_plain_length(rest);

	if (G_UNLIKELY(length == rest.length || rest.data[length] != '"'))
		return finish_string(pull, 1 + length, token);
	pull->text = (Span){ rest.data, length };
	pull->at += length + 2;
	return token;
}

static inline bool is_word_byte(int byte)
{
	return byte > 0 && (g_ascii_isalnum(byte) || byte == '-' || byte == '+' || byte == '.');
}

/* A number or a literal. */
static JsonToken read_word(JsonPull *pull, int first)
{
	static const char *const nulls[] = { "null", "NaN", "Infinity", "-Infinity", "nan",
					     "-nan", "inf", "-inf",	NULL };
	size_t length = 0;
	double number;

	while (is_word_byte(byte_at(pull, length)))
		length++;
	if (byte_at(pull, length) == END_OF_INPUT && pull->open->len)
		return unexpected(pull, END_OF_INPUT, "a value");
	pull->text = span_first(span_after(pull->window, pull->at), length);
	pull->at += length;

	Span digits = span_after(pull->text, first == '-');
	if (span_is_digits(digits) || span_to_double(pull->text, &number))
		return TOKEN_NUMBER;
	if (span_is(pull->text, "true"))
		return TOKEN_TRUE;
	if (span_is(pull->text, "false"))
		return TOKEN_FALSE;
	for (const char *const *word = nulls; *word; word++)
		if (span_is(pull->text, *word))
			return TOKEN_NULL;
	return unexpected(pull, first, "a value");
}

static inline JsonToken read_scalar(JsonPull *pull, int first)
{
	if (first == '"')
		return read_string(pull, TOKEN_STRING);

	Span rest = buffered(pull, 0);
	size_t length = json_text_short_integer(rest, &pull->integer);

	pull->is_short_integer = length > 0;
	if (length == 0)
		return read_word(pull, first);
	pull->text = (Span){ rest.data, length };
	pull->at += length;
	return TOKEN_NUMBER;
}

static JsonToken read_value(JsonPull *pull, int byte)
{
	if (byte != '{' && byte != '[') {
		pull->expecting = EXPECT_COMMA;
		return read_scalar(pull, byte);
	}
	if (pull->open->len == LIMIT_STREAM_NESTING) {
		json_pull_fail(pull, "the JSON nests deeper than the limit of %d levels",
			       LIMIT_STREAM_NESTING);
		return TOKEN_ERROR;
	}
	g_string_append_c(pull->open, (char)byte);
	pull->at++;
	pull->expecting = EXPECT_FIRST;
	return byte == '{' ? TOKEN_OBJECT : TOKEN_ARRAY;
}

static JsonToken read_token(JsonPull *pull)
{
	int byte = skip_blanks(pull);

	if (pull->open->len == 0)
		return byte == END_OF_INPUT ? TOKEN_END : read_value(pull, byte);
	if (pull->expecting == EXPECT_COLON) {
		if (byte != ':')
			return unexpected(pull, byte, "':'");
		pull->at++;
		return read_value(pull, skip_blanks(pull));
	}

	bool in_object = pull->open->str[pull->open->len - 1] == '{';
	if (byte == (in_object ? '}' : ']')) {
		g_string_truncate(pull->open, pull->open->len - 1);
		pull->at++;
		pull->expecting = EXPECT_COMMA;
		return in_object ? TOKEN_OBJECT_END : TOKEN_ARRAY_END;
	}
	if (pull->expecting == EXPECT_COMMA) {
		if (byte != ',')
			return unexpected(pull, byte, in_object ? "',' or '}'" : "',' or ']'");
		pull->at++;
		byte = skip_blanks(pull);
	}
	if (!in_object)
		return read_value(pull, byte);
	pull->expecting = EXPECT_COLON;
	return byte == '"' ? read_string(pull, TOKEN_KEY) : unexpected(pull, byte, "a quoted key");
}

JsonToken json_pull_next(JsonPull *pull)
{
	if (!pull->unread && !pull->fault)
		pull->token = read_token(pull);
	pull->unread = false;
	return pull->fault ? TOKEN_ERROR : pull->token;
}

void json_pull_unread(JsonPull *pull)
{
	pull->unread = true;
}

Span json_pull_text(const JsonPull *pull)
{
	return pull->text;
}

bool json_pull_accept(JsonPull *pull, JsonToken wanted)
{
	pull->unread = json_pull_next(pull) != wanted;
	return !pull->unread;
}

bool json_pull_accept_or_skip(JsonPull *pull, JsonToken wanted)
{
	bool accepted = json_pull_accept(pull, wanted);

	if (!accepted)
		json_pull_skip(pull);
	return accepted;
}

bool json_pull_expect(JsonPull *pull, JsonToken wanted)
{
	static const char *const names[] = {
		[TOKEN_ERROR] = "a fault",    [TOKEN_END] = "the end of the file",
		[TOKEN_OBJECT] = "an object", [TOKEN_OBJECT_END] = "'}'",
		[TOKEN_ARRAY] = "an array",   [TOKEN_ARRAY_END] = "']'",
		[TOKEN_KEY] = "a key",	      [TOKEN_STRING] = "a string",
		[TOKEN_NUMBER] = "a number",  [TOKEN_TRUE] = "true",
		[TOKEN_FALSE] = "false",      [TOKEN_NULL] = "null",
	};
	JsonToken token = json_pull_next(pull);

	return token == wanted || json_pull_fail(pull, "expected %s in the JSON, found %s",
						 names[wanted], names[token]);
}

bool json_pull_string(JsonPull *pull, Span *text)
{
	bool found = json_pull_expect(pull, TOKEN_STRING);

	*text = found ? pull->text : SPAN("");
	return found;
}

bool json_pull_double(JsonPull *pull, double *value)
{
	*value = 0;
	if (!json_pull_expect(pull, TOKEN_NUMBER))
		return false;
	if (!pull->is_short_integer)
		return span_to_double(pull->text, value) ||
		       json_pull_fail(pull, "a number is too large");
	*value = (double)pull->integer;
	return true;
}

bool json_pull_integer(JsonPull *pull, int64_t *value)
{
	double number;

	*value = 0;
	if (!json_pull_expect(pull, TOKEN_NUMBER))
		return false;
	if (pull->is_short_integer)
		*value = pull->integer;
	if (pull->is_short_integer || span_to_i64(pull->text, value))
		return true;
	/* Some writers spell every number as 12.0. */
	if (!span_to_double(pull->text, &number) || number != floor(number) ||
	    fabs(number) >= 0x1p63)
		return json_pull_fail(pull, "expected a whole number below 2^63, found %.*s",
				      SPAN_FORMAT(span_first(pull->text, 40)));
	*value = (int64_t)number;
	return true;
}

size_t json_pull_more_integers(JsonPull *pull, int64_t *values, size_t most)
{
	Span rest = buffered(pull, 0);
	size_t count = 0, length;

	if (pull->fault || pull->unread || pull->expecting != EXPECT_COMMA ||
	    !span_ends_with(span_of_string(pull->open), "["))
		return 0;
	while (count < most && span_starts_with(rest, ",") &&
	       (length = json_text_short_integer(span_after(rest, 1), &values[count]))) {
		rest = span_after(rest, 1 + length);
		count++;
	}
	pull->at = pull->window.length - rest.length;
	return count;
}

bool json_pull_skip(JsonPull *pull)
{
	ptrdiff_t depth = 0;

	do {
		JsonToken token = json_pull_next(pull);

		depth += (token == TOKEN_OBJECT || token == TOKEN_ARRAY) -
			 (token == TOKEN_OBJECT_END || token == TOKEN_ARRAY_END);
		if (token == TOKEN_ERROR || token == TOKEN_END || depth < 0)
			return json_pull_fail(pull, "expected a value in the JSON");
	} while (depth > 0);
	return true;
}

bool json_pull_next_key(JsonPull *pull, Span *key)
{
	JsonToken token = json_pull_next(pull);

	*key = pull->text;
	if (token == TOKEN_KEY || token == TOKEN_OBJECT_END)
		return token == TOKEN_KEY;
	json_pull_unread(pull);
	return json_pull_expect(pull, TOKEN_KEY);
}

bool json_pull_next_item(JsonPull *pull)
{
	JsonToken token = json_pull_next(pull);

	pull->unread = token != TOKEN_ARRAY_END && token != TOKEN_ERROR && token != TOKEN_END;
	return pull->unread;
}
