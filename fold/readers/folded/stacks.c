#include "fold/readers/folded/stacks.h"

#include "core/base/interner.h"
#include "core/base/scan.h"
#include "core/model/mark.h"

#define BATCH_LABELS 32

/* Where the previous stack stood after one of its frames. */
typedef struct {
	size_t end; /* the offset of the ';' or line end behind that frame */
	NodeId node;
} Step;

struct folded_stacks {
	Profile *profile;
	const Scanner *scanner;
	Interner *labels; /* their ids index `frames` */
	GArray *frames;
	GString *previous;
	Step *steps; /* the first is the root's */
	size_t step_count, step_capacity;
};

FoldedStacks *folded_stacks_new(Profile *profile)
{
	FoldedStacks *stacks = g_new(FoldedStacks, 1);

	*stacks = (FoldedStacks){
		.profile = profile,
		.scanner = scanner_best(),
		.labels = interner_new(),
		.frames = g_array_new(false, false, sizeof(FrameId)),
		.previous = g_string_new(NULL),
		.steps = g_new0(Step, 1),
		.step_count = 1,
		.step_capacity = 1,
	};
	return stacks;
}

void folded_stacks_free(FoldedStacks *stacks)
{
	interner_free(stacks->labels);
	g_array_unref(stacks->frames);
	g_string_free(stacks->previous, true);
	g_free(stacks->steps);
	g_free(stacks);
}

static void add_label(FoldedStacks *stacks, Span label)
{
	Frame frame = mark_parse(span_trim(label).length ? label : SPAN(""));
	FrameId id = label.length ? profile_intern(stacks->profile, &frame) : FRAME_NONE;

	g_array_append_val(stacks->frames, id);
}

/* Descends by the next few frames of `rest`, which is part of `text`. False past a limit. */
static bool add_steps(FoldedStacks *stacks, Span text, Span *rest)
{
	Span labels[BATCH_LABELS];
	uint32_t ids[BATCH_LABELS];
	size_t count = stacks->scanner->next_fields(rest, ';', labels, BATCH_LABELS);

	interner_add_all(stacks->labels, labels, count, ids);
	if (stacks->step_count + count > stacks->step_capacity) {
		stacks->step_capacity = 2 * (stacks->step_count + count);
		stacks->steps = g_renew(Step, stacks->steps, stacks->step_capacity);
	}
	for (size_t i = 0; i < count; i++) {
		if (ids[i] == stacks->frames->len)
			add_label(stacks, labels[i]);

		FrameId frame = g_array_index(stacks->frames, FrameId, ids[i]);
		if (frame == FRAME_NONE)
			continue;

		NodeId parent = stacks->steps[stacks->step_count - 1].node;
		NodeId child = profile_child(stacks->profile, parent, frame);
		if (child == parent)
			return false;
		stacks->steps[stacks->step_count++] =
			(Step){ (size_t)(span_end(labels[i]) - text.data), child };
	}
	return true;
}

/* Sorted lines share most of their text with the line before, so only the rest is looked up. */
NodeId folded_stacks_node(FoldedStacks *stacks, Span text)
{
	size_t shared = stacks->scanner->common_prefix(text, span_of_string(stacks->previous));

	while (stacks->step_count > 1 && stacks->steps[stacks->step_count - 1].end >= shared)
		stacks->step_count--;
	g_string_set_size(stacks->previous, text.length);
	memcpy(stacks->previous->str + shared, text.data + shared, text.length - shared);

	Span rest = span_after(text, stacks->steps[stacks->step_count - 1].end);
	span_take_prefix(&rest, ";");
	while (rest.length && add_steps(stacks, text, &rest)) {
	}
	return stacks->steps[stacks->step_count - 1].node;
}
