/* Adds the samples of `perf script` to a profile: which event each weighs, and in which thread. */
#pragma once

#include "fold/reader.h"
#include "fold/support/perf_lines.h"

typedef struct perf_samples PerfSamples;

/* What a header says of its sample. */
typedef struct {
	bool wanted;
	size_t event;
	int64_t period;
	NodeId thread;
} PerfSample;

/* Borrows both. */
PerfSamples *perf_samples_new(Profile *profile, const ReadOptions *options);
void perf_samples_free(PerfSamples *samples);

bool perf_samples_begin(PerfSamples *samples, const PerfHeader *header, PerfSample *sample,
			GError **error);
/* Adds a wanted sample. One whose `leaf` is its thread has no stack, and is only counted. */
bool perf_samples_add(PerfSamples *samples, const PerfSample *sample, NodeId leaf,
		      bool leaf_is_unnamed, GError **error);

/* As PartReader's join. */
bool perf_samples_join(PerfSamples *samples, const PerfSamples *later);

/* Sets the profile's quality, and warns of what was left out. */
bool perf_samples_finish(const PerfSamples *samples, Input *in, GError **error);
