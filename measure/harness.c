#include "measure/harness.h"

#include "core/base/text.h"
#include "core/model/transform.h"

struct harness {
	const char *tool;
	void (*select)(HarnessCase *harness_case, const char *title);
	/* Patterns for a frame's name, a tab and its file. */
	const char *loop;    /* the function that repeats the case, or NULL to keep everything */
	const char *runtime; /* what starts threads and does chores in them, or NULL */
	const char *chore;   /* what takes as long however slow the case is, or NULL */
};

/* V8 compiles and collects garbage on these. */
#define V8_THREADS "PlatformWorkerThread"

/* Only what is special in all of RE2, POSIX, Rust and JavaScript, which may refuse other escapes.
 */
static GString *append_literal(GString *pattern, Span text)
{
	for (size_t i = 0; i < text.length; i++) {
		if (strchr("\\^$.|?*+()[{", text.data[i]))
			g_string_append_c(pattern, '\\');
		g_string_append_c(pattern, text.data[i]);
	}
	return pattern;
}

static void select_by_name(HarnessCase *harness_case, const char *title)
{
	harness_case->selector = g_strdup(title);
}

static void select_by_pattern(HarnessCase *harness_case, const char *title)
{
	GString *pattern = append_literal(g_string_new("^"), span_of(title));

	harness_case->selector = g_string_free(g_string_append_c(pattern, '$'), false);
}

/* "PACKAGE.BenchmarkFill/size=10-8" is selected by a pattern for each level of its name. */
static void select_in_go(HarnessCase *harness_case, const char *title)
{
	Span name = span_of(title), level, processors;
	const char *dot = span_find(name, ".Benchmark");
	GString *pattern = g_string_new(NULL);

	if (dot) {
		harness_case->package = span_dup(span_between(name.data, dot));
		name = span_between(dot + 1, span_end(name));
	}
	/* With one processor Go adds no number, and a final one is the name's own. */
	if (!span_split_last(name, '-', &level, &processors) || !span_is_digits(processors))
		processors = SPAN("");
	else
		name = level;
	while (span_next_field(&name, '/', &level)) {
		g_string_append(pattern, pattern->len ? "$/^" : "^");
		append_literal(pattern, level);
	}
	if (processors.length)
		g_string_append_printf(pattern, "(-%.*s)?", SPAN_FORMAT(processors));
	harness_case->selector = g_string_free(g_string_append_c(pattern, '$'), false);
}

/* "FILE > GROUP > NAME" is matched without its file, and with blanks between the rest. */
static void select_in_vitest(HarnessCase *harness_case, const char *title)
{
	const char *name = strstr(title, " > ");
	GString *pattern = append_literal(g_string_new("^ ?"), span_of(name ? name + 3 : title));

	g_string_replace(pattern, " > ", " (> )?", 0);
	harness_case->selector = g_string_free(g_string_append_c(pattern, '$'), false);
}

static const Harness harnesses[] = {
	{ "go", select_in_go, "^testing\\.\\(\\*B\\)\\.runN\t", "^runtime\\.", NULL },
	{ "criterion", select_by_pattern,
	  "^<?criterion::(bencher::)?(Async)?Bencher.*::iter|^iter.*\t.*/criterion.*/bencher\\.rs$",
	  NULL, NULL },
	{ "libtest", select_by_name, "^<?(test::bench|bencher)::(Bencher|iter|ns_iter_inner)", NULL,
	  NULL },
	/* Its inner functions have no names in a stripped library. */
	{ "google-benchmark", select_by_pattern, "^benchmark::RunSpecifiedBenchmarks", NULL, NULL },
	{ "pytest-benchmark", select_by_name, "\\brunner\\b.*pytest_benchmark/fixture\\.py", NULL,
	  NULL },
	{ "benchmarkjs", select_by_pattern, "\\bclock\\b.*/benchmark\\.js", NULL,
	  "^(getRes|createCompiled) .*/benchmark\\.js|" V8_THREADS },
	{ "vitest", select_in_vitest, "/tinybench/", NULL, V8_THREADS },
	{ NULL, select_by_pattern, NULL, NULL, NULL },
};

HarnessCase *harness_case_new(const Outcome *reported, const char *title)
{
	HarnessCase *harness_case = g_new(HarnessCase, 1);
	const Harness *harness = harnesses;

	while (harness->tool && g_strcmp0(harness->tool, reported->collector) != 0)
		harness++;
	*harness_case = (HarnessCase){ .benchmark = g_strdup(reported->benchmark),
				       .params = params_new(),
				       .harness = harness };
	params_set_all(harness_case->params, reported->params);
	harness->select(harness_case, title);
	if (!harness_case->package)
		harness_case->package = g_strdup("");
	return harness_case;
}

void harness_case_free(HarnessCase *harness_case)
{
	g_free(harness_case->benchmark);
	g_array_unref(harness_case->params);
	g_free(harness_case->selector);
	g_free(harness_case->package);
	g_free(harness_case);
}

