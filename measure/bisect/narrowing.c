#include "measure/bisect/narrowing.h"

#define MOST_PLACING_PAIRS 24
#define MOST_CONFIRMING_PAIRS 96
#define MOST_ATTEMPTS 3
/* With this many broken commits left in the range, more builds are unlikely to pay. */
#define MOST_BROKEN 32
/* Shares of a change. A step must pass the first, unless it passes the threshold. */
#define LEAST_STEP (1.0 / 3)
#define MOST_OF_IT (2.0 / 3)

static double to_size(const Search *search, const Judgement *judgement, double change)
{
	return search->is_relative ? log1p(change) : change * fabs(judgement->before);
}

double search_size_of(const Search *search, const Judgement *judgement)
{
	if (judgement->method == METHOD_EXACT && !search->is_relative)
		return judgement->after - judgement->before;
	return judgement->before == 0 ? judgement->after
				      : to_size(search, judgement, judgement->change);
}

double search_margin_of(const Search *search, const Judgement *judgement)
{
	return (to_size(search, judgement, judgement->high) -
		to_size(search, judgement, judgement->low)) /
	       2;
}

static Tolerance tolerance_of_size(const Search *search, double size)
{
	if (isnan(size))
		return search->problem->metric->tolerance;
	return search->is_relative ? (Tolerance){ .relative = expm1(fabs(size)) }
				   : (Tolerance){ .absolute = fabs(size) };
}

/* What is too brief to be tested is worth a second look too. */
static bool may_be_real(const Answer *answer)
{
	const Judgement *judgement = &answer->judgement;

	return answer->pair_count < PAIRED_FIRST_LOOK || judgement->method == METHOD_EXACT ||
	       judgement->p < VERDICT_LEVEL;
}

/* A level follows from the other commit's, as the machine's speed may have changed since. */
static void note_probes(Probe *probes, Interval interval, const Answer *answer)
{
	const Judgement *judgement = &answer->judgement;
	Probe *from = &probes[interval.from], *to = &probes[interval.to];

	if (from->kind != PROBE_VALUE)
		from->level = answer->levels[0];
	if (to->kind != PROBE_VALUE)
		to->level = judgement->method != METHOD_EXACT && isfinite(judgement->change) &&
					    from->level > 0
				    ? from->level * (1 + judgement->change)
				    : answer->levels[1];
	from->kind = answer->kinds[0];
	to->kind = answer->kinds[1];
	from->run_count += answer->pair_count;
	to->run_count += answer->pair_count;
}

static Judgement judge_failure(const ProbeKind kinds[2])
{
	Judgement judgement = { .verdict = VERDICT_UNCHANGED, .method = METHOD_EXACT };

	judgement.before = judgement.after = judgement.change = judgement.low = judgement.high =
		judgement.p = judgement.detectable = NAN;
	if (kinds[0] == PROBE_BROKEN || kinds[1] == PROBE_BROKEN)
		judgement.verdict = VERDICT_INCOMPARABLE;
	else if (kinds[0] != kinds[1])
		judgement.verdict =
			kinds[1] == PROBE_TIMEOUT ? VERDICT_REGRESSED : VERDICT_IMPROVED;
	judgement.moved = verdict_is_move(judgement.verdict);
	return judgement;
}

bool search_compare(Search *search, const Question *question, Judgement *judgement, GError **error)
{
	const BisectProblem *problem = search->problem;
	Answer answer = { 0 };

	if (!problem->compare(question, &answer, problem->context, error))
		return false;
	if (answer.kinds[0] != PROBE_VALUE || answer.kinds[1] != PROBE_VALUE)
		answer.judgement = judge_failure(answer.kinds);
	*judgement = answer.judgement;
	note_probes(search->bisection->probes, question->interval, &answer);

	double amount =
		judgement->before == 0 ? judgement->after : judgement->change * judgement->before;
	if (may_be_real(&answer) &&
	    fabs(amount) > tolerance_at(problem->metric->tolerance, judgement->before))
		g_array_append_val(search->changes_seen, question->interval);
	return true;
}

static guint count_broken(const Probe *probes, Interval interval)
{
	guint count = 0;

	for (guint i = interval.from + 1; i < interval.to; i++)
		count += probes[i].kind == PROBE_BROKEN;
	return count;
}

/* The middle of the longest run of commits not known to be broken, as breakage comes in runs. */
static bool choose_probe(const Probe *probes, Interval interval, guint *position)
{
	guint longest = 0, length = 0;

	for (guint i = interval.from + 1; i < interval.to; i++) {
		length = probes[i].kind == PROBE_BROKEN ? 0 : length + 1;
		if (length > longest) {
			longest = length;
			*position = i - (length / 2);
		}
	}
	return longest > 0 && probes[interval.from].kind != PROBE_BROKEN &&
	       count_broken(probes, interval) < MOST_BROKEN;
}

