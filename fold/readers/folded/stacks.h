/* Turns the text of folded stacks, "main;parse;read", into nodes of one profile. */
#pragma once

#include "core/model/profile.h"

typedef struct folded_stacks FoldedStacks;

/* Borrows `profile`. */
FoldedStacks *folded_stacks_new(Profile *profile);
void folded_stacks_free(FoldedStacks *stacks);

/* The node at which `text` ends, added if absent. Empty frames are passed over. */
NodeId folded_stacks_node(FoldedStacks *stacks, Span text);
