/*
 * Units are strings. Those of time and size are understood, in any usual spelling and on either
 * side of a slash ("MB/s", "us/op"). Any other ("samples", "cycles", "") names a plain count.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define UNIT_NANOSECONDS "ns"
#define UNIT_BYTES "bytes"
#define UNIT_SAMPLES "samples"
#define UNIT_COUNT "count"

/*
 * The one spelling in which values of `unit` are stored and compared, and the factor that takes
 * them there: "µs" gives "ns" and 1000, "MiB/s" gives "bytes/s", "ops/ms" gives "ops/s".
 */
char *unit_base(const char *unit, double *factor);

/* Each takes a unit as unit_base() spells it. */
/* "ns", or "ns/op" and the like. */
bool unit_is_time(const char *unit);
/* "bytes", or "bytes/op", "bytes/s" and the like. */
bool unit_is_size(const char *unit);
/* Anything a second. */
bool unit_is_rate(const char *unit);
/* A size that is no rate. */
bool unit_is_memory(const char *unit);

/* A value for people, in the unit that suits its size: "12.3 ms", "1.50 MiB", "1,234 samples". */
char *unit_format(double value, const char *unit);

/* "1,234,567" or "0.25", in any locale. */
char *unit_format_number(double value);

/* From here on, a percentage would have four digits. */
#define CHANGE_SHOWN_AS_FACTOR 9.995

/*
 * "+5.0%" for 0.05 and "×21.0" for 20, with a typeset minus for a fall. `change` may be infinite,
 * but not NAN.
 */
char *unit_format_change(double change);
