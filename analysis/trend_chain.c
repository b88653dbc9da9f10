/* What ratios to the parent add up to: a trend that no change of runner moves, and slow creep. */
#include "analysis/chain.h"
#include "analysis/trend_parts.h"

#define SHORTEST_CREEP 3
#define LONGEST_CREEP 24
/* In standard errors. Many stretches are tried, so it is more than one test would ask. */
#define LEAST_CREEP_SCORE 4.5
#define SURE_ERRORS 3

/* Pairs with a commit that lies before the previous point, or far before the first. */
typedef struct {
	const Link *link;
	guint first, last; /* the points whose commits it spans */
	bool is_joined;	   /* it starts at the point before `first`, and pairs join all those */
} FarLink;

typedef struct {
	Step step;
	guint first, last;
	double score;
} Creep;

static bool has_ratio(const Point *point)
{
	return point->link && isfinite(point->link->ratio.value);
}

static FarLink span_link(const TrendWork *work, guint index, const Link *link, LinkStart start)
{
	FarLink far = { link, index, index, true };

	while (far.first > 0 && (int)work->points[far.first - 1]->position > start.position)
		far.first--;
	for (guint i = far.first; i <= index; i++)
		far.is_joined &= has_ratio(work->points[i]) && work->points[i]->is_joined;
	far.is_joined = far.is_joined && work->points[far.first - 1]->entry == start.entry;
	return far;
}

static GArray *list_far_links(const TrendWork *work)
{
	GArray *links = g_array_new(false, false, sizeof(FarLink));
	LinkStart start;

	for (guint i = 0; i < work->count; i++) {
		const Point *point = work->points[i];

		for (const Link *link = point->level->context->links; link; link = link->next) {
			if (link == point->link || !isfinite(link->ratio.value) ||
			    !link_find_start(work->window, point, link, &start))
				continue;

			FarLink far = span_link(work, i, link, start);
			g_array_append_val(links, far);
		}
	}
	return links;
}

static bool is_beyond_tolerance(const TrendWork *work, const Step *step)
{
	Tolerance tolerance = tolerance_of(analysis_rules(work->window->analysis),
					   step->series->like->benchmark, step->metric);

	return fabs(step->after - step->before) > tolerance_at(tolerance, step->before);
}

/* What is left of a far ratio once the steps inside it are taken out. */
static void consider_far_link(const TrendWork *work, const FarLink *far, GArray *found)
{
	Creep creep = { step_of_link(work, STEP_CREEP, far->last, far->link), far->first, far->last,
			0 };
	Chain rest = { 0 };

	chain_add(&rest, far->link->ratio);
	for (guint i = 0; i < work->steps->len; i++) {
		const Step *step = &g_array_index(work->steps, Step, i);
		const Point *point = trend_point(work->trend, step->to);

		if (!step->other_cause && point >= work->points[far->first] &&
		    point <= work->points[far->last])
			chain_add(&rest, (LogRatio){ -log(step->after / step->before),
						     step->kind == STEP_PAIRED
							     ? point->link->ratio.error
							     : step->noise / fabs(step->after) });
	}

	LogRatio total = chain_total(rest);
	creep.step.after = creep.step.before * exp(total.value);
	creep.score = fabs(total.value) / total.error;
	if (creep.score > LEAST_CREEP_SCORE && is_beyond_tolerance(work, &creep.step))
		g_array_append_val(found, creep);
}

/* A direct measurement of most of those commits is better evidence than their sum. */
static bool is_refuted(const Creep *creep, const GArray *far_links)
{
	for (guint i = 0; i < far_links->len; i++) {
		const FarLink *far = &g_array_index(far_links, FarLink, i);
		int shared = (int)MIN(far->last, creep->last) - (int)MAX(far->first, creep->first);

		if (far->link->verdict == VERDICT_UNCHANGED &&
		    4 * shared >= 3 * (int)(creep->last - creep->first))
			return true;
	}
	return false;
}

/* The stretch that ends at `last` and moves most surely, of those that no one commit dominates. */
static void consider_chain(const TrendWork *work, guint last, const GArray *far_links,
			   GArray *found)
{
	const Point *end = work->points[last];
	Creep best = { .score = LEAST_CREEP_SCORE };
	Chain chain = { 0 };
	double largest = 0;

	for (guint first = last; first > 0; first--) {
		const Point *point = work->points[first];

		if (!point->is_joined || !has_ratio(point) ||
		    end->position - work->points[first - 1]->position > LONGEST_CREEP)
			break;
		if (point->link->moved)
			continue;
		chain_add(&chain, point->link->ratio);
		largest = fmax(largest, fabs(point->link->ratio.value));

		LogRatio total = chain_total(chain);
		double score = fabs(total.value) / total.error;
		if (chain.length < SHORTEST_CREEP || 2 * largest > fabs(total.value) ||
		    score <= best.score)
			continue;

		Creep creep = { step_between(work, STEP_CREEP, first - 1, last, last), first, last,
				score };
		creep.step.after = end->raw;
		creep.step.before = end->raw / exp(total.value);
		if (is_beyond_tolerance(work, &creep.step) && !is_refuted(&creep, far_links))
			best = creep;
	}
	if (best.step.entry)
		g_array_append_val(found, best);
}

