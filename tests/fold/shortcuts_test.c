/*
 * Threads, whole call chains and remembered headers change neither the profile nor a word of any
 * message.
 */
#include <inttypes.h>

#include "core/base/file.h"
#include "core/base/parallel.h"
#include "fold/reader.h"
#include "fold/support/perf_lines.h"
#include "tests/lib/unit.h"

#define ROUNDS 300
#define RECORDS 60
#define DEEPEST 12

typedef struct {
	GRand *random;
	GString *text;
	int oddity; /* one in this many choices is an odd one */
	int stack[DEEPEST];
	int depth;
} Maker;

static bool is_odd(Maker *maker)
{
	return g_rand_int_range(maker->random, 0, maker->oddity) == 0;
}

/* Keeps some of the last stack, as a running program does. */
static void move_on(Maker *maker)
{
	int wanted = g_rand_int_range(maker->random, 1, DEEPEST + 1);

	maker->depth = g_rand_int_range(maker->random, 0, MIN(maker->depth, wanted) + 1);
	while (maker->depth < wanted)
		maker->stack[maker->depth++] = g_rand_int_range(maker->random, 0, 12);
}

static const char *weight(Maker *maker)
{
	bool is_huge = is_odd(maker) && g_rand_int_range(maker->random, 0, 4) == 0;

	return is_huge ? "9223372036854775000" : "1000";
}

static void add_sample(Maker *maker, const char *indent)
{
	static const char *const symbols[] = {
		"main+0x1f (/bin/app)",	      "[unknown] (/lib/libstdc++.so)",
		"a->b+0x2 (/tmp/perf-7.map)", "f(int)+0x10 (/lib/libstdc++.so)",
		"main (/lib/other.so)",	      "read+0x4 ([kernel.kallsyms])"
	};
	int thread = g_rand_int_range(maker->random, 7, 10);

	move_on(maker);
	g_string_append_printf(maker->text, "%s %d 1.5: %s %s:\n",
			       thread == 7 ? "my app" : "worker", thread, weight(maker),
			       is_odd(maker) ? "cycles" : "cpu-clock");
	for (int i = is_odd(maker) ? 0 : maker->depth; i-- > 0;) {
		g_string_append_printf(maker->text, "%s%16x %s\n", indent, maker->stack[i] * 999,
				       symbols[maker->stack[i] % G_N_ELEMENTS(symbols)]);
		if (is_odd(maker) && g_rand_boolean(maker->random))
			g_string_append(maker->text,
					g_rand_boolean(maker->random)
						? "  app.c:12\n"
						: "\tnot an address 1 main (/bin/app)\n");
	}
	g_string_append(maker->text, is_odd(maker) ? "\nWarning: some chatter\n" : "\n");
}

static void add_folded_line(Maker *maker, bool is_diff)
{
	move_on(maker);
	for (int i = 0; i < maker->depth; i++)
		g_string_append_printf(maker->text, "%s%sf%d", i ? ";" : "",
				       is_odd(maker) ? "\033[1m" : "", maker->stack[i]);
	if (is_diff && !is_odd(maker))
		g_string_append(maker->text, " 3");
	g_string_append_printf(maker->text, " %s%s\n", weight(maker), is_odd(maker) ? ".25" : "");
	if (is_odd(maker))
		g_string_append(maker->text, "some chatter\n");
}

/* With `indent`, the text of perf script. Without, folded text. */
static GString *make_text(guint32 seed, const char *indent)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	Maker maker = { random, g_string_new(NULL), .oddity = 10 << (seed % 6) };

	for (int i = 0; i < RECORDS; i++) {
		if (indent)
			add_sample(&maker, indent);
		else
			add_folded_line(&maker, seed % 5 == 0);
	}
	return maker.text;
}

static void describe(GString *text, const Profile *profile)
{
	const GArray *order = profile_order(profile);

	for (NodeId node = 1; node < profile_node_count(profile); node++) {
		FrameId id = profile_node_frame(profile, node);
		const Frame *frame = profile_frame(profile, id);

		g_string_append_printf(text, "%u %u %s %s %s", profile_parent(profile, node), id,
				       frame->name.data, frame->module.data, frame->file.data);
		for (ColumnId column = 0; column < profile_column_count(profile); column++)
			g_string_append_printf(text, " %s=%" PRId64,
					       profile_column(profile, column)->name,
					       profile_weights(profile, column)[node]);
		g_string_append_c(text, '\n');
	}
	for (guint i = 0; order && i < order->len; i++) {
		OrderedSample sample = g_array_index(order, OrderedSample, i);

		g_string_append_printf(text, "%u,%u,%" PRId64 " ", sample.node, sample.column,
				       sample.weight);
	}
	g_string_append_printf(text, "unnamed %a", profile_quality(profile).unnamed);
}

