#include "fold/readers/perf_data/file.h"

#include <fcntl.h>
#include <unistd.h>

#include "fold/native/bytes.h"
#include "fold/native/perf_records.h"

#define WORD sizeof(uint64_t)
/* A record's size has 16 bits. */
#define LARGEST_RECORD ((size_t)1 << 16)
/* What precedes the stack in a sample: usually, and with the longest call chain. */
#define USUAL_HEAD_BYTES ((size_t)512)
#define LONG_HEAD_BYTES ((size_t)2048)
/* Skipping less than this saves less than the two reads cost. */
#define WORTH_SKIPPING_BYTES ((size_t)6 << 10)

struct perf_file {
	int fd;
	const RecordingHeader *header;
	uint64_t window_offset;
	size_t window_length;
	size_t read_ahead;
	char window[2 * LARGEST_RECORD];
	/* A stub is a sample up to its stack, and then how many bytes of that are used. */
	char stub[LONG_HEAD_BYTES + WORD];
	StackSource stored;
	uint64_t stack_offset;
	char stack[LARGEST_RECORD];
};

PerfFile *perf_file_open(const char *path, const RecordingHeader *header, GError **error)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0) {
		error_set_errno(error, "cannot open");
		return NULL;
	}

	PerfFile *file = g_new0(PerfFile, 1);
	file->fd = fd;
	file->header = header;
	file->read_ahead = LARGEST_RECORD;
	return file;
}

void perf_file_free(PerfFile *file)
{
	if (file)
		close(file->fd);
	g_free(file);
}

static size_t read_at(const PerfFile *file, char *buffer, uint64_t offset, size_t size)
{
	ssize_t count = offset <= INT64_MAX ? pread(file->fd, buffer, size, (off_t)offset) : 0;

	return (size_t)MAX(count, 0);
}

Span perf_file_peek(PerfFile *file, uint64_t offset, size_t size)
{
	uint64_t start = offset - file->window_offset;

	if (offset < file->window_offset || start > file->window_length ||
	    size > file->window_length - start) {
		file->window_offset = offset;
		file->window_length = read_at(file, file->window, offset, size + file->read_ahead);
		start = 0;
	}
	return span_first((Span){ file->window + start, file->window_length - start }, size);
}

/* The sample at `offset` up to its stack, if that is worth skipping. Else empty. */
static Span peek_sample_head(PerfFile *file, uint64_t offset, size_t size)
{
	Span head = perf_file_peek(file, offset, MIN(size, USUAL_HEAD_BYTES));

	if (size <= WORTH_SKIPPING_BYTES || perf_record_header(head).type != PERF_RECORD_SAMPLE)
		return SPAN("");

	const RecordedEvent *event = recording_header_event_of(file->header, head);
	size_t length = event ? perf_record_stack_offset(&event->attr, head) : 0;
	if (event && length == 0) {
		head = perf_file_peek(file, offset, LONG_HEAD_BYTES);
		length = perf_record_stack_offset(&event->attr, head);
	}
	return span_first(head, length);
}

static uint64_t last_word(Span bytes)
{
	return bytes.length >= WORD ? words_get(span_after(bytes, bytes.length - WORD), 0) : 0;
}

/*
 * A sample is a head that ends in the stack's room, that room, then a tail that starts with its
 * use.
 */
static Span make_stub(PerfFile *file, Span head, uint64_t offset, size_t size)
{
	size_t room = (size_t)last_word(head), tail_length = size - head.length - room;

	memcpy(file->stub, head.data, head.length);
	/* So that one read brings this tail and the next sample's head. */
	file->read_ahead = USUAL_HEAD_BYTES;

	Span tail = perf_file_peek(file, offset + head.length + room, tail_length);
	uint64_t used = MIN(words_get(tail, 0), room);

	memcpy(file->stub + head.length, &used, WORD);
	return tail.length == tail_length ? (Span){ file->stub, head.length + WORD } : SPAN("");
}

Span perf_file_record(PerfFile *file, uint64_t offset, size_t size)
{
	Span head = peek_sample_head(file, offset, size);
	uint64_t room = last_word(head);

	if (room >= WORTH_SKIPPING_BYTES && room <= size - head.length - WORD)
		return make_stub(file, head, offset, size);

	file->read_ahead = LARGEST_RECORD;

	Span record = perf_file_peek(file, offset, size);
	return record.length == size ? record : SPAN("");
}

static Span fetch_stack(void *context, size_t had, size_t length)
{
	PerfFile *file = context;

	return (Span){ file->stack, had + read_at(file, file->stack + had, file->stack_offset + had,
						  length - had) };
}

const StackSource *perf_file_stack(PerfFile *file, Span record, uint64_t offset)
{
	if (record.length == perf_record_header(record).size)
		return NULL;
	file->stack_offset = offset + record.length - WORD;
	file->stored = (StackSource){ (size_t)last_word(record), fetch_stack, file };
	return &file->stored;
}
