/* Reads the history that github-action-benchmark keeps in data.js, or in a JSON file. */
#pragma once

#include "core/base/input.h"
#include "core/model/outcome.h"
#include "core/model/revision.h"

#define BENCHMARK_DATA_FORMAT "github-action-benchmark"

/* What was measured once at one revision. It owns every field. */
typedef struct {
	Revision *revision;
	int64_t time_ms;
	GPtrArray *outcomes;
} PastJob;

/* Whether `path` is a regular file of this kind. */
bool benchmark_data_detect(const char *path);

/*
 * An array of at least one PastJob. An entry that lacks its commit or value is skipped with a
 * warning.
 */
GPtrArray *benchmark_data_read(const char *path, const Reporter *reporter, GError **error);
