#include "fold/support/perf_events.h"

#include "core/base/choice.h"
#include "core/base/text.h"

Span perf_event_name(Span event)
{
	Span before, after, modifiers;

	span_take_suffix(&event, ":");
	if (span_split_last(event, ':', &before, &after) &&
	    span_is_made_of(after, "ukhIGHpPSDWebR"))
		event = before;
	if (!span_split_first(event, '/', &before, &after) ||
	    !span_split_last(after, '/', &after, &modifiers))
		return event;
	/* "cpu-clock/freq=99/" has settings. A hybrid processor has "cpu_core/" and others. */
	if (span_is(before, "cpu") || span_starts_with(before, "cpu_")) {
		span_split_first(after, ',', &after, &modifiers);
		return span_find(after, "=") || after.length == 0 ? event : after;
	}
	return span_find(after, "=") ? before : event;
}

bool perf_event_matches(Span name, const char *filter)
{
	Span wanted = perf_event_name(span_of(filter)), subsystem, tracepoint;

	return span_equal(name, wanted) || (span_split_first(name, ':', &subsystem, &tracepoint) &&
					    span_equal(subsystem, wanted));
}

void perf_events_note(GPtrArray *names, Span name)
{
	for (guint i = 0; i < names->len; i++)
		if (span_is(name, names->pdata[i]))
			return;
	if (names->len < PERF_MOST_EVENTS)
		g_ptr_array_add(names, span_dup(name));
}

bool perf_events_refuse(const char *filter, const GPtrArray *names, GError **error)
{
	g_autofree char *advice = choice_advice(filter, names);

	return error_set(error, ERROR_INPUT, "there is no event '%s'; %s", filter, advice);
}

void perf_events_warn(Input *in, const GPtrArray *names, const char *shown)
{
	if (names->len < 2)
		return;

	g_autofree char *list = text_join(names, ", ");
	const char *other = names->pdata[g_str_equal(names->pdata[0], shown) ? 1 : 0];

	input_warn(in, "there are several events (%s); using %s (--event-filter %s picks another)",
		   list, shown, other);
}
