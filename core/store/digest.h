/*
 * Quick hashes that tell whether derived files are up to date. They are no defence against forgery.
 */
#pragma once

#include <glib.h>
#include <stdint.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/base/span.h"

/* A digest starts as 0. */
typedef uint64_t Digest;

typedef struct {
	char text[17];
} DigestText;

static inline Digest digest_add(Digest digest, Span bytes)
{
	return XXH3_64bits_withSeed(bytes.data, bytes.length, digest);
}

static inline Digest digest_add_text(Digest digest, const char *text)
{
	return digest_add(digest, span_of(text));
}

static inline Digest digest_add_number(Digest digest, uint64_t number)
{
	uint64_t portable = GUINT64_TO_LE(number);

	return digest_add(digest, SPAN_OF_OBJECT(portable));
}

static inline DigestText digest_format(Digest digest)
{
	DigestText digits;

	g_snprintf(digits.text, sizeof(digits.text), "%016" G_GINT64_MODIFIER "x", digest);
	return digits;
}
