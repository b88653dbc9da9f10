/* A JVM's profilers name a frame's class but not its file, which a checkout can supply. */
#pragma once

#include "core/store/git_diff.h"

/* Gives each such frame the tracked file that its package and class lead to, if there is one. */
void class_files_place(const TrackedFiles *files, Profile *profile);

/* The same for every profile of each Outcome. Git is asked only if one has such a frame. */
void class_files_place_all(const char *top, const char *revision, const GPtrArray *outcomes);
