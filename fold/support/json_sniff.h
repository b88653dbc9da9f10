/* Tells JSON formats apart by where their keys stand, whatever their order. */
#pragma once

#include "core/base/span.h"

/*
 * Whether `head` starts a JSON object that has a key at one of the NULL-terminated `paths`. A path
 * is keys joined by '/', and passes through arrays: "threads/samples". The head may end anywhere.
 */
bool json_sniff_has(Span head, const char *const *paths);

/* Whether `head` is full, and ends inside the value at one of `paths`. */
bool json_sniff_ends_in(Span head, const char *const *paths);
