/* Monotonic time in nanoseconds, and deadlines in it. */
#pragma once

#include <glib.h>
#include <poll.h>
#include <stdint.h>
#include <time.h>

#include "core/base/clock.h"

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)
#define DEADLINE_NEVER INT64_MAX

static inline int64_t monotonic_now_ns(void)
{
	return clock_read_ns(CLOCK_MONOTONIC);
}

/* That many seconds from now. Zero, or more than thirty years, is never. */
static inline int64_t deadline_after(double seconds)
{
	return seconds > 0 && seconds < 1e9 ? monotonic_now_ns() + (int64_t)(seconds * 1e9)
					    : DEADLINE_NEVER;
}

/* poll(), until a deadline at the latest. */
static inline int deadline_poll(struct pollfd *ends, size_t count, int64_t deadline_ns)
{
	int64_t left_ns = deadline_ns - monotonic_now_ns();

	left_ns = MAX(left_ns, 0);
	return ppoll(ends, count,
		     &(struct timespec){ left_ns / NS_PER_SECOND, left_ns % NS_PER_SECOND }, NULL);
}
