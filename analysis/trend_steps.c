/* The steps of a trend. Pairs decide the commits that they cover, and jobs' numbers the rest. */
#include "analysis/busy_machine.h"
#include "analysis/gap.h"
#include "analysis/suite_shift.h"
#include "analysis/trend_parts.h"

/* Points on each side of a step that tell of its circumstances. */
#define NEIGHBOURS 8

const char *step_kind_name(StepKind kind)
{
	static const char *const names[] = { "jobs", "exact", "paired", "creep" };

	return names[kind];
}

static guint index_in_trend(const TrendWork *work, guint index)
{
	return (guint)(work->points[index] - trend_point(work->trend, 0));
}

static Policy policy_at(const TrendWork *work, guint index)
{
	return policy_of(analysis_rules(work->window->analysis),
			 work->trend->series->like->benchmark, work->points[index]->metric);
}

Step step_between(const TrendWork *work, StepKind kind, guint base, guint index, guint head)
{
	const Point *from = work->points[base], *to = work->points[head];

	return (Step){
		.series = work->trend->series,
		.metric = work->points[index]->metric,
		.kind = kind,
		.base_id = from->entry->revision->id,
		.base = from->entry,
		.head = to->entry,
		.base_position = from->position,
		.head_position = to->position,
		.entry = work->points[index]->entry,
		.position = work->points[index]->position,
		.from = index_in_trend(work, index - (index > 0)),
		.to = index_in_trend(work, index),
		.has_held = work->count - index >= CHANGE_POINT_SHORTEST_LEVEL,
	};
}

Step step_of_link(const TrendWork *work, StepKind kind, guint index, const Link *link)
{
	Step step = step_between(work, kind, index, index, index);
	LinkStart start;

	link_find_start(work->window, work->points[index], link, &start);
	step.base_id = link->base;
	step.base = start.entry;
	step.base_position = (guint)MAX(start.position, 0);
	step.unmeasured = kind == STEP_PAIRED && link->distance ? (int)link->distance - 1 : 0;
	step.before = link->before;
	step.after =
		isfinite(link->ratio.value) ? link->before * exp(link->ratio.value) : link->after;
	return step;
}

void step_add(const TrendWork *work, Step step)
{
	Analysis *analysis = work->window->analysis;
	Policy policy =
		policy_of(analysis_rules(analysis), step.series->like->benchmark, step.metric);

	step.verdict = step.other_cause ? VERDICT_INCONCLUSIVE
					: verdict_of_move(policy.better, step.after > step.before);
	if (step.base && step.other_cause != OTHER_CAUSE_SUITE)
		step.unmeasured =
			gap_count(analysis, step.base, step.head, step.series->like, step.metric);
	trend_point(work->trend, step.to)->starts_level |= step.kind != STEP_CREEP;
	g_array_append_val(work->steps, step);
}

void find_paired_steps(const TrendWork *work)
{
	for (guint i = 0; i < work->count; i++) {
		const Link *link = work->points[i]->link;

		if (link && link->moved)
			step_add(work, step_of_link(work, STEP_PAIRED, i, link));
	}
}

guint find_workload_end(const TrendWork *work, guint first)
{
	guint end = first + 1;

	while (end < work->count && !work->points[end]->new_workload &&
	       work->points[end]->metric->exact == work->points[first]->metric->exact)
		end++;
	return end;
}

/* The points on one side of a step. */
typedef struct {
	Point *const *points;
	guint count;
	const Summary *summaries[NEIGHBOURS];
	double contention[NEIGHBOURS], cpu[NEIGHBOURS];
	LoadLevel load;
} Neighbours;

static void read_neighbours(Neighbours *side, const TrendWork *work, guint first, guint end)
{
	const Measurement cpu_time = { .metric = METRIC_CPU, .unit = "ns" };

	*side = (Neighbours){ .points = work->points + first,
			      .count = end - first,
			      .load = { { side->contention, 0 }, { side->cpu, 0 } } };
	for (guint i = 0; i < side->count; i++) {
		const Point *point = side->points[i];
		const Summary *summary = window_summary(work->window, point->position);
		const Level *cpu = summary_find(summary, work->trend->series, &cpu_time);

		side->summaries[i] = summary;
		if (point->level->context->contention > 0)
			side->contention[side->load.contention.count++] =
				point->level->context->contention;
		if (cpu)
			side->cpu[side->load.cpu.count++] = cpu->value;
	}
}

