#include "tests/lib/unit.h"

#include "core/model/lines.h"
#include "core/model/own_code.h"
#include "core/model/position.h"
#include "core/model/transform.h"

/* Frames are "name|file|line|module|function's file", with ';' between them. */
static void add_stack(Profile *profile, const char *stack, int64_t weight)
{
	g_auto(GStrv) frames = g_strsplit(stack, ";", -1);
	NodeId node = PROFILE_ROOT;

	for (char **text = frames; *text; text++) {
		Span rest = span_of(*text), line = SPAN("0");
		Frame frame = { 0 };
		uint64_t number = 0;

		span_next_field(&rest, '|', &frame.name);
		span_next_field(&rest, '|', &frame.file);
		span_next_field(&rest, '|', &line);
		span_next_field(&rest, '|', &frame.module);
		span_next_field(&rest, '|', &frame.function_file);
		span_to_u64(line, &number);
		frame.line = (uint32_t)number;
		node = profile_child(profile, node, profile_intern(profile, &frame));
	}
	assert_true(profile_add_count(profile, node, profile_add_column(profile, "n", ""), weight,
				      NULL));
}

static void assert_functions(const Profile *profile, const char *expected)
{
	g_autoptr(GArray) costs = functions_by_self_cost(profile, 0);
	g_autoptr(GString) text = g_string_new(NULL);

	for (guint i = 0; i < costs->len; i++) {
		FunctionCost cost = g_array_index(costs, FunctionCost, i);

		g_string_append_printf(text, "%s@%u %d/%d, ", cost.label, cost.frame->line,
				       (int)cost.self, (int)cost.total);
	}
	assert_string_equal(text->str, expected);
}

TEST(functions_of_one_name_are_told_apart_by_file_or_else_module)
{
	g_autoptr(Profile) profile = profile_new();

	add_stack(profile, "main|m.c|3;sum|src/a/util.c|5", 1);
	add_stack(profile, "main|m.c|4;sum|src/a/util.c|9", 7);
	add_stack(profile, "main|m.c|4;sum|macros.h|2||src/a/util.c", 9);
	add_stack(profile, "main|m.c|4;sum|src/b/util.c|5", 4);
	add_stack(profile, "init|||/lib/x.so", 3);
	add_stack(profile, "init|||/lib/y.so", 2);
	assert_functions(profile,
			 "sum (a/util.c)@9 17/17, sum (b/util.c)@5 4/4, init (x.so)@0 3/3, "
			 "init (y.so)@0 2/2, main@4 0/21, ");

	g_autoptr(GArray) costs = functions_by_self_cost(profile, 0);
	const FunctionCost *first = &g_array_index(costs, FunctionCost, 0);
	assert_true(function_is_called(first, "sum") && function_is_called(first, "sum (util.c)") &&
		    function_is_called(first, "sum (src/a/util.c)"));
	assert_false(function_is_called(first, "sum (b/util.c)") ||
		     function_is_called(first, "sum (til.c)") || function_is_called(first, "su"));
}

TEST(a_function_stays_itself_when_its_lines_or_its_file_move)
{
	g_autoptr(Profile) before = profile_new();
	g_autoptr(Profile) after = profile_new();

	add_stack(before, "big app.js:3:13;f|old.c|1;sum|/tmp/tree/b.c|1", 1);
	add_stack(after, "big app.js:9:2;f|new.c|7;sum|b.c|2;sum|a.c|2", 1);

	g_autoptr(FunctionTable) table =
		function_table_new((const Profile *[]){ before, after }, 2);
	assert_int_equal(function_table_count(table), 4);
	assert_memory_equal(function_table_ids(table, before), function_table_ids(table, after),
			    3 * sizeof(FunctionId));
	assert_string_equal(function_table_get(table, 0)->label, "big app.js");
	assert_string_equal(function_table_get(table, 1)->frame->file.data, "new.c");
}

TEST(a_line_costs_what_it_does_and_what_it_calls)
{
	g_autoptr(Profile) profile = profile_new();
	g_autoptr(GString) text = g_string_new(NULL);

	add_stack(profile, "f|a.c|8;f|a.c|8;f|a.c|2", 5);
	add_stack(profile, "f|a.c|8", 1);
	add_stack(profile, "f|a.c|3;qsort", 7);
	add_stack(profile, "f|a.h|1||a.c", 2);

	g_autoptr(FunctionTable) table = function_table_new((const Profile *[]){ profile }, 1);
	g_autoptr(GArray) lines = lines_of_function(table, profile, 0, 0);
	g_autoptr(GArray) all = lines_of_function(table, profile, 0, FUNCTION_NONE);

	for (guint i = 0; i < lines->len; i++) {
		LineCost cost = g_array_index(lines, LineCost, i);

		g_string_append_printf(text, "%s:%u %d/%d ", cost.file.data, cost.line,
				       (int)cost.self, (int)cost.total);
	}
	assert_string_equal(text->str, "a.c:2 5/5 a.c:3 0/7 a.c:8 1/6 a.h:1 2/2 ");
	assert_int_equal(all->len, 5);
}

