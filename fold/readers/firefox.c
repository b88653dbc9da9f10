/*
 * Firefox Profiler files: the Gecko format that Firefox writes, alone or inside a recording of its
 * old developer tools, and the processed format of profiler.firefox.com and samply.
 */
#include "core/model/unit.h"
#include "fold/reader.h"
#include "fold/readers/firefox/stacks.h"
#include "fold/support/json_sniff.h"

typedef struct {
	Input *in;
	Profile *profile;
	GPtrArray *threads; /* of every process */
	FirefoxContext context;
	char *cpu_unit;
} Firefox;

static void thread_free(void *thread)
{
	firefox_tables_free(thread);
}

/* Takes an object, and gives the string that it has under `wanted`. */
static char *pull_label_of(JsonPull *pull, const char *wanted)
{
	char *label = NULL;
	Span key;

	json_pull_expect(pull, TOKEN_OBJECT);
	while (json_pull_next_key(pull, &key)) {
		if (!label && span_is(key, wanted))
			label = firefox_pull_label(pull);
		else
			json_pull_skip(pull);
	}
	return label;
}

static void pull_names(GPtrArray *names, JsonPull *pull)
{
	json_pull_expect(pull, TOKEN_ARRAY);
	while (json_pull_next_item(pull))
		g_ptr_array_add(names, pull_label_of(pull, "name"));
}

static void pull_threads(Firefox *firefox, JsonPull *pull)
{
	json_pull_expect(pull, TOKEN_ARRAY);
	while (json_pull_next_item(pull))
		g_ptr_array_add(firefox->threads, firefox_tables_pull(pull));
}

/* Of what each process repeats, the first is kept. */
static void pull_member(Firefox *firefox, JsonPull *pull, Span key)
{
	FirefoxContext *context = &firefox->context;

	if (span_is(key, "threads"))
		pull_threads(firefox, pull);
	else if (span_is(key, "shared") && !context->shared)
		context->shared = firefox_tables_pull(pull);
	else if (span_is(key, "libs") && context->library_names->len == 0)
		pull_names(context->library_names, pull);
	else if (span_is(key, "categories") && context->category_names->len == 0)
		pull_names(context->category_names, pull);
	else if (span_is(key, "sampleUnits") && !firefox->cpu_unit)
		firefox->cpu_unit = pull_label_of(pull, "threadCPUDelta");
	else
		json_pull_skip(pull);
}

/* Processes nest, but their keys mean the same at any depth, so only the depth is kept. */
static void pull_file(Firefox *firefox, JsonPull *pull)
{
	size_t depth = json_pull_expect(pull, TOKEN_OBJECT);

	while (depth > 0) {
		JsonToken token = json_pull_next(pull);
		Span key = json_pull_text(pull);

		if (token == TOKEN_ERROR)
			return;
		if (token == TOKEN_OBJECT || token == TOKEN_ARRAY)
			depth++;
		else if (token == TOKEN_OBJECT_END || token == TOKEN_ARRAY_END)
			depth--;
		else if (token == TOKEN_KEY && !span_is(key, "profile") &&
			 !span_is(key, "processes") && !span_is(key, "meta"))
			pull_member(firefox, pull, key);
	}
	json_pull_expect(pull, TOKEN_END);
}

/* One column of a table of samples, on its way into the profile. */
typedef struct {
	const char *name, *unit;
	const GArray *weights; /* NULL counts each row once */
	double factor;
	bool has_frees; /* so that negative weights are expected */
} Measure;

static Measure measure_of_samples(const FirefoxTable *table)
{
	const GArray *weights = firefox_column(table, "weight");
	Span type = span_of(table->weight_type);

	if (weights && span_is(type, "tracing-ms"))
		return (Measure){ "time", "ms", weights, 1, false };
	if (weights && span_is(type, "bytes"))
		return (Measure){ "bytes", UNIT_BYTES, weights, 1, false };
	return (Measure){ "samples", UNIT_SAMPLES, weights, 1, false };
}

/* On Windows the CPU time is in cycles. */
static Measure measure_of_cpu(const Firefox *firefox, const GArray *deltas)
{
	Measure measure = { "cpu", UNIT_NANOSECONDS, deltas, 1, false };
	g_autofree char *unit = unit_base(firefox->cpu_unit, &measure.factor);

	if (!g_str_equal(unit, UNIT_NANOSECONDS))
		measure.name = measure.unit = "cycles";
	return measure;
}

