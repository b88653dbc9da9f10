/* What folded text cannot show of the binary, JSON and XML readers: fields, units and order. */
#include "tests/lib/unit.h"

#include "fold/reader.h"

#define DEEP 100000

static Profile *read_fixture(const char *name)
{
	g_autofree char *path = fixture_path(name);
	g_autoptr(Input) in = input_open(path, NULL, NULL);

	assert_non_null(in);

	Profile *profile = profile_read(in, NULL, &(ReadOptions){ .keep_order = true }, NULL);
	assert_non_null(profile);
	return profile;
}

static void assert_has_frame(const char *fixture, Frame frame)
{
	g_autoptr(Profile) profile = read_fixture(fixture);
	uint32_t count = profile_frame_count(profile);

	if (profile_intern(profile, &frame) == count)
		fail_msg("%s lacks that frame of %s", fixture, frame.name.data);
}

TEST(frames_keep_their_module_file_line_and_kind)
{
	Span none = SPAN("");

	assert_has_frame("jfr/jdk25.jfr.gz", (Frame){ SPAN("Work.contend"), none, none, 31,
						      FRAME_INTERPRETED, 0, none });
	assert_has_frame("jfr/jdk25.jfr.gz",
			 (Frame){ SPAN("jdk/internal/misc/Unsafe.park"), SPAN("java.base"), none, 0,
				  FRAME_NATIVE, 0, none });
	assert_has_frame("pprof/cpu.pb.gz",
			 (Frame){ SPAN("main.mix"), SPAN("/tmp/demo/demo"), SPAN("./main.go"), 12,
				  FRAME_INLINED, 0, none });
	assert_has_frame("cpuprofile/node.cpuprofile",
			 (Frame){ SPAN("spin"), none, SPAN("/tmp/demo/work.js"), 1,
				  FRAME_INTERPRETED, 0, none });
	assert_has_frame("speedscope/py-spy.json",
			 (Frame){ SPAN("render"), none, SPAN("/tmp/demo/work.py"), 15,
				  FRAME_UNKNOWN, 0, none });
	assert_has_frame(
		"firefox/processed-58.json",
		(Frame){ SPAN("parse"), SPAN("app"), SPAN("parse.rs"), 7, FRAME_INLINED, 0, none });
	assert_has_frame(
		"firefox/processed-58.json",
		(Frame){ SPAN("onload"), none, SPAN("page.js"), 30, FRAME_INTERPRETED, 0, none });
	assert_has_frame("firefox/processed-70.json", (Frame){ SPAN("malloc"), SPAN("libc.so.6"),
							       none, 0, FRAME_NATIVE, 0, none });
	assert_has_frame("xctrace/time-profile.xml",
			 (Frame){ SPAN("main"), SPAN("/opt/app"), SPAN("src/parser.rs"), 3,
				  FRAME_NATIVE, 0, none });
}

static void assert_columns(const char *fixture, const char *expected)
{
	g_autoptr(Profile) profile = read_fixture(fixture);
	g_autoptr(GString) text = g_string_new(NULL);

	for (ColumnId id = 0; id < profile_column_count(profile); id++)
		g_string_append_printf(text, "%s%s%s/%s", id ? " " : "",
				       id == profile_default_column(profile) ? "*" : "",
				       profile_column(profile, id)->name,
				       profile_column(profile, id)->unit);
	assert_string_equal(text->str, expected);
}

TEST(columns_have_their_units_and_a_default)
{
	assert_columns("jfr/jdk25.jfr.gz",
		       "*samples/samples cpu_samples/samples cpu/ns alloc_samples/samples "
		       "alloc_space/bytes lock_samples/samples lock_time/ns park_samples/samples "
		       "park_time/ns");
	assert_columns("pprof/cpu.pb.gz", "samples/samples *cpu/ns");
	assert_columns("cpuprofile/node.cpuprofile", "*samples/samples time/ns");
	assert_columns("cpuprofile/node.heapprofile", "*inuse_space/bytes");
	assert_columns("speedscope/py-spy.json", "*time/s");
	assert_columns("firefox/samply.json", "*samples/samples cpu/ns");
	assert_columns("firefox/processed-58.json", "*time/ms");
	assert_columns("xctrace/time-profile.xml", "*cpu/ns samples/samples");
	assert_columns("flamegraph-svg/flamegraph-pl.svg", "*bytes/bytes");
}

/* The leaves of the default column's samples, with runs of one name cut down to one. */
static char *leaves_in_order(const Profile *profile)
{
	const GArray *order = profile_order(profile);
	GString *text = g_string_new(NULL);
	Span previous = SPAN("");

	for (guint i = 0; i < order->len; i++) {
		OrderedSample sample = g_array_index(order, OrderedSample, i);
		Span name = profile_frame(profile, profile_node_frame(profile, sample.node))->name;

		if (sample.column != profile_default_column(profile) || span_equal(name, previous))
			continue;
		g_string_append_printf(text, "%s%s", text->len ? " " : "", name.data);
		previous = name;
	}
	return g_string_free(text, false);
}

static void assert_order(const char *fixture, const char *expected)
{
	g_autoptr(Profile) profile = read_fixture(fixture);
	g_autofree char *leaves = leaves_in_order(profile);

	assert_string_equal(leaves, expected);
}

