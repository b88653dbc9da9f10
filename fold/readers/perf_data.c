/* The files and pipes that `perf record` writes, unwound and named as a live recording is. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/model/unit.h"
#include "fold/native/bytes.h"
#include "fold/native/elf_file.h"
#include "fold/native/perf_records.h"
#include "fold/readers/perf_data/header.h"
#include "fold/readers/perf_data/rounds.h"
#include "fold/readers/perf_data/stream.h"
#include "fold/support/perf_events.h"

#define SWAPPED_MAGIC "2ELIFREP"
#define UNWANTED ((ColumnId)UINT32_MAX)

typedef struct {
	Input *in;
	const ReadOptions *options;
	Tracker *tracker;
	RecordingHeader header;
	PerfFile *file; /* NULL for a pipe */
	Rounds rounds;
	GArray *columns;     /* for each event that has been looked at */
	GPtrArray *wanted;   /* the names of the events that have a column */
	GPtrArray *unwanted; /* and of the first few others */
} Recording;

static ColumnId choose_column(Recording *recording, const RecordedEvent *event)
{
	const char *filter = recording->options->event_filter;
	g_autofree char *name = span_dup(perf_event_name(span_of(event->name)));
	bool is_software = event->attr.type == PERF_TYPE_SOFTWARE;
	bool is_clock = is_software && event->attr.config <= PERF_COUNT_SW_TASK_CLOCK;

	/* perf adds a dummy event, which takes no samples, to hear of mappings and names. */
	if (is_software && event->attr.config == PERF_COUNT_SW_DUMMY)
		return UNWANTED;
	if ((filter && !perf_event_matches(span_of(name), filter)) ||
	    recording->wanted->len == PERF_MOST_EVENTS) {
		perf_events_note(recording->unwanted, span_of(name));
		return UNWANTED;
	}
	/* All that one filter matches add up. */
	if (!filter || recording->wanted->len == 0)
		perf_events_note(recording->wanted, span_of(name));

	const char *column = filter ? recording->wanted->pdata[0] : name;
	return tracker_add_column(recording->tracker, column, is_clock ? UNIT_NANOSECONDS : column);
}

/* A pipe names its events after it has listed them, so columns wait for the first sample. */
static void choose_columns(Recording *recording)
{
	const GPtrArray *events = recording->header.events;

	while (recording->columns->len < events->len) {
		ColumnId column = choose_column(recording, events->pdata[recording->columns->len]);

		g_array_append_val(recording->columns, column);
	}
}

static bool feed_record(Span record, uint64_t position, void *context)
{
	Recording *recording = context;
	const RecordedEvent *event = recording_header_event_of(&recording->header, record);
	const StackSource *stored =
		recording->file ? perf_file_stack(recording->file, record, position) : NULL;
	ColumnId column = 0;

	input_set_position(recording->in, position);
	if (event && perf_record_header(record).type == PERF_RECORD_SAMPLE) {
		choose_columns(recording);
		column = g_array_index(recording->columns, ColumnId, event->index);
	}
	return event && (column == UNWANTED || perf_record_feed(recording->tracker, &event->attr,
								column, record, stored));
}

static bool take_record(Recording *recording, Span record, uint64_t position)
{
	uint32_t type = perf_record_header(record).type;

	if (type == PERF_OWN_FINISHED_ROUND)
		return rounds_mark(&recording->rounds);
	if (type >= PERF_OWN_FIRST)
		return recording_header_read_record(&recording->header, record);

	const RecordedEvent *event = recording_header_event_of(&recording->header, record);
	return event && rounds_add(&recording->rounds, record,
				   perf_record_time(&event->attr, record), position);
}

static bool read_records(Recording *recording, uint64_t start, uint64_t end, GError **error)
{
	g_autoptr(PerfStream) stream = perf_stream_new(recording->in, recording->file, start, end);
	Span record;

	do {
		bool read = perf_stream_next(stream, &record, error);
		uint64_t position = perf_stream_position(stream);

		input_set_position(recording->in, position);
		if (!read)
			return false;
		if (!(record.length ? take_record(recording, record, position)
				    : rounds_finish(&recording->rounds)))
			return error_set(error, ERROR_INPUT, "a record is malformed; " PERF_REMEDY);
	} while (record.length);
	input_set_position(recording->in, 0);
	return true;
}

