#include "measure/pairs.h"

#include "collect/deadline.h"
#include "core/base/text.h"
#include "measure/repeats.h"

/* Without a configured budget: this long, or the time of that many first pairs if it is longer. */
#define BUDGET_SECONDS 300
#define BUDGET_PAIRS 12
/* A slower pair is run alone only once before the choice is made, and is never repeated. */
#define SLOW_PAIR_SECONDS 20
#define MOST_PADDING_BYTES 4096

typedef struct {
	TrialPair *trials;
	const PairPlan *plan;
	const Bench *bench;
	Interference interference;
	int64_t start_ns;
	double first_pair_seconds;
	int first_side;
	Repeats repeats;
	bool asks_for_all; /* of a harness's benchmarks, whatever is decided */
} Loop;

static double seconds_so_far(const Loop *loop)
{
	return (double)(monotonic_now_ns() - loop->start_ns) / NS_PER_SECOND;
}

/* Of every two pairs, each side goes first in one. */
static int choose_first_side(Loop *loop, const PairTable *table)
{
	loop->first_side = table->round_count % 2 ? !loop->first_side : g_random_boolean();
	return loop->first_side;
}

/* A count would see the padding too. */
static guint choose_padding(const Loop *loop)
{
	return loop->plan->kind == RUN_TIMED ? (guint)g_random_int_range(1, MOST_PADDING_BYTES) : 0;
}

static GStrv list_wanted(const Loop *loop, const PairTable *table)
{
	const PairFocus *focus = loop->plan->rules.focus;

	if (loop->asks_for_all || (!table->round_count && !focus))
		return NULL;
	return table->round_count ? pair_table_list_undecided(table)
				  : g_strdupv((char *[]){ (char *)focus->benchmark, NULL });
}

static void keep(const Loop *loop, RunResult results[SIDE_COUNT])
{
	for (int side = 0; side < SIDE_COUNT; side++) {
		if (results[side].outcomes &&
		    (results[side].failure || !loop->plan->leaves_no_values))
			trial_keep(loop->trials->sides[side], loop->plan->kind, &results[side]);
		run_result_clear(&results[side]);
	}
}

static bool is_out_of_time(const Loop *loop, const PairTable *table)
{
	if (loop->bench->time_budget_seconds > 0)
		return seconds_so_far(loop) >= loop->bench->time_budget_seconds;
	return table->round_count >= PAIRED_FIRST_LOOK &&
	       seconds_so_far(loop) >=
		       fmax(BUDGET_SECONDS, BUDGET_PAIRS * loop->first_pair_seconds);
}

static void note_end_of_pair(Loop *loop)
{
	if (!loop->first_pair_seconds)
		loop->first_pair_seconds = seconds_so_far(loop);
}

static bool may_repeat(const Loop *loop, const PairTable *table,
		       const RunResult results[SIDE_COUNT])
{
	return bench_has_results(loop->bench) && !loop->bench->pairs &&
	       results[BASE].elapsed_ns + results[HEAD].elapsed_ns <
		       SLOW_PAIR_SECONDS * NS_PER_SECOND &&
	       !is_out_of_time(loop, table);
}

/* With `is_scouting`, it also notes how each side behaves alone. */
static bool run_in_turns(Loop *loop, PairTable *table, bool is_scouting, GError **error)
{
	g_auto(GStrv) wanted = list_wanted(loop, table);
	const RunRequest request = { .kind = loop->plan->kind,
				     .padding = choose_padding(loop),
				     .benchmarks = (const char *const *)wanted,
				     .lists_files = is_scouting };
	RunResult results[SIDE_COUNT] = { 0 };
	int first = choose_first_side(loop, table);
	bool is_going = trial_pair_run(loop->trials, &request, first, results, error);

	note_end_of_pair(loop);
	if (is_going && may_repeat(loop, table, results))
		is_going =
			repeats_run(&loop->repeats, loop->trials, &request, first, results, error);
	if (is_going && pair_is_whole(results)) {
		if (is_scouting)
			interference_add_alone(&loop->interference, results);
		pair_table_add(table, results[BASE].outcomes, results[HEAD].outcomes);
		loop->asks_for_all |= table->lacks_undecided;
	}
	keep(loop, results);
	return is_going;
}

static bool run_together(Loop *loop, PairTable *table, const char **objection, GError **error)
{
	int first = choose_first_side(loop, table);
	Trial *const trials[] = { loop->trials->sides[first], loop->trials->sides[!first] };
	RunResult ordered[SIDE_COUNT] = { 0 };
	bool is_going = trials_run_together(trials, choose_padding(loop),
					    interference_patience_seconds(&loop->interference),
					    ordered, error);
	RunResult results[] = { [BASE] = ordered[first != BASE], [HEAD] = ordered[first != HEAD] };

	note_end_of_pair(loop);
	*objection = interference_add_together(&loop->interference, results);
	if (!*objection)
		pair_table_add(table, results[BASE].outcomes, results[HEAD].outcomes);
	run_result_clear(&results[BASE]);
	run_result_clear(&results[HEAD]);
	return is_going;
}

