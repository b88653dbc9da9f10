/* A buffer over a source of bytes. Sources stack: a file, then gzip, then UTF-16. */
#pragma once

#include "core/base/error.h"
#include "core/base/span.h"

typedef struct {
	/* Fills at most `size` bytes and returns how many: 0 at the end, -1 on failure. */
	gssize (*read)(void *state, char *buffer, size_t size, GError **error);
	GDestroyNotify free;
} StreamSource;

/* The fields are visible so that the hot loops inline; use the functions. */
typedef struct {
	char *buffer;
	size_t capacity;
	size_t start, end; /* the bytes read but not yet consumed */
	uint64_t dropped;  /* how many bytes came before `buffer` */
	bool finished;
	GError *failure; /* why the source ended early, if it did */
	const StreamSource *source;
	void *state;
} Stream;

Stream *stream_new_take(const StreamSource *source, void *state);
/*
 * These borrow `fd` or `bytes` for the life of the stream. A range leaves the file's offset alone.
 */
Stream *stream_new_from_fd(int fd);
Stream *stream_new_from_range(int fd, uint64_t start, uint64_t end);
Stream *stream_new_from_memory(Span bytes);
void stream_free(Stream *stream);

/* Reads more, which may move the buffer. False when no more will come. */
bool stream_fill(Stream *stream);

/* What is buffered, after trying to make that `wanted` bytes. Valid until the next fill. */
static inline Span stream_peek(Stream *stream, size_t wanted)
{
	while (stream->end - stream->start < wanted && stream_fill(stream)) {
	}
	return (Span){ stream->buffer + stream->start, stream->end - stream->start };
}

static inline void stream_consume(Stream *stream, size_t count)
{
	stream->start += count;
}

/* For a source whose `inner` stream ran dry: 0, or -1 with the inner stream's failure. */
gssize stream_pass_end(const Stream *inner, GError **error);
