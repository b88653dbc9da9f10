#include "fold/readers/jfr/stacks.h"

#include "core/base/interner.h"
#include "fold/support/id_table.h"
#include "fold/support/stacks.h"

struct jfr_stacks {
	const JfrChunk *chunk;
	Profile *profile;
	IdTable *stacks;      /* of JfrStack, by the trace's key */
	Interner *frame_keys; /* their ids index `frames` */
	GArray *frames;
	GArray *leaf_first;
};

JfrStacks *jfr_stacks_new(const JfrChunk *chunk, Profile *profile)
{
	JfrStacks *stacks = g_new(JfrStacks, 1);

	*stacks = (JfrStacks){
		.chunk = chunk,
		.profile = profile,
		.stacks = id_table_new(sizeof(JfrStack)),
		.frame_keys = interner_new(),
		.frames = g_array_new(false, false, sizeof(FrameId)),
		.leaf_first = g_array_new(false, false, sizeof(FrameId)),
	};
	return stacks;
}

void jfr_stacks_free(JfrStacks *stacks)
{
	if (!stacks)
		return;
	id_table_free(stacks->stacks);
	interner_free(stacks->frame_keys);
	g_array_unref(stacks->frames);
	g_array_unref(stacks->leaf_first);
	g_free(stacks);
}

static char *member_text(const JfrChunk *chunk, JfrValue structure, const char *name)
{
	GString *text = g_string_new(NULL);

	jfr_append_text(chunk, jfr_member(chunk, structure, name), text);
	return g_string_free(text, false);
}

static FrameKind kind_of(const char *frame_type)
{
	/* The JDK writes the first four, and async-profiler all. */
	static const struct {
		const char *name;
		FrameKind kind;
	} kinds[] = {
		{ "Interpreted", FRAME_INTERPRETED }, { "JIT compiled", FRAME_JIT },
		{ "Inlined", FRAME_INLINED },	      { "Native", FRAME_NATIVE },
		{ "C1 compiled", FRAME_JIT },	      { "C++", FRAME_NATIVE },
		{ "Kernel", FRAME_KERNEL },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
		if (g_str_equal(frame_type, kinds[i].name))
			return kinds[i].kind;
	return FRAME_UNKNOWN;
}

/*
 * async-profiler stores a native function as a method of a class named after its library, with a
 * descriptor that no Java method can have.
 */
static bool is_native_function(const char *class_name, const char *descriptor)
{
	return !*class_name || !*descriptor || g_str_has_suffix(descriptor, ")L;");
}

static FrameId intern_frame(const JfrStacks *stacks, JfrValue value)
{
	const JfrChunk *chunk = stacks->chunk;
	JfrValue method = jfr_member(chunk, value, "method");
	JfrValue owner = jfr_member(chunk, method, "type");
	JfrValue module = jfr_member(chunk, jfr_member(chunk, owner, "package"), "module");
	g_autofree char *type = member_text(chunk, value, "type");
	g_autofree char *method_name = member_text(chunk, method, "name");
	g_autofree char *descriptor = member_text(chunk, method, "descriptor");
	g_autofree char *class_name = member_text(chunk, owner, "name");
	g_autofree char *module_name = member_text(chunk, module, "name");
	g_autofree char *qualified = g_strconcat(class_name, ".", method_name, NULL);
	bool native = is_native_function(class_name, descriptor);
	uint64_t line = jfr_number(value, "lineNumber");
	Frame frame = {
		.name = *method_name ? span_of(native ? method_name : qualified)
				     : SPAN("[unknown]"),
		.module = span_of(native ? class_name : module_name),
		.line = line <= INT32_MAX ? (uint32_t)line : 0, /* -1 is unknown */
		.kind = kind_of(type),
	};

	return profile_intern(stacks->profile, &frame);
}

static FrameId frame_of(JfrStacks *stacks, JfrValue value)
{
	uint64_t key[] = { jfr_number(value, "method"), jfr_number(value, "lineNumber"),
			   jfr_number(value, "type") };
	uint32_t id = interner_add(stacks->frame_keys, SPAN_OF_OBJECT(key));

	if (id == stacks->frames->len) {
		FrameId frame = intern_frame(stacks, value);

		g_array_append_val(stacks->frames, frame);
	}
	return g_array_index(stacks->frames, FrameId, id);
}

static NodeId node_of(JfrStacks *stacks, JfrValue trace)
{
	JfrArray frames = jfr_array(trace, "frames");
	JfrValue value;

	g_array_set_size(stacks->leaf_first, 0);
	while (jfr_array_next(stacks->chunk, &frames, &value)) {
		FrameId frame = frame_of(stacks, value);

		g_array_append_val(stacks->leaf_first, frame);
	}
	return stack_descend(stacks->profile, PROFILE_ROOT, stacks->leaf_first);
}

JfrStack jfr_stacks_of_event(JfrStacks *stacks, JfrValue event)
{
	uint64_t key = jfr_number(event, "stackTrace");
	JfrStack *stack = id_table_find(stacks->stacks, key);

	if (!stack) {
		JfrValue trace = jfr_member(stacks->chunk, event, "stackTrace");

		stack = id_table_ensure(stacks->stacks, key);
		*stack = (JfrStack){ .node = node_of(stacks, trace),
				     .truncated = jfr_number(trace, "truncated") != 0,
				     .missing = key != 0 && !trace.type };
	}
	return *stack;
}
