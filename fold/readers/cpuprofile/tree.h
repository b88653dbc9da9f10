/* The call tree of a V8 profile: a list of nodes that name each other by id, or nested nodes. */
#pragma once

#include "core/base/json_pull.h"
#include "core/model/profile.h"

typedef struct v8_tree V8Tree;

typedef struct {
	NodeId node;
	int64_t hit_count;
	int64_t self_bytes; /* in a sampling heap profile */
} V8Node;

V8Tree *v8_tree_new(Profile *profile);
void v8_tree_free(V8Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(V8Tree, v8_tree_free)

/* Takes one node, with all that are nested in it. Faults are recorded in `pull`. */
void v8_tree_pull_node(V8Tree *tree, JsonPull *pull);

/* Adds the stacks to the profile, without weights. The functions below need this done. */
bool v8_tree_link(V8Tree *tree, GError **error);

uint32_t v8_tree_count(const V8Tree *tree);
V8Node v8_tree_node(const V8Tree *tree, uint32_t index);
bool v8_tree_find(V8Tree *tree, uint64_t id, NodeId *node);