/* By frame: whether it matches `pattern`, which may be NULL. */
static bool *match_frames(const Profile *profile, const char *pattern)
{
	bool *matches = g_new0(bool, (size_t)profile_frame_count(profile) + 1);
	g_autoptr(GRegex) regex = pattern ? g_regex_new(pattern, G_REGEX_RAW, 0, NULL) : NULL;

	for (FrameId id = 0; regex && id < profile_frame_count(profile); id++) {
		const Frame *frame = profile_frame(profile, id);
		g_autofree char *text = g_strdup_printf("%.*s\t%.*s", SPAN_FORMAT(frame->name),
							SPAN_FORMAT(frame->file));

		matches[id] = g_regex_match(regex, text, 0, NULL);
	}
	return matches;
}

/* Where a node stands. PROFILE_ROOT means that its stack has no such frame. */
typedef struct {
	NodeId program; /* its outermost frame, if that names a process or a thread */
	NodeId entry;	/* its outermost function, but for the runtime's */
	NodeId loop;	/* its outermost frame of the measuring loop */
	bool runs_loop; /* it is the program of some stack that has the loop */
	bool is_main;	/* it is the entry of such a stack, or of the program's start-up */
	bool in_chore;
	bool is_kept;
	NodeId copy;
} Place;

static bool is_in_loader(const Frame *frame)
{
	return span_starts_with(span_basename(frame->module), "ld-");
}

/* Each line of a function has a node of its own. The first of them stands for all. */
static NodeId find_entry(GHashTable *entries, const Profile *whole, NodeId node)
{
	const Frame *frame = profile_frame(whole, profile_node_frame(whole, node));
	g_autofree char *key =
		g_strdup_printf("%u %.*s", profile_parent(whole, node), SPAN_FORMAT(frame->name));

	if (!g_hash_table_contains(entries, key))
		g_hash_table_insert(entries, g_strdup(key), GUINT_TO_POINTER(node));
	return GPOINTER_TO_UINT(g_hash_table_lookup(entries, key));
}

static Place *locate_nodes(const Harness *harness, const Profile *whole)
{
	g_autofree bool *is_loop = match_frames(whole, harness->loop);
	g_autofree bool *is_runtime = match_frames(whole, harness->runtime);
	g_autofree bool *is_chore = match_frames(whole, harness->chore);
	g_autoptr(GHashTable) entries = text_table_new();
	Place *places = g_new0(Place, profile_node_count(whole));

	for (NodeId node = 1; node < profile_node_count(whole); node++) {
		NodeId parent = profile_parent(whole, node);
		FrameId frame = profile_node_frame(whole, node);
		bool is_thread = profile_frame(whole, frame)->kind == FRAME_THREAD;
		Place place = { .program = places[parent].program,
				.entry = places[parent].entry,
				.loop = places[parent].loop,
				.in_chore = places[parent].in_chore || is_chore[frame] };

		if (is_thread && parent == PROFILE_ROOT)
			place.program = node;
		if (!place.entry && !is_thread && !is_runtime[frame] &&
		    profile_frame(whole, frame)->kind != FRAME_KERNEL)
			place.entry = find_entry(entries, whole, node);
		if (!place.loop && !is_thread && is_loop[frame])
			place.loop = node;
		places[node] = place;
		if (place.entry == node && is_in_loader(profile_frame(whole, frame)))
			places[node].is_main = true;
		if (place.loop == node)
			places[place.program].runs_loop = places[place.entry].is_main = true;
	}
	return places;
}

/* A thread that starts in another function than the loop's own is taken to work for it. */
static void choose_nodes(const Harness *harness, const Profile *whole, Place *places)
{
	for (NodeId node = 1; node < profile_node_count(whole); node++) {
		Place *place = &places[node];
		bool works_for_loop = place->entry && places[place->program].runs_loop &&
				      !places[place->entry].is_main;

		place->is_kept =
			!place->in_chore && (!harness->loop || place->loop || works_for_loop);
	}
}

static NodeId copy_node(Profile *part, const Profile *whole, NodeId parent, NodeId node)
{
	const Frame *frame = profile_frame(whole, profile_node_frame(whole, node));

	return profile_child(part, parent, profile_intern(part, frame));
}

static bool copy_kept(Profile *part, const Profile *whole, Place *places, GError **error)
{
	for (NodeId node = 1; node < profile_node_count(whole); node++) {
		Place *place = &places[node];

		if (!place->is_kept)
			continue;
		place->copy =
			copy_node(part, whole, places[profile_parent(whole, node)].copy, node);
		for (ColumnId id = 0; id < profile_column_count(whole); id++) {
			Decimal weight = { profile_weights(whole, id)[node],
					   profile_column(whole, id)->scale };

			if (!profile_add(part, place->copy, id, weight, error))
				return false;
		}
	}
	return true;
}

Profile *harness_case_cut(const HarnessCase *harness_case, const Profile *whole, GError **error)
{
	g_autofree Place *places = locate_nodes(harness_case->harness, whole);
	g_autoptr(Profile) part = profile_new_like(whole);
	Quality quality = profile_quality(whole);

	/* These shares were the launchers' too. */
	if (harness_case->harness->loop)
		quality.truncated = quality.unnamed = NAN;
	profile_set_quality(part, quality);
	choose_nodes(harness_case->harness, whole, places);
	return copy_kept(part, whole, places, error) ? g_steal_pointer(&part) : NULL;
}
