/* Small jobs that the readers of printed stacks share. */
#pragma once

#include "core/model/profile.h"

/* The node that an array of FrameId, leaf first, leads to from `base`. */
NodeId stack_descend(Profile *profile, NodeId base, const GArray *leaf_first);

/* `node`, unless it is the empty stack, whose weight would be dropped: then "[no stack]". */
NodeId stack_or_placeholder(Profile *profile, NodeId node);

/* The child of `parent` that names a thread or process. */
NodeId stack_descend_thread(Profile *profile, NodeId parent, Span name);

/* Sets the frame's file and line from "file:12". False if `text` has another form. */
bool frame_set_source(Frame *frame, Span text);

/* Takes the " (...)" that ends `text` off it, and gives what is inside. Brackets may nest. */
bool label_take_bracket(Span *text, Span *inside);

/*
 * Whether a '<' or '>' after `start` is part of a C++ operator's name, and so pairs with nothing.
 */
bool symbol_ends_in_operator(Span start, char bracket);

/* How many blanks and tabs start `line`. */
static inline size_t line_indent(Span line)
{
	return line.length - span_trim_start(line).length;
}
