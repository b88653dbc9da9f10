#include "fold/writers/speedscope.h"

#include "core/base/escape.h"
#include "core/model/mark.h"
#include "fold/support/speedscope_units.h"

/* The stacks to write. Those that follow each other and are equal become one. */
static GArray *list_samples(const Profile *profile, ColumnId column)
{
	GArray *samples = g_array_new(false, false, sizeof(OrderedSample));
	const GArray *order = profile_order(profile);
	const int64_t *weights = profile_weights(profile, column);

	for (NodeId node = 1; !order && node < profile_node_count(profile); node++)
		if (weights[node])
			g_array_append_vals(samples,
					    &(OrderedSample){ node, column, weights[node] }, 1);
	for (guint i = 0; order && i < order->len; i++) {
		OrderedSample sample = g_array_index(order, OrderedSample, i);
		guint count = samples->len;

		if (sample.column != column)
			continue;
		if (count && g_array_index(samples, OrderedSample, count - 1).node == sample.node)
			g_array_index(samples, OrderedSample, count - 1).weight += sample.weight;
		else
			g_array_append_val(samples, sample);
	}
	return samples;
}

static const char *spelling_of(const char *unit)
{
	double size, other_size;
	g_autofree char *base = unit_base(unit, &size);

	for (size_t i = 0; i < G_N_ELEMENTS(speedscope_units); i++) {
		g_autofree char *other = unit_base(speedscope_units[i].unit, &other_size);

		if (g_str_equal(base, other) && size == other_size)
			return speedscope_units[i].spelling;
	}
	return speedscope_units[0].spelling;
}

static void write_string(Output *out, Span text)
{
	g_autoptr(GString) quoted = g_string_new(NULL);

	escape_json(quoted, text);
	output_write(out, span_of_string(quoted));
}

static void write_number(Output *out, int64_t digits, int scale)
{
	char text[DECIMAL_TEXT_SIZE];

	output_write(out, decimal_format((Decimal){ digits, scale }, text));
}

static void write_frames(const Profile *profile, Output *out)
{
	g_autoptr(GString) label = g_string_new(NULL);

	for (FrameId id = 0; id < profile_frame_count(profile); id++) {
		const Frame *frame = profile_frame(profile, id);

		g_string_truncate(label, 0);
		mark_append_label(label, frame);
		output_text(out, id ? ",\n{\"name\":" : "\n{\"name\":");
		write_string(out, span_of_string(label));
		if (frame->file.length) {
			output_text(out, ",\"file\":");
			write_string(out, frame->file);
		}
		if (frame->line)
			output_printf(out, ",\"line\":%u", frame->line);
		output_text(out, "}");
	}
}

static void write_stacks(const Profile *profile, const GArray *samples, Output *out)
{
	g_autoptr(GArray) stack = g_array_new(false, false, sizeof(FrameId));

	for (guint i = 0; i < samples->len; i++) {
		NodeId node = g_array_index(samples, OrderedSample, i).node;

		g_array_set_size(stack, profile_depth(profile, node));
		for (guint depth = stack->len; depth-- > 0; node = profile_parent(profile, node))
			g_array_index(stack, FrameId, depth) = profile_node_frame(profile, node);
		output_text(out, i ? ",\n[" : "\n[");
		for (guint depth = 0; depth < stack->len; depth++) {
			if (depth)
				output_text(out, ",");
			write_number(out, g_array_index(stack, FrameId, depth), 0);
		}
		output_text(out, "]");
	}
}

void speedscope_write(const Profile *profile, Output *out)
{
	const Column *column = profile_main_column(profile);
	g_autoptr(GArray) samples = list_samples(profile, profile_default_column(profile));

	output_text(out, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\n"
			 "\"exporter\":\"flamedex\",\n\"shared\":{\"frames\":[");
	write_frames(profile, out);
	output_text(out, "]},\n\"profiles\":[{\"type\":\"sampled\",\"name\":");
	write_string(out, span_of(column->name));
	output_printf(out,
		      ",\"unit\":\"%s\",\"startValue\":0,\"endValue\":", spelling_of(column->unit));
	write_number(out, column->total, column->scale);
	output_text(out, ",\n\"samples\":[");
	write_stacks(profile, samples, out);
	output_text(out, "],\n\"weights\":[");
	for (guint i = 0; i < samples->len; i++) {
		if (i)
			output_text(out, ",");
		write_number(out, g_array_index(samples, OrderedSample, i).weight, column->scale);
	}
	output_text(out, "]}]}\n");
}
