/*
 * The Callgrind format (Valgrind's manual, "Callgrind Format Specification"), which Cachegrind,
 * Xdebug and pyprof2calltree write too. It holds a call graph, from which stacks are rebuilt. All
 * parts and threads of a file add up.
 */
#include <inttypes.h>

#include "core/base/limits.h"
#include "fold/reader.h"
#include "fold/readers/callgrind/events.h"
#include "fold/readers/callgrind/lines.h"

#define NO_LINE_POSITION UINT32_MAX

typedef struct {
	Input *in;
	Profile *profile;
	CallGraph *graph;
	CallgrindNames *names;
	CallgrindEvents *events;
	CallgrindLines *lines; /* NULL if they are not wanted */

	uint32_t position_count, line_position; /* from "positions:" */
	bool with_contexts;			/* no writer but Callgrind puts callers in names */
	bool in_body;	     /* a cost line has come since the last header line */
	bool awaits_totals;  /* the writer is one that ends each part with its totals */
	uint64_t part_total; /* of the first event */
	bool has_calls;

	FunctionNames own, callee;
	NameRef code_file; /* differs from the function's own in inlined code */
	bool has_callee_object, has_callee_file;
	VertexId function;
	bool function_is_current;
	bool in_call; /* the next cost line is the inclusive cost of a call */
	uint64_t line;
} Callgrind;

static bool parse_number(Span word, uint64_t *value)
{
	return span_starts_with(word, "0x") ? span_hex_to_u64(word, value)
					    : span_to_u64(word, value);
}

/* A position is absolute, or "+3", "-3" or "*" from that of the cost line before. */
static bool parse_position(Span word, uint64_t *position)
{
	uint64_t step = 0;

	if (span_take_prefix(&word, "+") && parse_number(word, &step))
		*position += step;
	else if (span_take_prefix(&word, "-") && parse_number(word, &step))
		*position -= step;
	else
		return span_is(word, "*") || parse_number(word, position);
	return true;
}

typedef struct {
	uint64_t line;
	int64_t numbers[LIMIT_COLUMNS];
	uint32_t count;
	bool negative, too_large;
} CostLine;

static bool parse_cost_line(const Callgrind *callgrind, Span text, CostLine *cost)
{
	uint32_t event_count = callgrind_events_count(callgrind->events);
	uint64_t other = 0;
	Span word;

	cost->line = callgrind->line;
	cost->count = 0;
	cost->negative = cost->too_large = false;
	for (uint32_t i = 0; i < callgrind->position_count; i++)
		if (!span_next_word(&text, &word) ||
		    !parse_position(word, i == callgrind->line_position ? &cost->line : &other))
			return false;
	while (span_next_word(&text, &word)) {
		bool negative = span_take_prefix(&word, "-");
		uint64_t number = 0;

		if (cost->count == event_count)
			return false;
		/* Cachegrind once wrote "." for zero. */
		if (!parse_number(word, &number) && !span_is(word, ".")) {
			if (!span_is_digits(word))
				return false;
			number = UINT64_MAX;
		}
		cost->negative |= negative;
		cost->too_large |= number > INT64_MAX;
		cost->numbers[cost->count++] = negative || cost->too_large ? 0 : (int64_t)number;
	}
	return event_count > 0;
}

static VertexId current_function(Callgrind *callgrind)
{
	if (!callgrind->function_is_current) {
		callgrind->function = callgrind_names_function(callgrind->names, callgrind->own);
		callgrind_names_locate(callgrind->names, callgrind->function, callgrind->own);
		callgrind->function_is_current = true;
	}
	return callgrind->function;
}

/* "cob=" and "cfi=" hold for one call. Without them, the callee is where the calling code is. */
static VertexId take_callee(Callgrind *callgrind)
{
	if (!callgrind->has_callee_object)
		callgrind->callee.object = callgrind->own.object;
	if (!callgrind->has_callee_file)
		callgrind->callee.file = callgrind->code_file;
	callgrind->has_callee_object = callgrind->has_callee_file = callgrind->in_call = false;
	callgrind->has_calls = true;
	return callgrind_names_function(callgrind->names, callgrind->callee);
}

