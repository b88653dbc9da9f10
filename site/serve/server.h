/* Serves one directory over HTTP, to this machine only. */
#pragma once

#include "core/base/error.h"
#include "core/base/reporter.h"

/*
 * A socket that listens on 127.0.0.1, or -1. `*port` may be 0 for any, and becomes the port taken.
 */
int server_listen(int *port, GError **error);

/* Answers requests until an interrupt, then closes `listener`. Call interrupt_catch() first. */
bool server_run(int listener, const char *directory, const Reporter *reporter, GError **error);
