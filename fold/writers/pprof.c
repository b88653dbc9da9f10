#include "fold/writers/pprof.h"

#include "core/base/compression.h"
#include "core/base/interner.h"
#include "core/base/limits.h"
#include "core/model/mark.h"
#include "core/model/unit.h"
#include "fold/support/pprof_fields.h"
#include "fold/support/protobuf.h"

/* A row of a table is written when it is first needed. Its id is its interned index plus one. */
typedef struct {
	const Profile *profile;
	GString *file;
	Interner *strings, *mappings, *functions, *locations;
	int64_t factors[LIMIT_COLUMNS]; /* from each column's weights to the values written */
	uint64_t *node_locations;	/* by node; 0 until it is known */
} Writer;

/* Strings of Protocol Buffers must be UTF-8. */
static uint64_t string_index(Writer *writer, Span text)
{
	g_autofree char *valid = span_dup_valid(text);

	return interner_add(writer->strings, span_of(valid));
}

static bool add_row(Interner *table, const void *key, size_t size, uint64_t *id)
{
	uint32_t count = interner_count(table);

	*id = (uint64_t)interner_add(table, (Span){ key, size }) + 1;
	return *id > count;
}

static uint64_t mapping_id(Writer *writer, Span module)
{
	uint64_t name = string_index(writer, module), id;

	if (!add_row(writer->mappings, &name, sizeof(name), &id))
		return id;

	g_autoptr(GString) mapping = g_string_new(NULL);
	protobuf_append_number(mapping, PPROF_ID, id);
	protobuf_append_number(mapping, MAPPING_FILE, name);
	/* Without these, pprof looks for the binary and symbolizes it anew. */
	protobuf_append_number(mapping, MAPPING_HAS_FUNCTIONS, true);
	protobuf_append_number(mapping, MAPPING_HAS_FILES, true);
	protobuf_append_number(mapping, MAPPING_HAS_LINES, true);
	protobuf_append_number(mapping, MAPPING_HAS_INLINES, true);
	protobuf_append_bytes(writer->file, PPROF_MAPPING, span_of_string(mapping));
	return id;
}

static uint64_t function_id(Writer *writer, const Frame *frame)
{
	g_autoptr(GString) label = g_string_new(NULL);
	uint64_t key[2], id;

	mark_append_label(label, frame);
	key[0] = string_index(writer, span_of_string(label));
	key[1] = string_index(writer, frame->file);
	if (!add_row(writer->functions, key, sizeof(key), &id))
		return id;

	g_autoptr(GString) function = g_string_new(NULL);
	protobuf_append_number(function, PPROF_ID, id);
	protobuf_append_number(function, FUNCTION_NAME, key[0]);
	protobuf_append_number(function, FUNCTION_FILE, key[1]);
	protobuf_append_bytes(writer->file, PPROF_FUNCTION, span_of_string(function));
	return id;
}

static void write_location(Writer *writer, uint64_t id, const GArray *frames)
{
	const Frame *frame = profile_frame(writer->profile, g_array_index(frames, FrameId, 0));
	g_autoptr(GString) location = g_string_new(NULL);
	g_autoptr(GString) line = g_string_new(NULL);

	protobuf_append_number(location, PPROF_ID, id);
	protobuf_append_number(location, LOCATION_MAPPING_ID, mapping_id(writer, frame->module));
	for (guint i = 0; i < frames->len; i++) {
		frame = profile_frame(writer->profile, g_array_index(frames, FrameId, i));
		g_string_truncate(line, 0);
		protobuf_append_number(line, LINE_FUNCTION_ID, function_id(writer, frame));
		protobuf_append_number(line, LINE_NUMBER, frame->line);
		protobuf_append_bytes(location, LOCATION_LINE, span_of_string(line));
	}
	protobuf_append_bytes(writer->file, PPROF_LOCATION, span_of_string(location));
}

/* Whether `node` shares its caller's location, which has room for only one module. */
static bool is_inlined(const Profile *profile, NodeId node)
{
	const Frame *frame = profile_frame(profile, profile_node_frame(profile, node));
	NodeId caller = profile_parent(profile, node);

	return frame->kind == FRAME_INLINED && caller != PROFILE_ROOT &&
	       span_equal(frame->module,
			  profile_frame(profile, profile_node_frame(profile, caller))->module);
}

