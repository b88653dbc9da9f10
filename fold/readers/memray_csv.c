/*
 * What `memray transform csv` writes: a row for each stack at the heap's peak or, with --leaks, at
 * exit. A stack is "function;file;line|function;file;line", leaf first.
 */
#include "core/base/csv.h"
#include "core/base/limits.h"
#include "core/model/unit.h"
#include "fold/reader.h"
#include "fold/support/stacks.h"

typedef enum {
	FIELD_COUNT,
	FIELD_SIZE,
	FIELD_THREAD,
	FIELD_STACK,
	FIELDS_USED,
} Field;

static const char *const field_names[FIELDS_USED] = { "num_allocations", "size", "tid",
						      "stack_trace" };

/* Where the fields that we use stand in a row. */
typedef struct {
	size_t places[FIELDS_USED];
	char separator;
} Header;

typedef struct {
	Input *in;
	Profile *profile;
	Header header;
	ColumnId size, allocations;
	GString *row, *stack;
	GArray *frames;
	size_t row_count;
} Memray;

static bool parse_header(Span line, Header *header)
{
	CsvRow row = { line, csv_separator(line), false };
	unsigned found = 0;
	Span name;

	header->separator = row.separator;
	for (size_t place = 0; csv_next_field(&row, &name); place++) {
		for (Field field = 0; field < FIELDS_USED; field++) {
			if (span_is(name, field_names[field])) {
				header->places[field] = place;
				found |= 1U << field;
			}
		}
	}
	return found == (1U << FIELDS_USED) - 1;
}

static bool has_odd_quotes(Span text)
{
	bool odd = false;

	for (size_t at = 0; at < text.length; at++)
		odd ^= text.data[at] == '"';
	return odd;
}

/* A quoted field may hold newlines. */
static bool complete_row(Memray *memray, Span line, GError **error)
{
	const char opening[] = { memray->header.separator, '"', '\0' };
	bool open = span_find(line, opening) && has_odd_quotes(line);

	span_assign(memray->row, line);
	while (open) {
		if (memray->row->len > LIMIT_LINE_BYTES || !input_next_line(memray->in, &line))
			return error_set(error, ERROR_INPUT,
					 "a quoted field never ends, so the file is cut "
					 "off; " REMEDY_COPY_AGAIN);
		g_string_append_c(memray->row, '\n');
		span_append(memray->row, line);
		open ^= has_odd_quotes(line);
	}
	return true;
}

static FrameKind kind_of(Span file)
{
	if (span_is(file, "<unknown>"))
		return FRAME_NATIVE;
	/* Python calls code that has no file "<string>" or "<frozen runpy>". */
	return span_ends_with(file, ".py") || span_starts_with(file, "<") ? FRAME_INTERPRETED
									  : FRAME_NATIVE;
}

static bool parse_frame(Span text, Frame *frame)
{
	Span digits;
	int64_t line;

	if (!span_split_last(text, ';', &text, &digits) || !span_to_i64(digits, &line) ||
	    !span_split_last(text, ';', &frame->name, &frame->file))
		return false;
	frame->line = line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0;
	frame->kind = kind_of(frame->file);
	return true;
}

/* A name may hold '|', as "operator|" does, so only one that follows a line number ends a frame. */
static bool parse_stack(Memray *memray, Span stack)
{
	const char *start = stack.data;
	Span piece;

	g_array_set_size(memray->frames, 0);
	while (span_next_field(&stack, '|', &piece)) {
		Frame frame = { 0 };

		if (!parse_frame(piece, &frame))
			continue;
		frame.name = span_between(start, span_end(frame.name));
		start = stack.data;

		FrameId id = profile_intern(memray->profile, &frame);
		g_array_append_val(memray->frames, id);
	}
	return start == stack.data;
}

/* A spreadsheet may have made it "12.0" or "1.2E+01". */
static bool parse_whole(Span text, int64_t *number)
{
	Decimal decimal;

	if (decimal_parse(text, &decimal) != DECIMAL_OK || decimal.scale)
		return false;
	*number = decimal.digits;
	return true;
}

