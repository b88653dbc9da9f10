/*
 * The frames of a speedscope file. They may come after the profiles that use them, so stacks are
 * built of placeholders, which are replaced at the end. Faults are recorded in the JsonPull.
 */
#pragma once

#include "core/base/json_pull.h"
#include "core/model/profile.h"

typedef struct speedscope_frames SpeedscopeFrames;

/* `profile` must get no frames but the placeholders. */
SpeedscopeFrames *speedscope_frames_new(JsonPull *pull, Profile *profile);
void speedscope_frames_free(SpeedscopeFrames *frames);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpeedscopeFrames, speedscope_frames_free)

/* Takes the index of a frame, and gives its placeholder. */
FrameId speedscope_frames_pull_index(SpeedscopeFrames *frames);
/* Takes the value of the file's "shared" key. */
void speedscope_frames_pull_shared(SpeedscopeFrames *frames);

/* Replaces every placeholder in the profile, which changes its ids. */
bool speedscope_frames_resolve(SpeedscopeFrames *frames, GError **error);
