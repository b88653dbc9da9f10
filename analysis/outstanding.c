#include "analysis/outstanding.h"

#include "analysis/acceptance.h"
#include "analysis/edge_steps.h"
#include "core/base/order.h"

/* Levels are estimates, so a regression is undone once less than this part of it is left. */
#define LEAST_REMAINING 0.25

static bool measures_setting(const Summary *summary, const Run *like)
{
	for (guint i = 0; i < summary->count; i++) {
		const Run *other = summary->keys[i].series->like;

		if (summary->levels[i].context->status == STATUS_OK &&
		    g_str_equal(other->variant, like->variant) &&
		    g_str_equal(other->environment, like->environment))
			return true;
	}
	return false;
}

guint window_count_missed(const Window *window, const Series *series)
{
	guint missed = 0;

	for (guint at = window->shown.end; at-- > window->shown.first &&
					   missed < OUTSTANDING_MOST_MISSED &&
					   !window_level(window, at, series);)
		missed += measures_setting(window_summary(window, at), series->like);
	return missed;
}

GPtrArray *series_list_removed(Analysis *analysis, const Entry *entry)
{
	const Summary *now = analysis_summary(analysis, entry);
	const Summary *before = entry->older ? analysis_summary(analysis, entry->older) : now;
	GPtrArray *removed = g_ptr_array_new();

	for (guint i = 0; i < before->count; i++) {
		const Series *series = before->keys[i].series;

		if (summary_find_series(before, series) == i &&
		    before->levels[i].context->status == STATUS_OK &&
		    summary_find_series(now, series) == now->count &&
		    measures_setting(now, series->like))
			g_ptr_array_add(removed, (void *)series);
	}
	return removed;
}

double change_size(double change)
{
	return change > -1 ? fabs(log1p(change)) : INFINITY;
}

static double move_size(const Move *move)
{
	return change_size(move->remaining);
}

static bool is_reverted_by(const Move *move, const Step *step)
{
	const Step *own = &move->step;
	double size = move_size(move), back = change_size(step_change(step));

	if (isfinite(size) && isfinite(back))
		return fabs(size - back) < LEAST_REMAINING * size;
	return (step->after - own->before) / (own->after - own->before) < LEAST_REMAINING;
}

/* Arrays of Move, from all trends. */
typedef struct {
	GArray *regressions, *improvements, *undone;
} Moves;

static void close_move(GArray *open, guint index, const Move *improvement, GArray *undone)
{
	Move *move = &g_array_index(open, Move, index);

	move->undone_by = improvement->step.entry;
	if (improvement->is_confirmed)
		g_array_append_vals(undone, move, 1);
	g_array_remove_index(open, index);
}

/* An improvement undoes a regression of its own size, or else pays off the newest first. */
static void undo(GArray *open, const Move *gain, Tolerance tolerance, GArray *undone)
{
	const Step *improvement = &gain->step;
	double credit = change_size(step_change(improvement));

	for (guint i = open->len; i-- > 0;) {
		if (is_reverted_by(&g_array_index(open, Move, i), improvement)) {
			close_move(open, i, gain, undone);
			return;
		}
	}
	for (guint i = open->len; i-- > 0 && credit > 0;) {
		Move *move = &g_array_index(open, Move, i);
		double size = move_size(move), left = isinf(credit) ? 0 : size - credit;

		credit -= isinf(credit) ? 0 : size;
		if (isinf(left))
			break;
		if (left < fmax(LEAST_REMAINING * change_size(step_change(&move->step)),
				log1p(tolerance.relative)))
			close_move(open, i, gain, undone);
		else
			move->remaining = expm1(copysign(left, move->remaining));
	}
}

bool change_is_undone_by(double regression, double improvement)
{
	return change_size(improvement) >= (1 - LEAST_REMAINING) * change_size(regression);
}

static int compare_oldest_first(const void *a, const void *b)
{
	return ORDER_OF(((const Step *)a)->position, ((const Step *)b)->position);
}

static void add_trend(const Moves *moves, const Window *window, const Trend *trend,
		      const GArray *at_edges)
{
	g_autoptr(GArray) steps = g_array_copy(trend->steps);
	g_autoptr(GArray) open = g_array_new(false, false, sizeof(Move));
	Tolerance tolerance = tolerance_of(analysis_rules(window->analysis),
					   trend->series->like->benchmark, trend->metric);

	if (at_edges)
		g_array_append_vals(steps, at_edges->data, at_edges->len);
	g_array_sort(steps, compare_oldest_first);
	for (guint i = 0; i < steps->len; i++) {
		const Step *step = &g_array_index(steps, Step, i);
		Move move = { *step, step_change(step),
			      .is_confirmed = step->kind != STEP_BETWEEN_JOBS ||
					      step->metric->exact || step->has_held };

		if (step->verdict == VERDICT_REGRESSED) {
			g_array_append_val(open, move);
		} else if (step->verdict == VERDICT_IMPROVED) {
			move.is_spent = open->len > 0;
			g_array_append_val(moves->improvements, move);
			undo(open, &move, tolerance, moves->undone);
		}
	}
	g_array_append_vals(moves->regressions, open->data, open->len);
}

