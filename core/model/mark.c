#include "core/model/mark.h"

#include "core/model/position.h"

#define SUFFIX_LENGTH (sizeof("_[k]") - 1)

/* flamegraph.pl defines the letters, and async-profiler the digits. */
static const struct {
	char mark;
	FrameKind kind;
} marks[] = {
	{ 'k', FRAME_KERNEL },	{ 'j', FRAME_JIT },	    { 'i', FRAME_INLINED },
	{ 'w', FRAME_UNKNOWN }, { '0', FRAME_INTERPRETED }, { '1', FRAME_JIT },
};

static Frame split_mark(Span label)
{
	if (label.length <= SUFFIX_LENGTH)
		return (Frame){ .name = label };

	Span name = span_first(label, label.length - SUFFIX_LENGTH);
	const char *suffix = span_end(name);

	if (suffix[0] == '_' && suffix[1] == '[' && suffix[3] == ']')
		for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
			if (suffix[2] == marks[i].mark)
				return (Frame){ .name = name,
						.kind = marks[i].kind,
						.mark = marks[i].mark };
	return (Frame){ .name = label };
}

Frame mark_parse(Span label)
{
	Frame frame = split_mark(label);

	position_read(&frame);
	return frame;
}

void mark_append_label(GString *text, const Frame *frame)
{
	const char suffix[] = { '_', '[', frame->mark, ']', '\0' };

	span_append(text, frame->name);
	if (frame->mark)
		g_string_append(text, suffix);
}
