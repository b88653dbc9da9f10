#include "fold/readers/perf_data/stream.h"

#include <zstd.h>

#include "core/base/limits.h"
#include "fold/native/bytes.h"
#include "fold/native/perf_records.h"
#include "fold/readers/perf_data/header.h"

#define HEADER_BYTES sizeof(struct perf_event_header)
/* Room for the largest record several times over. */
#define WINDOW_BYTES ((size_t)256 << 10)

struct perf_stream {
	Input *in;
	PerfFile *file;
	uint64_t next, end; /* offsets in the input */
	uint64_t position;
	/* All packed records make one zstd stream, so an inner record may span several. */
	ZSTD_DStream *zstd;
	ZSTD_inBuffer packed;
	bool zstd_has_more;
	char *window;
	Span unpacked; /* in `window`, and not yet returned */
	uint64_t unpacked_bytes;
};

PerfStream *perf_stream_new(Input *in, PerfFile *file, uint64_t start, uint64_t end)
{
	PerfStream *stream = g_new(PerfStream, 1);

	*stream = (PerfStream){
		.in = in, .file = file, .next = start, .end = end, .unpacked = SPAN("")
	};
	return stream;
}

void perf_stream_free(PerfStream *stream)
{
	if (!stream)
		return;
	ZSTD_freeDStream(stream->zstd);
	g_free(stream->window);
	g_free(stream);
}

uint64_t perf_stream_position(const PerfStream *stream)
{
	return stream->position;
}

static bool refuse_cut_off(GError **error)
{
	return error_set(error, ERROR_INPUT, "the recording is cut off; " PERF_REMEDY);
}

static bool refuse_size(GError **error)
{
	return error_set(error, ERROR_INPUT, "a record has an impossible size; " PERF_REMEDY);
}

static bool skip_to(Input *in, uint64_t offset)
{
	while (input_offset(in) < offset) {
		size_t buffered = input_peek(in, 1).length;

		if (buffered == 0)
			return false;
		input_consume(in, MIN(buffered, offset - input_offset(in)));
	}
	return true;
}

/* Two kinds of record are followed by data that their size leaves out. */
static uint64_t trailer_bytes(Span record)
{
	Cursor body = { .rest = span_after(record, HEADER_BYTES) };
	uint32_t type = perf_record_header(record).type;

	if (type == PERF_OWN_TRACING_DATA)
		return cursor_u32(&body);
	return type == PERF_OWN_AUXTRACE ? cursor_u64(&body) : 0;
}

/* Empty if the input ends in it. */
static Span take_record(PerfStream *stream, size_t size)
{
	if (stream->file)
		return perf_file_record(stream->file, stream->next, size);

	Span record = span_first(input_peek(stream->in, size), size);
	return record.length == size ? record : SPAN("");
}

static bool next_in_file(PerfStream *stream, Span *record, GError **error)
{
	uint64_t room = stream->end - stream->next;

	*record = SPAN("");
	stream->position = stream->next;
	if (!stream->file && !skip_to(stream->in, stream->next))
		return refuse_cut_off(error);

	Span head = stream->file ? perf_file_peek(stream->file, stream->next, HEADER_BYTES)
				 : input_peek(stream->in, HEADER_BYTES);
	if (room == 0 || (head.length == 0 && stream->end == PERF_STREAM_UNTIL_END))
		return stream->unpacked.length == 0 || refuse_cut_off(error);
	if (head.length < HEADER_BYTES)
		return refuse_cut_off(error);

	size_t size = perf_record_header(head).size;
	if (size < HEADER_BYTES || size > room)
		return refuse_size(error);
	*record = take_record(stream, size);
	if (record->length == 0)
		return refuse_cut_off(error);
	if (trailer_bytes(*record) > room - size)
		return refuse_size(error);
	stream->next += size + trailer_bytes(*record);
	return true;
}

static bool start_unpacking(PerfStream *stream, Span record, GError **error)
{
	Cursor body = { .rest = span_after(record, HEADER_BYTES) };
	bool is_padded = perf_record_header(record).type == PERF_OWN_COMPRESSED2;
	Span packed = is_padded ? cursor_take(&body, cursor_u64(&body), 1) : body.rest;

	if (!stream->zstd) {
		stream->zstd = ZSTD_createDStream();
		stream->window = g_malloc(WINDOW_BYTES);
	}
	if (!stream->zstd)
		g_error("out of memory");
	stream->packed = (ZSTD_inBuffer){ packed.data, packed.length, 0 };
	stream->zstd_has_more = true;
	return !body.overrun || refuse_size(error);
}

static bool unpack_more(PerfStream *stream, GError **error)
{
	ZSTD_outBuffer out = { stream->window, WINDOW_BYTES, stream->unpacked.length };

	memmove(stream->window, stream->unpacked.data, stream->unpacked.length);

	size_t status = ZSTD_decompressStream(stream->zstd, &out, &stream->packed);
	if (ZSTD_isError(status))
		return error_set(error, ERROR_INPUT, "the zstd data is damaged (%s); " PERF_REMEDY,
				 ZSTD_getErrorName(status));
	stream->unpacked_bytes += out.pos - stream->unpacked.length;
	stream->unpacked = (Span){ stream->window, out.pos };
	stream->zstd_has_more = stream->packed.pos < stream->packed.size || out.pos == out.size;
	return stream->unpacked_bytes <= LIMIT_UNPACKED_BYTES ||
	       error_set(error, ERROR_INPUT,
			 "it unpacks to more than the limit of %d GiB; record a shorter run",
			 (int)(LIMIT_UNPACKED_BYTES >> 30));
}

bool perf_stream_next(PerfStream *stream, Span *record, GError **error)
{
	for (;;) {
		size_t size = perf_record_header(stream->unpacked).size;

		if (stream->unpacked.length >= MAX(size, HEADER_BYTES)) {
			*record = span_first(stream->unpacked, size);
			stream->unpacked = span_after(stream->unpacked, size);
			return size >= HEADER_BYTES || refuse_size(error);
		}
		if (stream->zstd_has_more) {
			if (!unpack_more(stream, error))
				return false;
			continue;
		}
		if (!next_in_file(stream, record, error))
			return false;

		uint32_t type = perf_record_header(*record).type;
		if (type != PERF_OWN_COMPRESSED && type != PERF_OWN_COMPRESSED2)
			return true;
		if (!start_unpacking(stream, *record, error))
			return false;
	}
}