static bool add_rows(Firefox *firefox, const FirefoxTable *table, const GArray *nodes,
		     Measure measure, GError **error)
{
	const GArray *stacks = firefox_column(table, "stack");

	if (!stacks || stacks->len == 0)
		return true;

	ColumnId column = profile_add_column(firefox->profile, measure.name, measure.unit);
	for (guint row = 0; row < stacks->len; row++) {
		int64_t stack = firefox_index(stacks, row);
		double amount = measure.weights ? firefox_number(measure.weights, row) : 1;
		Decimal weight;

		if (stack < 0 || isnan(amount) || (amount < 0 && measure.has_frees))
			continue;
		if (stack >= nodes->len)
			return error_set(error, ERROR_INPUT,
					 "a sample refers to stack %d, which the profile "
					 "lacks; " REMEDY_COPY_AGAIN,
					 (int)stack);
		if (!decimal_from_double(amount * measure.factor, &weight))
			input_skip(firefox->in, "a sample's weight is negative or too large");
		else if (!profile_add(firefox->profile, g_array_index(nodes, NodeId, stack), column,
				      weight, error))
			return false;
	}
	return true;
}

static bool add_allocations(Firefox *firefox, const FirefoxTable *table, const GArray *nodes,
			    const char *name, GError **error)
{
	const GArray *sizes = firefox_column(table, "weight");

	return !sizes || add_rows(firefox, table, nodes,
				  (Measure){ name, UNIT_BYTES, sizes, 1, true }, error);
}

static bool add_thread(Firefox *firefox, const FirefoxTables *thread, const GArray *nodes,
		       GError **error)
{
	const FirefoxTable *samples = &thread->tables[TABLE_SAMPLES];
	const GArray *cpu = firefox->cpu_unit ? firefox_column(samples, "threadCPUDelta") : NULL;

	return add_rows(firefox, samples, nodes, measure_of_samples(samples), error) &&
	       (!cpu || add_rows(firefox, samples, nodes, measure_of_cpu(firefox, cpu), error)) &&
	       add_allocations(firefox, &thread->tables[TABLE_NATIVE_ALLOCATIONS], nodes,
			       "alloc_space", error) &&
	       add_allocations(firefox, &thread->tables[TABLE_JS_ALLOCATIONS], nodes,
			       "js_alloc_space", error);
}

/* Since processed version 60, all threads share one stack table. */
static bool add_threads(Firefox *firefox, GError **error)
{
	const FirefoxContext *context = &firefox->context;
	bool sharing = context->shared && context->shared->tables[TABLE_STACKS].columns;
	g_autoptr(GArray) nodes = NULL;

	for (guint i = 0; i < firefox->threads->len; i++) {
		const FirefoxTables *thread = firefox->threads->pdata[i];

		if (!sharing)
			g_clear_pointer(&nodes, g_array_unref);
		if (!nodes)
			nodes = firefox_stacks_resolve(sharing ? context->shared : thread, context,
						       firefox->profile, error);
		if (!nodes || !add_thread(firefox, thread, nodes, error))
			return false;
	}
	return true;
}

static bool read_firefox(Input *in, G_GNUC_UNUSED const ReadOptions *options, Profile *profile,
			 GError **error)
{
	g_autoptr(JsonPull) pull = json_pull_new(in);
	g_autoptr(GPtrArray) threads = g_ptr_array_new_with_free_func(thread_free);
	g_autoptr(GPtrArray) library_names = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) category_names = g_ptr_array_new_with_free_func(g_free);
	Firefox firefox = { in, profile, threads, { NULL, library_names, category_names }, NULL };

	pull_file(&firefox, pull);

	bool read = json_pull_check(pull, error) && add_threads(&firefox, error);
	firefox_tables_free(firefox.context.shared);
	g_free(firefox.cpu_unit);
	return read;
}

static Confidence sniff_firefox(Span head)
{
	static const char *const telling[] = {
		"meta/preprocessedProfileVersion",
		"meta/stackwalk",
		"meta/markerSchema",
		"libs/breakpadId",
		"libs/debugName",
		"threads/stackTable",
		"threads/frameTable",
		"threads/funcTable",
		"threads/stringTable",
		"threads/stringArray",
		"threads/samples/schema",
		"threads/samples/stack",
		"threads/markers/schema",
		"shared/stringArray",
		"shared/stackTable",
		"shared/frameTable",
		"shared/funcTable",
		"profile/libs/breakpadId",
		"profile/meta/stackwalk",
		"allocations/sites",
		"processes/libs/breakpadId",
		"counters/mainThreadIndex",
		NULL,
	};
	/* What can fill the whole head before any of those. */
	static const char *const possible[] = {
		"threads/samples",	    "threads/markers",
		"counters/samples",	    "processes/threads",
		"profilerOverhead/samples", "profile/threads",
		"allocations/frames",	    NULL,
	};

	if (json_sniff_has(head, telling))
		return CONFIDENCE_STRONG;
	if (json_sniff_ends_in(head, possible))
		return CONFIDENCE_WEAK;
	return CONFIDENCE_NONE;
}

const ProfileReader firefox_reader = {
	.name = "firefox",
	.sniff = sniff_firefox,
	.read = read_firefox,
};
