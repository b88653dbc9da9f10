#include "render/layout.h"

#include "core/base/order.h"
#include "core/model/tree.h"

#define UNION_PARTS 1e9

static int64_t least_span(int64_t total, const LayoutRules *rules)
{
	/* Rounding must not drop a box that is exactly as wide as the limit. */
	double least = ceil((double)total * rules->least_share * (1 - 1e-12));

	return MAX(least < (double)total ? (int64_t)least : total, 1);
}

/* One weight for each node. `companion` may be NULL. */
typedef struct {
	const int64_t *weight;
	const int64_t *companion;
} Loads;

static Load load_of(Loads loads, NodeId node)
{
	return (Load){ loads.weight[node], loads.companion ? loads.companion[node] : 0 };
}

static int compare_siblings(const void *first, const void *second, void *profile)
{
	const ProfileNode *node_a = &profile_nodes(profile)[*(const NodeId *)first];
	const ProfileNode *node_b = &profile_nodes(profile)[*(const NodeId *)second];

	if (node_a->parent != node_b->parent)
		return node_a->parent < node_b->parent ? -1 : 1;

	const Frame *a = profile_frame(profile, node_a->frame);
	const Frame *b = profile_frame(profile, node_b->frame);
	int order = span_compare(a->name, b->name);

	return order ? order : a->mark - b->mark;
}

/*
 * The nodes that are wide enough to draw, by parent and then by label. Most nodes of a large
 * profile are not, so they go before anything is sorted or indexed.
 */
static GArray *list_wide_nodes(const Profile *profile, const int64_t *spans, int64_t least)
{
	uint32_t count = profile_node_count(profile);
	GArray *wide = g_array_new(false, false, sizeof(NodeId));

	for (NodeId node = 1; node < count; node++)
		if (spans[node] >= least)
			g_array_append_val(wide, node);
	g_array_sort_with_data(wide, compare_siblings, (void *)profile);
	return wide;
}

/* The place in `wide` of the first child of `parent`, or where that would be. */
static guint find_children(const GArray *wide, const ProfileNode *nodes, NodeId parent)
{
	guint first = 0, end = wide->len;

	while (first < end) {
		guint middle = first + (end - first) / 2;

		if (nodes[g_array_index(wide, NodeId, middle)].parent < parent)
			first = middle + 1;
		else
			end = middle;
	}
	return first;
}

typedef struct {
	NodeId node;
	int64_t start;
} Pending;

/* The last child goes in first, so that the first comes out first. */
static void push_children(GArray *pending, const GArray *wide, const ProfileNode *nodes,
			  const int64_t *spans, Pending parent)
{
	const NodeId *ids = (const NodeId *)wide->data;
	guint first = find_children(wide, nodes, parent.node), end = first;
	int64_t edge = parent.start;

	for (; end < wide->len && nodes[ids[end]].parent == parent.node; end++)
		edge += spans[ids[end]];
	for (guint i = end; i-- > first;) {
		edge -= spans[ids[i]];
		g_array_append_vals(pending, &(Pending){ ids[i], edge }, 1);
	}
}

static double own_value(const Profile *profile, ColumnId column, NodeId node)
{
	return decimal_to_double((Decimal){ profile_weights(profile, column)[node],
					    profile_column(profile, column)->scale });
}

static double larger_side(const Profile *profile, const LayoutRules *rules, NodeId node)
{
	return fmax(own_value(profile, rules->column, node),
		    own_value(profile, rules->companion, node));
}

/* The columns may differ in scale, and their union overflow, so spans have a unit of their own. */
static int64_t *union_spans(const Profile *profile, const LayoutRules *rules)
{
	uint32_t count = profile_node_count(profile);
	int64_t *spans = g_new0(int64_t, count);
	double whole = 0;

	for (NodeId node = 1; node < count; node++)
		whole += larger_side(profile, rules, node);
	for (NodeId node = count; node-- > 1;) {
		spans[node] +=
			(int64_t)ceil(larger_side(profile, rules, node) * UNION_PARTS / whole);
		spans[profile_parent(profile, node)] += spans[node];
	}
	return spans;
}

