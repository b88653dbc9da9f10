/* pprof's profile.proto, as Go, pprof-rs, jfrconv and many others write it. */
#include "core/base/limits.h"
#include "core/model/unit.h"
#include "fold/reader.h"
#include "fold/readers/pprof/tables.h"
#include "fold/support/pprof_fields.h"

typedef struct {
	Input *in;
	Span file;
	Profile *profile;
	PprofTables *tables;
	int scales[LIMIT_COLUMNS];
	GArray *location_ids, *values; /* of the sample being read */
} Pprof;

static bool refuse_damage(GError **error)
{
	return error_set(error, ERROR_INPUT, "the pprof data is damaged; " REMEDY_COPY_AGAIN);
}

/* Takes the next top-level field, and makes it the place that messages name. */
static bool next_field(const Pprof *pprof, Span *rest, ProtobufField *field)
{
	input_set_position(pprof->in, pprof->file.length - rest->length);
	return protobuf_next_field(rest, field);
}

static bool read_tables(Pprof *pprof, GError **error)
{
	Span rest = pprof->file;
	ProtobufField field;

	while (next_field(pprof, &rest, &field))
		if (!pprof_tables_add(pprof->tables, &field))
			return refuse_damage(error);
	if (protobuf_status(rest) == PROTOBUF_CUT_OFF)
		return error_set(error, ERROR_INPUT,
				 "the pprof data is cut off; " REMEDY_COPY_AGAIN);
	return rest.length == 0 || refuse_damage(error);
}

static int take_scale(Span *unit)
{
	Span rest = *unit;

	if (!span_take_prefix(&rest, PPROF_SCALED_UNIT_PREFIX) || rest.length < 2 ||
	    !g_ascii_isdigit(rest.data[0]) || rest.data[1] != ' ')
		return 0;
	*unit = span_after(rest, 2);
	return rest.data[0] - '0';
}

static char *own_unit(Span name, Span unit)
{
	if (span_is(unit, "nanoseconds"))
		return g_strdup(UNIT_NANOSECONDS);
	if (span_is(unit, "count") && (span_ends_with(name, "samples") || span_is(name, "sample")))
		return g_strdup(UNIT_SAMPLES);
	return span_dup(unit);
}

static bool add_column(Pprof *pprof, Span value_type, GError **error)
{
	ColumnId column = profile_column_count(pprof->profile), twin;
	Span type, unit;

	if (!pprof_tables_string(pprof->tables, pprof_number(value_type, VALUE_TYPE_NAME), &type,
				 error) ||
	    !pprof_tables_string(pprof->tables, pprof_number(value_type, VALUE_TYPE_UNIT), &unit,
				 error))
		return false;

	int scale = take_scale(&unit);
	g_autofree char *spelt_unit = own_unit(type, unit);
	g_autofree char *stem = span_dup(type.length ? type : SPAN("value"));
	g_autoptr(GString) name = g_string_new(stem);

	/* Types may share a name, and differ only in their unit. */
	while (profile_find_column(pprof->profile, name->str, &twin))
		g_string_append_printf(name, "_%u", column + 1);
	profile_add_column(pprof->profile, name->str, spelt_unit);
	if (!profile_check(pprof->profile, error))
		return false;
	pprof->scales[column] = scale;
	return true;
}

static bool read_columns(Pprof *pprof, GError **error)
{
	Span rest = pprof->file, preferred;
	ProtobufField field;
	uint64_t preferred_index = 0;

	while (next_field(pprof, &rest, &field)) {
		if (field.number == PPROF_DEFAULT_SAMPLE_TYPE)
			preferred_index = field.value;
		if (field.number == PPROF_SAMPLE_TYPE && !add_column(pprof, field.bytes, error))
			return false;
	}
	if (profile_column_count(pprof->profile) == 0)
		return error_set(error, ERROR_INPUT,
				 "the profile has no sample type; " REMEDY_COPY_AGAIN);
	if (!pprof_tables_string(pprof->tables, preferred_index, &preferred, error))
		return false;

	g_autofree char *name = span_dup(preferred);
	ColumnId column = profile_column_count(pprof->profile) - 1;

	profile_find_column(pprof->profile, name, &column);
	profile_set_default_column(pprof->profile, column);
	return true;
}

static bool append_numbers(GArray *numbers, Span bytes)
{
	uint64_t number;

	while (protobuf_next_varint(&bytes, &number))
		g_array_append_val(numbers, number);
	return bytes.length == 0;
}