static bool read_cost_line(Callgrind *callgrind, Span text, GError **error)
{
	int64_t costs[LIMIT_COLUMNS];
	CostLine cost;

	if (!callgrind->in_body && !callgrind_events_settle(callgrind->events, error))
		return false;
	if (!parse_cost_line(callgrind, text, &cost)) {
		if (callgrind->in_call)
			return error_set(error, ERROR_INPUT,
					 "expected the cost of the call on the line before");
		input_skip(callgrind->in, "expected a position, then a cost for each event");
		return true;
	}
	if (cost.too_large ||
	    !callgrind_events_convert(callgrind->events, cost.numbers, cost.count, costs))
		return error_set(error, ERROR_INPUT, "a cost is more than 2^63 - 1");
	if (cost.negative)
		input_skip(callgrind->in, "a negative cost cannot be drawn, and counts as zero");
	callgrind->in_body = true;
	callgrind->line = cost.line;

	uint32_t column_count = profile_column_count(callgrind->profile);
	VertexId function = current_function(callgrind);
	VertexId callee = callgrind->in_call ? take_callee(callgrind) : NO_CALLEE;

	if (callgrind->lines)
		callgrind_lines_add(callgrind->lines,
				    (LineUse){ function, callee, callgrind->code_file.text,
					       cost.line <= UINT32_MAX ? (uint32_t)cost.line : 0 },
				    costs, column_count);
	if (callee != NO_CALLEE) {
		call_graph_add_call(callgrind->graph, function, callee, costs, column_count);
		return true;
	}
	callgrind->part_total += cost.count ? (uint64_t)cost.numbers[0] : 0;
	return call_graph_add_self(callgrind->graph, function, costs, column_count, error);
}

/* Reads "key=value". Jumps say nothing about cost, but their targets may define ids. */
static bool read_specification(Callgrind *callgrind, Span key, Span value, GError **error)
{
	NameKind kind = NAME_FILE;
	NameRef unused, *name = &unused;

	if (span_is(key, "calls")) {
		callgrind->in_call = true;
		return true;
	}
	if (span_is(key, "fn")) {
		kind = NAME_FUNCTION;
		name = &callgrind->own.function;
		callgrind->code_file = callgrind->own.file;
		callgrind->function_is_current = false;
	} else if (span_is(key, "cfn") || span_is(key, "jfn")) {
		kind = NAME_FUNCTION;
		name = key.data[0] == 'c' ? &callgrind->callee.function : &unused;
	} else if (span_is(key, "ob") || span_is(key, "cob")) {
		kind = NAME_OBJECT;
		name = key.data[0] == 'c' ? &callgrind->callee.object : &callgrind->own.object;
		callgrind->has_callee_object = key.data[0] == 'c';
	} else if (span_is(key, "fl") || span_is(key, "fi") || span_is(key, "fe")) {
		name = &callgrind->code_file;
	} else if (span_is(key, "cfi") || span_is(key, "cfl")) {
		name = &callgrind->callee.file;
		callgrind->has_callee_file = true;
	} else if (!span_is(key, "jfi")) {
		if (!span_is(key, "jump") && !span_is(key, "jcnd"))
			input_skip(callgrind->in, "this is no line of the callgrind format");
		return true;
	}
	if (!callgrind_names_parse(callgrind->names, kind, value, name, error))
		return false;
	if (span_is(key, "fl"))
		callgrind->own.file = callgrind->code_file;
	return true;
}

static void read_positions(Callgrind *callgrind, Span value)
{
	Span word;

	callgrind->position_count = 0;
	callgrind->line_position = NO_LINE_POSITION;
	callgrind->line = 0;
	for (; span_next_word(&value, &word); callgrind->position_count++)
		if (span_is(word, "line"))
			callgrind->line_position = callgrind->position_count;
}

static void check_totals(Callgrind *callgrind, Span value)
{
	uint64_t stated;
	Span word;

	if (span_next_word(&value, &word) && parse_number(word, &stated) &&
	    stated != callgrind->part_total)
		input_warn(callgrind->in,
			   "the costs add up to %" PRIu64 ", but line %" PRIu64
			   " gives their total as %" PRIu64 "; the file may have been edited",
			   callgrind->part_total, input_position(callgrind->in), stated);
	callgrind->part_total = 0;
}

