/*
 * The types that one chunk of a JFR file describes. Their ids and fields differ between JDKs and
 * profilers, so nothing about a record's layout is assumed.
 */
#pragma once

#include "fold/readers/jfr/cursor.h"

typedef enum {
	JFR_STRUCTURE,
	JFR_NUMBER,
	JFR_BYTE,
	JFR_FLOAT,
	JFR_DOUBLE,
	JFR_STRING,
} JfrEncoding;

typedef struct jfr_type JfrType;

typedef struct {
	const char *name;
	uint64_t type_id;
	const JfrType *type;
	bool pooled; /* the value is a key into its type's constant pool */
	bool array;
} JfrField;

struct jfr_type {
	uint64_t id;
	const char *name;
	JfrEncoding encoding;
	GArray *fields;
};

typedef struct jfr_metadata JfrMetadata;

/* Reads a metadata event from just after its size and type. NULL if it is damaged. */
JfrMetadata *jfr_metadata_new(JfrCursor *cursor);
void jfr_metadata_free(JfrMetadata *metadata);

/* Both give NULL if there is no such type. */
const JfrType *jfr_metadata_type(const JfrMetadata *metadata, uint64_t id);
const JfrType *jfr_metadata_find(const JfrMetadata *metadata, const char *name);

/* Moves `cursor` past the value of one field. */
void jfr_field_skip(const JfrField *field, JfrCursor *cursor);
/* Moves `cursor` past one value of `type`. */
void jfr_type_skip(const JfrType *type, JfrCursor *cursor);
