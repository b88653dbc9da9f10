/*
 * Tar archives of a site, in POSIX's pax interchange format. We write them ourselves because no
 * portable flags make tar reproducible, and read them so that no member can escape.
 */
#pragma once

#include "core/base/input.h"
#include "core/base/output.h"
#include "site/publish/file_changes.h"

/* Adds a file that root owns and everyone may read. */
void tar_write_file(Output *out, const char *path, Span contents, int64_t time_ms);
/* Adds each file that `changes` adds or modifies, from `directory`. */
bool tar_write_changes(Output *out, const char *directory, const FileChanges *changes,
		       int64_t time_ms, GError **error);
void tar_write_end(Output *out);

/*
 * Unpacks that part of a site into `directory`. A link in that part, any path that leads out, and
 * an archive without its end are errors; `origin` names the archive in the first two.
 */
bool tar_extract(Input *in, const char *origin, SitePart part, const char *directory,
		 GError **error);
