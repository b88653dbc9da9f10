#include "fold/readers/jfr/chunk.h"

#include "core/base/interner.h"
#include "core/base/limits.h"

/* Offsets into the header, as in the JDK's jdk.jfr.internal.consumer.ChunkHeader. */
enum {
	HEADER_MAJOR_VERSION = 4,
	HEADER_CHUNK_SIZE = 8,
	HEADER_METADATA_OFFSET = 24,
	HEADER_TICKS_PER_SECOND = 56,
	HEADER_STATE = 64,
	HEADER_SIZE = 68,
};

enum {
	RECORD_METADATA,
	RECORD_CONSTANTS
};

struct jfr_chunk {
	Span bytes;
	JfrMetadata *metadata;
	GHashTable *event_types; /* the set of those that occur */
	Interner *constant_keys; /* their ids index `constants` */
	GArray *constants;	 /* of offsets into `bytes` */
};

typedef struct {
	uint64_t type_id, key;
} ConstantKey;

static uint64_t header_number(Span header, size_t offset, size_t size)
{
	uint64_t number = 0;

	for (size_t i = 0; i < size; i++)
		number = number << 8 | (uint8_t)header.data[offset + i];
	return number;
}

static bool refuse_damage(const char *part, GError **error)
{
	return error_set(error, ERROR_INPUT, "%s of the JFR file is damaged; " REMEDY_COPY_AGAIN,
			 part);
}

static bool refuse_cut_off(GError **error)
{
	return error_set(error, ERROR_INPUT,
			 "the JFR file is cut off; stop the recording before copying it");
}

static bool peek_chunk(Input *in, Span *bytes, GError **error)
{
	Span header = input_peek(in, HEADER_SIZE);

	if (!span_equal(span_first(header, JFR_MAGIC.length), JFR_MAGIC))
		return error_set(error, ERROR_INPUT, "expected a JFR chunk, which starts with FLR");
	if (header.length < HEADER_SIZE)
		return refuse_cut_off(error);

	unsigned version = (unsigned)header_number(header, HEADER_MAJOR_VERSION, 2);
	uint64_t size = header_number(header, HEADER_CHUNK_SIZE, 8);
	uint64_t metadata_offset = header_number(header, HEADER_METADATA_OFFSET, 8);

	if (version != 1 && version != 2)
		return error_set(
			error, ERROR_INPUT,
			"JFR format version %u is not read; record with OpenJDK 11 or later",
			version);
	if (metadata_offset == 0)
		return refuse_cut_off(error);
	if (size > LIMIT_WHOLE_FILE_BYTES)
		return error_set(error, ERROR_INPUT, "a JFR chunk is above the limit of %zu MiB",
				 LIMIT_WHOLE_FILE_BYTES / MEBIBYTE);
	if (metadata_offset < HEADER_SIZE || metadata_offset >= size ||
	    header_number(header, HEADER_TICKS_PER_SECOND, 8) == 0)
		return refuse_damage("a header", error);
	*bytes = span_first(input_peek(in, (size_t)size), (size_t)size);
	return bytes->length == size || refuse_cut_off(error);
}

/* A record is its size, its type and a body. Moves `offset` past it, unless it is damaged. */
static bool take_record(const JfrChunk *chunk, size_t *offset, uint64_t *type_id, JfrCursor *body)
{
	Span rest = span_after(chunk->bytes, *offset);
	JfrCursor cursor = { .rest = rest };
	uint64_t size = jfr_cursor_number(&cursor);

	*type_id = jfr_cursor_number(&cursor);

	size_t used = rest.length - cursor.rest.length;
	if (cursor.damaged || size < used || size > rest.length)
		return false;
	*body = (JfrCursor){ .rest = span_first(cursor.rest, (size_t)size - used) };
	*offset += (size_t)size;
	return true;
}

static void index_pool(JfrChunk *chunk, JfrCursor *cursor)
{
	ConstantKey key = { .type_id = jfr_cursor_number(cursor) };
	const JfrType *type = jfr_metadata_type(chunk->metadata, key.type_id);
	size_t left = jfr_cursor_count(cursor);

	if (!type && left > 0)
		jfr_cursor_fail(cursor);
	for (; left > 0 && !cursor->damaged; left--) {
		key.key = jfr_cursor_number(cursor);

		uint32_t offset = (uint32_t)(cursor->rest.data - chunk->bytes.data);
		if (interner_add(chunk->constant_keys, SPAN_OF_OBJECT(key)) ==
		    chunk->constants->len)
			g_array_append_val(chunk->constants, offset);
		jfr_type_skip(type, cursor);
	}
}

static bool index_constants(JfrChunk *chunk, JfrCursor *cursor)
{
	jfr_cursor_number(cursor); /* start time */
	jfr_cursor_number(cursor); /* duration */
	jfr_cursor_number(cursor); /* distance to the previous such record */
	jfr_cursor_byte(cursor);   /* why it was written */
	for (size_t left = jfr_cursor_count(cursor); left > 0 && !cursor->damaged; left--)
		index_pool(chunk, cursor);
	return !cursor->damaged;
}

/* On failure, `offset` is where the damage lies. */
static bool index_chunk(JfrChunk *chunk, size_t *offset, GError **error)
{
	size_t next = *offset = (size_t)header_number(chunk->bytes, HEADER_METADATA_OFFSET, 8);
	uint64_t type_id;
	JfrCursor body;

	if (take_record(chunk, &next, &type_id, &body) && type_id == RECORD_METADATA)
		chunk->metadata = jfr_metadata_new(&body);
	if (!chunk->metadata)
		return refuse_damage("the metadata", error);

	for (*offset = next = HEADER_SIZE; next < chunk->bytes.length; *offset = next) {
		if (!take_record(chunk, &next, &type_id, &body))
			return refuse_damage("an event", error);
		if (type_id == RECORD_CONSTANTS && !index_constants(chunk, &body))
			return refuse_damage("a constant pool", error);
		if (type_id > RECORD_CONSTANTS)
			g_hash_table_add(chunk->event_types,
					 (void *)jfr_metadata_type(chunk->metadata, type_id));
	}
	return true;
}

