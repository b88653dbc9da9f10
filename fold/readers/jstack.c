/*
 * Java thread dumps, any number in one file: from jstack, `jcmd PID Thread.print`, SIGQUIT,
 * ThreadInfo.toString() or `jcmd PID Thread.dump_to_file`. Each thread of each dump is a sample.
 */
#include "core/model/unit.h"
#include "fold/reader.h"
#include "fold/support/stacks.h"

typedef enum {
	STATE_UNKNOWN,
	STATE_RUNNABLE,
	STATE_BLOCKED,
	STATE_WAITING,
} State;

typedef struct {
	Input *in;
	Profile *profile;
	ColumnId runnable, blocked, all;
	bool in_dump, in_thread, in_deadlock_report, after_gap;
	GString *thread;
	State state;
	GArray *frames; /* leaf first */
	/* The frames under a mounted virtual thread, which are printed before it. */
	GArray *carrier;
} Jstack;

static State find_state(Span text)
{
	Span word;

	while (span_next_word(&text, &word)) {
		if (span_is(word, "RUNNABLE"))
			return STATE_RUNNABLE;
		if (span_is(word, "BLOCKED"))
			return STATE_BLOCKED;
		if (span_is(word, "WAITING") || span_is(word, "TIMED_WAITING"))
			return STATE_WAITING;
	}
	return STATE_UNKNOWN;
}

/* `"name" #1 prio=5 tid=0x...`, `"name" Id=1 RUNNABLE` or `#1 "name"`. Names may hold quotes. */
static bool parse_header(Span line, Span *name, Span *details)
{
	Span id;
	bool numbered = span_take_prefix(&line, "#") && span_next_word(&line, &id) &&
			span_is_digits(id) && span_take_prefix(&line, " ");

	if (!span_take_prefix(&line, "\""))
		return false;

	/* ThreadInfo goes on to quote the name of a lock's owner. */
	const char *owner = span_find(line, " owned by \"");
	return span_split_last(owner ? span_between(line.data, owner) : line, '"', name, details) &&
	       (numbered || span_find(*details, "tid=") || span_find(*details, "prio=") ||
		span_find(*details, " Id=") || span_starts_with(*details, " #"));
}

/* Takes "loader/module@version/" off a class. A hidden class's own "/0x1f" or "/123" stays. */
static Span take_module(Span *name)
{
	Span module = SPAN(""), before, after;

	while (span_split_first(*name, '/', &before, &after) && after.length &&
	       !g_ascii_isdigit(after.data[0])) {
		module = before;
		*name = after;
	}
	return module;
}

/* "at a.B.method(java.base@17/B.java:12)" or "java.base/a.B.method(Native Method)" */
static bool parse_frame(Span text, Frame *frame)
{
	bool marked = span_take_prefix(&text, "at ");
	Span name, source, rest;

	/* Loggers add " ~[library.jar]". */
	if (!span_split_last(text, ')', &text, &rest) ||
	    !span_split_last(text, '(', &name, &source) || !span_find(name, ".") ||
	    (!marked && (rest.length || span_find(name, " "))))
		return false;
	*frame = (Frame){ .name = span_trim(name) };
	frame->module = take_module(&frame->name);
	span_split_last(source, '/', &frame->module, &source);
	if (span_is(source, "Native Method"))
		frame->kind = FRAME_NATIVE;
	else if (!frame_set_source(frame, source) && span_find(source, "."))
		frame->file = source;
	return true;
}

static bool end_thread(Jstack *jstack, GError **error)
{
	Profile *profile = jstack->profile;

	jstack->in_thread = false;
	if (jstack->frames->len + jstack->carrier->len == 0)
		return true;

	NodeId node = stack_descend_thread(profile, PROFILE_ROOT, span_of_string(jstack->thread));
	node = stack_descend(profile, stack_descend(profile, node, jstack->carrier),
			     jstack->frames);
	g_array_set_size(jstack->frames, 0);
	g_array_set_size(jstack->carrier, 0);
	return profile_add_count(profile, node, jstack->runnable, jstack->state == STATE_RUNNABLE,
				 error) &&
	       profile_add_count(profile, node, jstack->blocked, jstack->state == STATE_BLOCKED,
				 error) &&
	       profile_add_count(profile, node, jstack->all, 1, error);
}

/* False if the line is no part of a thread. */
static bool read_thread_line(Jstack *jstack, Span text)
{
	Frame frame;

	if (span_take_prefix(&text, "java.lang.Thread.State:")) {
		jstack->state = find_state(text);
	} else if (span_starts_with(text, "Carrying virtual thread")) {
		jstack->state = STATE_RUNNABLE;
	} else if (span_starts_with(text, "Mounted virtual thread")) {
		g_array_append_vals(jstack->carrier, jstack->frames->data, jstack->frames->len);
		g_array_set_size(jstack->frames, 0);
	} else if (parse_frame(text, &frame)) {
		FrameId id = profile_intern(jstack->profile, &frame);

		g_array_append_val(jstack->frames, id);
	} else {
		return span_starts_with(text, "- ") || span_starts_with(text, "Locked ownable") ||
		       span_starts_with(text, "Number of locked") || span_is(text, "...") ||
		       span_is(text, "No compile task") || span_starts_with(text, "Compiling:");
	}
	return true;
}

