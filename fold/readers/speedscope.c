/* speedscope's own format: https://www.speedscope.app/file-format-schema.json */
#include "fold/reader.h"
#include "fold/readers/speedscope/frames.h"
#include "fold/support/json_sniff.h"
#include "fold/support/speedscope_units.h"

typedef struct {
	JsonPull *pull;
	Profile *profile;
	SpeedscopeFrames *frames;
	/* Of the profile being read, whose unit may come last. */
	GArray *stacks, *weights;
} Speedscope;

typedef struct {
	char type;
	FrameId frame;
	Decimal time;
} Event;

/* Times can be negative, which this gives as negative digits. */
static Decimal pull_decimal(JsonPull *pull)
{
	Decimal number = { 0 };

	if (!json_pull_expect(pull, TOKEN_NUMBER))
		return number;

	Span text = json_pull_text(pull);
	bool negative = span_take_prefix(&text, "-");

	if (decimal_parse(text, &number) != DECIMAL_OK)
		json_pull_fail(pull, "a number is more than 2^63 - 1");
	if (negative)
		number.digits = -number.digits;
	return number;
}

static void pull_samples(Speedscope *file)
{
	json_pull_expect(file->pull, TOKEN_ARRAY);
	while (json_pull_next_item(file->pull) && json_pull_expect(file->pull, TOKEN_ARRAY)) {
		NodeId node = PROFILE_ROOT;

		while (json_pull_next_item(file->pull))
			node = profile_child(file->profile, node,
					     speedscope_frames_pull_index(file->frames));
		g_array_append_val(file->stacks, node);
	}
}

static void pull_weights(Speedscope *file)
{
	json_pull_expect(file->pull, TOKEN_ARRAY);
	while (json_pull_next_item(file->pull)) {
		Decimal weight = pull_decimal(file->pull);

		g_array_append_val(file->weights, weight);
	}
}

static bool pull_event(Speedscope *file, Event *event)
{
	bool timed = false;
	Span key, type;

	*event = (Event){ .frame = FRAME_NONE };
	json_pull_expect(file->pull, TOKEN_OBJECT);
	while (json_pull_next_key(file->pull, &key)) {
		if (span_is(key, "frame")) {
			event->frame = speedscope_frames_pull_index(file->frames);
		} else if (span_is(key, "at")) {
			event->time = pull_decimal(file->pull);
			timed = true;
		} else if (!span_is(key, "type")) {
			json_pull_skip(file->pull);
		} else if (json_pull_string(file->pull, &type) && type.length == 1) {
			event->type = type.data[0];
		}
	}
	return (timed && event->frame != FRAME_NONE &&
		(event->type == 'O' || event->type == 'C')) ||
	       json_pull_fail(file->pull, "an event needs a frame, a time, and the type O or C");
}

/* False if `end` is the earlier. Exact wherever 63 bits can hold both at one scale. */
static bool time_between(Decimal start, Decimal end, Decimal *gap)
{
	int64_t from, to;

	gap->scale = MAX(start.scale, end.scale);
	if (__builtin_mul_overflow(start.digits, decimal_power(gap->scale - start.scale), &from) ||
	    __builtin_mul_overflow(end.digits, decimal_power(gap->scale - end.scale), &to) ||
	    __builtin_sub_overflow(to, from, &gap->digits))
		return decimal_from_double(decimal_to_double(end) - decimal_to_double(start), gap);
	return gap->digits >= 0;
}

static void pull_events(Speedscope *file)
{
	NodeId node = PROFILE_ROOT;
	Decimal now = { 0 }, gap = { 0 };
	Event event;

	json_pull_expect(file->pull, TOKEN_ARRAY);
	for (bool first = true; json_pull_next_item(file->pull) && pull_event(file, &event);
	     first = false) {
		if (!first && !time_between(now, event.time, &gap))
			json_pull_fail(file->pull, "an event is earlier than the one before it");
		if (gap.digits) {
			g_array_append_val(file->stacks, node);
			g_array_append_val(file->weights, gap);
		}
		now = event.time;
		if (event.type == 'O')
			node = profile_child(file->profile, node, event.frame);
		else if (profile_node_frame(file->profile, node) == event.frame)
			node = profile_parent(file->profile, node);
		else
			json_pull_fail(
				file->pull,
				"an event closes a frame that is not the innermost open one");
	}
	if (node != PROFILE_ROOT)
		json_pull_fail(file->pull, "the events end while frames are open, so the trace is "
					   "incomplete; record it again");
}

