#include "tests/lib/unit.h"

#include "core/model/transform.h"
#include "fold/reader.h"
#include "fold/writers/folded.h"

char *fixture_path(const char *name)
{
	const char *source = g_getenv("FLAMEDEX_SOURCE");

	return g_build_filename(source ? source : "..", "tests", "fixtures", name, NULL);
}

Profile *read_text(const char *text, GError **error)
{
	g_autoptr(Input) in = input_new_from_memory("text", span_of(text), NULL);

	return profile_read(in, NULL, &(ReadOptions){ 0 }, error);
}

char *folded_text(const Profile *profile)
{
	g_autoptr(Output) out = output_new_in_memory();
	ColumnId column = profile_default_column(profile);

	folded_write(profile, &column, 1, out);
	return span_dup(output_contents(out));
}

static Span pick(GRand *random, const char *const *choices, size_t count)
{
	return span_of(choices[g_rand_int_range(random, 0, (gint32)count)]);
}

Profile *random_profile(GRand *random, int stack_count)
{
	static const char *const names[] = {
		"main",	     "a",	    "a::b", "a b",  "Vec<T>::push",
		"</script>", "\"q\" & 'r'", "数据", "x\\y",
	};
	static const char *const modules[] = { "", "libc.so.6", "/opt/my app/bin" };
	static const char *const files[] = { "", "main.c", "src/é.rs" };
	Profile *profile = profile_new();
	ColumnId samples = profile_add_column(profile, "samples", "samples");
	ColumnId cpu = profile_add_column(profile, "cpu", "ns");

	profile_set_default_column(profile, cpu);
	for (int i = 0; i < stack_count; i++) {
		NodeId node = PROFILE_ROOT;

		for (int depth = g_rand_int_range(random, 1, 8); depth > 0; depth--) {
			Frame frame = { .name = pick(random, names, G_N_ELEMENTS(names)) };

			frame.module = pick(random, modules, G_N_ELEMENTS(modules));
			frame.file = pick(random, files, G_N_ELEMENTS(files));
			frame.line =
				frame.file.length ? (uint32_t)g_rand_int_range(random, 0, 3) : 0;
			frame.kind = (FrameKind)g_rand_int_range(random, 0, FRAME_THREAD);
			node = profile_child(profile, node, profile_intern(profile, &frame));
		}
		assert_true(profile_add_count(profile, node, samples,
					      g_rand_int_range(random, 1, 9), NULL));
		assert_true(profile_add_count(profile, node, cpu,
					      g_rand_int_range(random, 1, 1000000000), NULL));
	}
	return profile;
}

void keep_message(G_GNUC_UNUSED ReportLevel level, const char *message, void *text)
{
	g_string_append_printf(text, "%s\n", message);
}

void assert_folded(const Profile *profile, const char *expected)
{
	assert_non_null(profile);

	g_autofree char *text = folded_text(profile);
	assert_string_equal(text, expected);
}

void assert_contains(const char *text, const char *part)
{
	if (!text || !strstr(text, part))
		fail_msg("'%s' lacks '%s'", text ? text : "(null)", part);
}
