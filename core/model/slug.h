/* Names that are safe as one part of a path or URL. */
#pragma once

#include "core/base/span.h"

/*
 * `text` itself if it is short, lower-case and plain. Otherwise its plain part, "--" and a hash, so
 * that no two texts share a slug, even where file names ignore case. Page URLs depend on this.
 */
char *slug_of(const char *text);

/* Always the form with the hash, which is that of `identity`. */
char *slug_with_hash(const char *text, Span identity);

/* Only the plain part, for names that something else makes unique. */
char *slug_plain(const char *text);