/* The location of `node` and of the frames that it is inlined into. */
static uint64_t location_id(Writer *writer, NodeId node)
{
	if (writer->node_locations[node])
		return writer->node_locations[node];

	g_autoptr(GArray) frames = g_array_new(false, false, sizeof(FrameId));
	uint64_t *id = &writer->node_locations[node];

	for (bool more = true; more; node = profile_parent(writer->profile, node)) {
		FrameId frame = profile_node_frame(writer->profile, node);

		g_array_append_val(frames, frame);
		more = is_inlined(writer->profile, node);
	}
	if (add_row(writer->locations, frames->data, frames->len * sizeof(FrameId), id))
		write_location(writer, *id, frames);
	return *id;
}

static void write_sample(Writer *writer, NodeId node)
{
	const Profile *profile = writer->profile;
	g_autoptr(GString) sample = g_string_new(NULL);
	g_autoptr(GString) numbers = g_string_new(NULL);

	for (NodeId at = node; at != PROFILE_ROOT; at = profile_parent(profile, at)) {
		protobuf_append_varint(numbers, location_id(writer, at));
		while (is_inlined(profile, at))
			at = profile_parent(profile, at);
	}
	protobuf_append_bytes(sample, SAMPLE_LOCATION_IDS, span_of_string(numbers));
	g_string_truncate(numbers, 0);
	for (ColumnId column = 0; column < profile_column_count(profile); column++)
		protobuf_append_varint(numbers, (uint64_t)(profile_weights(profile, column)[node] *
							   writer->factors[column]));
	protobuf_append_bytes(sample, SAMPLE_VALUES, span_of_string(numbers));
	protobuf_append_bytes(writer->file, PPROF_SAMPLE, span_of_string(sample));
}

/* pprof's name for the unit in which the column's weights, times `factor`, are whole numbers. */
static char *unit_for(const Column *column, int64_t *factor)
{
	double size;
	g_autofree char *base = unit_base(column->unit, &size);
	bool is_time = g_str_equal(base, UNIT_NANOSECONDS);
	const char *unit = g_str_equal(column->unit, UNIT_SAMPLES) ? "count" : column->unit;

	*factor = 1;
	size /= (double)decimal_power(column->scale);
	if ((is_time || g_str_equal(base, UNIT_BYTES)) && size == floor(size) &&
	    size * (double)column->total < 0x1p62) {
		*factor = (int64_t)size;
		return g_strdup(is_time ? "nanoseconds" : "bytes");
	}
	if (column->scale > 0)
		return g_strdup_printf(PPROF_SCALED_UNIT_PREFIX "%d %s", column->scale, unit);
	return g_strdup(unit);
}

static void write_sample_types(Writer *writer)
{
	for (ColumnId id = 0; id < profile_column_count(writer->profile); id++) {
		const Column *column = profile_column(writer->profile, id);
		g_autofree char *unit = unit_for(column, &writer->factors[id]);
		g_autoptr(GString) type = g_string_new(NULL);
		uint64_t name = string_index(writer, span_of(column->name));

		protobuf_append_number(type, VALUE_TYPE_NAME, name);
		protobuf_append_number(type, VALUE_TYPE_UNIT, string_index(writer, span_of(unit)));
		protobuf_append_bytes(writer->file, PPROF_SAMPLE_TYPE, span_of_string(type));
		if (id == profile_default_column(writer->profile))
			protobuf_append_number(writer->file, PPROF_DEFAULT_SAMPLE_TYPE, name);
	}
}

void pprof_write(const Profile *profile, Output *out)
{
	g_autoptr(GString) file = g_string_new(NULL);
	g_autoptr(Interner) strings = interner_new();
	g_autoptr(Interner) mappings = interner_new();
	g_autoptr(Interner) functions = interner_new();
	g_autoptr(Interner) locations = interner_new();
	uint64_t *node_locations = g_new0(uint64_t, profile_node_count(profile));
	Writer writer = { profile,
			  file,
			  strings,
			  mappings,
			  functions,
			  locations,
			  .node_locations = node_locations };

	interner_add(strings, SPAN(""));
	write_sample_types(&writer);
	for (NodeId node = 1; node < profile_node_count(profile); node++)
		if (profile_node_has_weight(profile, node))
			write_sample(&writer, node);
	g_free(node_locations);
	for (uint32_t i = 0; i < interner_count(strings); i++)
		protobuf_append_bytes(file, PPROF_STRING, interner_get(strings, i));

	g_autoptr(GBytes) packed = compression_gzip(span_of_string(file));
	output_write(out, span_of_bytes(packed));
}
