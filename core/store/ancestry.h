/* Joins measured commits into one line of history, where others lie between them. */
#pragma once

#include "core/store/store.h"

/* Stores the first parents of those unmeasured commits, as the checkout at `top` has them. */
bool ancestry_link(const char *top, Store *store, int64_t time_ms, GError **error);
