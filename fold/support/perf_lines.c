#include "fold/support/perf_lines.h"

#include "fold/support/perf_events.h"

/* perf prints the period as "%10u", and a thread id narrower than that. */
#define PERIOD_COLUMN_WIDTH 10
/* A thread's name has 15 bytes, and few columns follow it, so a header shows itself early. */
#define HEADER_WORDS 24
/* perf prints "\t%16lx " before each symbol. */
#define ADDRESS_COLUMN_BYTES 18

/* The compiler maps these to the processor's vectors, or to loops where it has none. */
typedef uint8_t Bytes16 __attribute__((vector_size(16)));

static inline Bytes16 load_bytes(const char *at)
{
	Bytes16 bytes;

	memcpy(&bytes, at, sizeof(bytes));
	return bytes;
}

/* Whether a comparison held for every byte. */
static inline bool all_hold(Bytes16 results)
{
	uint64_t halves[2];

	memcpy(halves, &results, sizeof(halves));
	return (halves[0] & halves[1]) == UINT64_MAX;
}

static bool is_time(Span word)
{
	Span seconds, fraction;

	return span_take_suffix(&word, ":") && span_split_first(word, '.', &seconds, &fraction) &&
	       span_is_digits(seconds) && span_is_digits(fraction);
}

static bool is_cpu(Span word)
{
	return span_take_prefix(&word, "[") && span_take_suffix(&word, "]") &&
	       span_is_made_of(word, "-0123456789");
}

/* A thread that has exited is -1. */
static bool is_id(Span word)
{
	return span_is_digits(word) || span_is(word, "-1");
}

static bool parse_ids(Span word, PerfHeader *header)
{
	Span pid = SPAN(""), tid = word;

	if ((span_split_first(word, '/', &pid, &tid) && !is_id(pid)) || !is_id(tid))
		return false;
	header->pid = pid;
	header->tid = tid;
	return true;
}

/* Reads "comm ids [cpu]" from the right, because the name may hold blanks and numbers. */
static void parse_thread(Span text, PerfHeader *header)
{
	Span rest = text, word;

	/* The misc and tod columns stand between the processor and the time. */
	for (int skipped = 0; skipped < 5 && span_last_word(&rest, &word); skipped++) {
		if (parse_ids(word, header)) {
			text = rest;
			break;
		}
		if (is_cpu(word))
			text = rest;
		else if (!span_is_made_of(word, "KUHGgMESp") &&
			 !span_is_made_of(word, "0123456789-:."))
			break;
	}
	header->comm = span_trim(text);
}

/* Reads what follows the time: "period event: rest". */
static void parse_after_time(Span text, PerfHeader *header)
{
	Span rest = text, word, next;
	bool is_number = span_next_word(&rest, &word) && span_is_digits(word);
	Span after = rest;

	/* Without an event, a lone frame's address may be all digits too, but it is wider. */
	if (is_number && (span_end(word) - text.data <= PERIOD_COLUMN_WIDTH + 3 ||
			  !span_next_word(&after, &next) || span_ends_with(next, ":"))) {
		header->period = word;
		text = rest;
	}
	rest = text;
	if (span_next_word(&rest, &word) &&
	    (span_ends_with(word, ":") || span_starts_with(word, "PERF_RECORD_"))) {
		header->event = perf_event_name(word);
		text = rest;
	}
	header->rest = span_trim(text);
}

/* Without a time, a number before the event is the id, unless it is as wide as a period. */
static void parse_before_event(Span text, PerfHeader *header)
{
	Span rest = text, word;

	if (span_last_word(&rest, &word) && span_is_digits(word) &&
	    span_end(word) - span_end(rest) > PERIOD_COLUMN_WIDTH) {
		header->period = word;
		text = rest;
	}
	parse_thread(text, header);
}

bool perf_parse_header(Span line, PerfHeader *header)
{
	Span rest = line, word, previous = SPAN(""), event = SPAN("");
	PerfHeader ignored;

	*header = (PerfHeader){ 0 };
	for (int i = 0; i < HEADER_WORDS && span_next_word(&rest, &word); i++, previous = word) {
		if (is_time(word)) {
			header->has_time = true;
			parse_thread(span_between(line.data, word.data), header);
			parse_after_time(rest, header);
			return true;
		}
		if (!event.length && i > 0 && span_ends_with(word, ":") &&
		    (parse_ids(previous, &ignored) || is_cpu(previous) || !span_trim(rest).length))
			event = word;
	}
	if (!event.length) {
		parse_before_event(line, header);
		return header->tid.length > 0 && header->comm.length > 0;
	}
	parse_before_event(span_between(line.data, event.data), header);
	header->event = perf_event_name(event);
	header->rest = span_trim(span_between(span_end(event), span_end(line)));
	return true;
}

