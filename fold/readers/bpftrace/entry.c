#include "fold/readers/bpftrace/entry.h"

#include "fold/support/stacks.h"

#define KERNEL_ADDRESSES_START 0xffff000000000000

/* A run of lines in the entry's text. */
typedef struct {
	size_t start, end;
	bool is_kernel;
} Stack;

struct bpftrace_entry {
	Profile *profile;
	bool keep_offsets;
	NodeId base;
	GString *text; /* frames wait here until it is known which stack is the kernel's */
	GArray *stacks;
	bool in_stack;
	GArray *frames;
};

BpftraceEntry *bpftrace_entry_new(Profile *profile, bool keep_offsets)
{
	BpftraceEntry *entry = g_new(BpftraceEntry, 1);

	*entry = (BpftraceEntry){ .profile = profile,
				  .keep_offsets = keep_offsets,
				  .text = g_string_new(NULL),
				  .stacks = g_array_new(false, false, sizeof(Stack)),
				  .frames = g_array_new(false, false, sizeof(FrameId)) };
	return entry;
}

void bpftrace_entry_free(BpftraceEntry *entry)
{
	g_string_free(entry->text, true);
	g_array_unref(entry->stacks);
	g_array_unref(entry->frames);
	g_free(entry);
}

void bpftrace_entry_add_keys(BpftraceEntry *entry, Span keys)
{
	entry->in_stack = false;
	while (keys.length) {
		const char *comma = span_find(keys, ", ");
		Span key = comma ? span_between(keys.data, comma) : keys;

		keys = span_after(keys, key.length + 2);
		span_take_suffix(&key, ",");
		key = span_trim(key);
		if (key.length)
			entry->base = stack_descend_thread(entry->profile, entry->base, key);
	}
}

/* A template's return type, such as "B" or "Facade", can be hexadecimal too. */
static bool parse_address(Span word, uint64_t *address)
{
	return !g_ascii_isupper(word.data[0]) && span_hex_to_u64(word, address);
}

/* "name+12", "0x7f3ddc2b308d", or in perf mode "7f3ddc2b308d name+12 (/lib/libc.so.6)". */
static Frame parse_frame(Span text, bool keep_offset, uint64_t *address)
{
	Frame frame = { .name = text };
	Span rest = text, word, module, offset;

	*address = 0;
	if (span_next_word(&rest, &word) && rest.length && parse_address(word, address)) {
		frame.name = rest = span_trim(rest);
		if (label_take_bracket(&rest, &module)) {
			frame.name = rest;
			frame.module = module;
		}
	}
	if (!keep_offset && span_split_last(frame.name, '+', &rest, &offset) &&
	    span_is_digits(offset))
		frame.name = rest;
	return frame;
}

/* The file does not say whose a stack is, but the kernel's start at one of its few ways in. */
static bool shows_kernel(Span line)
{
	static const char *const entries[] = {
		"entry_SYSCALL",  "do_syscall_64",     "asm_exc_",	     "asm_sysvec_",
		"asm_common_int", "ret_from_fork",     "el0t_64_",	     "el0_sync",
		"el1h_64_",	  "cpu_startup_entry", "system_call_common", NULL
	};
	uint64_t address;
	Frame frame = parse_frame(line, true, &address);

	if (span_starts_with_any(frame.name, entries))
		return true;
	/* A user stack unwound through garbage can hold such an address too, but not a name. */
	return address >= KERNEL_ADDRESSES_START && span_find(line, "+");
}

void bpftrace_entry_add_frame(BpftraceEntry *entry, Span line)
{
	if (!entry->in_stack)
		g_array_append_vals(entry->stacks, &(Stack){ .start = entry->text->len }, 1);
	entry->in_stack = true;
	span_append(entry->text, line);
	g_string_append_c(entry->text, '\n');

	Stack *stack = &g_array_index(entry->stacks, Stack, entry->stacks->len - 1);
	stack->end = entry->text->len;
	stack->is_kernel = stack->is_kernel || shows_kernel(line);
}

bool bpftrace_entry_has_frames(const BpftraceEntry *entry)
{
	return entry->stacks->len > 0;
}

static NodeId descend_stack(BpftraceEntry *entry, NodeId node, const Stack *stack)
{
	Span rest = { entry->text->str + stack->start, stack->end - stack->start }, line;
	uint64_t address;

	g_array_set_size(entry->frames, 0);
	while (span_next_line(&rest, &line)) {
		Frame frame = parse_frame(line, entry->keep_offsets, &address);

		frame.kind = stack->is_kernel ? FRAME_KERNEL : FRAME_NATIVE;

		FrameId id = profile_intern(entry->profile, &frame);
		g_array_append_val(entry->frames, id);
	}
	return stack_descend(entry->profile, node, entry->frames);
}

NodeId bpftrace_entry_finish(BpftraceEntry *entry)
{
	Stack *stacks = (Stack *)entry->stacks->data;
	guint count = entry->stacks->len;
	NodeId node = entry->base;

	/* Scripts write [kstack, ustack] far more often than the other way round. */
	if (count == 2 && !stacks[1].is_kernel)
		stacks[0].is_kernel = true;
	for (guint i = count; i-- > 0;)
		if (!stacks[i].is_kernel)
			node = descend_stack(entry, node, &stacks[i]);
	for (guint i = count; i-- > 0;)
		if (stacks[i].is_kernel)
			node = descend_stack(entry, node, &stacks[i]);

	entry->base = PROFILE_ROOT;
	entry->in_stack = false;
	g_string_truncate(entry->text, 0);
	g_array_set_size(entry->stacks, 0);
	return node;
}