static int compare_moves(const void *move_a, const void *move_b)
{
	const Move *a = move_a, *b = move_b;
	int order = ORDER_OF(b->step.position, a->step.position);

	return order ? order : ORDER_OF(move_size(b), move_size(a));
}

static void commit_moves_clear(void *commit)
{
	g_array_unref(((CommitMoves *)commit)->moves);
}

/* The newest commit comes first. */
static GArray *group_by_commit(GArray *moves)
{
	GArray *commits = g_array_new(false, false, sizeof(CommitMoves));
	CommitMoves commit = { 0 };

	g_array_set_clear_func(commits, commit_moves_clear);
	g_array_sort(moves, compare_moves);
	for (guint i = 0; i < moves->len; i++) {
		const Move *move = &g_array_index(moves, Move, i);

		if (!commit.moves || move->step.entry != commit.entry) {
			commit = (CommitMoves){ move->step.entry,
						g_array_new(false, false, sizeof(Move)) };
			g_array_append_val(commits, commit);
		}
		g_array_append_vals(commit.moves, move, 1);
	}
	return commits;
}

static int compare_worst_first(const void *a, const void *b)
{
	return ORDER_OF(move_size(&g_array_index(((const CommitMoves *)b)->moves, Move, 0)),
			move_size(&g_array_index(((const CommitMoves *)a)->moves, Move, 0)));
}

static GArray *find_failures(const Window *window)
{
	g_autoptr(GPtrArray) all = window_list_series(window, NULL);
	GArray *failures = g_array_new(false, false, sizeof(Failure));

	for (guint i = 0; i < all->len; i++) {
		Failure failure = { .series = all->pdata[i] };

		for (guint at = window->shown.end; at-- > window->shown.first;) {
			const Level *level = window_level(window, at, failure.series);

			if (!level)
				continue;
			if (level->context->status == STATUS_OK)
				break;
			failure.since = window_entry(window, at);
			if (!failure.entry) {
				failure.entry = failure.since;
				failure.status = (Status)level->context->status;
			}
		}
		/* A section that fails is stored under its own name, which its good runs lack. */
		if (failure.entry && !window_count_missed(window, failure.series))
			g_array_append_val(failures, failure);
	}
	return failures;
}

Outstanding *outstanding_of_trends(const Window *window, const GPtrArray *trends)
{
	g_autoptr(GHashTable) at_edges = edge_steps_find(window->analysis, trends);
	g_autoptr(GArray) regressions = g_array_new(false, false, sizeof(Move));
	g_autoptr(GArray) improvements = g_array_new(false, false, sizeof(Move));
	g_autoptr(GArray) undone = g_array_new(false, false, sizeof(Move));
	Outstanding *outstanding = g_new(Outstanding, 1);

	for (guint i = 0; i < trends->len; i++) {
		const Trend *trend = trends->pdata[i];
		const GArray *more = g_hash_table_lookup(at_edges, trend);

		if ((trend->steps->len || more) &&
		    window_count_missed(window, trend->series) < OUTSTANDING_MOST_MISSED)
			add_trend(&(Moves){ regressions, improvements, undone }, window, trend,
				  more);
	}

	g_autoptr(GArray) accepted = moves_take_accepted(regressions, window);
	*outstanding = (Outstanding){ group_by_commit(regressions), group_by_commit(accepted),
				      group_by_commit(undone), group_by_commit(improvements),
				      find_failures(window) };
	g_array_sort(outstanding->regressions, compare_worst_first);
	return outstanding;
}

Outstanding *outstanding_find(const Window *window)
{
	g_autoptr(GPtrArray) series = window_list_series(window, NULL);
	g_autoptr(GPtrArray) trends = g_ptr_array_new_with_free_func((GDestroyNotify)trend_free);

	for (guint i = 0; i < series->len; i++) {
		g_autoptr(GPtrArray) metrics = window_list_metrics(window, series->pdata[i]);

		for (guint j = 0; j < metrics->len; j++) {
			Trend *trend = trend_new(window, series->pdata[i], metrics->pdata[j]);

			trend_drop_points(trend);
			g_ptr_array_add(trends, trend);
		}
	}
	return outstanding_of_trends(window, trends);
}

void outstanding_free(Outstanding *outstanding)
{
	if (!outstanding)
		return;
	g_array_unref(outstanding->regressions);
	g_array_unref(outstanding->accepted);
	g_array_unref(outstanding->undone);
	g_array_unref(outstanding->improvements);
	g_array_unref(outstanding->failures);
	g_free(outstanding);
}
