/* The JSON inside a stored profile. */
#pragma once

#include "core/base/input.h"
#include "core/model/profile.h"

/*
 * Canonical: names are valid UTF-8, frames and children are sorted, and what has no weight is gone.
 */
GString *profile_json_write(const Profile *profile, GError **error);

/* Fills an empty profile. */
bool profile_json_read(Input *in, Profile *profile, GError **error);
