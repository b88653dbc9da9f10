#include "fold/readers/jfr/metadata.h"

/* The JDK's own types nest three deep. A type that holds itself ends here. */
#define MAX_TYPE_NESTING 16

struct jfr_metadata {
	GPtrArray *strings;
	GPtrArray *types;
	GHashTable *by_id;
};

/* The attributes that we use, of any element. */
typedef struct {
	const char *name;
	uint64_t id, type_id;
	bool pooled, array;
} Attributes;

static void type_free(void *data)
{
	JfrType *type = data;

	g_array_unref(type->fields);
	g_free(type);
}

static void read_strings(JfrMetadata *metadata, JfrCursor *cursor)
{
	for (size_t left = jfr_cursor_count(cursor); left > 0 && !cursor->damaged; left--) {
		GString *text = g_string_new(NULL);
		uint64_t key;

		jfr_cursor_string(cursor, text, &key);
		g_ptr_array_add(metadata->strings, g_string_free(text, false));
	}
}

static const char *take_string(const JfrMetadata *metadata, JfrCursor *cursor)
{
	uint64_t index = jfr_cursor_number(cursor);

	if (index < metadata->strings->len)
		return metadata->strings->pdata[index];
	jfr_cursor_fail(cursor);
	return "";
}

static Attributes read_attributes(const JfrMetadata *metadata, JfrCursor *cursor)
{
	Attributes attributes = { .name = "" };

	for (size_t left = jfr_cursor_count(cursor); left > 0; left--) {
		const char *key = take_string(metadata, cursor);
		const char *value = take_string(metadata, cursor);

		if (g_str_equal(key, "name"))
			attributes.name = value;
		else if (g_str_equal(key, "id"))
			attributes.id = g_ascii_strtoull(value, NULL, 10);
		else if (g_str_equal(key, "class"))
			attributes.type_id = g_ascii_strtoull(value, NULL, 10);
		else if (g_str_equal(key, "constantPool"))
			attributes.pooled = g_str_equal(value, "true");
		else if (g_str_equal(key, "dimension"))
			attributes.array = !g_str_equal(value, "0");
	}
	return attributes;
}

static JfrEncoding encoding_of(const char *type_name)
{
	static const struct {
		const char *name;
		JfrEncoding encoding;
	} primitives[] = {
		{ "boolean", JFR_BYTE },
		{ "byte", JFR_BYTE },
		{ "char", JFR_NUMBER },
		{ "short", JFR_NUMBER },
		{ "int", JFR_NUMBER },
		{ "long", JFR_NUMBER },
		{ "float", JFR_FLOAT },
		{ "double", JFR_DOUBLE },
		{ "java.lang.String", JFR_STRING },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(primitives); i++)
		if (g_str_equal(type_name, primitives[i].name))
			return primitives[i].encoding;
	return JFR_STRUCTURE;
}

static JfrType *add_type(JfrMetadata *metadata, const Attributes *attributes)
{
	JfrType *type = g_new(JfrType, 1);

	*type = (JfrType){ attributes->id, attributes->name, encoding_of(attributes->name),
			   g_array_new(false, false, sizeof(JfrField)) };
	g_ptr_array_add(metadata->types, type);
	g_hash_table_replace(metadata->by_id, &type->id, type);
	return type;
}

/* The elements form a tree, in preorder. Classes do not nest, so a field is the latest one's. */
static void read_elements(JfrMetadata *metadata, JfrCursor *cursor)
{
	JfrType *type = NULL;

	for (uint64_t left = 1; left > 0 && !cursor->damaged; left--) {
		const char *element = take_string(metadata, cursor);
		Attributes attributes = read_attributes(metadata, cursor);

		if (g_str_equal(element, "class")) {
			type = add_type(metadata, &attributes);
		} else if (g_str_equal(element, "field") && type) {
			JfrField field = { attributes.name, attributes.type_id, NULL,
					   attributes.pooled, attributes.array };

			g_array_append_val(type->fields, field);
		}
		left += jfr_cursor_count(cursor);
	}
}

