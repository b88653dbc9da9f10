#include "render/change.h"

#define UNCHANGED_FILL ((Color)0xd9d9d9)

/*
 * Blue against orange-red stays apart for readers who confuse red and green, and every step
 * is darker than the one before, so that size can be read without hue.
 */
static const struct {
	double least_share;
	const char *name;
	Color red, blue;
} steps[CHANGE_STEPS] = {
	{ 0, "<1%", 0xfdc692, 0xa9d1f5 },
	{ 0.01, "1–3%", 0xf7975a, 0x6badea },
	{ 0.03, "3–10%", 0xcc4318, 0x2470c2 },
	{ 0.10, "10%+", 0x8f1710, 0x123f80 },
};

int change_step_of(double share)
{
	int step = 0;

	/* Rounding must not lower a change that is exactly on a step. */
	while (share != 0 && step < CHANGE_STEPS &&
	       fabs(share) >= steps[step].least_share * (1 - 1e-9))
		step++;
	return share < 0 ? -step : step;
}

const char *change_step_name(int step)
{
	return steps[ABS(step) - 1].name;
}

Color change_step_color(int step, bool negate)
{
	if (step == 0)
		return UNCHANGED_FILL;
	return (step > 0) != negate ? steps[ABS(step) - 1].red : steps[ABS(step) - 1].blue;
}

static double before_of(const Figure *figure, Load load)
{
	return decimal_to_double((Decimal){ load.companion, figure->companion_amounts.scale });
}

static double after_of(const Figure *figure, Load load)
{
	return decimal_to_double((Decimal){ load.weight, figure->amounts.scale });
}

static int step_of(const Figure *figure, Load load)
{
	Load all = figure_box(figure, 0)->total;
	double whole = all.companion ? before_of(figure, all) : after_of(figure, all);

	return change_step_of((after_of(figure, load) - before_of(figure, load)) / whole);
}

static Noise noise_of(const Figure *figure, const Box *box)
{
	return figure->options->noise ? figure->options->noise[box->node] : (Noise){ 0 };
}

/* In a reversed graph, all of a box's weight is the own cost of the function that it stands on. */
static int usual_step(const Figure *figure, const Box *box)
{
	Noise noise = noise_of(figure, box);

	if (figure->options->reverse)
		return noise.total ? 0 : step_of(figure, box->total);
	return noise.own ? 0 : step_of(figure, box->own);
}

BoxChange *changes_new(const Figure *figure)
{
	BoxChange *changes = g_new0(BoxChange, figure->boxes->len);
	/* The depth of the new or removed frame that a box is within. All in it went with it. */
	uint32_t one_sided_depth = UINT32_MAX;

	for (guint i = 1; i < figure->boxes->len; i++) {
		const Box *box = figure_box(figure, i);
		bool is_one_sided = !box->total.weight || !box->total.companion;

		changes[i].step = usual_step(figure, box);
		if (box->depth <= one_sided_depth) {
			bool is_real = changes[i].step || !noise_of(figure, box).total;

			one_sided_depth = is_one_sided && is_real ? box->depth : UINT32_MAX;
		}
		if (box->depth >= one_sided_depth)
			changes[i] = (BoxChange){ step_of(figure, box->total),
						  box->total.weight ? "new: " : "removed: " };
	}
	return changes;
}

static void describe_load(GString *text, const Figure *figure, Load load, bool is_noise)
{
	double before = before_of(figure, load), after = after_of(figure, load);

	amount_append_short(text, &figure->companion_amounts, load.companion);
	g_string_append(text, " → ");
	amount_append_short(text, &figure->amounts, load.weight);
	if (before == after)
		return;
	if (before > 0) {
		g_string_append(text, ", ");
		amount_append_change(text, after / before - 1);
	}
	if (is_noise)
		g_string_append(text, ", within noise");
}

void change_describe(GString *text, const Figure *figure, const Box *box)
{
	Noise noise = noise_of(figure, box);

	g_string_append(text, "; total ");
	describe_load(text, figure, box->total, noise.total);
	if (box->depth == 0)
		return;
	g_string_append(text, "; self ");
	describe_load(text, figure, box->own, noise.own);
}