static const SpeedscopeUnit *pull_unit(JsonPull *pull)
{
	Span spelling;

	json_pull_string(pull, &spelling);
	for (size_t i = 0; i < G_N_ELEMENTS(speedscope_units); i++)
		if (span_is(spelling, speedscope_units[i].spelling))
			return &speedscope_units[i];
	return &speedscope_units[0];
}

static double size_of(const char *unit)
{
	double factor;

	g_free(unit_base(unit, &factor));
	return factor;
}

static Decimal round_to_scale(Decimal number, int scale)
{
	if (number.scale <= scale || number.digits < 0)
		return number;

	int64_t step = decimal_power(number.scale - scale);
	return (Decimal){ number.digits / step + (number.digits % step * 2 >= step), scale };
}

/* Profiles that measure time in different units are summed in that of the first. */
static bool add_profile(Speedscope *file, const SpeedscopeUnit *unit, GError **error)
{
	if (file->stacks->len != file->weights->len)
		return error_set(error, ERROR_INPUT,
				 "a profile has %u samples but %u weights; " REMEDY_COPY_AGAIN,
				 file->stacks->len, file->weights->len);
	if (file->stacks->len == 0)
		return true;

	ColumnId column = profile_add_column(file->profile, unit->column, unit->unit);
	double factor = size_of(unit->unit) / size_of(profile_column(file->profile, column)->unit);

	for (guint i = 0; i < file->stacks->len; i++) {
		Decimal weight =
			round_to_scale(g_array_index(file->weights, Decimal, i), unit->scale);

		if (factor != 1 &&
		    !decimal_from_double(decimal_to_double(weight) * factor, &weight))
			return error_set(error, ERROR_INPUT, "a weight is negative or too large");
		if (!profile_add(file->profile, g_array_index(file->stacks, NodeId, i), column,
				 weight, error))
			return false;
	}
	return true;
}

static bool read_profile(Speedscope *file, GError **error)
{
	const SpeedscopeUnit *unit = &speedscope_units[0];
	Span key;

	g_array_set_size(file->stacks, 0);
	g_array_set_size(file->weights, 0);
	json_pull_expect(file->pull, TOKEN_OBJECT);
	while (json_pull_next_key(file->pull, &key)) {
		if (span_is(key, "samples"))
			pull_samples(file);
		else if (span_is(key, "weights"))
			pull_weights(file);
		else if (span_is(key, "events"))
			pull_events(file);
		else if (span_is(key, "unit"))
			unit = pull_unit(file->pull);
		else
			json_pull_skip(file->pull);
	}
	return profile_check(file->profile, error) && json_pull_check(file->pull, error) &&
	       add_profile(file, unit, error);
}

static bool read_members(Speedscope *file, GError **error)
{
	Span key;

	json_pull_expect(file->pull, TOKEN_OBJECT);
	while (json_pull_next_key(file->pull, &key)) {
		if (span_is(key, "shared"))
			speedscope_frames_pull_shared(file->frames);
		else if (!span_is(key, "profiles"))
			json_pull_skip(file->pull);
		else if (json_pull_expect(file->pull, TOKEN_ARRAY))
			while (json_pull_next_item(file->pull))
				if (!read_profile(file, error))
					return false;
	}
	json_pull_expect(file->pull, TOKEN_END);
	return json_pull_check(file->pull, error);
}

static bool read_speedscope(Input *in, G_GNUC_UNUSED const ReadOptions *options, Profile *profile,
			    GError **error)
{
	g_autoptr(JsonPull) pull = json_pull_new(in);
	g_autoptr(SpeedscopeFrames) frames = speedscope_frames_new(pull, profile);
	g_autoptr(GArray) stacks = g_array_new(false, false, sizeof(NodeId));
	g_autoptr(GArray) weights = g_array_new(false, false, sizeof(Decimal));
	Speedscope file = { pull, profile, frames, stacks, weights };

	return read_members(&file, error) && speedscope_frames_resolve(frames, error);
}

static Confidence sniff_speedscope(Span head)
{
	static const char *const schema[] = { "$schema", NULL };
	static const char *const telling[] = {
		"shared/frames",
		"profiles/events/at",
		"profiles/weights",
		"profiles/startValue",
		"profiles/endValue",
		"activeProfileIndex",
		NULL,
	};
	static const char *const possible[] = { "profiles/samples", NULL };

	if (span_find(head, "speedscope.app") && json_sniff_has(head, schema))
		return CONFIDENCE_CERTAIN;
	if (json_sniff_has(head, telling))
		return CONFIDENCE_STRONG;
	if (json_sniff_ends_in(head, possible))
		return CONFIDENCE_LIKELY;
	return CONFIDENCE_NONE;
}

const ProfileReader speedscope_reader = {
	.name = "speedscope",
	.sniff = sniff_speedscope,
	.read = read_speedscope,
};