/* What the JVM prints round the threads: a time, a pid, thread addresses, the heap's state. */
static bool is_dump_furniture(Span line)
{
	static const char *const starts[] = {
		"Threads class SMR", "_java_thread_list", "_to_delete", "0x", "}", "Heap", " ", NULL
	};

	if (span_starts_with(span_trim_start(line), "at "))
		return false;
	if (span_starts_with_any(line, starts))
		return true;
	return span_is_made_of(line, "0123456789-:.+ TZ");
}

static bool read_outside_line(Jstack *jstack, Span line, GError **error)
{
	bool starts = span_starts_with(line, "Full thread dump");

	if (starts || span_starts_with(line, "JNI global ref")) {
		jstack->in_dump = starts;
		jstack->in_deadlock_report = false;
		return end_thread(jstack, error);
	}
	/* The report repeats threads that have been counted. */
	if (span_starts_with(line, "Found ") && span_find(line, "deadlock")) {
		jstack->in_deadlock_report = true;
		return end_thread(jstack, error);
	}
	if (!jstack->in_deadlock_report && !is_dump_furniture(line))
		input_skip(jstack->in, "this is no line of a thread dump");
	return true;
}

static bool read_line(Jstack *jstack, Span line, GError **error)
{
	Span text = span_trim(line), name, details;
	bool follows_gap = jstack->after_gap;

	jstack->after_gap = text.length == 0;
	if (text.length == 0)
		return true;
	/* What follows may be a stack trace that the program logged. */
	if (follows_gap && line_indent(line) == 0 && !span_starts_with(text, "at ") &&
	    !end_thread(jstack, error))
		return false;
	if (parse_header(text, &name, &details)) {
		if (!end_thread(jstack, error))
			return false;
		span_assign(jstack->thread, name);
		jstack->state = find_state(details);
		jstack->in_thread = true;
		return true;
	}
	if (jstack->in_thread && read_thread_line(jstack, text))
		return true;
	if (jstack->in_thread && line_indent(line) > 0 && input_line_is_unterminated(jstack->in))
		return error_set(
			error, ERROR_INPUT,
			"the last frame is not whole, so the file is cut off; " REMEDY_COPY_AGAIN);
	return span_starts_with(text, "- ") ||
	       read_outside_line(jstack, span_trim_end(line), error);
}

static void warn_of_gaps(const Jstack *jstack)
{
	if (jstack->in_dump)
		input_warn(jstack->in, "the last dump lacks its closing \"JNI global refs\" line, "
				       "so threads or frames may be missing");
	if (profile_column(jstack->profile, jstack->runnable)->total == 0 &&
	    profile_column(jstack->profile, jstack->all)->total > 0)
		input_warn(jstack->in, "no thread is RUNNABLE; --weight all counts every thread");
}

static bool read_jstack(Input *in, G_GNUC_UNUSED const ReadOptions *options, Profile *profile,
			GError **error)
{
	g_autoptr(GString) thread = g_string_new(NULL);
	g_autoptr(GArray) frames = g_array_new(false, false, sizeof(FrameId));
	g_autoptr(GArray) carrier = g_array_new(false, false, sizeof(FrameId));
	Jstack jstack = {
		.in = in, .profile = profile, .thread = thread, .frames = frames, .carrier = carrier
	};
	Span line;

	jstack.runnable = profile_add_column(profile, "samples", UNIT_SAMPLES);
	jstack.blocked = profile_add_column(profile, "blocked", UNIT_SAMPLES);
	jstack.all = profile_add_column(profile, "all", UNIT_SAMPLES);
	while (input_next_line(in, &line))
		if (!read_line(&jstack, line, error))
			return false;
	if (!end_thread(&jstack, error))
		return false;
	warn_of_gaps(&jstack);
	return true;
}

static Confidence sniff_jstack(Span head)
{
	bool after_header = false;
	Span line, name, details;
	Frame frame;

	while (span_next_line(&head, &line)) {
		line = span_trim(line);
		if (span_starts_with(line, "Full thread dump "))
			return CONFIDENCE_CERTAIN;
		if (after_header && (span_starts_with(line, "java.lang.Thread.State:") ||
				     parse_frame(line, &frame)))
			return CONFIDENCE_STRONG;
		after_header = parse_header(line, &name, &details);
	}
	return CONFIDENCE_NONE;
}

const ProfileReader jstack_reader = { .name = "jstack",
				      .sniff = sniff_jstack,
				      .read = read_jstack };
