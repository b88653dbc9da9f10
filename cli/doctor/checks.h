/* What this machine can record, and how steady its timings are. No check changes a setting. */
#pragma once

#include "cli/doctor/diagnosis.h"
#include "core/base/reporter.h"

/* Tries each of our own ways of sampling. */
void check_sampling(Output *out);
/* Looks for each profiler that has a driver. */
void check_profilers(Output *out);
/* Draws a picture, and looks for the programs that publishing runs. */
void check_tools(Output *out);
/* Times a fixed piece of work again and again, for about half a second. */
void check_noise(Output *out);

/*
 * The smallest change that a comparison would detect. Times `command`, or the fixed work if that is
 * empty, `runs` times after a warm-up.
 */
bool noise_report_write(Output *out, const char *const *command, int runs, const Reporter *reporter,
			GError **error);