static bool read_file(Recording *recording, const char *path, GError **error)
{
	const RecordingHeader *header = &recording->header;

	input_set_position(recording->in, 0);
	if (!recording_header_read_file(&recording->header, path, error))
		return false;

	recording->file = perf_file_open(path, header, error);
	return recording->file && read_records(recording, header->data_offset,
					       header->data_offset + header->data_size, error);
}

static bool copy_input(Input *in, const char *path, GError **error)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	bool written = fd >= 0;

	for (Span block; written && (block = input_peek(in, 1)).length;) {
		written = file_write_fully(fd, block);
		input_consume(in, block.length);
	}
	if (!written)
		error_set_errno(error, "cannot copy it to %s", path);
	if (fd >= 0)
		close(fd);
	return written;
}

/* Build ids follow the samples yet are needed first, so what cannot seek is copied to disk. */
static bool read_copy(Recording *recording, GError **error)
{
	g_autoptr(ScratchDirectory) directory = scratch_directory_new(error);
	g_autofree char *path = directory ? g_build_filename(directory, "perf.data", NULL) : NULL;

	return path && copy_input(recording->in, path, error) && read_file(recording, path, error);
}

static bool read_any_layout(Recording *recording, GError **error)
{
	Span head = input_head(recording->in);
	const char *path = input_plain_path(recording->in);
	struct stat status;

	if (span_starts_with(head, SWAPPED_MAGIC))
		return error_set(error, ERROR_INPUT,
				 "this was recorded on a machine of the other byte order; fold the "
				 "output of `perf script` instead");
	if (!span_starts_with(head, PERF_MAGIC))
		return error_set(error, ERROR_INPUT,
				 "this is no perf.data file: it does not start with " PERF_MAGIC);
	if (path && stat(path, &status) == 0)
		tracker_origin(recording->tracker)->time_ns = modified_ns(&status);
	if (words_get(head, 1) == PERF_PIPE_HEADER_BYTES)
		return read_records(recording, PERF_PIPE_HEADER_BYTES, PERF_STREAM_UNTIL_END,
				    error);
	return path ? read_file(recording, path, error) : read_copy(recording, error);
}

static bool finish(Recording *recording, Profile *profile, GError **error)
{
	choose_columns(recording);
	if (recording->wanted->len == 0 && recording->unwanted->len)
		return perf_events_refuse(recording->options->event_filter, recording->unwanted,
					  error);
	if (!tracker_finish(recording->tracker, profile, error))
		return false;
	if (recording->wanted->len)
		perf_events_warn(recording->in, recording->wanted,
				 profile_main_column(profile)->name);
	return true;
}

static bool read_perf_data(Input *in, const ReadOptions *options, Profile *profile, GError **error)
{
	g_autoptr(Tracker) tracker = tracker_new(options, false, input_reporter(in));
	g_autoptr(GArray) columns = g_array_new(false, false, sizeof(ColumnId));
	g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) unwanted = g_ptr_array_new_with_free_func(g_free);
	Recording recording = { .in = in,
				.options = options,
				.tracker = tracker,
				.columns = columns,
				.wanted = wanted,
				.unwanted = unwanted };

	recording_header_init(&recording.header, tracker_origin(tracker));
	rounds_init(&recording.rounds, feed_record, &recording);

	bool read = read_any_layout(&recording, error) && finish(&recording, profile, error);
	rounds_clear(&recording.rounds);
	perf_file_free(recording.file);
	recording_header_clear(&recording.header);
	return read;
}

static Confidence sniff_perf_data(Span head)
{
	/* The header's size follows, which rules out text that happens to start with the magic. */
	bool has_magic =
		span_starts_with(head, PERF_MAGIC) || span_starts_with(head, SWAPPED_MAGIC);

	return has_magic && (head.length <= 10 || head.data[10] == '\0') ? CONFIDENCE_CERTAIN
									 : CONFIDENCE_NONE;
}

const ProfileReader perf_data_reader = {
	.name = "perf-data",
	.binary = true,
	.sniff = sniff_perf_data,
	.read = read_perf_data,
};