TEST(samples_keep_their_order)
{
	assert_order("cpuprofile/node.cpuprofile",
		     "(program) patchProcessObject readPackageScope spin (idle)");
	assert_order("firefox/processed-70.json", "parse malloc parse malloc parse");
	assert_order("xctrace/xcode12-cycles.xml", "read write read");
	/* flamegraph.pl draws a function's own weight to the left of its callees. */
	assert_order("flamegraph-svg/flamegraph-pl.svg",
		     "draw (fast) all parse Vec<T>::push tiny idle");
}

static void assert_deep_take(GString *text)
{
	g_autoptr(GString) owned = text;
	g_autoptr(GError) error = NULL;
	g_autoptr(Profile) profile = read_text(owned->str, &error);

	assert_string_equal(error ? error->message : "", "");

	NodeId leaf = profile_node_count(profile) - 1;
	assert_int_equal(profile_depth(profile, leaf), DEEP);
	assert_int_equal(profile_weights(profile, 0)[leaf], 1);
}

static GString *repeat(GString *text, const char *part, int count)
{
	while (count-- > 0)
		g_string_append(text, part);
	return text;
}

TEST(deep_json_stacks_are_read)
{
	GString *text = repeat(g_string_new("{\"head\":"), "{\"functionName\":\"f\",\"children\":[",
			       DEEP - 1);

	g_string_append(text, "{\"hitCount\":1}");
	assert_deep_take(g_string_append(repeat(text, "]}", DEEP - 1), "}"));

	text = g_string_new(
		"{\"shared\":{\"frames\":[{\"name\":\"f\"}]},\"profiles\":[{\"samples\":[[0");
	assert_deep_take(g_string_append(repeat(text, ",0", DEEP - 1), "]],\"weights\":[1]}]}"));

	/* Each stack's parent is the next row, so the first row needs all the others. */
	text = g_string_new("{\"threads\":[{\"stringArray\":[\"f\"],\"funcTable\":{\"name\":[0]},"
			    "\"frameTable\":{\"func\":[0]},\"samples\":{\"stack\":[0]},"
			    "\"stackTable\":{\"frame\":[0");
	g_string_append(repeat(text, ",0", DEEP - 1), "],\"prefix\":[");
	for (int row = 1; row < DEEP; row++)
		g_string_append_printf(text, "%d,", row);
	assert_deep_take(g_string_append(text, "null]}}]}"));
}

TEST(deep_xml_stacks_are_read)
{
	GString *text =
		g_string_new("<trace-query-result><row><backtrace><frame id='1' name='f'/>");

	repeat(text, "<frame ref='1'/>", DEEP - 1);
	assert_deep_take(g_string_append(text, "</backtrace></row></trace-query-result>"));

	text = g_string_new("<svg>");
	for (int y = 0; y <= DEEP; y++)
		g_string_append_printf(
			text, "<g><title>%s (1 x, 100%%)</title><rect x='0' y='%d' width='9'/></g>",
			y < DEEP ? "f" : "all", y);
	assert_deep_take(g_string_append(text, "</svg>"));
}

TEST(an_svg_that_is_no_flamegraph_is_of_unknown_format)
{
	static const char *const pictures[] = {
		"<svg xmlns='http://www.w3.org/2000/svg'><title>Logo</title><circle r='1'/></svg>",
		"<!-- <x> --><svg><g><title>Tea (3 cups, 60%)</title><rect x='0' y='0' "
		"width='6'/></g></svg>",
		"<!DOCTYPE svg [<!ENTITY ns 'x'>]>\n<svg>\n<text>a;b 1\n</text></svg>",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(pictures); i++) {
		g_autoptr(GError) error = NULL;

		assert_null(read_text(pictures[i], &error));
		assert_true(error_is(error, ERROR_UNKNOWN));
	}
}

TEST(benchmark_results_and_web_pages_are_not_claimed)
{
	static const char *const others[] = {
		"{\"results\":[{\"command\":\"x\",\"times\":[1],\"samples\":[1]}],\"meta\":{"
		"\"threads\":2}}",
		"{\"context\":{\"nodes\":[1]},\"benchmarks\":[{\"name\":\"timeDeltas\",\"threads\":"
		"1}]}",
		"{\"$schema\":\"https://example.org/results.json\",\"profiles\":[\"release\"]}",
		"<?xml version='1.0'?><Catch2TestRun name='svg'><svg/></Catch2TestRun>",
		"<!DOCTYPE html>\n<html><body>\n<svg></svg></body></html>",
	};
	const ProfileReader *const readers[] = {
		&cpuprofile_reader, &firefox_reader,	&flamegraph_svg_reader, &jfr_reader,
		&pprof_reader,	    &speedscope_reader, &xctrace_reader,
	};

	for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
		for (size_t j = 0; j < G_N_ELEMENTS(readers); j++)
			assert_int_equal(readers[j]->sniff(span_of(others[i])), CONFIDENCE_NONE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(frames_keep_their_module_file_line_and_kind),
		cmocka_unit_test(columns_have_their_units_and_a_default),
		cmocka_unit_test(samples_keep_their_order),
		cmocka_unit_test(deep_json_stacks_are_read),
		cmocka_unit_test(deep_xml_stacks_are_read),
		cmocka_unit_test(an_svg_that_is_no_flamegraph_is_of_unknown_format),
		cmocka_unit_test(benchmark_results_and_web_pages_are_not_claimed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
