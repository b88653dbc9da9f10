/* Turns the stack traces of one JFR chunk into nodes of a profile, each only once. */
#pragma once

#include "core/model/profile.h"
#include "fold/readers/jfr/chunk.h"

typedef struct jfr_stacks JfrStacks;

typedef struct {
	NodeId node; /* PROFILE_ROOT if there are no frames */
	bool truncated;
	bool missing; /* the event refers to a trace that the chunk lacks */
} JfrStack;

JfrStacks *jfr_stacks_new(const JfrChunk *chunk, Profile *profile);
void jfr_stacks_free(JfrStacks *stacks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JfrStacks, jfr_stacks_free)

JfrStack jfr_stacks_of_event(JfrStacks *stacks, JfrValue event);