/* Everything that reading `text` gives, down to the ids. */
static char *outcome(const char *directory, Span text, const char *format, guint32 seed,
		     guint threads)
{
	g_autofree char *path = g_build_filename(directory, "profile", NULL);
	GString *said = g_string_new(NULL);
	Reporter reporter = { keep_message, said };
	ReadOptions options = { .tid = seed & 1,
				.keep_order = seed & 2,
				.event_filter = seed % 7 ? NULL : "cpu-clock",
				.least_part_bytes = 1 };
	g_autoptr(GError) error = NULL;

	assert_true(file_write(path, text, NULL));
	parallel_set_threads(threads);

	g_autoptr(Input) in = input_open(path, &reporter, NULL);
	g_autoptr(Profile) profile = profile_read(in, reader_find(format, NULL), &options, &error);

	if (profile)
		describe(said, profile);
	else
		g_string_append(said, error->message);
	return g_string_free(said, false);
}

static void check_threads(const char *format, const char *indent)
{
	g_autoptr(ScratchDirectory) directory = scratch_directory_new(NULL);
	int refused = 0;

	for (guint32 seed = 0; seed < ROUNDS; seed++) {
		g_autoptr(GString) whole = make_text(seed, indent);
		Span text = span_first(span_of_string(whole), whole->len - (seed % 11 ? 0 : 6));
		g_autofree char *alone = outcome(directory, text, format, seed, 1);
		g_autofree char *shared = outcome(directory, text, format, seed, 2 + seed % 4);

		assert_string_equal(shared, alone);
		refused += !strstr(alone, "unnamed");
	}
	assert_in_range(refused, 10, ROUNDS / 2);
}

TEST(threads_read_perf_script_as_one_does)
{
	check_threads("perf-script", "\t");
}

TEST(threads_read_folded_text_as_one_does)
{
	check_threads("folded", NULL);
}

/* Only chains that tabs indent are read whole. */
TEST(whole_chains_read_as_their_lines_do)
{
	g_autoptr(ScratchDirectory) directory = scratch_directory_new(NULL);

	for (guint32 seed = 0; seed < ROUNDS; seed++) {
		g_autoptr(GString) tabs = make_text(seed, "\t");
		g_autoptr(GString) blanks = make_text(seed, "    ");

		if (seed % 3 == 0)
			g_string_replace(tabs, "\n", "\r\n", 0);

		g_autofree char *whole =
			outcome(directory, span_of_string(tabs), "perf-script", seed, 1);
		g_autofree char *by_line =
			outcome(directory, span_of_string(blanks), "perf-script", seed, 1);
		assert_string_equal(whole, by_line);
	}
}

static void assert_same_span(Span a, Span b)
{
	assert_true(span_equal(a, b) && (a.length == 0 || a.data == b.data));
}

TEST(a_header_like_the_last_is_parsed_as_it_would_be_alone)
{
	static const char *const models[] = { "app 12/-1 [003] 15.25:   250000 cpu-clock:u: ",
					      "7 up -1 1.5: sched:wakeup: pid=1",
					      "my app 1234 cycles: 4005 f (/a)" };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	PerfLastHeader last = { 0 };

	for (size_t round = 0; round < 30000; round++) {
		g_autofree char *line = g_strdup(models[round / 100 % G_N_ELEMENTS(models)]);
		PerfHeader alone, next;

		line[g_rand_int_range(random, 0, (gint32)strlen(line))] =
			"0129 -:./a"[g_rand_int_range(random, 0, 10)];

		bool parsed = perf_parse_header(span_of(line), &alone);
		assert_int_equal(perf_parse_next_header(span_of(line), &last, &next), parsed);
		assert_int_equal(next.has_time, alone.has_time);
		assert_same_span(next.comm, alone.comm);
		assert_same_span(next.pid, alone.pid);
		assert_same_span(next.tid, alone.tid);
		assert_same_span(next.event, alone.event);
		assert_same_span(next.period, alone.period);
		assert_same_span(next.rest, alone.rest);
	}
}

TEST(a_file_is_divided_at_its_separators)
{
	g_autoptr(ScratchDirectory) directory = scratch_directory_new(NULL);
	g_autofree char *path = g_build_filename(directory, "text", NULL);

	assert_true(file_write(path,
			       SPAN("\xef\xbb\xbf"
				    "a\nb\n\ncc\ndd\n\ne\n\n"),
			       NULL));

	g_autoptr(Input) in = input_open(path, NULL, NULL);
	input_begin_text(in);
	assert_null(input_divide(in, "\n\n", 10, 3));
	assert_null(input_divide(in, "absent", 1, 3));

	g_autoptr(GArray) ranges = input_divide(in, "\n\n", 1, 3);
	InputRange expected[] = { { 3, 8 }, { 8, 15 }, { 15, UINT64_MAX } };
	assert_int_equal(ranges->len, 3);
	assert_memory_equal(ranges->data, expected, sizeof(expected));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(threads_read_perf_script_as_one_does),
		cmocka_unit_test(threads_read_folded_text_as_one_does),
		cmocka_unit_test(whole_chains_read_as_their_lines_do),
		cmocka_unit_test(a_header_like_the_last_is_parsed_as_it_would_be_alone),
		cmocka_unit_test(a_file_is_divided_at_its_separators),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
