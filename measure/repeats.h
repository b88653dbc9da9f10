/*
 * A harness times itself by the clock, so each wait for a core adds to one of its figures. Such
 * waits come in bursts and never take time away, so the least of a few runs is close to a run
 * without any.
 */
#pragma once

#include "measure/trial.h"

bool run_waited_for_core(const RunResult *run);

/* Of each benchmark that both runs have, `kept` gets the outcome that took less time. */
void run_keep_faster(RunResult *kept, RunResult *other);