static bool split_sample(Pprof *pprof, Span sample, GError **error)
{
	ProtobufField field;

	g_array_set_size(pprof->location_ids, 0);
	g_array_set_size(pprof->values, 0);
	while (protobuf_next_field(&sample, &field))
		if ((field.number == SAMPLE_LOCATION_IDS &&
		     !append_numbers(pprof->location_ids, field.bytes)) ||
		    (field.number == SAMPLE_VALUES && !append_numbers(pprof->values, field.bytes)))
			return refuse_damage(error);
	if (sample.length)
		return refuse_damage(error);
	if (pprof->values->len != profile_column_count(pprof->profile))
		return error_set(error, ERROR_INPUT,
				 "a sample has %u values for %u sample types; " REMEDY_COPY_AGAIN,
				 pprof->values->len, profile_column_count(pprof->profile));
	return true;
}

static bool read_sample(Pprof *pprof, Span sample, GError **error)
{
	NodeId node = PROFILE_ROOT;
	bool negative = false;

	if (!split_sample(pprof, sample, error))
		return false;
	for (guint i = pprof->location_ids->len; i-- > 0;)
		if (!pprof_tables_descend(pprof->tables,
					  g_array_index(pprof->location_ids, uint64_t, i), &node,
					  error))
			return false;
	for (ColumnId column = 0; column < pprof->values->len; column++) {
		Decimal weight = { g_array_index(pprof->values, int64_t, column),
				   pprof->scales[column] };

		if (weight.digits < 0)
			negative = true;
		else if (!profile_add(pprof->profile, node, column, weight, error))
			return false;
	}
	if (negative)
		input_skip(pprof->in,
			   "a flamegraph cannot show the negative values of a delta profile");
	return true;
}

static bool read_samples(Pprof *pprof, GError **error)
{
	Span rest = pprof->file;
	ProtobufField field;

	while (next_field(pprof, &rest, &field))
		if (field.number == PPROF_SAMPLE && !read_sample(pprof, field.bytes, error))
			return false;
	return true;
}

static bool read_pprof(Input *in, G_GNUC_UNUSED const ReadOptions *options, Profile *profile,
		       GError **error)
{
	g_autoptr(PprofTables) tables = pprof_tables_new(profile);
	g_autoptr(GArray) location_ids = g_array_new(false, false, sizeof(uint64_t));
	g_autoptr(GArray) values = g_array_new(false, false, sizeof(uint64_t));
	Pprof pprof = { .in = in,
			.profile = profile,
			.tables = tables,
			.location_ids = location_ids,
			.values = values };

	return input_read_all(in, &pprof.file, error) && read_tables(&pprof, error) &&
	       read_columns(&pprof, error) && read_samples(&pprof, error);
}

/* Whether a top-level field's message has numbers wherever the schema has. */
static bool fits_its_type(const ProtobufField *outer)
{
	Span rest = outer->bytes;
	ProtobufField field;

	while (protobuf_next_field(&rest, &field)) {
		bool nested = outer->number == PPROF_SAMPLE ||
			      (outer->number == PPROF_LOCATION && field.number == LOCATION_LINE);

		if (field.type != WIRE_VARINT && !(nested && field.type == WIRE_BYTES))
			return false;
	}
	return rest.length == 0;
}

/*
 * There is no magic number, and text can pass for a few fields. So every field must have the type
 * that the schema gives it, and one must be a table row: those start with a control character.
 */
static Confidence sniff_pprof(Span head)
{
	ProtobufField field;
	bool has_row = false, has_string = false;

	while (protobuf_next_field(&head, &field)) {
		bool bytes = field.number <= PPROF_STRING || field.number == PPROF_PERIOD_TYPE;

		if (field.number <= PPROF_DEFAULT_SAMPLE_TYPE && field.number != PPROF_COMMENT &&
		    field.type != (bytes ? WIRE_BYTES : WIRE_VARINT))
			return CONFIDENCE_NONE;
		if (field.number < PPROF_STRING && !fits_its_type(&field))
			return CONFIDENCE_NONE;
		if (field.number == PPROF_STRING && !has_string) {
			/* The first string is always empty. */
			if (field.bytes.length)
				return CONFIDENCE_NONE;
			has_row = has_string = true;
		}
		has_row |= field.number < PPROF_STRING && field.bytes.length &&
			   (field.bytes.data[0] == '\b' || field.number == PPROF_SAMPLE);
	}
	return has_row && protobuf_status(head) != PROTOBUF_DAMAGED ? CONFIDENCE_STRONG
								    : CONFIDENCE_NONE;
}

const ProfileReader pprof_reader = {
	.name = "pprof",
	.binary = true,
	.sniff = sniff_pprof,
	.read = read_pprof,
};
