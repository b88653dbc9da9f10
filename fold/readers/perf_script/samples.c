#include "fold/readers/perf_script/samples.h"

#include <inttypes.h>

#include "core/base/text.h"
#include "core/model/unit.h"
#include "fold/support/perf_events.h"
#include "fold/support/stacks.h"

typedef struct {
	char *name;
	bool has_period;
	ColumnId column;
} Event;

struct perf_samples {
	const ReadOptions *options;
	Profile *profile;
	Event events[PERF_MOST_EVENTS];
	size_t event_count;
	GPtrArray *unwanted_events;
	ColumnId count_column;

	GString *thread_name;
	GString *last_thread_name;
	NodeId last_thread;

	uint64_t sample_count, unnamed_count, lost_count, stackless_count;
};

PerfSamples *perf_samples_new(Profile *profile, const ReadOptions *options)
{
	PerfSamples *samples = g_new(PerfSamples, 1);

	*samples = (PerfSamples){
		.options = options,
		.profile = profile,
		.unwanted_events = g_ptr_array_new_with_free_func(g_free),
		.thread_name = g_string_new(NULL),
		.last_thread_name = g_string_new(NULL),
	};
	return samples;
}

void perf_samples_free(PerfSamples *samples)
{
	for (size_t i = 0; i < samples->event_count; i++)
		g_free(samples->events[i].name);
	g_ptr_array_unref(samples->unwanted_events);
	g_string_free(samples->thread_name, true);
	g_string_free(samples->last_thread_name, true);
	g_free(samples);
}

static ColumnId add_event_column(PerfSamples *samples, const Event *event)
{
	const char *name = event->name;
	bool is_clock = g_str_equal(name, "cpu-clock") || g_str_equal(name, "task-clock");

	if (!event->has_period)
		return profile_add_column(samples->profile, samples->event_count ? name : "samples",
					  UNIT_SAMPLES);
	return profile_add_column(samples->profile, *name ? name : "period",
				  is_clock ? UNIT_NANOSECONDS : name);
}

/* Finds the event that a sample counts towards. False if it is not wanted. */
static bool find_event(PerfSamples *samples, const PerfHeader *header, size_t *index)
{
	const char *filter = samples->options->event_filter;

	for (*index = 0; *index < samples->event_count; ++*index)
		if (span_is(header->event, samples->events[*index].name))
			return true;
	if ((filter && !perf_event_matches(header->event, filter)) ||
	    samples->event_count == PERF_MOST_EVENTS) {
		perf_events_note(samples->unwanted_events, header->event);
		return false;
	}
	if (filter && samples->event_count) {
		*index = 0;
		return true;
	}

	Event *event = &samples->events[*index];
	event->name = span_dup(header->event);
	event->has_period = header->period.length > 0;
	event->column = add_event_column(samples, event);
	if (samples->event_count++ == 0)
		samples->count_column =
			profile_add_column(samples->profile, "samples", UNIT_SAMPLES);
	return true;
}

static void append_id(GString *name, char separator, Span id)
{
	g_string_append_c(name, separator);
	g_string_append_len(name, id.length ? id.data : "?", (gssize)MAX(id.length, 1));
}

static NodeId thread_of(PerfSamples *samples, const PerfHeader *header)
{
	const ReadOptions *options = samples->options;
	Span given = header->comm;

	if (given.length == 0)
		return PROFILE_ROOT;
	if (options->pid || options->tid) {
		GString *name = g_string_truncate(samples->thread_name, 0);

		span_append(name, given);
		append_id(name, '-', header->pid);
		if (options->tid)
			append_id(name, '/', header->tid);
		given = span_of_string(name);
	}
	if (span_equal(given, span_of_string(samples->last_thread_name)))
		return samples->last_thread;
	span_assign(samples->last_thread_name, given);

	GString *name = g_string_truncate(samples->thread_name, 0);
	g_string_append_len(name, samples->last_thread_name->str, (gssize)given.length);
	g_strdelimit(name->str, " ", '_');

	samples->last_thread =
		stack_descend_thread(samples->profile, PROFILE_ROOT, span_of_string(name));
	return samples->last_thread;
}

static void count_lost(PerfSamples *samples, const PerfHeader *header)
{
	Span rest = header->rest, word;
	uint64_t count;

	if (span_starts_with(header->event, "PERF_RECORD_LOST") && span_last_word(&rest, &word) &&
	    span_to_u64(word, &count))
		samples->lost_count += count;
}

bool perf_samples_begin(PerfSamples *samples, const PerfHeader *header, PerfSample *sample,
			GError **error)
{
	*sample = (PerfSample){ .period = 1 };
	if (span_starts_with(header->event, "PERF_RECORD_")) {
		count_lost(samples, header);
		return true;
	}
	if (!find_event(samples, header, &sample->event))
		return true;
	if (header->period.length &&
	    samples->events[sample->event].column != samples->count_column &&
	    !span_to_i64(header->period, &sample->period))
		return error_set(error, ERROR_INPUT, "the period is more than 2^63 - 1");
	sample->wanted = true;
	sample->thread = thread_of(samples, header);
	return true;
}

bool perf_samples_add(PerfSamples *samples, const PerfSample *sample, NodeId leaf,
		      bool leaf_is_unnamed, GError **error)
{
	ColumnId column = samples->events[sample->event].column;

	if (leaf == sample->thread) {
		samples->stackless_count++;
		return profile_check(samples->profile, error);
	}
	if (!profile_add_count(samples->profile, leaf, column, sample->period, error))
		return false;
	if (sample->event > 0)
		return true;
	samples->sample_count++;
	samples->unnamed_count += leaf_is_unnamed;
	return column == samples->count_column ||
	       profile_add_count(samples->profile, leaf, samples->count_column, 1, error);
}

/* The order in which events first appear decides their columns, and which one is counted. */
bool perf_samples_join(PerfSamples *samples, const PerfSamples *later)
{
	if (later->event_count > samples->event_count)
		return false;
	for (size_t i = 0; i < later->event_count; i++)
		if (!g_str_equal(later->events[i].name, samples->events[i].name) ||
		    later->events[i].has_period != samples->events[i].has_period)
			return false;
	for (guint i = 0; i < later->unwanted_events->len; i++)
		perf_events_note(samples->unwanted_events,
				 span_of(later->unwanted_events->pdata[i]));
	samples->sample_count += later->sample_count;
	samples->unnamed_count += later->unnamed_count;
	samples->lost_count += later->lost_count;
	samples->stackless_count += later->stackless_count;
	return true;
}

bool perf_samples_finish(const PerfSamples *samples, Input *in, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	Quality quality = QUALITY_UNKNOWN;
	double seen = (double)samples->sample_count;

	if (samples->event_count == 0 && samples->options->event_filter &&
	    samples->unwanted_events->len) {
		input_set_position(in, 0);
		return perf_events_refuse(samples->options->event_filter, samples->unwanted_events,
					  error);
	}
	for (size_t i = 0; i < samples->event_count; i++)
		g_ptr_array_add(names, samples->events[i].name);
	perf_events_warn(in, names, samples->events[0].name);
	if (samples->stackless_count)
		input_warn(in, "skipped %" PRIu64 " sample%s without a stack",
			   samples->stackless_count, text_plural(samples->stackless_count));
	if (samples->sample_count)
		quality.unnamed = (double)samples->unnamed_count / seen;
	if (samples->lost_count)
		quality.lost = (double)samples->lost_count / ((double)samples->lost_count + seen);
	profile_set_quality(samples->profile, quality);
	return true;
}
