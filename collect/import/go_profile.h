/*
 * `go test -cpuprofile` writes one profile for all its benchmarks, each of which ran for about the
 * same time however fast it is. So it says little until it is divided up, and made per operation.
 */
#pragma once

#include "core/model/outcome.h"

#define GO_PROFILE_NAME "cpu"

/* Whether `benchmark` is one of Go's, and `profile` has stacks of its function. */
bool go_profile_covers(const Profile *profile, const Outcome *benchmark);

/*
 * A table that owns, for each Go benchmark among `outcomes` that has no CPU profile yet, the
 * Profile of its function in `whole`. Sub-benchmarks that share a function cannot be told apart,
 * and get none.
 */
GHashTable *go_profile_divide(const Profile *whole, const GPtrArray *outcomes, GError **error);
