#include "measure/bisect/bisection.h"

#include "core/base/order.h"
#include "measure/bisect/narrowing.h"

#define MOST_SEARCHES 8
#define MOST_GAP_PAIRS 48
/* Half of this is below 1, so that a change just beyond the threshold still gets its comparison. */
#define SOUGHT_THRESHOLDS 1.5
/* Beside another, a finding with less than this share of the whole change is a minor one. */
#define LEAST_MAJOR_SHARE (1.0 / 3)

const char *bisect_outcome_name(BisectOutcome outcome)
{
	static const char *const names[] = { "culprit", "range",     "several-steps",
					     "drift",	"no-change", "broken-end" };

	return names[outcome];
}

const char *finding_kind_name(FindingKind kind)
{
	static const char *const names[] = { "step", "drift", "unsettled", "unsearched" };

	return names[kind];
}

void bisection_free(Bisection *bisection)
{
	if (!bisection)
		return;
	g_free(bisection->probes);
	g_array_unref(bisection->findings);
	g_free(bisection);
}

const Finding *bisection_sole_finding(const Bisection *bisection)
{
	const Finding *sole = NULL;

	for (guint i = 0; i < bisection->findings->len; i++) {
		if (bisection_finding(bisection, i)->is_minor)
			continue;
		if (sole)
			return NULL;
		sole = bisection_finding(bisection, i);
	}
	return sole;
}

static bool holds_finding(const Bisection *bisection, Interval interval)
{
	for (guint i = 0; i < bisection->findings->len; i++)
		if (bisection_finding(bisection, i)->from < interval.to &&
		    bisection_finding(bisection, i)->to > interval.from)
			return true;
	return false;
}

/* Whether the interval is worth a comparison, which it is only once. */
static bool claim(const Bisection *bisection, GArray *examined, Interval interval)
{
	if (interval.from >= interval.to || holds_finding(bisection, interval))
		return false;
	for (guint i = 0; i < examined->len; i++)
		if (g_array_index(examined, Interval, i).from == interval.from &&
		    g_array_index(examined, Interval, i).to == interval.to)
			return false;
	g_array_append_val(examined, interval);
	return true;
}

/* As a size, if those are relative. */
static double threshold_of(const Search *search)
{
	double level = search->bisection->ends.before;

	return log1p(tolerance_at(search->problem->metric->tolerance, level) / level);
}

/* What the findings leave of the ends' change. */
static double size_of_rest(const Search *search)
{
	const Bisection *bisection = search->bisection;
	double rest = search_size_of(search, &bisection->ends);

	for (guint i = 0; i < bisection->findings->len; i++)
		rest -= search_size_of(search, &bisection_finding(bisection, i)->judgement);
	return rest;
}

/* Whether the findings add up to the ends' change, leaving no room for one beyond the threshold. */
static bool findings_add_up(const Search *search)
{
	const Bisection *bisection = search->bisection;
	double margin = search_margin_of(search, &bisection->ends);

	for (guint i = 0; i < bisection->findings->len; i++)
		margin = hypot(
			margin,
			search_margin_of(search, &bisection_finding(bisection, i)->judgement));
	/* Half of a 99% margin is some 90% on the one side that matters. */
	return search->is_relative &&
	       fabs(size_of_rest(search)) + (margin / 2) < threshold_of(search);
}

/* The commits between the findings, and then any over which a change was seen in passing. */
static bool next_interval(const Search *search, GArray *examined, Interval *next)
{
	const Bisection *bisection = search->bisection;
	guint count = bisection->findings->len;
	bool has_rest = !findings_add_up(search);

	for (guint i = 0; has_rest && i <= count; i++) {
		*next = (Interval){ i ? bisection_finding(bisection, i - 1)->to : 0,
				    i < count ? bisection_finding(bisection, i)->from
					      : bisection->count - 1 };
		if (claim(bisection, examined, *next))
			return true;
	}
	for (guint i = 0; i < search->changes_seen->len; i++) {
		*next = g_array_index(search->changes_seen, Interval, i);
		if (claim(bisection, examined, *next))
			return true;
	}
	return false;
}

