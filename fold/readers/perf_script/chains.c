#include "fold/readers/perf_script/chains.h"

#include "core/base/scan.h"

/* Threads share these by their ids, which are mostly consecutive. */
#define REMEMBERED_THREADS 16

/* Where a chain stood after one of its lines, counting from the root. */
typedef struct {
	size_t length; /* of the text from that line's start to the chain's end */
	NodeId node;
} Step;

typedef struct {
	NodeId thread;
	/* The text ends where the buffer ends, so that a new start replaces only the old start. */
	char *buffer;
	size_t capacity, length;
	Step *steps;
	size_t step_count, step_capacity;
} LastChain;

struct perf_chains {
	Profile *profile;
	PerfFrames *frames;
	const Scanner *scanner;
	LastChain last[REMEMBERED_THREADS];
	Span *lines;
	size_t line_capacity;
};

PerfChains *perf_chains_new(Profile *profile, PerfFrames *frames)
{
	PerfChains *chains = g_new(PerfChains, 1);

	*chains = (PerfChains){ .profile = profile, .frames = frames, .scanner = scanner_best() };
	return chains;
}

void perf_chains_free(PerfChains *chains)
{
	if (!chains)
		return;
	for (size_t i = 0; i < REMEMBERED_THREADS; i++) {
		g_free(chains->last[i].buffer);
		g_free(chains->last[i].steps);
	}
	g_free(chains->lines);
	g_free(chains);
}

/*
 * How many steps `text` shares with the last chain. The newline before a line must be shared too,
 * so a leaf never is.
 */
static size_t count_shared_steps(const PerfChains *chains, const LastChain *last, Span text)
{
	size_t count = last->step_count;

	if (count == 0)
		return 0;

	size_t shared = chains->scanner->common_suffix(
		text, (Span){ last->buffer + last->capacity - last->length, last->length });
	while (count && last->steps[count - 1].length >= shared)
		count--;
	return count;
}

static size_t split_lines(PerfChains *chains, Span text)
{
	size_t count = 0;

	while (text.length) {
		if (count == chains->line_capacity) {
			chains->line_capacity = 2 * count + 64;
			chains->lines = g_renew(Span, chains->lines, chains->line_capacity);
		}
		count += chains->scanner->next_fields(&text, '\n', chains->lines + count,
						      chains->line_capacity - count);
	}
	return count;
}

static void remember(LastChain *last, Span text, size_t shared_length, size_t step_count)
{
	if (text.length > last->capacity) {
		last->capacity = 2 * text.length;
		g_free(last->buffer);
		last->buffer = g_malloc(last->capacity);
		shared_length = 0;
	}
	if (step_count > last->step_capacity) {
		last->step_capacity = 2 * step_count;
		last->steps = g_renew(Step, last->steps, last->step_capacity);
	}
	memcpy(last->buffer + last->capacity - text.length, text.data, text.length - shared_length);
	last->length = text.length;
	last->step_count = step_count;
}

bool perf_chains_read(PerfChains *chains, Span text, NodeId thread, uint64_t thread_id,
		      PerfChain *chain)
{
	LastChain *last = &chains->last[thread_id % REMEMBERED_THREADS];
	size_t kept = last->thread == thread ? count_shared_steps(chains, last, text) : 0;
	Step step = kept ? last->steps[kept - 1] : (Step){ 0, thread };
	size_t count = split_lines(chains, span_first(text, text.length - step.length));
	const LineFrames *found = perf_frames_lookup_all(chains->frames, chains->lines, count);

	if (!found)
		return false;
	last->thread = thread;
	remember(last, text, step.length, kept + count);
	*chain = (PerfChain){ .line_count = kept + count, .leaf_is_unnamed = found[0].unnamed };
	for (size_t line = count; line-- > 0;) {
		for (uint32_t i = 0; i < found[line].count; i++)
			step.node = profile_child(chains->profile, step.node, found[line].ids[i]);
		step.length += chains->lines[line].length + 1;
		last->steps[kept++] = step;
		chain->has_module |= found[line].has_module;
	}
	chain->node = step.node;
	return true;
}