GArray *layout_graph(const Profile *profile, const LayoutRules *rules)
{
	bool paired = rules->companion != COLUMN_NONE;
	g_autofree int64_t *totals = tree_totals(profile, rules->column);
	g_autofree int64_t *companions = paired ? tree_totals(profile, rules->companion) : NULL;
	g_autofree int64_t *united = rules->is_union ? union_spans(profile, rules) : NULL;
	const int64_t *spans = united ? united : totals;
	Loads own = { profile_weights(profile, rules->column),
		      paired ? profile_weights(profile, rules->companion) : NULL };
	g_autoptr(GArray) pending = g_array_new(false, false, sizeof(Pending));
	GArray *boxes = g_array_new(false, false, sizeof(Box));
	g_autoptr(GArray) wide =
		list_wide_nodes(profile, spans, least_span(spans[PROFILE_ROOT], rules));

	g_array_append_vals(pending, &(Pending){ PROFILE_ROOT, 0 }, 1);
	while (pending->len) {
		Pending next = g_array_index(pending, Pending, pending->len - 1);
		Box box = {
			.node = next.node,
			.frame = profile_node_frame(profile, next.node),
			.depth = profile_depth(profile, next.node),
			.start = next.start,
			.span = spans[next.node],
			.total = load_of((Loads){ totals, companions }, next.node),
			.own = load_of(own, next.node),
		};

		g_array_append_val(boxes, box);
		g_array_set_size(pending, pending->len - 1);
		push_children(pending, wide, profile_nodes(profile), spans, next);
	}
	return boxes;
}

typedef struct {
	const Profile *profile;
	int64_t least;
	int64_t now;
	GArray *open; /* the current stack, as a Box for each depth */
	GArray *boxes;
} Chart;

static Box *open_at(const Chart *chart, uint32_t depth)
{
	return &g_array_index(chart->open, Box, depth);
}

static void add_load(Load *sum, Load more)
{
	sum->weight += more.weight;
	sum->companion += more.companion;
}

/* Ends the boxes at `depth` and deeper. */
static void close_from(Chart *chart, uint32_t depth)
{
	for (uint32_t at = chart->open->len; at-- > depth;) {
		Box *box = open_at(chart, at);

		add_load(&box->total, box->own);
		box->span = box->total.weight;
		if (at > 0)
			add_load(&open_at(chart, at - 1)->total, box->total);
		if (at == 0 || box->total.weight >= chart->least)
			g_array_append_vals(chart->boxes, box, 1);
	}
	g_array_set_size(chart->open, depth);
}

/* Makes the stack that ends at `leaf` the current one, touching only the frames that differ. */
static Box *enter_stack(Chart *chart, NodeId leaf)
{
	const Profile *profile = chart->profile;
	uint32_t depth = profile_depth(profile, leaf), shared = depth;
	NodeId node = leaf;

	for (; shared >= chart->open->len || open_at(chart, shared)->node != node; shared--)
		node = profile_parent(profile, node);
	close_from(chart, shared + 1);
	g_array_set_size(chart->open, depth + 1);
	node = leaf;
	for (uint32_t at = depth; at > shared; at--) {
		*open_at(chart, at) =
			(Box){ node, profile_node_frame(profile, node), at, .start = chart->now };
		node = profile_parent(profile, node);
	}
	return open_at(chart, depth);
}

static int compare_places(const void *first, const void *second)
{
	const Box *a = first, *b = second;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return ORDER_OF(a->depth, b->depth);
}

GArray *layout_chart(const Profile *profile, const LayoutRules *rules)
{
	const GArray *order = profile_order(profile);
	g_autoptr(GArray) open = g_array_new(false, false, sizeof(Box));
	Chart chart = { profile, least_span(profile_column(profile, rules->column)->total, rules),
			0, open, g_array_new(false, false, sizeof(Box)) };

	g_array_append_vals(open, &(Box){ PROFILE_ROOT, .frame = FRAME_NONE }, 1);
	for (guint i = 0; i < order->len; i++) {
		OrderedSample sample = g_array_index(order, OrderedSample, i);

		if (sample.column == rules->column) {
			enter_stack(&chart, sample.node)->own.weight += sample.weight;
			chart.now += sample.weight;
		} else if (sample.column == rules->companion) {
			enter_stack(&chart, sample.node)->own.companion += sample.weight;
		}
	}
	close_from(&chart, 0);
	g_array_sort(chart.boxes, compare_places);
	return chart.boxes;
}