static int compare_findings(const void *first, const void *second)
{
	const Finding *a = first, *b = second;

	return ORDER_OF(a->from, b->from);
}

static bool add_finding(Search *search, Interval interval, const Judgement *change, GError **error)
{
	GArray *findings = search->bisection->findings;
	Finding finding = { FINDING_UNSEARCHED, interval.from, interval.to, *change, false };

	if (findings->len < MOST_SEARCHES && !search_narrow(search, &finding, error))
		return false;
	g_array_append_val(findings, finding);
	g_array_sort(findings, compare_findings);
	return true;
}

/* A few pairs rule out most intervals, which spares them a whole comparison. */
static bool examine(Search *search, Interval interval, GError **error)
{
	double sought = copysign(SOUGHT_THRESHOLDS * threshold_of(search), size_of_rest(search));
	Judgement change;

	if (search->is_relative) {
		if (!search_place(search, interval, sought, &change, error))
			return false;
		if (fabs(search_size_of(search, &change)) < fabs(sought) / 2)
			return true;
	}
	return search_compare(search, &(Question){ interval, .most_pairs = MOST_GAP_PAIRS },
			      &change, error) &&
	       (!change.moved || add_finding(search, interval, &change, error));
}

static void mark_minor_findings(const Search *search)
{
	const Bisection *bisection = search->bisection;
	double whole = fabs(search_size_of(search, &bisection->ends));
	bool has_major = false;

	for (int pass = 0; pass < 2; pass++) {
		for (guint i = 0; i < bisection->findings->len; i++) {
			Finding *finding = &g_array_index(bisection->findings, Finding, i);
			double size = fabs(search_size_of(search, &finding->judgement));
			/* Beside a time-out, which has no size, any change is small. */
			bool is_small =
				isnan(whole) ? !isnan(size) : size < LEAST_MAJOR_SHARE * whole;

			has_major |= !is_small;
			finding->is_minor = is_small && has_major;
		}
	}
}

static BisectOutcome outcome_of(const Bisection *bisection)
{
	const Finding *sole = bisection_sole_finding(bisection);

	if (bisection->ends.verdict == VERDICT_INCOMPARABLE)
		return BISECT_BROKEN_END;
	if (!sole)
		return bisection->findings->len ? BISECT_SEVERAL : BISECT_NO_CHANGE;
	if (sole->kind == FINDING_DRIFT)
		return BISECT_DRIFT;
	return sole->kind == FINDING_STEP && sole->to == sole->from + 1 ? BISECT_CULPRIT
									: BISECT_RANGE;
}

static double estimate_deviation(const Search *search)
{
	guint pairs = search->bisection->probes[0].run_count;

	return pairs < 2 ? INFINITY
			 : search_margin_of(search, &search->bisection->ends) * sqrt(pairs) /
				   student_critical(VERDICT_LEVEL, pairs - 1);
}

Bisection *bisect_search(const BisectProblem *problem, GError **error)
{
	g_autoptr(Bisection) bisection = g_new0(Bisection, 1);
	g_autoptr(GArray) seen = g_array_new(false, false, sizeof(Interval));
	g_autoptr(GArray) examined = g_array_new(false, false, sizeof(Interval));
	Search search = { problem, bisection, seen, false, 0 };
	Interval interval = { 0, problem->count - 1 };

	bisection->count = problem->count;
	bisection->probes = g_new0(Probe, problem->count);
	bisection->findings = g_array_new(false, false, sizeof(Finding));
	if (!search_compare(&search, &(Question){ .interval = interval }, &bisection->ends, error))
		return NULL;
	search.is_relative = bisection->ends.method != METHOD_EXACT && bisection->ends.before > 0 &&
			     bisection->ends.after > 0;
	search.deviation = estimate_deviation(&search);
	if (bisection->ends.moved && !add_finding(&search, interval, &bisection->ends, error))
		return NULL;
	while (bisection->ends.moved && next_interval(&search, examined, &interval))
		if (!examine(&search, interval, error))
			return NULL;
	mark_minor_findings(&search);
	bisection->outcome = outcome_of(bisection);
	return g_steal_pointer(&bisection);
}
