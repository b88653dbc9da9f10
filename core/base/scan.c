#include "core/base/scan.h"

#define BLOCK 32

static size_t common_suffix(Span a, Span b)
{
	size_t shorter = MIN(a.length, b.length), same = 0;

	/* A memcmp of constant size compiles to a few wide loads. */
	while (same + BLOCK <= shorter &&
	       memcmp(span_end(a) - same - BLOCK, span_end(b) - same - BLOCK, BLOCK) == 0)
		same += BLOCK;
	while (same < shorter && a.data[a.length - same - 1] == b.data[b.length - same - 1])
		same++;
	return same;
}

static size_t next_fields(Span *rest, char separator, Span *fields, size_t room)
{
	size_t count = 0;

	while (count < room && span_next_field(rest, separator, &fields[count]))
		count++;
	return count;
}

static size_t indented_length(Span text, char indent)
{
	Span rest = text, line;

	while (span_split_first(rest, '\n', &line, &rest) && rest.length)
		if (rest.data[0] != indent)
			return text.length - rest.length;
	return 0;
}

const Scanner scanner_portable = { span_common_prefix, common_suffix, next_fields,
				   indented_length };

#ifdef __x86_64__
#include <immintrin.h>

/* Each of these takes whole blocks, and leaves what is shorter to its portable twin. */
#define AVX2 __attribute__((target("avx2")))

AVX2 static inline __m256i load(const char *at)
{
	return _mm256_loadu_si256((const __m256i *)(const void *)at);
}

/* A bit for each byte in which the two are equal, the first byte's lowest. */
AVX2 static inline uint32_t equal_bytes(__m256i a, __m256i b)
{
	return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(a, b));
}

AVX2 static size_t common_prefix_avx2(Span a, Span b)
{
	size_t shorter = MIN(a.length, b.length), same = 0;

	for (; same + BLOCK <= shorter; same += BLOCK) {
		uint32_t different = ~equal_bytes(load(a.data + same), load(b.data + same));

		if (different)
			return same + (size_t)__builtin_ctz(different);
	}
	return same + span_common_prefix(span_after(a, same), span_after(b, same));
}

AVX2 static size_t common_suffix_avx2(Span a, Span b)
{
	size_t shorter = MIN(a.length, b.length), same = 0;

	for (; same + BLOCK <= shorter; same += BLOCK) {
		uint32_t different = ~equal_bytes(load(span_end(a) - same - BLOCK),
						  load(span_end(b) - same - BLOCK));

		if (different)
			return same + (size_t)__builtin_clz(different);
	}
	return same + common_suffix(span_first(a, a.length - same), span_first(b, b.length - same));
}

AVX2 static size_t next_fields_avx2(Span *rest, char separator, Span *fields, size_t room)
{
	const char *start = rest->data, *end = span_end(*rest);
	__m256i wanted = _mm256_set1_epi8(separator);
	size_t count = 0;

	if (rest->length < BLOCK)
		return next_fields(rest, separator, fields, room);
	for (size_t at = 0; at < rest->length && count < room; at += BLOCK) {
		/*
		 * The last block steps back to stay inside the text, and drops what it sees twice.
		 */
		const char *block = rest->data + at;
		ptrdiff_t overlap = MAX(BLOCK - (end - block), 0);
		uint32_t found = equal_bytes(load(block - overlap), wanted) >> overlap;

		for (; found && count < room; found &= found - 1) {
			fields[count] = span_between(start, block + __builtin_ctz(found));
			start = span_end(fields[count++]) + 1;
		}
	}
	if (count < room && start < end) {
		fields[count++] = span_between(start, end);
		start = end;
	}
	*rest = span_between(start, end);
	return count;
}

/* It stops once for each block of lines, where memchr would stop, mispredicted, at every line. */
AVX2 static size_t indented_length_avx2(Span text, char indent)
{
	__m256i newline = _mm256_set1_epi8('\n'), wanted = _mm256_set1_epi8(indent);
	size_t at = 0;

	for (; at + BLOCK < text.length; at += BLOCK) {
		uint32_t found = equal_bytes(load(text.data + at), newline) &
				 ~equal_bytes(load(text.data + at + 1), wanted);

		if (found)
			return at + (size_t)__builtin_ctz(found) + 1;
	}

	size_t more = indented_length(span_after(text, at), indent);
	return more ? at + more : 0;
}
#endif

const Scanner *scanner_best(void)
{
#ifdef __x86_64__
	static const Scanner avx2 = { common_prefix_avx2, common_suffix_avx2, next_fields_avx2,
				      indented_length_avx2 };

	if (__builtin_cpu_supports("avx2"))
		return &avx2;
#endif
	return &scanner_portable;
}