static bool is_done(const Loop *loop, PairTable *table)
{
	const PairPlan *plan = loop->plan;
	guint count = table->round_count;

	if (trial_pair_has_failed(loop->trials))
		return true;
	if (loop->bench->pairs)
		return count >= (guint)loop->bench->pairs;
	return count && (pair_table_decide(table) || is_out_of_time(loop, table) ||
			 count >= (plan->most_pairs ? plan->most_pairs : PAIRED_MOST));
}

/* What rules out running together, whatever is asked for and before anything is timed. */
static const char *find_obstacle(const Loop *loop)
{
	if (loop->trials->is_exclusive)
		return "each side needs its setup to itself";
	if (bench_has_results(loop->bench))
		return "the command times itself";
	if (loop->plan->kind != RUN_TIMED)
		return "its collector counts";
	return loop->bench->pairing == CHOOSE_TURNS ? "that was asked for" : NULL;
}

static bool has_scouted(const Loop *loop, PairTable *turns)
{
	guint count = turns->round_count;

	return is_done(loop, turns) || count == INTERFERENCE_MOST_ALONE ||
	       (count && (loop->plan->is_brief || loop->first_pair_seconds > SLOW_PAIR_SECONDS));
}

static const char *check_against_turns(const Loop *loop, const PairTable *together)
{
	const PairedBenchmark *only = together->benchmarks->pdata[0];
	const PairedValues *cpu = paired_run_values(only->pairs, METRIC_CPU);
	Judgement judgement = paired_judge(
		&(Evidence){ .before = values_of(cpu->before), .after = values_of(cpu->after) });

	return interference_check_change(&loop->interference, judgement.change);
}

/* The first pairs run in turns, and show whether the rest can run together. */
static bool scout(Loop *loop, PairTable *turns, const char **objection, GError **error)
{
	bool is_forced = loop->bench->pairing == CHOOSE_TOGETHER;

	while (!has_scouted(loop, turns))
		if (!run_in_turns(loop, turns, true, error))
			return false;
	if (trial_pair_has_failed(loop->trials) || turns->benchmarks->len != 1)
		*objection = "a side failed";
	else if (!is_forced && !loop->bench->pairs && is_out_of_time(loop, turns))
		*objection = "the time ran out";
	else if (!is_forced)
		*objection = interference_foresee(&loop->interference);
	return true;
}

static bool try_together(Loop *loop, PairTable *turns, PairTable *together, const char **objection,
			 GError **error)
{
	const PairFocus *focus = loop->plan->rules.focus;
	Precedent *precedent = loop->plan->precedent;
	bool follows = precedent && precedent->is_set && focus->placement;

	if (follows) {
		loop->interference = interference_of_any_between(&precedent->interference);
		*objection = precedent->objection;
	} else if (!scout(loop, turns, objection, error)) {
		return false;
	}
	while (!*objection && !is_done(loop, together))
		if (!run_together(loop, together, objection, error))
			return false;
	if (!*objection && !follows && loop->bench->pairing != CHOOSE_TOGETHER)
		*objection = check_against_turns(loop, together);
	if (precedent && !follows && !trial_pair_has_failed(loop->trials))
		*precedent = (Precedent){ true, *objection, loop->interference };
	return true;
}

static void report_pairs(const Loop *loop, const PairTable *table, const char *objection)
{
	g_autofree char *title = job_title(trial_job(loop->trials->sides[HEAD]));
	ReportLevel level = loop->plan->is_brief ? REPORT_DETAIL : REPORT_NOTE;

	if (trial_pair_has_failed(loop->trials))
		return;
	report(loop->trials->reporter, level, "  %s: %u pair%s %s%s", title, table->round_count,
	       text_plural(table->round_count),
	       objection ? "in turns, because " : "together on one core",
	       objection ? objection : "");
	if (loop->repeats.count)
		report(loop->trials->reporter, level,
		       "  %s: %u of them ran again, since other work took its core", title,
		       loop->repeats.count);
}

PairTable *pairs_measure(TrialPair *trials, const PairPlan *plan, GError **error)
{
	Loop loop = { .trials = trials,
		      .plan = plan,
		      .bench = trial_job(trials->sides[HEAD])->bench };
	g_autoptr(PairTable) turns = pair_table_new(&plan->rules, PAIRING_TURNS);
	g_autoptr(PairTable) together = pair_table_new(&plan->rules, PAIRING_TOGETHER);

	if (!trial_pair_start(trials, error))
		return NULL;
	loop.start_ns = monotonic_now_ns();

	const char *objection = find_obstacle(&loop);
	if (!objection && !try_together(&loop, turns, together, &objection, error))
		return NULL;
	/* Time that went into runs together, and gave nothing, is not held against the turns. */
	if (objection && loop.interference.together_count && loop.bench->time_budget_seconds == 0)
		loop.start_ns = monotonic_now_ns();
	while (objection && !is_done(&loop, turns))
		if (!run_in_turns(&loop, turns, false, error))
			return NULL;
	report_pairs(&loop, objection ? turns : together, objection);
	return objection ? g_steal_pointer(&turns) : g_steal_pointer(&together);
}
