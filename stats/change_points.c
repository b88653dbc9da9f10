/*
 * The window around each point is cut into the levels that fit it best by least squares, at a
 * price for each cut (optimal partitioning: Jackson et al., 2005). A cut at the centre is a step.
 */
#include "stats/change_points.h"

#include "stats/drift.h"

#define SHORTEST_LEVEL CHANGE_POINT_SHORTEST_LEVEL
/* The rest of the reach covers the slack. */
#define SLACK 1
#define HALF_WINDOW (CHANGE_POINT_REACH - SLACK)
#define WINDOW (2 * HALF_WINDOW)
#define FURTHEST_REVISION (HISTORY_REACH - 2 * SHORTEST_LEVEL)
/* Prices and errors are in units of the noise's variance: 18 asks for over four standard errors. */
#define CUT_PRICE 18.0
/* A window this short doubles the price, since it gives only a rough idea of the noise. */
#define ROUGH_WINDOW 8.0
/* The quick look lets through what is this dear, by its rougher idea of the noise. */
#define SCREEN_PRICE 9.0
/* A cut fits best where the values jump, so the nearest points must show this share of a shift. */
#define LEAST_NEAR_SHARE 0.25
/* The mean of the least of three successive differences, in standard deviations. */
#define LEAST_OF_THREE 0.5
/* A place for a step is plausible unless the best one is 20 times as likely: 2 ln 20. */
#define PLAUSIBLE_ERROR 6.0
/* In standard deviations. */
#define WIDEST_OUTLIER 2.5
#define SMALLEST_STEP 1.5
/* A level that the other one visits this often by itself is within the series' own range. */
#define LEAST_VISITS 2
#define LONG_LEVEL 8
/* Noise is taken to be at least this part of the tolerance, so that flat series have some. */
#define LEAST_NOISE 0.1
#define LEAST_RELATIVE_NOISE 1e-6

typedef struct {
	Values raw;
	guint start; /* of `raw` in the series */
	bool logarithmic;
	double noise;
	double sums[WINDOW + 1]; /* of the points before each index, scaled, in units of noise */
} Window;

/* Running sums over a whole series, by which a point is screened in constant time. */
typedef struct {
	bool logarithmic;
	double *scaled, *values, *jitter;
} Screen;

static Values slice(Values values, guint start, guint end)
{
	return (Values){ values.data + start, end - start };
}

static Values around(const Timeline *timeline, guint index, guint *start)
{
	const guint *positions = timeline->positions;
	guint end = MIN(index + HALF_WINDOW, timeline->values.count);

	*start = index - MIN(index, HALF_WINDOW);
	while (positions && positions[index] - positions[*start] > FURTHEST_REVISION)
		++*start;
	while (positions && positions[end - 1] - positions[index] > FURTHEST_REVISION)
		end--;
	return slice(timeline->values, *start, end);
}

/* Pulls in a point that strays from its neighbours' median, unless it starts a level. */
static double clamp_outlier(Values values, guint index, double noise)
{
	double median = drift_running_median(values, index);

	return CLAMP(values.data[index], median - WIDEST_OUTLIER * noise,
		     median + WIDEST_OUTLIER * noise);
}

static void window_init(Window *window, const Timeline *timeline, const Screen *screen,
			guint centre)
{
	*window = (Window){ 0 };
	window->raw = around(timeline, centre, &window->start);
	window->logarithmic = screen->logarithmic || values_are_positive(window->raw);

	g_autofree double *own =
		screen->logarithmic ? NULL : values_scaled(window->raw, window->logarithmic);
	const double *data = own ? own : screen->scaled + window->start;
	Values scaled = { data, window->raw.count };
	double size = window->logarithmic ? 1 : sqrt(values_variance(scaled));
	double least = fmax(LEAST_NOISE * timeline->tolerance.relative, LEAST_RELATIVE_NOISE);

	window->noise = fmax(values_jitter(scaled), size * least);
	for (guint i = 0; i < scaled.count && window->noise > 0; i++)
		window->sums[i + 1] =
			window->sums[i] +
			(clamp_outlier(scaled, i, window->noise) - data[0]) / window->noise;
}

static double level_of(const Window *window, guint start, guint end)
{
	return (window->sums[end] - window->sums[start]) / (end - start);
}

/* By how much giving these points their own level lowers the squared error. */
static double fit_of(const Window *window, guint start, guint end)
{
	return (window->sums[end] - window->sums[start]) * level_of(window, start, end);
}

/* Sets `start_of[end]` to where the last level starts in the best cutting of the first `end`. */
static void partition(const Window *window, guint *start_of)
{
	double price = CUT_PRICE * (1 + ROUGH_WINDOW / window->raw.count);
	double best[WINDOW + 1] = { 0 };

	for (guint end = SHORTEST_LEVEL; end <= window->raw.count; end++) {
		best[end] = fit_of(window, 0, end);
		start_of[end] = 0;
		for (guint start = SHORTEST_LEVEL; start + SHORTEST_LEVEL <= end; start++) {
			double fit = best[start] + fit_of(window, start, end) - price;

			if (fit > best[end]) {
				best[end] = fit;
				start_of[end] = start;
			}
		}
	}
}

static ChangePoint describe_cut(const Window *window, guint start, guint cut, guint end)
{
	double least = fit_of(window, start, cut) + fit_of(window, cut, end) - PLAUSIBLE_ERROR;
	guint index = window->start + cut;
	ChangePoint change = { .index = index,
			       .earliest = index,
			       .latest = index,
			       .start = window->start + start,
			       .end = window->start + end };

	for (guint other = start + 1; other < end; other++) {
		if (fit_of(window, start, other) + fit_of(window, other, end) >= least) {
			change.earliest = MIN(change.earliest, window->start + other);
			change.latest = MAX(change.latest, window->start + other);
		}
	}
	change.before = values_median(slice(window->raw, start, cut));
	change.after = values_median(slice(window->raw, cut, end));
	change.noise = window->noise * (window->logarithmic ? change.after : 1);
	return change;
}

