/*
 * The XML that `xctrace export` writes for a table of Instruments with backtraces, such as
 * time-profile or cpu-profile. Each value is spelt out once, with an id, and is a ref from then on.
 */
#include <inttypes.h>

#include "core/base/limits.h"
#include "core/base/xml.h"
#include "core/model/unit.h"
#include "fold/reader.h"
#include "fold/support/id_table.h"
#include "fold/support/stacks.h"
#include "fold/support/xml_sniff.h"
#include "fold/tidy.h"

typedef enum {
	ELEMENT_OTHER,
	ELEMENT_ROW,
	ELEMENT_SOURCE,
	/* Those from here on have a value, and may be a ref. */
	ELEMENT_WEIGHT,
	ELEMENT_CYCLES,
	ELEMENT_TAGGED_BACKTRACE,
	ELEMENT_BACKTRACE,
	ELEMENT_FRAME,
	ELEMENT_ADDRESSES,
	ELEMENT_BINARY,
	ELEMENT_PATH,
	ELEMENT_COUNT,
} Element;

static const char *const element_names[ELEMENT_COUNT] = {
	[ELEMENT_ROW] = "row",
	[ELEMENT_SOURCE] = "source",
	[ELEMENT_WEIGHT] = "weight",
	[ELEMENT_CYCLES] = "cycle-weight",
	[ELEMENT_TAGGED_BACKTRACE] = "tagged-backtrace",
	[ELEMENT_BACKTRACE] = "backtrace",
	[ELEMENT_FRAME] = "frame",
	[ELEMENT_ADDRESSES] = "text-addresses",
	[ELEMENT_BINARY] = "binary",
	[ELEMENT_PATH] = "path",
};

typedef struct {
	Element element; /* ELEMENT_OTHER where there is no value */
	union {
		int64_t amount;
		NodeId node;
		FrameId frame;
		const char *text;
	};
} Value;

typedef struct {
	Profile *profile;
	IdTable *values;
	GStringChunk *strings;
	GString *text; /* since the last tag */
	/* No element nests in one of its own kind, so each kind has one place in these. */
	uint64_t ids[ELEMENT_COUNT];
	bool has_id[ELEMENT_COUNT];
	bool is_ref[ELEMENT_COUNT];
	Value latest[ELEMENT_COUNT];
	Frame frame;
	GArray *leaf_first;
	const char *leaf_name; /* Xcode 12 names no other frame */
} Xctrace;

static Element element_of(const char *name)
{
	for (Element element = ELEMENT_ROW; element < ELEMENT_COUNT; element++)
		if (name[0] == element_names[element][0] &&
		    g_str_equal(name, element_names[element]))
			return element;
	return ELEMENT_OTHER;
}

static const char *keep(Xctrace *trace, Span text)
{
	return g_string_chunk_insert_len(trace->strings, text.data, (gssize)text.length);
}

/* Rust's names lose their hash and escapes. Others keep their argument lists. */
static Span function_name(Xctrace *trace, const char **attributes)
{
	Span name = span_of(xml_attribute(attributes, "name"));

	if (name.length == 0)
		name = span_of(xml_attribute(attributes, "addr"));
	if (name.length == 0)
		name = SPAN("[unknown]");
	if (tidy_has_rust_hash(name)) {
		tidy_symbol(trace->text, name);
		name = span_of_string(trace->text);
	}
	return span_of(keep(trace, name));
}

/* A backtrace's summary reads "read ← (8 other frames)". */
static const char *leaf_name_of(Xctrace *trace, const char **attributes)
{
	Span summary = span_of(xml_attribute(attributes, "fmt"));
	const char *arrow = span_find(summary, " ← (");

	if (arrow)
		summary = span_between(summary.data, arrow);
	return summary.length ? keep(trace, summary) : NULL;
}

static void append_addresses(Xctrace *trace, Span addresses)
{
	uint64_t address;
	Span word;

	/* The list ends in a 0. Refs can multiply it, but one frame too many is enough to fail. */
	while (trace->leaf_first->len <= LIMIT_STACK_DEPTH && span_next_word(&addresses, &word) &&
	       span_to_u64(word, &address) && address) {
		g_autofree char *hexadecimal = g_strdup_printf("0x%" PRIx64, address);
		bool named = trace->leaf_first->len == 0 && trace->leaf_name;
		FrameId frame = profile_intern(
			trace->profile,
			&(Frame){ .name = span_of(named ? trace->leaf_name : hexadecimal),
				  .kind = FRAME_NATIVE });

		g_array_append_val(trace->leaf_first, frame);
	}
}

/* Hands a value to the element around it. */
static void use_value(Xctrace *trace, Value value)
{
	trace->latest[value.element] = value;
	if (value.element == ELEMENT_FRAME)
		g_array_append_val(trace->leaf_first, value.frame);
	else if (value.element == ELEMENT_ADDRESSES)
		append_addresses(trace, span_of(value.text));
	else if (value.element == ELEMENT_BINARY)
		trace->frame.module = span_of(value.text);
	else if (value.element == ELEMENT_PATH)
		trace->frame.file = span_of(value.text);
	else if (value.element == ELEMENT_TAGGED_BACKTRACE)
		trace->latest[ELEMENT_BACKTRACE] = value;
}

static bool use_ref(Xctrace *trace, Element element, const char *ref, GError **error)
{
	uint64_t id;
	const Value *value =
		span_to_u64(span_of(ref), &id) ? id_table_find(trace->values, id) : NULL;

	if (!value || value->element != element)
		return error_set(error, ERROR_INPUT,
				 "no earlier <%s> has the id %.20s; export the trace again",
				 element_names[element], ref);
	use_value(trace, *value);
	return true;
}

