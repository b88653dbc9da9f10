/* Our own sampler: it follows running processes from a thread of its own, and builds a profile. */
#pragma once

#include <sys/types.h>

#include "core/base/reporter.h"
#include "core/model/measurement.h"
#include "core/model/profile.h"
#include "fold/native/tracker.h"

/* A prime, so that sampling does not fall in step with the program's own timers. */
#define SAMPLER_CPU_HZ 997
/* Lower, since every thread is sampled at every tick, asleep or not. */
#define SAMPLER_WALL_HZ 199
/* Lower, since the thread stands still while its frames are read. */
#define SAMPLER_INTERPRETER_HZ 293
#define SAMPLER_MAX_HZ 100000
/* A sample takes this much of a ring however short its stack, so more would lose samples sooner. */
#define SAMPLER_SNAPSHOT_BYTES 32768
/* The kernel's limit: a record's size has 16 bits, and is a multiple of 8. */
#define SAMPLER_MAX_SNAPSHOT_BYTES 65528
/* Page faults come in bursts, of which a ring must hold the whole. */
#define SAMPLER_FAULT_SNAPSHOT_BYTES 8192

typedef struct {
	bool ptrace; /* instead of perf events, for which it also stands in where denied */
	bool wall;   /* counts time off the CPU too, which takes ptrace */
	uint32_t snapshot_bytes; /* of a stack, that perf events copy; 0 to go by frame pointers */
	bool keeps_order;	 /* see profile_keep_order() */
	int fault_period; /* unless 0, every so many page faults are sampled instead of time */
	int frequency_hz; /* 0 for the default */
	InterpreterView interpreter;
} SamplerOptions;

/* The name of a sampler's profile, and of its column of time. */
static inline const char *sampler_event_name(bool wall)
{
	return wall ? METRIC_WALL : METRIC_CPU;
}

typedef struct sampler Sampler;

Sampler *sampler_new(const SamplerOptions *options, const Reporter *reporter);
void sampler_free(Sampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sampler, sampler_free)

/* As tracker_watch(). The watcher is called on the sampler's thread. */
void sampler_watch(Sampler *sampler, ProcessWatcher watcher, void *context);

/*
 * Follows a process with its threads and descendants until sampler_stop(). One that is `held` is
 * about to exec, and is sampled from then on. A sampler may be started again, and adds up.
 */
bool sampler_start(Sampler *sampler, pid_t pid, bool held, GError **error);
/* Lets the processes go. They run on undisturbed, as they also do if flamedex dies. */
void sampler_stop(Sampler *sampler);

/* Whether ptrace is in use, be it by choice or by need. */
bool sampler_uses_ptrace(const Sampler *sampler);

/* The profile, which may hold no sample. `cpu_ns` is what the processes really used. */
Profile *sampler_finish(Sampler *sampler, int64_t cpu_ns, GError **error);
