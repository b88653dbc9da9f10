#include "fold/support/parent_links.h"

/* No node has these ids. */
#define UNSEEN UINT32_MAX
#define ON_PATH (UINT32_MAX - 1)

/* Climbs from `row` to the first ancestor that has a node, listing the rows on the way. */
static bool climb(const GArray *links, uint32_t row, NodeId *nodes, GArray *path, NodeId *top,
		  GError **error)
{
	for (; row != LINK_NO_PARENT; row = g_array_index(links, ParentLink, row).parent) {
		if (row >= links->len)
			return error_set(error, ERROR_INPUT,
					 "a stack's parent does not exist; " REMEDY_COPY_AGAIN);
		if (nodes[row] == ON_PATH)
			return error_set(error, ERROR_INPUT,
					 "a stack is its own ancestor; " REMEDY_COPY_AGAIN);
		if (nodes[row] != UNSEEN)
			break;
		nodes[row] = ON_PATH;
		g_array_append_val(path, row);
	}
	*top = row == LINK_NO_PARENT ? PROFILE_ROOT : nodes[row];
	return true;
}

GArray *parent_links_resolve(const GArray *links, Profile *profile, GError **error)
{
	g_autoptr(GArray) resolved = g_array_sized_new(false, false, sizeof(NodeId), links->len);
	g_autoptr(GArray) path = g_array_new(false, false, sizeof(uint32_t));
	NodeId *nodes = (NodeId *)g_array_set_size(resolved, links->len)->data;

	for (uint32_t row = 0; row < links->len; row++)
		nodes[row] = UNSEEN;
	for (uint32_t row = 0; row < links->len; row++) {
		NodeId node;

		g_array_set_size(path, 0);
		if (!climb(links, row, nodes, path, &node, error))
			return NULL;
		for (guint i = path->len; i-- > 0;) {
			uint32_t step = g_array_index(path, uint32_t, i);
			FrameId frame = g_array_index(links, ParentLink, step).frame;

			if (frame != FRAME_NONE)
				node = profile_child(profile, node, frame);
			nodes[step] = node;
		}
	}
	return g_steal_pointer(&resolved);
}