static void begin_value(Xctrace *trace, Element element, const char **attributes)
{
	trace->has_id[element] =
		span_to_u64(span_of(xml_attribute(attributes, "id")), &trace->ids[element]);
	if (element == ELEMENT_FRAME) {
		trace->frame =
			(Frame){ .name = function_name(trace, attributes), .kind = FRAME_NATIVE };
	} else if (element == ELEMENT_BINARY) {
		const char *path = xml_attribute(attributes, "path");

		trace->frame.module = span_of(
			keep(trace, span_of(path ? path : xml_attribute(attributes, "name"))));
	} else if (element == ELEMENT_BACKTRACE) {
		trace->leaf_name = leaf_name_of(trace, attributes);
	}
}

static bool on_start(void *state, const char *name, const char **attributes, GError **error)
{
	Xctrace *trace = state;
	Element element = element_of(name);
	uint64_t line;

	g_string_truncate(trace->text, 0);
	if (element == ELEMENT_ROW) {
		memset(trace->latest, 0, sizeof(trace->latest));
		g_array_set_size(trace->leaf_first, 0);
	}
	if (element == ELEMENT_SOURCE &&
	    span_to_u64(span_of(xml_attribute(attributes, "line")), &line))
		trace->frame.line = (uint32_t)MIN(line, UINT32_MAX);
	if (element < ELEMENT_WEIGHT)
		return true;

	const char *ref = xml_attribute(attributes, "ref");
	trace->is_ref[element] = ref != NULL;
	if (ref)
		return use_ref(trace, element, ref, error);
	begin_value(trace, element, attributes);
	return true;
}

/* A tagged backtrace holds a plain one, or frames of its own. */
static NodeId take_stack(Xctrace *trace, Element element)
{
	if (element == ELEMENT_TAGGED_BACKTRACE && trace->leaf_first->len == 0)
		return trace->latest[ELEMENT_BACKTRACE].node;

	NodeId node = stack_descend(trace->profile, PROFILE_ROOT, trace->leaf_first);
	g_array_set_size(trace->leaf_first, 0);
	return node;
}

static bool end_value(Xctrace *trace, Element element, GError **error)
{
	Span text = span_trim(span_of_string(trace->text));
	Value value = { .element = element };

	if (element == ELEMENT_FRAME)
		value.frame = profile_intern(trace->profile, &trace->frame);
	else if (element == ELEMENT_BACKTRACE || element == ELEMENT_TAGGED_BACKTRACE)
		value.node = take_stack(trace, element);
	else if (element == ELEMENT_BINARY)
		value.text = trace->frame.module.data;
	else if (element == ELEMENT_PATH || element == ELEMENT_ADDRESSES)
		value.text = keep(trace, text);
	else if (!span_to_i64(text, &value.amount))
		return error_set(error, ERROR_INPUT, "expected a whole number in <%s>",
				 element_names[element]);
	if (trace->has_id[element])
		*(Value *)id_table_ensure(trace->values, trace->ids[element]) = value;
	use_value(trace, value);
	return profile_check(trace->profile, error);
}

static bool add_weight(const Xctrace *trace, Value weight, const char *name, const char *unit,
		       GError **error)
{
	if (weight.element == ELEMENT_OTHER)
		return true;

	ColumnId column = profile_add_column(trace->profile, name, unit);
	return profile_add_count(trace->profile, trace->latest[ELEMENT_BACKTRACE].node, column,
				 weight.amount, error);
}

/* The table's own weight comes first, and so is the default. */
static bool end_row(const Xctrace *trace, GError **error)
{
	return trace->latest[ELEMENT_BACKTRACE].element == ELEMENT_OTHER ||
	       (add_weight(trace, trace->latest[ELEMENT_WEIGHT], "cpu", UNIT_NANOSECONDS, error) &&
		add_weight(trace, trace->latest[ELEMENT_CYCLES], "cycles", "cycles", error) &&
		add_weight(trace, (Value){ ELEMENT_ROW, .amount = 1 }, "samples", UNIT_SAMPLES,
			   error));
}

static bool on_end(void *state, const char *name, GError **error)
{
	Xctrace *trace = state;
	Element element = element_of(name);

	if (element == ELEMENT_ROW)
		return end_row(trace, error);
	return element < ELEMENT_WEIGHT || trace->is_ref[element] ||
	       end_value(trace, element, error);
}

static bool on_text(void *state, Span text, GError **error)
{
	Xctrace *trace = state;

	span_append(trace->text, text);
	return trace->text->len <= LIMIT_LINE_BYTES ||
	       error_set(error, ERROR_INPUT,
			 "an element's text is longer than the limit of %zu MiB",
			 LIMIT_LINE_BYTES / MEBIBYTE);
}

static bool read_xctrace(Input *in, G_GNUC_UNUSED const ReadOptions *options, Profile *profile,
			 GError **error)
{
	g_autoptr(IdTable) values = id_table_new(sizeof(Value));
	g_autoptr(GStringChunk) strings = g_string_chunk_new(1 << 16);
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GArray) leaf_first = g_array_new(false, false, sizeof(FrameId));
	Xctrace trace = { profile, values, strings, text, .leaf_first = leaf_first };

	if (!xml_parse(in, &(XmlHandlers){ on_start, on_end, on_text }, &trace, error))
		return false;
	return profile_column_count(profile) > 0 ||
	       error_set(error, ERROR_INPUT,
			 "no row has a backtrace; export the table whose schema is time-profile or "
			 "cpu-profile");
}

static Confidence sniff_xctrace(Span head)
{
	return span_is(xml_sniff_root(head), "trace-query-result") ? CONFIDENCE_CERTAIN
								   : CONFIDENCE_NONE;
}

const ProfileReader xctrace_reader = {
	.name = "xctrace",
	.sniff = sniff_xctrace,
	.read = read_xctrace,
};
