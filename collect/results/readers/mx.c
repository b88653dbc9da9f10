/* The bench-results.json of `mx benchmark`: a flat list of data points, one value each. */
#include <math.h>

#include "collect/results/documents.h"

static Confidence sniff_mx(Span text)
{
	return document_has_key(text, "queries") && (document_has_key(text, "bench-suite") ||
						     document_has_key(text, "metric.name"))
		       ? CONFIDENCE_STRONG
		       : CONFIDENCE_NONE;
}

/* The two members, with `separator` between them if both are there. */
static char *join_members(const json_t *point, const char *first, const char *separator,
			  const char *second)
{
	Span a = document_text(point, first), b = document_text(point, second);

	return g_strconcat(a.data, a.length && b.length ? separator : "", b.data, NULL);
}

static void read_point(Input *in, const json_t *point, ResultSet *set)
{
	g_autofree char *title = join_members(point, "bench-suite", ":", "benchmark");
	g_autofree char *metric = join_members(point, "metric.name", ":", "metric.object");
	g_autofree char *machine = join_members(point, "host-vm-config", "/", "guest-vm-config");
	double value = document_number(point, "metric.value");
	/* Forks are numbered from 0, where there are several. */
	guint fork = (guint)json_integer_value(json_object_get(point, "metric.fork-number"));

	if (!*title || !*metric || isnan(value)) {
		input_skip(in, "a data point lacks its benchmark, metric.name or metric.value");
		return;
	}
	result_add_iteration_take(
		result_set_get(set,
			       (ResultName){ .title = span_of(title), .scope = span_of(machine) }),
		(guint)input_position(in) + fork,
		reading_new(metric, value, json_tree_get_text(point, "metric.unit", ""),
			    better_from_name(json_tree_get_text(point, "metric.better", NULL))));
}

static bool read_points(Input *in, json_t *document, void *set, G_GNUC_UNUSED GError **error)
{
	const json_t *points = json_object_get(document, "queries");

	for (size_t i = 0; i < json_array_size(points); i++)
		read_point(in, json_array_get(points, i), set);
	return true;
}

static bool read_mx(Input *in, ResultSet *set, GError **error)
{
	return documents_read(in, sniff_mx, read_points, set, error);
}

const ResultReader mx_results = {
	.name = "mx",
	.tool = "mx",
	.sniff = sniff_mx,
	.read = read_mx,
};