/* Reads "key: value". Callgrind's "summary:" comes before the body, and Cachegrind's after it. */
static void read_header(Callgrind *callgrind, Span key, Span value)
{
	if (span_is(key, "events")) {
		callgrind_events_list(callgrind->events, value);
		callgrind->part_total = 0;
	} else if (span_is(key, "event")) {
		callgrind_events_define(callgrind->events, value);
	} else if (span_is(key, "positions")) {
		read_positions(callgrind, value);
	} else if (span_is(key, "creator")) {
		callgrind->with_contexts = span_starts_with(value, "callgrind");
	} else if (span_is(key, "desc")) {
		callgrind->awaits_totals |=
			span_starts_with(value, "I1 cache:") || span_starts_with(value, "Trigger:");
	} else if (span_is(key, "cmd")) {
		/* Without its cache simulation, Cachegrind starts with this. No other writer does.
		 */
		callgrind->awaits_totals |= input_position(callgrind->in) == 1;
	} else if (span_is(key, "totals")) {
		check_totals(callgrind, value);
		callgrind->awaits_totals = false;
	} else if (span_is(key, "summary")) {
		callgrind->awaits_totals &= !callgrind->in_body;
	} else if (!span_is(key, "version") && !span_is(key, "pid") && !span_is(key, "part") &&
		   !span_is(key, "thread")) {
		input_skip(callgrind->in, "this is no line of the callgrind format");
		return;
	}
	callgrind->in_body = false;
}

/* Splits a line after its lower-case key, and returns the '=' or ':' that follows it, or 0. */
static char split_key(Span line, Span *key, Span *value)
{
	size_t length = 0;

	while (length < line.length && g_ascii_islower(line.data[length]))
		length++;
	*key = span_first(line, length);
	*value = span_trim(span_after(line, length + 1));
	if (length == 0 || length == line.length)
		return '\0';
	return line.data[length];
}

static bool read_line(Callgrind *callgrind, Span line, GError **error)
{
	Span key, value;

	if (line.length == 0 || line.data[0] == '#')
		return true;
	if (callgrind->in_call || !g_ascii_isalpha(line.data[0]))
		return read_cost_line(callgrind, line, error);

	char separator = split_key(line, &key, &value);
	if (separator == '=')
		return read_specification(callgrind, key, value, error);
	if (separator == ':')
		read_header(callgrind, key, value);
	else
		input_skip(callgrind->in, "this is no line of the callgrind format");
	return true;
}

static bool read_graph(Callgrind *callgrind, GError **error)
{
	Span line;

	while (input_next_line(callgrind->in, &line))
		if (!read_line(callgrind, span_trim_start(line), error))
			return false;
	if (callgrind->in_call || callgrind->awaits_totals)
		return error_set(error, ERROR_INPUT,
				 "the file is cut off before its totals; let the profiler finish, "
				 "or copy the file again");
	return true;
}

static bool rebuild_stacks(Callgrind *callgrind, GError **error)
{
	Quality quality = QUALITY_UNKNOWN;
	bool has_callers, exact;
	g_autofree Placement *placements = callgrind_names_place(
		callgrind->names, callgrind->with_contexts, callgrind->profile, &has_callers);

	if (!call_graph_unfold(callgrind->graph, placements, callgrind->profile, &exact, error))
		return false;
	quality.rebuilt = callgrind->has_calls && !(has_callers && exact);
	profile_set_quality(callgrind->profile, quality);
	return !callgrind->lines || callgrind_lines_apply(callgrind->lines, callgrind->names,
							  placements, callgrind->profile, error);
}

static bool read_callgrind(Input *in, const ReadOptions *options, Profile *profile, GError **error)
{
	g_autoptr(CallGraph) graph = call_graph_new();
	g_autoptr(CallgrindLines) lines = options->without_lines ? NULL : callgrind_lines_new();
	Callgrind callgrind = { .in = in,
				.profile = profile,
				.graph = graph,
				.names = callgrind_names_new(graph),
				.events = callgrind_events_new(profile),
				.lines = lines,
				.position_count = 1,
				.with_contexts = true };
	bool read = read_graph(&callgrind, error) && rebuild_stacks(&callgrind, error);

	callgrind_events_free(callgrind.events);
	callgrind_names_free(callgrind.names);
	return read;
}

static Confidence sniff_callgrind(Span head)
{
	bool has_events = false;
	Span line;

	while (span_next_line(&head, &line)) {
		line = span_trim(line);
		if (span_is(line, "# callgrind format") ||
		    span_starts_with(line, "creator: callgrind-"))
			return CONFIDENCE_CERTAIN;
		has_events |= span_starts_with(line, "events:");
		if (has_events && span_starts_with(line, "fn="))
			return CONFIDENCE_STRONG;
	}
	return CONFIDENCE_NONE;
}

const ProfileReader callgrind_reader = { .name = "callgrind",
					 .sniff = sniff_callgrind,
					 .read = read_callgrind };