static bool excludes(const Search *search, const Judgement *judgement, double size)
{
	return judgement->method == METHOD_EXACT ||
	       size < to_size(search, judgement, judgement->low) ||
	       size > to_size(search, judgement, judgement->high);
}

bool search_place(Search *search, Interval interval, double size, Judgement *part, GError **error)
{
	const Tolerance half = tolerance_of_size(search, size / 2);
	const Placement placement = { size, search->deviation, search->is_relative };

	return search_compare(
		search,
		&(Question){ interval, &half, isnan(size) ? 1 : MOST_PLACING_PAIRS, &placement },
		part, error);
}

/*
 * Keeps the half that holds more of the change, until no commit is left to try or the change in it,
 * `*left`, is below `least`. That is NAN where an end timed out.
 */
static bool halve(Search *search, const Finding *whole, Interval *interval, double *left,
		  double least, GError **error)
{
	const Probe *probes = search->bisection->probes;
	guint position = 0;
	Judgement part;

	while (!(fabs(*left) < least) && choose_probe(probes, *interval, &position)) {
		if (!search_place(search, (Interval){ interval->from, position }, *left, &part,
				  error))
			return false;
		if (part.verdict == VERDICT_INCOMPARABLE)
			continue;

		double size = search_size_of(search, &part);
		bool is_after = isnan(size) || isnan(*left)
					? (probes[position].kind == PROBE_TIMEOUT) ==
						  (whole->judgement.verdict == VERDICT_REGRESSED)
					: size / *left > 0.5;

		*(is_after ? &interval->to : &interval->from) = position;
		if (!isnan(size) && !isnan(*left) && excludes(search, &part, is_after ? *left : 0))
			*left = is_after ? size : *left - size;
	}
	return true;
}

/* If a commit was put on the wrong side, most of the change lies before or after `*interval`. */
static bool look_beside(Search *search, const Finding *whole, Interval *interval, bool *is_found,
			GError **error)
{
	const Interval sides[] = { { whole->from, interval->from }, { interval->to, whole->to } };
	double size = search_size_of(search, &whole->judgement);
	const Tolerance half = tolerance_of_size(search, size / 2);
	Judgement part;

	*is_found = false;
	for (size_t i = 0; !*is_found && i < G_N_ELEMENTS(sides); i++) {
		if (sides[i].from == sides[i].to)
			continue;
		if (!search_compare(search,
				    &(Question){ sides[i], &half, MOST_PLACING_PAIRS, NULL }, &part,
				    error))
			return false;
		*is_found = search_size_of(search, &part) / size > MOST_OF_IT;
		if (*is_found)
			*interval = sides[i];
	}
	return true;
}

static bool moves_alike(const Search *search, const Judgement *part, const Judgement *whole)
{
	double product = search_size_of(search, part) * search_size_of(search, whole);

	return part->moved && (isnan(product) ? part->verdict == whole->verdict : product > 0);
}

static double least_step(const Search *search, const Judgement *whole)
{
	double threshold = tolerance_at(search->problem->metric->tolerance, whole->before);

	if (isnan(whole->before))
		return NAN;
	return fmin(search->is_relative ? log1p(threshold / whole->before) : threshold,
		    LEAST_STEP * fabs(search_size_of(search, whole)));
}

bool search_narrow(Search *search, Finding *finding, GError **error)
{
	double least = least_step(search, &finding->judgement);
	const Tolerance floor = tolerance_of_size(search, least);
	Interval interval = { finding->from, finding->to };
	bool is_worth_trying = true;

	for (int attempt = 1; is_worth_trying; attempt++) {
		double left = search_size_of(search, &finding->judgement);
		Judgement step = finding->judgement;

		if (!halve(search, finding, &interval, &left, least, error))
			return false;

		bool is_too_small = fabs(left) < least;
		bool is_narrower = interval.from != finding->from || interval.to != finding->to;
		/* Fresh pairs, since those that chose the interval are biased in its favour. */
		if (!is_too_small && is_narrower &&
		    !search_compare(search,
				    &(Question){ interval, &floor, MOST_CONFIRMING_PAIRS, NULL },
				    &step, error))
			return false;
		if (!is_too_small && moves_alike(search, &step, &finding->judgement)) {
			bool is_narrowest = count_broken(search->bisection->probes, interval) ==
					    interval.to - interval.from - 1;

			*finding = (Finding){ is_narrowest ? FINDING_STEP : FINDING_UNSEARCHED,
					      interval.from, interval.to, step, false };
			return true;
		}
		finding->kind = is_too_small || step.verdict == VERDICT_UNCHANGED
					? FINDING_DRIFT
					: FINDING_UNSETTLED;
		is_worth_trying =
			attempt < MOST_ATTEMPTS && finding->judgement.method != METHOD_EXACT;
		if (is_worth_trying &&
		    !look_beside(search, finding, &interval, &is_worth_trying, error))
			return false;
	}
	return true;
}