/* Parsing treats all digits alike, apart from that of "-1". Both are longer than a vector. */
static bool differ_in_digits_only(const char *a, const char *b, size_t length)
{
	for (size_t next = 1; next < length; next += sizeof(Bytes16)) {
		size_t at = MIN(next, length - sizeof(Bytes16));
		Bytes16 x = load_bytes(a + at), y = load_bytes(b + at),
			before = load_bytes(a + at - 1);

		if (!all_hold((Bytes16)((x == y) |
					((x - '0' < 10) & (y - '0' < 10) & (before != '-')))))
			return false;
	}
	return a[0] == b[0];
}

static inline Span move_span(Span span, const char *from, const char *to)
{
	return span.length ? (Span){ to + (span.data - from), span.length } : SPAN("");
}

static PerfHeader move_header(const PerfHeader *header, const char *from, const char *to)
{
	return (PerfHeader){
		.comm = move_span(header->comm, from, to),
		.pid = move_span(header->pid, from, to),
		.tid = move_span(header->tid, from, to),
		.event = move_span(header->event, from, to),
		.period = move_span(header->period, from, to),
		.rest = move_span(header->rest, from, to),
		.has_time = header->has_time,
	};
}

bool perf_parse_next_header(Span line, PerfLastHeader *last, PerfHeader *header)
{
	if (line.length <= sizeof(Bytes16) || line.length > sizeof(last->line))
		return perf_parse_header(line, header);
	if (line.length == last->length &&
	    differ_in_digits_only(line.data, last->line, line.length)) {
		*header = move_header(&last->header, last->line, line.data);
		return true;
	}
	if (!perf_parse_header(line, header))
		return false;
	memcpy(last->line, line.data, line.length);
	last->length = line.length;
	last->header = move_header(header, line.data, last->line);
	return true;
}

/* The '(' that pairs with the line's last ')'. A path may hold blanks and brackets of its own. */
static const char *find_module(Span text)
{
	size_t depth = 0;

	if (!span_ends_with(text, ")"))
		return NULL;
	for (size_t at = text.length - 1; at > 0; at--) {
		depth += text.data[at] == ')';
		if (text.data[at] == '(' && --depth == 0)
			return text.data[at - 1] == ' ' ? text.data + at : NULL;
	}
	return NULL;
}

bool perf_parse_frame(Span line, PerfFrame *frame)
{
	Span rest = span_trim_end(line);

	*frame = (PerfFrame){ .module = SPAN("") };
	if (!span_next_word(&rest, &frame->address) || !span_is_hex(frame->address))
		return false;

	const char *module = find_module(rest);
	if (module) {
		frame->has_module = true;
		frame->module = span_between(module + 1, span_end(rest) - 1);
		rest = span_between(rest.data, module);
	}
	frame->symbol = span_trim(rest);
	return true;
}

/* A tab, blanks, lower-case hexadecimal digits and a blank, checked without a branch for each. */
static bool has_address_column(Span line)
{
	if (line.length <= ADDRESS_COLUMN_BYTES || line.data[0] != '\t' ||
	    line.data[ADDRESS_COLUMN_BYTES - 2] == ' ' ||
	    line.data[ADDRESS_COLUMN_BYTES - 1] != ' ')
		return false;

	Bytes16 before = load_bytes(line.data), column = load_bytes(line.data + 1);
	return all_hold((Bytes16)((column - '0' < 10) | (column - 'a' < 6) |
				  ((column == ' ') & (before <= ' '))));
}

/* The "+0x1f" before the module, or an empty span at the end. A module may hold a '+' too. */
static Span find_offset(Span line)
{
	Span before = line, after;

	while (span_split_last(before, '+', &before, &after)) {
		if (!span_starts_with(after, "0x"))
			continue;

		const char *end = after.data + 2;
		while (end < span_end(after) && g_ascii_isxdigit(*end))
			end++;
		if (end > after.data + 2 &&
		    span_starts_with(span_between(end, span_end(line)), " ("))
			return span_between(span_end(before), end);
		break;
	}
	return span_after(line, line.length);
}

Span perf_frame_key(Span line, char *room)
{
	if (!has_address_column(line))
		return line;

	Span text = span_after(line, ADDRESS_COLUMN_BYTES);
	Span offset = find_offset(text);
	size_t kept = (size_t)(offset.data - text.data);

	/* No line starts with a newline, so no line is another's key. */
	room[0] = '\n';
	memcpy(room + 1, text.data, kept);
	memcpy(room + 1 + kept, span_end(offset), text.length - kept - offset.length);
	return (Span){ room, 1 + text.length - offset.length };
}
