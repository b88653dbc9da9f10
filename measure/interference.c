#include "measure/interference.h"

#include <math.h>

#include "collect/deadline.h"
#include "core/base/file.h"
#include "stats/statistics.h"

/* A shell and its child, or a runtime's helper, are runnable together now and then. */
#define MOST_PARALLELISM 1.15
/* A command that mostly waits is served by something that the two sides would share. */
#define MOST_BLOCKED_SHARE 0.5
/* How a run together may differ from those alone: in blocked time, and as a factor in CPU time. */
#define MOST_EXTRA_BLOCKED_SHARE 0.15
#define MOST_CPU_FACTOR 2
#define SLACK_NS (3 * NS_PER_MS)
#define FEWEST_ODD_RUNS 3
#define PATIENCE_FACTOR 8
#define PATIENCE_SECONDS 5
/* The ratios in turns overrule only if they differ by this much, and by more than chance. */
#define LEAST_DISAGREEMENT 0.03
#define DISAGREEMENT_LEVEL 0.01

static void add_behaviour(Behaviour *behaviour, const RunResult *run, bool is_first)
{
	double blocked_share =
		(double)run->activity.blocked_ns / (double)MAX(run->activity.wall_ns, 1);

	if (is_first)
		*behaviour = (Behaviour){ .least_cpu_ns = INT64_MAX,
					  .least_parallelism = INFINITY,
					  .least_blocked_share = 1 };
	behaviour->least_cpu_ns = MIN(behaviour->least_cpu_ns, run->cpu_ns);
	behaviour->most_cpu_ns = MAX(behaviour->most_cpu_ns, run->cpu_ns);
	behaviour->most_blocked_ns = MAX(behaviour->most_blocked_ns, run->activity.blocked_ns);
	behaviour->most_elapsed_ns = MAX(behaviour->most_elapsed_ns, run->elapsed_ns);
	behaviour->most_rss_bytes = MAX(behaviour->most_rss_bytes, run->max_rss_bytes);
	behaviour->least_parallelism =
		fmin(behaviour->least_parallelism, run->activity.parallelism);
	behaviour->least_blocked_share = fmin(behaviour->least_blocked_share, blocked_share);
}

void interference_add_alone(Interference *interference, const RunResult results[2])
{
	for (int side = 0; side < 2; side++)
		add_behaviour(&interference->alone[side], &results[side],
			      !interference->alone_count);
	interference->shares_file |=
		activities_share_file(&results[0].activity, &results[1].activity);
	interference->ratios_alone[interference->alone_count++] =
		log((double)MAX(results[1].cpu_ns, 1) / (double)MAX(results[0].cpu_ns, 1));
}

Interference interference_of_any_between(const Interference *ends)
{
	const Behaviour *base = &ends->alone[0], *head = &ends->alone[1];
	const Behaviour either = { .least_cpu_ns = MIN(base->least_cpu_ns, head->least_cpu_ns),
				   .most_cpu_ns = MAX(base->most_cpu_ns, head->most_cpu_ns),
				   .most_blocked_ns =
					   MAX(base->most_blocked_ns, head->most_blocked_ns),
				   .most_elapsed_ns =
					   MAX(base->most_elapsed_ns, head->most_elapsed_ns) };

	return (Interference){ .alone = { either, either } };
}

/* The number after `key` in a file, times `unit`; else infinite. */
static double read_amount(const char *path, const char *key, double unit)
{
	g_autoptr(GBytes) text = file_read(path, NULL);
	Span rest = text ? span_of_bytes(text) : SPAN(""), line, word;
	int64_t amount;

	while (span_next_line(&rest, &line))
		if (span_take_prefix(&line, key) && span_next_word(&line, &word) &&
		    span_to_i64(word, &amount))
			return (double)amount * unit;
	return INFINITY;
}

static double available_memory_bytes(void)
{
	return fmin(read_amount("/proc/meminfo", "MemAvailable:", 1024),
		    read_amount("/sys/fs/cgroup/memory.max", "", 1));
}

const char *interference_foresee(const Interference *interference)
{
	const Behaviour *base = &interference->alone[0], *head = &interference->alone[1];

	if (fmax(base->least_parallelism, head->least_parallelism) > MOST_PARALLELISM)
		return "it uses several cores";
	if (interference->shares_file)
		return "both sides write to one file";
	if (fmin(base->least_blocked_share, head->least_blocked_share) > MOST_BLOCKED_SHARE)
		return "it mostly waits";
	if ((double)(base->most_rss_bytes + head->most_rss_bytes) > available_memory_bytes() / 2)
		return "both sides at once could run short of memory";
	return NULL;
}

double interference_patience_seconds(const Interference *interference)
{
	int64_t both_ns =
		interference->alone[0].most_elapsed_ns + interference->alone[1].most_elapsed_ns;

	return PATIENCE_SECONDS + (PATIENCE_FACTOR * (double)both_ns / NS_PER_SECOND);
}

static bool blocks_longer(const RunResult *run, const Behaviour *alone)
{
	return (double)(run->activity.blocked_ns - alone->most_blocked_ns - SLACK_NS) >
	       MOST_EXTRA_BLOCKED_SHARE * (double)(alone->most_cpu_ns + alone->most_blocked_ns);
}

static bool works_otherwise(const RunResult *run, const Behaviour *alone)
{
	return run->cpu_ns > (MOST_CPU_FACTOR * alone->most_cpu_ns) + SLACK_NS ||
	       run->cpu_ns < (alone->least_cpu_ns / MOST_CPU_FACTOR) - SLACK_NS;
}

static bool is_usual(const Interference *interference, guint odd_count)
{
	return odd_count >= FEWEST_ODD_RUNS && 2 * odd_count > interference->together_count;
}

const char *interference_add_together(Interference *interference, const RunResult results[2])
{
	const Behaviour *alone = interference->alone;

	if (results[0].failure || results[1].failure)
		return "it failed when both sides ran at once";
	interference->together_count++;
	interference->blocked_count +=
		blocks_longer(&results[0], &alone[0]) || blocks_longer(&results[1], &alone[1]);
	interference->distorted_count +=
		works_otherwise(&results[0], &alone[0]) || works_otherwise(&results[1], &alone[1]);
	if (is_usual(interference, interference->blocked_count))
		return "the sides wait for each other when they run at once";
	if (is_usual(interference, interference->distorted_count))
		return "it behaves otherwise when both sides run at once";
	return NULL;
}

const char *interference_check_change(const Interference *interference, double change)
{
	Values ratios = { interference->ratios_alone, interference->alone_count };
	double gap = values_mean(ratios) - log1p(change);
	/* A large change need not be quite the same in both ways. */
	double least = LEAST_DISAGREEMENT + (fabs(log1p(change)) / 2);

	if (ratios.count < INTERFERENCE_MOST_ALONE || fabs(gap) < least ||
	    student_p(gap / sqrt(values_variance(ratios) / ratios.count), ratios.count - 1) >
		    DISAGREEMENT_LEVEL)
		return NULL;
	return "the sides compare otherwise when they run at once";
}