JfrChunk *jfr_chunk_read(Input *in, GError **error)
{
	JfrChunk *chunk = g_new0(JfrChunk, 1);
	size_t offset = 0;

	chunk->event_types = g_hash_table_new(NULL, NULL);
	chunk->constant_keys = interner_new();
	chunk->constants = g_array_new(false, false, sizeof(uint32_t));

	bool read = peek_chunk(in, &chunk->bytes, error) && index_chunk(chunk, &offset, error);
	input_consume(in, offset);
	if (!read)
		g_clear_pointer(&chunk, jfr_chunk_free);
	return chunk;
}

void jfr_chunk_free(JfrChunk *chunk)
{
	if (!chunk)
		return;
	jfr_metadata_free(chunk->metadata);
	g_hash_table_unref(chunk->event_types);
	interner_free(chunk->constant_keys);
	g_array_unref(chunk->constants);
	g_free(chunk);
}

bool jfr_chunk_is_finished(const JfrChunk *chunk)
{
	return header_number(chunk->bytes, HEADER_STATE, 1) == 0;
}

const JfrType *jfr_chunk_event_type(const JfrChunk *chunk, const char *name)
{
	const JfrType *type = jfr_metadata_find(chunk->metadata, name);

	return g_hash_table_contains(chunk->event_types, type) ? type : NULL;
}

bool jfr_chunk_next_event(const JfrChunk *chunk, size_t *offset, JfrValue *event)
{
	uint64_t type_id;
	JfrCursor body;

	*offset = MAX(*offset, HEADER_SIZE);
	while (take_record(chunk, offset, &type_id, &body)) {
		*event = (JfrValue){ jfr_metadata_type(chunk->metadata, type_id), body.rest };
		if (type_id > RECORD_CONSTANTS && event->type)
			return true;
	}
	return false;
}

double jfr_chunk_tick_ns(const JfrChunk *chunk)
{
	return 1e9 / (double)header_number(chunk->bytes, HEADER_TICKS_PER_SECOND, 8);
}

static JfrValue find_constant(const JfrChunk *chunk, const JfrType *type, uint64_t key)
{
	ConstantKey wanted = { type->id, key };
	uint32_t id;

	if (!interner_find(chunk->constant_keys, SPAN_OF_OBJECT(wanted), &id))
		return (JfrValue){ 0 };
	return (JfrValue){ type, span_after(chunk->bytes,
					    g_array_index(chunk->constants, uint32_t, id)) };
}

static JfrValue value_at(const JfrChunk *chunk, const JfrField *field, JfrCursor cursor)
{
	if (field->pooled)
		return find_constant(chunk, field->type, jfr_cursor_number(&cursor));
	return (JfrValue){ field->type, cursor.rest };
}

/* The field called `name`, with `cursor` at its value, or NULL. */
static const JfrField *seek_field(JfrValue structure, const char *name, JfrCursor *cursor)
{
	*cursor = (JfrCursor){ .rest = structure.bytes };
	for (guint i = 0; structure.type && i < structure.type->fields->len; i++) {
		const JfrField *field = &g_array_index(structure.type->fields, JfrField, i);

		if (field->name[0] == name[0] && g_str_equal(field->name, name))
			return field;
		jfr_field_skip(field, cursor);
	}
	return NULL;
}

JfrValue jfr_member(const JfrChunk *chunk, JfrValue structure, const char *name)
{
	JfrCursor cursor;
	const JfrField *field = seek_field(structure, name, &cursor);

	return field && !field->array ? value_at(chunk, field, cursor) : (JfrValue){ 0 };
}

uint64_t jfr_number(JfrValue structure, const char *name)
{
	JfrCursor cursor;
	const JfrField *field = seek_field(structure, name, &cursor);

	if (!field)
		return 0;
	if (field->pooled || field->type->encoding == JFR_NUMBER)
		return jfr_cursor_number(&cursor);
	return field->type->encoding == JFR_BYTE ? jfr_cursor_byte(&cursor) : 0;
}

void jfr_append_text(const JfrChunk *chunk, JfrValue value, GString *text)
{
	uint64_t key;

	if (value.type && value.type->fields->len == 1)
		value = value_at(chunk, &g_array_index(value.type->fields, JfrField, 0),
				 (JfrCursor){ .rest = value.bytes });
	if (!value.type || value.type->encoding != JFR_STRING ||
	    jfr_cursor_string(&(JfrCursor){ .rest = value.bytes }, text, &key))
		return;
	value = find_constant(chunk, value.type, key);
	if (value.type)
		jfr_cursor_string(&(JfrCursor){ .rest = value.bytes }, text, &key);
}

JfrArray jfr_array(JfrValue structure, const char *name)
{
	JfrArray array = { 0 };

	array.field = seek_field(structure, name, &array.cursor);
	if (array.field && array.field->array)
		array.left = jfr_cursor_count(&array.cursor);
	return array;
}

bool jfr_array_next(const JfrChunk *chunk, JfrArray *array, JfrValue *item)
{
	if (array->left == 0)
		return false;

	JfrField one = *array->field;
	one.array = false;
	array->left--;
	*item = value_at(chunk, &one, array->cursor);
	jfr_field_skip(&one, &array->cursor);
	return !array->cursor.damaged;
}
