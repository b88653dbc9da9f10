/* The "events:" and "event:" lines of a callgrind file, which say what its costs count. */
#pragma once

#include "core/model/profile.h"

typedef struct callgrind_events CallgrindEvents;

/* Each event becomes a column of `profile`, which must have no others. */
CallgrindEvents *callgrind_events_new(Profile *profile);
void callgrind_events_free(CallgrindEvents *events);

/* Takes the value of an "events:" line, which holds until the next. */
void callgrind_events_list(CallgrindEvents *events, Span names);
/* Takes the value of an "event:" line: "Ir : Instruction Fetches" or "Sum = Ir + 10 Bm". */
void callgrind_events_define(CallgrindEvents *events, Span definition);

/* Makes the columns for the lines taken so far, in whichever order they came. */
bool callgrind_events_settle(CallgrindEvents *events, GError **error);
/* How many events were listed when they were last settled. */
uint32_t callgrind_events_count(const CallgrindEvents *events);

/* Fills `costs`, by column, from the first `count` numbers of a cost line. False on overflow. */
bool callgrind_events_convert(const CallgrindEvents *events, const int64_t *numbers, uint32_t count,
			      int64_t *costs);