/* The largest of many noisy sums is too large, so each counts only for what it surely shows. */
static double sure_size(const Creep *creep)
{
	return log(creep->step.after / creep->step.before) * (1 - (SURE_ERRORS / creep->score));
}

/* Of ranges that overlap and go one way, the surely largest is reported, and of equals the last. */
static bool is_outdone(const Creep *creep, const GArray *found)
{
	for (guint i = 0; i < found->len; i++) {
		const Creep *other = &g_array_index(found, Creep, i);
		double lead = sure_size(other) / sure_size(creep);

		if (other->first <= creep->last && other->last >= creep->first &&
		    (lead > 1 || (lead == 1 && other > creep)))
			return true;
	}
	return false;
}

void find_creep(const TrendWork *work)
{
	g_autoptr(GArray) far_links = list_far_links(work);
	g_autoptr(GArray) found = g_array_new(false, false, sizeof(Creep));

	for (guint i = 0; i < far_links->len; i++)
		consider_far_link(work, &g_array_index(far_links, FarLink, i), found);
	for (guint i = 0; i < work->count; i++)
		if (has_ratio(work->points[i]) && !work->points[i]->link->moved)
			consider_chain(work, i, far_links, found);
	for (guint i = 0; i < found->len; i++)
		if (!is_outdone(&g_array_index(found, Creep, i), found))
			step_add(work, g_array_index(found, Creep, i).step);
}

/* The errors of a chain add up, so a far link pulls those that it spans towards itself. */
static void correct_ratios(const TrendWork *work, const FarLink *far, double *ratios)
{
	double excess = far->link->ratio.value, variance = pow(far->link->ratio.error, 2);

	for (guint i = far->first; i <= far->last; i++) {
		excess -= ratios[i];
		variance += pow(work->points[i]->link->ratio.error, 2);
	}
	for (guint i = far->first; i <= far->last && variance > 0; i++)
		ratios[i] += excess * pow(work->points[i]->link->ratio.error, 2) / variance;
}

/* Each point's ratio to the one before, as a logarithm. Unmeasured commits count where they step.
 */
static double *list_ratios(const TrendWork *work)
{
	g_autoptr(GArray) far_links = list_far_links(work);
	double *ratios = g_new0(double, (size_t)work->count + 1);

	for (guint i = 0; i < work->count; i++) {
		const Point *point = work->points[i];

		ratios[i] = has_ratio(point) ? point->link->ratio.value : 0;
		for (guint j = 0; point->starts_level && j < work->steps->len; j++) {
			const Step *step = &g_array_index(work->steps, Step, j);

			if (step->kind == STEP_BETWEEN_JOBS && !step->other_cause &&
			    step->entry == point->entry && step->after / step->before > 0)
				ratios[i] += log(step->after / step->before);
		}
	}
	for (guint i = 0; i < far_links->len; i++)
		if (g_array_index(far_links, FarLink, i).is_joined)
			correct_ratios(work, &g_array_index(far_links, FarLink, i), ratios);
	return ratios;
}

/* The chain gives the shape, and the median runner the height. */
static void chain_stretch(const TrendWork *work, const double *ratios, guint first, guint end)
{
	g_autofree double *heights = g_new(double, end - first);
	double shape = 1;

	for (guint i = first; i < end; i++) {
		shape *= i > first ? exp(ratios[i]) : 1;
		work->points[i]->value = shape;
		work->points[i]->is_chained = i > first;
		heights[i - first] = work->points[i]->raw / shape;
	}

	double height = values_median((Values){ heights, end - first });
	for (guint i = first; i < end; i++)
		work->points[i]->value *= height;
	work->trend->is_chained = true;
}

/* One revision without pairs, as after a broken build, must not let a runner's speed in. */
static bool continues_chain(const TrendWork *work, guint index)
{
	const Point *point = work->points[index];
	bool is_bridged = has_ratio(work->points[index - 1]) && index + 1 < work->count &&
			  has_ratio(work->points[index + 1]);

	return (has_ratio(point) || is_bridged) && !point->metric->exact && !point->new_workload;
}

void chain_values(const TrendWork *work)
{
	g_autofree double *ratios = NULL;

	for (guint first = 0, end; first < work->count; first = end) {
		for (end = first + 1; end < work->count && continues_chain(work, end);)
			end++;
		if (end - first < 2)
			continue;
		if (!ratios)
			ratios = list_ratios(work);
		chain_stretch(work, ratios, first, end);
	}
}