/*
 * Hosted runners come in a few speeds, and three jobs in a row may draw the rare one. So a short
 * level is no level if single points elsewhere in the window stray as far.
 */
static bool is_within_range(const Window *window, guint start, guint end, double other_level)
{
	double level = values_median(slice(window->raw, start, end));
	double most_of_the_way = level + ((other_level - level) / 4);
	guint visits = 0;

	for (guint i = 0; end - start < LONG_LEVEL && i < window->raw.count; i++) {
		double near = drift_running_median(window->raw, i);

		visits += (i < start || i >= end) &&
			  (window->raw.data[i] > most_of_the_way) == (level > other_level) &&
			  fabs(near - other_level) < fabs(near - level);
	}
	return visits >= LEAST_VISITS;
}

/* Windows may disagree by a point on where a step is, so each also answers for the one before. */
static bool find_step(const Timeline *timeline, const Screen *screen, guint centre,
		      ChangePoint *change)
{
	guint start_of[WINDOW + 1] = { 0 };
	Window window;

	window_init(&window, timeline, screen, centre);
	partition(&window, start_of);

	guint end = window.raw.count;
	while (window.start + start_of[end] > centre)
		end = start_of[end];

	guint cut = start_of[end], start = start_of[cut];
	if (!cut || window.start + cut + SLACK < centre ||
	    fabs(level_of(&window, cut, end) - level_of(&window, start, cut)) < SMALLEST_STEP)
		return false;
	*change = describe_cut(&window, start, cut, end);
	return !is_within_range(&window, cut, end, change->before) &&
	       !is_within_range(&window, start, cut, change->after);
}

/* The least of three successive differences is blind to steps, and to spikes of one or two. */
static Screen screen_new(Values values)
{
	bool logarithmic = values_are_positive(values);
	double *x = values_scaled(values, logarithmic);
	Screen screen = { logarithmic, x, g_new0(double, (size_t)values.count + 1),
			  g_new0(double, (size_t)values.count + 1) };

	for (guint i = 0; i < values.count; i++) {
		double least = i < 3 ? 0 : MIN(fabs(x[i] - x[i - 1]), fabs(x[i - 1] - x[i - 2]));

		screen.values[i + 1] = screen.values[i] + x[i] - x[0];
		screen.jitter[i + 1] =
			screen.jitter[i] + (i < 3 ? 0 : MIN(least, fabs(x[i - 2] - x[i - 3])));
	}
	return screen;
}

/* Spares most points the full search: do the means on either side differ, at any of a few widths?
 */
static bool may_step(const Timeline *timeline, const Screen *screen, guint index)
{
	static const guint widths[] = { SHORTEST_LEVEL, 8, 24 };
	guint start, count = around(timeline, index, &start).count, end = start + count;

	if (index - start < SHORTEST_LEVEL || end - index < SHORTEST_LEVEL)
		return false;

	const double *sums = screen->values;
	double noise = (screen->jitter[end] - screen->jitter[start + 3]) / count / LEAST_OF_THREE;
	double least = screen->logarithmic ? timeline->tolerance.relative / 2 : 0;
	double near =
		(sums[index + SHORTEST_LEVEL] - (2 * sums[index]) + sums[index - SHORTEST_LEVEL]) /
		SHORTEST_LEVEL;

	for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
		guint back = MIN(widths[i], index - start);
		double before = (sums[index] - sums[index - back]) / back;

		for (size_t j = 0; j < G_N_ELEMENTS(widths); j++) {
			guint on = MIN(widths[j], end - index);
			double shift = ((sums[index + on] - sums[index]) / on) - before;

			if (fabs(shift) > least && near / shift > LEAST_NEAR_SHARE &&
			    shift * shift * back * on > SCREEN_PRICE * noise * noise * (back + on))
				return true;
		}
	}
	return false;
}

static bool is_large(const Timeline *timeline, double before, double after)
{
	return fabs(after - before) > tolerance_at(timeline->tolerance, before);
}

GArray *change_points_find(const Timeline *timeline)
{
	GArray *changes = g_array_new(false, false, sizeof(ChangePoint));
	const double *data = timeline->values.data;
	Screen screen = { 0 };
	guint next = 0, start;

	for (guint i = 1; i < timeline->values.count; i++) {
		ChangePoint change = { i, i, i, i - 1, i + 1, data[i - 1], data[i], 0 };

		if (timeline->exact && !is_large(timeline, data[i - 1], data[i]))
			continue;
		if (timeline->exact &&
		    !drift_wobbles(around(timeline, i, &start), timeline->tolerance)) {
			if (start < i)
				g_array_append_val(changes, change);
			continue;
		}
		if (!screen.scaled)
			screen = screen_new(timeline->values);
		if (i >= next && may_step(timeline, &screen, i) &&
		    find_step(timeline, &screen, i, &change) && change.index >= next) {
			if (is_large(timeline, change.before, change.after))
				g_array_append_val(changes, change);
			next = change.index + SHORTEST_LEVEL;
		}
	}
	g_free(screen.scaled);
	g_free(screen.values);
	g_free(screen.jitter);
	return changes;
}

double change_points_noise_at(const Timeline *timeline, guint index)
{
	guint start;
	Values raw = around(timeline, index, &start);
	bool logarithmic = values_are_positive(raw);
	g_autofree double *scaled = values_scaled(raw, logarithmic);
	guint centre = index - start;

	return values_jitter((Values){ scaled, raw.count }) *
	       (logarithmic ? drift_running_median(raw, centre) : 1);
}