static bool link_fields(JfrMetadata *metadata)
{
	for (guint i = 0; i < metadata->types->len; i++) {
		const JfrType *type = metadata->types->pdata[i];

		for (guint j = 0; j < type->fields->len; j++) {
			JfrField *field = &g_array_index(type->fields, JfrField, j);

			field->type = jfr_metadata_type(metadata, field->type_id);
			if (!field->type)
				return false;
		}
	}
	return true;
}

JfrMetadata *jfr_metadata_new(JfrCursor *cursor)
{
	JfrMetadata *metadata = g_new(JfrMetadata, 1);

	metadata->strings = g_ptr_array_new_with_free_func(g_free);
	metadata->types = g_ptr_array_new_with_free_func(type_free);
	metadata->by_id = g_hash_table_new(g_int64_hash, g_int64_equal);

	jfr_cursor_number(cursor); /* start time */
	jfr_cursor_number(cursor); /* duration */
	jfr_cursor_number(cursor); /* serial number */
	read_strings(metadata, cursor);
	read_elements(metadata, cursor);
	if (cursor->damaged || !link_fields(metadata))
		g_clear_pointer(&metadata, jfr_metadata_free);
	return metadata;
}

void jfr_metadata_free(JfrMetadata *metadata)
{
	if (!metadata)
		return;
	g_hash_table_unref(metadata->by_id);
	g_ptr_array_unref(metadata->types);
	g_ptr_array_unref(metadata->strings);
	g_free(metadata);
}

const JfrType *jfr_metadata_type(const JfrMetadata *metadata, uint64_t id)
{
	return g_hash_table_lookup(metadata->by_id, &id);
}

const JfrType *jfr_metadata_find(const JfrMetadata *metadata, const char *name)
{
	for (guint i = 0; i < metadata->types->len; i++) {
		const JfrType *type = metadata->types->pdata[i];

		if (g_str_equal(type->name, name))
			return type;
	}
	return NULL;
}

/* Passes over one value, or returns false if it is a structure. */
static bool skip_scalar(const JfrField *field, JfrCursor *cursor)
{
	JfrEncoding encoding = field->pooled ? JFR_NUMBER : field->type->encoding;
	uint64_t key;

	if (encoding == JFR_NUMBER)
		jfr_cursor_number(cursor);
	else if (encoding == JFR_STRING)
		jfr_cursor_string(cursor, NULL, &key);
	else if (encoding != JFR_STRUCTURE)
		jfr_cursor_bytes(cursor, encoding == JFR_BYTE ? 1 : encoding == JFR_FLOAT ? 4 : 8);
	return encoding != JFR_STRUCTURE;
}

/* A structure that is being passed over. */
typedef struct {
	const JfrField *field, *last;
	size_t values_left; /* of `field` */
} Level;

static Level level_at(const JfrField *field, const JfrField *last, JfrCursor *cursor)
{
	return (Level){ field, last, field->array ? jfr_cursor_count(cursor) : 1 };
}

void jfr_field_skip(const JfrField *field, JfrCursor *cursor)
{
	Level levels[MAX_TYPE_NESTING];
	int depth = 0;

	if (!field->array && skip_scalar(field, cursor))
		return;
	levels[0] = level_at(field, field, cursor);
	while (depth >= 0 && !cursor->damaged) {
		Level *level = &levels[depth];

		if (level->values_left == 0) {
			if (level->field == level->last)
				depth--;
			else
				*level = level_at(level->field + 1, level->last, cursor);
			continue;
		}
		level->values_left--;
		if (skip_scalar(level->field, cursor))
			continue;

		/* Empty structures take no bytes, so the input would not bound their number. */
		const GArray *fields = level->field->type->fields;
		if (fields->len == 0 || ++depth == MAX_TYPE_NESTING)
			jfr_cursor_fail(cursor);
		else
			levels[depth] =
				level_at(&g_array_index(fields, JfrField, 0),
					 &g_array_index(fields, JfrField, fields->len - 1), cursor);
	}
}

void jfr_type_skip(const JfrType *type, JfrCursor *cursor)
{
	jfr_field_skip(&(JfrField){ .type = type }, cursor);
}
