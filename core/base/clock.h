/*
 * Moments are milliseconds since 1970, and are always shown in UTC, so that output is the same
 * everywhere.
 */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <time.h>

#define CLOCK_DATE "%Y-%m-%d"
#define CLOCK_MINUTE "%Y-%m-%d %H:%M UTC"
#define CLOCK_ISO "%Y-%m-%dT%H:%M:%SZ"

/* The last moment of the year 9999, beyond which GLib has no dates. */
#define CLOCK_LAST_MS INT64_C(253402300799999)

static inline int64_t clock_now_ms(void)
{
	return g_get_real_time() / 1000;
}

static inline int64_t timespec_ns(struct timespec time)
{
	return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static inline int64_t clock_read_ns(clockid_t clock)
{
	struct timespec now = { 0 };

	clock_gettime(clock, &now);
	return timespec_ns(now);
}

static inline char *clock_format(int64_t time_ms, const char *format)
{
	g_autoptr(GDateTime) moment =
		g_date_time_new_from_unix_utc(CLAMP(time_ms, 0, CLOCK_LAST_MS) / 1000);

	return g_date_time_format(moment, format);
}
