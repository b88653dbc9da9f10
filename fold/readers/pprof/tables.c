#include "fold/readers/pprof/tables.h"

#include <inttypes.h>

#include "core/model/mark.h"
#include "fold/support/id_table.h"
#include "fold/support/pprof_fields.h"

typedef struct {
	Span message;
	/* A run of `frames`, innermost first. It is empty until a sample needs it. */
	uint32_t first_frame, frame_count;
} Location;

typedef struct {
	uint64_t name, file, start_line;
} Function;

struct pprof_tables {
	Profile *profile;
	GArray *strings;
	IdTable *mappings; /* of the index of the file's name */
	IdTable *functions;
	IdTable *locations;
	GArray *frames;
};

PprofTables *pprof_tables_new(Profile *profile)
{
	PprofTables *tables = g_new(PprofTables, 1);

	*tables = (PprofTables){
		.profile = profile,
		.strings = g_array_new(false, false, sizeof(Span)),
		.mappings = id_table_new(sizeof(uint64_t)),
		.functions = id_table_new(sizeof(Function)),
		.locations = id_table_new(sizeof(Location)),
		.frames = g_array_new(false, false, sizeof(FrameId)),
	};
	return tables;
}

void pprof_tables_free(PprofTables *tables)
{
	if (!tables)
		return;
	g_array_unref(tables->strings);
	id_table_free(tables->mappings);
	id_table_free(tables->functions);
	id_table_free(tables->locations);
	g_array_unref(tables->frames);
	g_free(tables);
}

uint64_t pprof_number(Span message, unsigned number)
{
	ProtobufField field;
	uint64_t value = 0;

	while (protobuf_next_field(&message, &field))
		if (field.number == number)
			value = field.value;
	return value;
}

static bool is_sound(Span message)
{
	ProtobufField field;

	while (protobuf_next_field(&message, &field)) {
	}
	return message.length == 0;
}

static Function function_of(Span message)
{
	uint64_t name = pprof_number(message, FUNCTION_NAME);

	return (Function){ name ? name : pprof_number(message, FUNCTION_SYSTEM_NAME),
			   pprof_number(message, FUNCTION_FILE),
			   pprof_number(message, FUNCTION_START_LINE) };
}

bool pprof_tables_add(PprofTables *tables, const ProtobufField *field)
{
	Span message = field->bytes;

	if (field->number == PPROF_STRING)
		g_array_append_val(tables->strings, message);
	if (field->number < PPROF_MAPPING || field->number > PPROF_FUNCTION)
		return true;

	uint64_t id = pprof_number(message, PPROF_ID);
	if (field->number == PPROF_MAPPING)
		*(uint64_t *)id_table_ensure(tables->mappings, id) =
			pprof_number(message, MAPPING_FILE);
	else if (field->number == PPROF_FUNCTION)
		*(Function *)id_table_ensure(tables->functions, id) = function_of(message);
	else
		*(Location *)id_table_ensure(tables->locations, id) =
			(Location){ .message = message };
	return field->type == WIRE_BYTES && is_sound(message);
}

static bool refuse_missing(const char *what, uint64_t id, GError **error)
{
	return error_set(error, ERROR_INPUT,
			 "the profile refers to %s %" PRIu64 " but lacks it; " REMEDY_COPY_AGAIN,
			 what, id);
}

bool pprof_tables_string(const PprofTables *tables, uint64_t index, Span *text, GError **error)
{
	if (index >= tables->strings->len)
		return refuse_missing("string", index, error);
	*text = g_array_index(tables->strings, Span, index);
	return true;
}

/* Sets the name, file and line of `frame`. */
static bool read_line(const PprofTables *tables, Span line, Frame *frame, GError **error)
{
	uint64_t id = pprof_number(line, LINE_FUNCTION_ID),
		 number = pprof_number(line, LINE_NUMBER);
	const Function *function = id_table_find(tables->functions, id);
	Span name;

	if (!function)
		return id == 0 || refuse_missing("function", id, error);
	if (!pprof_tables_string(tables, function->name, &name, error))
		return false;
	*frame = mark_parse(name);
	if (number == 0)
		number = function->start_line;
	frame->line = number <= UINT32_MAX ? (uint32_t)number : 0;
	return pprof_tables_string(tables, function->file, &frame->file, error);
}

/* A frame that nobody has symbolized goes by its address. */
static void append_frame(PprofTables *tables, Frame frame, Span module, uint64_t address)
{
	char hexadecimal[sizeof("0x") + 16];

	if (frame.name.length == 0) {
		g_snprintf(hexadecimal, sizeof(hexadecimal), "0x%" PRIx64, address);
		frame.name = span_of(address ? hexadecimal : "[unknown]");
	}
	frame.module = module;
	if (frame.kind == FRAME_UNKNOWN && span_starts_with(module, "[kernel"))
		frame.kind = FRAME_KERNEL;

	FrameId id = profile_intern(tables->profile, &frame);
	g_array_append_val(tables->frames, id);
}

static bool intern_frames(PprofTables *tables, Location *location, GError **error)
{
	Span rest = location->message, module = SPAN("");
	uint64_t address = pprof_number(rest, LOCATION_ADDRESS);
	const uint64_t *mapping =
		id_table_find(tables->mappings, pprof_number(rest, LOCATION_MAPPING_ID));
	Frame frame = { 0 };
	ProtobufField field;

	if (mapping && !pprof_tables_string(tables, *mapping, &module, error))
		return false;
	location->first_frame = tables->frames->len;
	for (bool first = true; protobuf_next_field(&rest, &field);) {
		if (field.number != LOCATION_LINE)
			continue;
		/* Each line is inlined into the next. */
		frame.kind = FRAME_INLINED;
		if (!first)
			append_frame(tables, frame, module, address);
		first = false;
		frame = (Frame){ 0 };
		if (!read_line(tables, field.bytes, &frame, error))
			return false;
	}
	append_frame(tables, frame, module, address);
	location->frame_count = tables->frames->len - location->first_frame;
	return true;
}

bool pprof_tables_descend(PprofTables *tables, uint64_t location_id, NodeId *node, GError **error)
{
	Location *location = id_table_find(tables->locations, location_id);

	if (!location)
		return refuse_missing("location", location_id, error);
	if (location->frame_count == 0 && !intern_frames(tables, location, error))
		return false;
	for (uint32_t i = location->frame_count; i-- > 0;)
		*node = profile_child(
			tables->profile, *node,
			g_array_index(tables->frames, FrameId, location->first_frame + i));
	return profile_check(tables->profile, error);
}
