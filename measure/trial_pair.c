#include "measure/trial_pair.h"

bool trial_pair_has_failed(const TrialPair *trials)
{
	return trial_failure(trials->sides[BASE]) || trial_failure(trials->sides[HEAD]);
}

/*
 * A second server on the first one's port may die unseen, and both sides would then measure the
 * first. So the second side is set up beside the first only if that holds nothing.
 */
bool trial_pair_start(TrialPair *trials, GError **error)
{
	Trial *base = trials->sides[BASE], *head = trials->sides[HEAD];

	if (trials->is_started || trial_pair_has_failed(trials))
		return true;
	trials->is_started = true;
	if (!trial_holds_resources(head) && !trial_set_up(base, error))
		return false;
	trials->is_exclusive = trial_holds_resources(base) || trial_holds_resources(head);
	if (trials->is_exclusive)
		return true;
	if (!trial_set_up(head, error))
		return false;
	trials->is_exclusive = trial_holds_resources(head) || trials_share_setup_file(base, head);
	return !trials->is_exclusive || trial_tear_down(base, error);
}

bool trial_pair_set_up(TrialPair *trials, int side, GError **error)
{
	return trial_pair_start(trials, error) &&
	       (!trials->is_exclusive || trial_tear_down(trials->sides[!side], error)) &&
	       trial_set_up(trials->sides[side], error);
}

static bool has_succeeded(const RunResult *result)
{
	return result->outcomes && !result->failure;
}

bool trial_pair_run(TrialPair *trials, const RunRequest *request, int first,
		    RunResult results[SIDE_COUNT], GError **error)
{
	for (int turn = 0; turn < SIDE_COUNT && (!turn || has_succeeded(&results[first])); turn++) {
		int side = turn ? !first : first;

		if (!trial_pair_set_up(trials, side, error) ||
		    (!trial_pair_has_failed(trials) &&
		     !trial_run(trials->sides[side], request, &results[side], error)))
			return false;
	}
	return true;
}

bool pair_is_whole(const RunResult results[SIDE_COUNT])
{
	return has_succeeded(&results[BASE]) && has_succeeded(&results[HEAD]);
}
