#include "collect/log.h"

#include <inttypes.h>

void log_init(Log *log)
{
	*log = (Log){ .head = g_string_new(NULL), .tail = g_string_new(NULL) };
}

void log_clear(Log *log)
{
	if (log->head) {
		g_string_free(log->head, true);
		g_string_free(log->tail, true);
	}
	*log = (Log){ 0 };
}

void log_append(Log *log, Span bytes)
{
	Span start = span_first(bytes, LOG_HEAD_BYTES - log->head->len);
	Span rest = span_after(bytes, start.length);

	log->total += bytes.length;
	span_append(log->head, start);
	span_append(log->tail, rest);
	/* Letting it double first means that each byte is moved once at most. */
	if (log->tail->len > 2 * LOG_TAIL_BYTES)
		g_string_erase(log->tail, 0, (gssize)(log->tail->len - LOG_TAIL_BYTES));
}

GBytes *log_contents(const Log *log)
{
	Span head = span_of_string(log->head), tail = span_of_string(log->tail), partial;
	bool whole = log->total <= LOG_HEAD_BYTES + LOG_TAIL_BYTES;

	if (log->total == 0)
		return NULL;
	if (!whole) {
		tail = span_after(tail, tail.length - LOG_TAIL_BYTES);
		span_split_last(head, '\n', &head, &partial);
		if (memchr(tail.data, '\n', tail.length / 2))
			span_split_first(tail, '\n', &partial, &tail);
	}

	GString *text = g_string_new_len(head.data, (gssize)head.length);
	if (!whole)
		g_string_append_printf(text, "\n[%" PRIu64 " bytes left out]\n",
				       log->total - head.length - tail.length);
	return g_string_free_to_bytes(span_append(text, tail));
}