TEST(a_position_in_a_name_gives_the_file_and_line)
{
	static const char *const cases[][3] = {
		{ "parse (my app (2)/x.py:12)", "my app (2)/x.py:12", "parse (my app (2)/x.py)" },
		{ "parse (x.py)", "x.py:0", "parse (x.py)" },
		{ "JS:*get size /my app/a.js:3:13", "/my app/a.js:3", "JS:*get size /my app/a.js" },
		{ "JS:~f file:///a.mjs:3:1", "/a.mjs:3", "JS:~f file:///a.mjs" },
		{ "block in each - lib/a.rb:7", "lib/a.rb:7", "block in each - lib/a.rb" },
		{ "Cart.total:31", ":31", "Cart.total" },
		{ "py::Cart.total:/a.py", "/a.py:0", "py::Cart.total:/a.py" },
		{ "kworker/u8:1", ":0", "kworker/u8:1" },
		{ "step:2", ":0", "step:2" },
	};
	g_autoptr(GString) room = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		Frame frame = { .name = span_of(cases[i][0]), .file = SPAN("") };

		position_read(&frame);

		g_autofree char *found =
			g_strdup_printf("%.*s:%u", SPAN_FORMAT(frame.file), frame.line);
		assert_string_equal(found, cases[i][1]);
		assert_string_equal(position_remove(frame.name, room).data, cases[i][2]);
	}
}

static void assert_own(PathStyle style, const char *stack, const char *expected)
{
	g_autoptr(Profile) profile = profile_new();
	g_autoptr(GString) text = g_string_new(NULL);

	add_stack(profile, stack, 1);

	g_autofree bool *own = own_code_frames(profile, style);
	for (FrameId id = 0; id < profile_frame_count(profile); id++)
		if (own[id])
			g_string_append_printf(text, "%s ", profile_frame(profile, id)->name.data);
	assert_string_equal(text->str, expected);
}

TEST(own_code_is_told_in_each_language)
{
	static const char *const cases[][2] = {
		{ "_start|||/w/app;main|/w/a.c|1|/w/app;std::sort|/usr/include/c++/12/algo.h|1|/w/"
		  "app;"
		  "malloc|./malloc/malloc.c|1|/lib/libc.so.6;deflate|||/w/app;plug|||/w/plug.so",
		  "main plug " },
		{ "std::rt::lang_start|/rustc/ab/library/std/src/rt.rs;app::main|src/main.rs;"
		  "serde::de|/home/a/.cargo/registry/src/x/de.rs",
		  "app::main " },
		{ "main.main|_testmain.go;testing.(*B).run|testing/benchmark.go;shop/sort.Do|shop/"
		  "sort/a.go;"
		  "runtime.newproc.abi0|./<autogenerated>;"
		  "sort.Slice|/opt/go/src/sort/slice.go;x.org/y.F|x.org/y@v1.0.0/f.go",
		  "shop/sort.Do " },
		{ "java/lang/Thread.run;io/shop/Cart.total;java.util.HashMap.get",
		  "io/shop/Cart.total " },
		{ "<module>|work.py;load|<frozen "
		  "importlib>;__init__|/w/shop.py;loads|json/__init__.py;"
		  "dot|/w/.venv/lib/python3.12/site-packages/numpy/a.py",
		  "<module> __init__ " },
		{ "run|node:internal/main;big|/w/app.js;map|/w/node_modules/lodash/map.js;(garbage "
		  "collector)",
		  "big " },
		{ "show|/w/packages/@views/list.js", "show " },
		{ "__libc_start_main;main;__init__;std::vector<int>::at;memcpy;[unknown];runtime."
		  "mallocgc",
		  "main __init__ " },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		assert_own(PATHS_AS_RECORDED, cases[i][0], cases[i][1]);
	assert_own(PATHS_FROM_REPOSITORY, "main|src/a.c;parse|~/other/p.c;plug|||/opt/plug.so",
		   "main ");
	assert_own(PATHS_FROM_REPOSITORY, "main|/ci/a.c;puts|/usr/include/stdio.h", "main ");
}

TEST(the_cost_of_frames_that_go_falls_to_the_line_that_called_them)
{
	g_autoptr(Profile) profile = profile_new();

	add_stack(profile, "_start;main|a.c|4;qsort|||libc.so.6;order|a.c|1", 2);
	add_stack(profile, "_start;main|a.c|4;qsort|||libc.so.6", 5);
	add_stack(profile, "_start", 1);

	g_autofree bool *own = own_code_frames(profile, PATHS_AS_RECORDED);
	assert_true(profile_keep_frames(profile, own, SPAN("rest"), NULL));
	assert_functions(profile, "main@4 5/7, order@1 2/2, rest@0 1/1, ");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(functions_of_one_name_are_told_apart_by_file_or_else_module),
		cmocka_unit_test(a_function_stays_itself_when_its_lines_or_its_file_move),
		cmocka_unit_test(a_line_costs_what_it_does_and_what_it_calls),
		cmocka_unit_test(a_position_in_a_name_gives_the_file_and_line),
		cmocka_unit_test(own_code_is_told_in_each_language),
		cmocka_unit_test(the_cost_of_frames_that_go_falls_to_the_line_that_called_them),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
