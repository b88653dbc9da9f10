/* What `doctor` has found out about one thing. */
#pragma once

#include "core/base/output.h"

typedef enum {
	HEALTH_GOOD,
	HEALTH_LIMITED,
	HEALTH_MISSING,
} Health;

/* Writes one line: what was found and, unless it is good, the fix. */
void diagnose(Output *out, Health health, const char *subject, const char *format, ...)
	G_GNUC_PRINTF(4, 5);
