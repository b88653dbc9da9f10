/*
 * A JFR file is a run of chunks, each complete in itself: a header, then records. One record
 * describes the types, some hold pools of constants, and the rest are events.
 */
#pragma once

#include "core/base/input.h"
#include "fold/readers/jfr/metadata.h"

#define JFR_MAGIC SPAN("FLR\0")

typedef struct jfr_chunk JfrChunk;

/* A value that is not decoded yet. `type` is NULL if it is absent, and so is all that it holds. */
typedef struct {
	const JfrType *type;
	Span bytes; /* from its start; they may run on past its end */
} JfrValue;

typedef struct {
	const JfrField *field;
	JfrCursor cursor;
	size_t left;
} JfrArray;

/* Consumes the next chunk of `in`. The chunk is valid until `in` is next read. */
JfrChunk *jfr_chunk_read(Input *in, GError **error);
void jfr_chunk_free(JfrChunk *chunk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JfrChunk, jfr_chunk_free)

/* False if the JVM was still writing it, in which case stray bytes may follow. */
bool jfr_chunk_is_finished(const JfrChunk *chunk);
/* The event type called `name`, or NULL unless the chunk has such an event. */
const JfrType *jfr_chunk_event_type(const JfrChunk *chunk, const char *name);
/* Gives each event in turn, in the file's order. `offset` starts at 0. */
bool jfr_chunk_next_event(const JfrChunk *chunk, size_t *offset, JfrValue *event);
double jfr_chunk_tick_ns(const JfrChunk *chunk);

/* A field of a structure. One that refers to a constant gives that constant. */
JfrValue jfr_member(const JfrChunk *chunk, JfrValue structure, const char *name);
/* A whole-number or boolean field, or the key of one that refers to a constant. 0 if absent. */
uint64_t jfr_number(JfrValue structure, const char *name);
/* Appends a string, or the string that a one-field wrapper such as a Symbol holds. */
void jfr_append_text(const JfrChunk *chunk, JfrValue value, GString *text);

/* An array field, which is empty if absent. */
JfrArray jfr_array(JfrValue structure, const char *name);
bool jfr_array_next(const JfrChunk *chunk, JfrArray *array, JfrValue *item);