/* Runners come and go, so a change of machine counts only if none ran on both sides. */
static bool share_machine(const Neighbours *before, const Neighbours *after)
{
	for (guint i = 0; i < before->count; i++)
		for (guint j = 0; j < after->count; j++)
			if (machine_equal(&before->points[i]->level->context->conditions->machine,
					  &after->points[j]->level->context->conditions->machine))
				return true;
	return false;
}

/* `change` is in indexes of the work's points. */
static void find_other_cause(const TrendWork *work, ChangePoint change, Step *step)
{
	const Run *from = work->points[change.earliest - 1]->level->context->conditions;
	const Run *to = work->points[change.latest]->level->context->conditions;
	int sign = slowdown_sign(step->metric);
	double slowdown = sign * log(step->after / step->before);
	Neighbours before, after;

	read_neighbours(&before, work, change.index - MIN(change.index - change.start, NEIGHBOURS),
			change.index);
	read_neighbours(&after, work, change.index, MIN(change.end, change.index + NEIGHBOURS));
	step->machine_changed = !machine_equal(&from->machine, &to->machine);
	if (sign)
		step->suite_slowdown =
			suite_slowdown((Jobs){ before.summaries, before.count },
				       (Jobs){ after.summaries, after.count }, step->series->like);
	if (toolchain_changed(from, to))
		step->other_cause = OTHER_CAUSE_TOOLCHAIN;
	else if (sign && suite_explains(step->suite_slowdown, slowdown))
		step->other_cause = OTHER_CAUSE_SUITE;
	else if (sign && !share_machine(&before, &after))
		step->other_cause = OTHER_CAUSE_MACHINE;
	else if (sign && busy_machine_explains(before.load, after.load, slowdown))
		step->other_cause = OTHER_CAUSE_LOAD;
}

/* `scale` is what pairs had explained of the level by then. */
static void add_change(const TrendWork *work, ChangePoint change, guint offset, double scale)
{
	guint *indexes[] = { &change.index, &change.earliest, &change.latest, &change.start,
			     &change.end };

	for (size_t i = 0; i < G_N_ELEMENTS(indexes); i++)
		*indexes[i] += offset;
	if (work->points[change.index]->is_joined)
		return;
	while (work->points[change.earliest]->is_joined)
		change.earliest++;
	while (work->points[change.latest]->is_joined)
		change.latest--;

	Step step = step_between(work, change.noise > 0 ? STEP_BETWEEN_JOBS : STEP_EXACT,
				 change.earliest - 1, change.index, change.latest);
	step.before = change.before * scale;
	step.after = change.after * scale;
	step.noise = change.noise * scale;
	find_other_cause(work, change, &step);
	step_add(work, step);
}

/* What pairs have explained is divided out, so that it is not found a second time. */
static void search_workload(const TrendWork *work, guint first, guint end)
{
	guint count = end - first, unjudged = 0;
	g_autofree double *values = g_new(double, 2 * (size_t)count);
	g_autofree guint *positions = g_new(guint, count);
	double *scales = values + count, scale = 1;

	for (guint i = 0; i < count; i++) {
		const Point *point = work->points[first + i];

		if (i > 0 && point->link && isfinite(point->link->ratio.value))
			scale *= exp(point->link->ratio.value);
		unjudged += i > 0 && !point->is_joined;
		scales[i] = scale;
		values[i] = point->raw / scale;
		positions[i] = point->position;
	}
	if (!unjudged)
		return;

	g_autoptr(GArray) changes =
		change_points_find(&(Timeline){ { values, count },
						positions,
						work->points[first]->metric->exact,
						policy_at(work, first).tolerance });
	for (guint i = 0; i < changes->len; i++) {
		ChangePoint change = g_array_index(changes, ChangePoint, i);

		add_change(work, change, first, scales[change.index - 1]);
	}
}

void find_unpaired_steps(const TrendWork *work)
{
	for (guint first = 0, end; first < work->count; first = end) {
		end = find_workload_end(work, first);
		search_workload(work, first, end);
	}
}