/* A spreadsheet's row of totals has no stack, and either no thread or the sums of the rows above.
 */
static bool is_totals(const Memray *memray, const Span *fields, int64_t count, int64_t size)
{
	return !fields[FIELD_THREAD].length ||
	       (!fields[FIELD_STACK].length && memray->row_count > 1 &&
		count == profile_column(memray->profile, memray->allocations)->total &&
		size == profile_column(memray->profile, memray->size)->total);
}

static bool parse_row(Memray *memray, int64_t *count, int64_t *size)
{
	CsvRow row = { span_of_string(memray->row), memray->header.separator, false };
	Span fields[FIELDS_USED], text;
	size_t found = 0;

	for (size_t place = 0; csv_next_field(&row, &text); place++) {
		for (Field field = 0; field < FIELDS_USED; field++) {
			if (memray->header.places[field] == place) {
				fields[field] = text;
				found++;
			}
		}
	}
	return found == FIELDS_USED && parse_whole(fields[FIELD_COUNT], count) &&
	       parse_whole(fields[FIELD_SIZE], size) && !is_totals(memray, fields, *count, *size) &&
	       parse_stack(memray, csv_undouble_quotes(fields[FIELD_STACK], memray->stack));
}

/* A row starts with an allocator's name and a count. */
static bool starts_like_row(const Memray *memray, Span line)
{
	CsvRow row = { line, memray->header.separator, false };
	Span allocator, count;

	return csv_next_field(&row, &allocator) && csv_next_field(&row, &count) &&
	       span_is_digits(count);
}

static bool read_row(Memray *memray, Span line, GError **error)
{
	int64_t count, size;

	if (!complete_row(memray, line, error))
		return false;
	if (!parse_row(memray, &count, &size)) {
		if (input_line_is_unterminated(memray->in) && starts_like_row(memray, line))
			return error_set(error, ERROR_INPUT,
					 "the last row is not whole, so the file is cut "
					 "off; " REMEDY_COPY_AGAIN);
		if (!parse_header(line, &(Header){ 0 }))
			input_skip(memray->in, "expected a row with a count, a size and a stack");
		return true;
	}

	NodeId node = stack_descend(memray->profile, PROFILE_ROOT, memray->frames);
	node = stack_or_placeholder(memray->profile, node);
	memray->row_count++;
	return profile_add_count(memray->profile, node, memray->size, size, error) &&
	       profile_add_count(memray->profile, node, memray->allocations, count, error);
}

static bool read_memray_csv(Input *in, G_GNUC_UNUSED const ReadOptions *options, Profile *profile,
			    GError **error)
{
	g_autoptr(GString) row = g_string_new(NULL);
	g_autoptr(GString) stack = g_string_new(NULL);
	g_autoptr(GArray) frames = g_array_new(false, false, sizeof(FrameId));
	Memray memray = {
		.in = in, .profile = profile, .row = row, .stack = stack, .frames = frames
	};
	bool has_header = false;
	Span line;

	memray.size = profile_add_column(profile, "size", UNIT_BYTES);
	memray.allocations = profile_add_column(profile, "allocations", UNIT_COUNT);
	while (input_next_line(in, &line)) {
		if (span_trim(line).length == 0)
			continue;
		if (has_header) {
			if (!read_row(&memray, line, error))
				return false;
		} else if (parse_header(line, &memray.header)) {
			has_header = true;
		} else {
			input_skip(in, "expected the header row");
		}
	}
	return has_header || error_set(error, ERROR_INPUT,
				       "no row names the columns num_allocations, size, tid and "
				       "stack_trace; write the file with `memray transform csv`");
}

static Confidence sniff_memray_csv(Span head)
{
	Header header;
	Span line;

	while (span_next_line(&head, &line))
		if (span_find(line, field_names[FIELD_STACK]) && parse_header(line, &header))
			return CONFIDENCE_CERTAIN;
	return CONFIDENCE_NONE;
}

const ProfileReader memray_csv_reader = { .name = "memray-csv",
					  .sniff = sniff_memray_csv,
					  .read = read_memray_csv };
