/* Where a trend jumps too near an end for a change point. edge_steps.c has those judged. */
#include "analysis/trend_parts.h"

#define EDGE (CHANGE_POINT_SHORTEST_LEVEL - 1)
/* No verdict is given for less, in standard deviations of the series. */
#define LEAST_JUMP 3

static bool has_step_at(const Trend *trend, guint position)
{
	for (guint i = 0; i < trend->steps->len; i++) {
		const Step *step = &g_array_index(trend->steps, Step, i);

		if (position > step->base_position && position <= step->head_position)
			return true;
	}
	return false;
}

/* Whether the value at `index` jumped, and the next few stayed nearer to it than to the former. */
static bool jumps_and_holds(Values values, guint index, Tolerance tolerance)
{
	double before = values.data[index - 1], after = values.data[index];

	if (fabs(after - before) <= tolerance_at(tolerance, before))
		return false;
	for (guint i = index + 1; i < MIN(values.count, index + 1 + EDGE); i++)
		if (fabs(values.data[i] - after) > fabs(values.data[i] - before))
			return false;
	return index < VERDICT_SHORTEST_HISTORY ||
	       fabs(after - before) >
		       LEAST_JUMP *
			       change_points_noise_at(
				       &(Timeline){ .values = { values.data, index } }, index - 1);
}

static void search_workload(const TrendWork *work, guint first, guint end)
{
	Trend *trend = work->trend;
	Tolerance tolerance = tolerance_of(analysis_rules(work->window->analysis),
					   trend->series->like->benchmark, trend->metric);
	guint count = end - first;
	g_autofree double *values = g_new(double, count);

	for (guint i = 0; i < count; i++)
		values[i] = work->points[first + i]->raw;
	for (guint i = 1; i < count; i++) {
		const Point *point = work->points[first + i];

		if ((i > EDGE && i + EDGE < count) || point->link ||
		    !range_has(work->window->shown, point->position) ||
		    !jumps_and_holds((Values){ values, count }, i, tolerance) ||
		    has_step_at(trend, point->position))
			continue;

		Step jump =
			step_between(work, STEP_BETWEEN_JOBS, first + i - 1, first + i, first + i);
		jump.machine_changed = point->new_machine;
		g_array_append_val(trend->jumps, jump);
	}
}

void find_jumps_at_edges(const TrendWork *work)
{
	for (guint first = 0, end = 1; end <= work->count; end++) {
		if (end < work->count && !work->points[end]->new_workload)
			continue;
		search_workload(work, first, end);
		first = end;
	}
}
