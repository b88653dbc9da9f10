#include "fold/readers/async_profiler_html/calls.h"

#define TYPE_BITS 3
#define MOST_NUMBERS 7

struct async_calls {
	GPtrArray *pool;
	bool in_pool;
	uint64_t level, width;
	GString *text;
};

AsyncCalls *async_calls_new(void)
{
	AsyncCalls *calls = g_new0(AsyncCalls, 1);

	calls->pool = g_ptr_array_new_with_free_func(g_free);
	calls->text = g_string_new(NULL);
	return calls;
}

void async_calls_free(AsyncCalls *calls)
{
	g_ptr_array_unref(calls->pool);
	g_string_free(calls->text, true);
	g_free(calls);
}

/* Only quotes and backslashes are ever escaped. */
static bool take_string(Span *rest, GString *text)
{
	if (!span_take_prefix(rest, "'"))
		return false;
	g_string_truncate(text, 0);
	while (rest->length && rest->data[0] != '\'') {
		if (span_starts_with(*rest, "\\'") || span_starts_with(*rest, "\\\\"))
			*rest = span_after(*rest, 1);
		g_string_append_c(text, rest->data[0]);
		*rest = span_after(*rest, 1);
	}
	return span_take_prefix(rest, "'");
}

/* After the first, a name starts with ' ' plus how many bytes it shares with the one before. */
static bool read_pool_entry(AsyncCalls *calls, Span line)
{
	if (!take_string(&line, calls->text))
		return false;
	if (calls->pool->len) {
		const char *previous = g_ptr_array_index(calls->pool, calls->pool->len - 1);
		size_t shared = (size_t)(uint8_t)calls->text->str[0] - ' ';

		if (shared > UINT8_MAX || strnlen(previous, shared) < shared)
			return false;
		g_string_erase(calls->text, 0, 1);
		g_string_prepend_len(calls->text, previous, (gssize)shared);
	}
	g_ptr_array_add(calls->pool, g_strdup(calls->text->str));
	return true;
}

/* Takes the numbers that start an argument list, and returns how many there were. */
static size_t take_numbers(Span *rest, uint64_t numbers[MOST_NUMBERS])
{
	size_t count = 0;

	for (; count < MOST_NUMBERS; count++) {
		Span after = *rest;

		if (!span_to_u64(span_take_digits(&after), &numbers[count]))
			break;
		*rest = after;
		span_take_prefix(rest, ",");
		*rest = span_trim_start(*rest);
	}
	return count;
}

static bool read_call(AsyncCalls *calls, char function, Span rest, AsyncBox *box)
{
	uint64_t numbers[MOST_NUMBERS] = { 0 };
	size_t count = take_numbers(&rest, numbers);

	if (function == 'f' && count == 4 && take_string(&rest, calls->text)) {
		*box = (AsyncBox){ numbers[0], numbers[2], numbers[3],
				   span_of_string(calls->text) };
		return true;
	}

	uint64_t index = numbers[0] >> TYPE_BITS, width = numbers[function == 'f' ? 3 : 1];
	if (!span_starts_with(rest, ")") || count < (function == 'f' ? 3 : 1) ||
	    index >= calls->pool->len)
		return false;
	calls->level = function == 'f' ? numbers[1] : calls->level + (function == 'u');
	calls->width = width ? width : calls->width;
	*box = (AsyncBox){ calls->level, calls->width, numbers[0] - (index << TYPE_BITS),
			   span_of(g_ptr_array_index(calls->pool, index)) };
	return true;
}

/* The page's own code calls these functions too, but never with a number first. */
static bool is_call(Span line)
{
	return line.length > 2 && line.data[1] == '(' && g_ascii_isdigit(line.data[2]) &&
	       (line.data[0] == 'f' || line.data[0] == 'u' || line.data[0] == 'n');
}

bool async_calls_read(AsyncCalls *calls, Span line, AsyncBox *box, bool *is_box, GError **error)
{
	bool understood = true;

	*is_box = !calls->in_pool && is_call(line);
	if (*is_box)
		understood = read_call(calls, line.data[0], span_after(line, 2), box);
	else if (span_starts_with(line, "const cpool = ["))
		calls->in_pool = true;
	else if (span_starts_with(line, "]"))
		calls->in_pool = false;
	else if (calls->in_pool && line.length)
		understood = read_pool_entry(calls, line);
	return understood ||
	       error_set(error, ERROR_INPUT,
			 "this %s is cut off or damaged; use the page as async-profiler wrote it",
			 *is_box ? "frame" : "name");
}
