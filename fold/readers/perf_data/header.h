/*
 * What a perf.data file says about its events and its machine. A file keeps that in sections, and a
 * pipe in records; see tools/perf/Documentation/perf.data-file-format.txt in Linux.
 */
#pragma once

#include <linux/perf_event.h>

#include "core/base/error.h"
#include "fold/native/origin.h"

#define PERF_MAGIC "PERFILE2"
#define PERF_PIPE_HEADER_BYTES 16
#define PERF_REMEDY "copy the file again, or record again and let perf finish"

/* The records that perf adds to the kernel's. */
enum {
	PERF_OWN_ATTR = 64,
	PERF_OWN_TRACING_DATA = 66,
	PERF_OWN_BUILD_ID = 67,
	PERF_OWN_FINISHED_ROUND = 68,
	PERF_OWN_AUXTRACE = 71,
	PERF_OWN_EVENT_UPDATE = 78,
	PERF_OWN_FEATURE = 80,
	PERF_OWN_COMPRESSED = 81,
	PERF_OWN_COMPRESSED2 = 83,
	PERF_OWN_FIRST = PERF_OWN_ATTR,
};

typedef struct {
	struct perf_event_attr attr;
	char *name; /* as perf prints it, modifiers included */
	guint index;
} RecordedEvent;

typedef struct {
	GPtrArray *events;
	GHashTable *event_of_id;
	Origin *origin; /* borrowed, and filled in */
	uint64_t data_offset, data_size;
} RecordingHeader;

void recording_header_init(RecordingHeader *header, Origin *origin);
void recording_header_clear(RecordingHeader *header);

/* Reads all but the data of a file that was not written as a pipe. */
bool recording_header_read_file(RecordingHeader *header, const char *path, GError **error);
/*
 * Takes in one of perf's own records, ignoring those that say nothing of use. False if malformed.
 */
bool recording_header_read_record(RecordingHeader *header, Span record);

/* The event that a kernel record belongs to, or NULL. */
const RecordedEvent *recording_header_event_of(const RecordingHeader *header, Span record);
