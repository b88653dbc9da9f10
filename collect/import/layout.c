#include "collect/import/layout.h"

#include "collect/results/name.h"

/* Takes the last part off `path`. */
static Span take_part(Span *path)
{
	Span part = *path;

	if (!span_split_last(*path, '/', path, &part))
		path->length = 0;
	return part;
}

/* JMH's BenchmarkParams.id() is BENCHMARK-MODE[-KEY-VALUE]..., each part encoded as for a URL. */
static bool split_jmh_id(Span id, Span *benchmark, Span *mode, Span *params)
{
	*params = id;
	return span_next_field(params, '-', benchmark) && span_find(*benchmark, ".") &&
	       span_next_field(params, '-', mode) &&
	       (span_is(*mode, "Throughput") || span_is(*mode, "AverageTime") ||
		span_is(*mode, "SampleTime") || span_is(*mode, "SingleShotTime"));
}

/* Keys are Java names in ascending order, which tells them from most pieces of a value. */
static const char *find_next_key(Span values, Span key)
{
	Span piece;

	span_next_field(&values, '-', &piece);
	while (span_next_field(&values, '-', &piece) && values.length)
		if (piece.length && g_ascii_isalpha(piece.data[0]) && span_compare(piece, key) > 0)
			return piece.data;
	return NULL;
}

static void read_jmh_params(Span rest, GArray *params)
{
	Span key;

	while (span_next_field(&rest, '-', &key)) {
		const char *next = find_next_key(rest, key);
		g_autofree char *value = span_dup(next ? span_between(rest.data, next - 1) : rest);

		name_set_param(params, key, span_of(g_strdelimit(value, "+", ' ')));
		rest = span_between(next ? next : span_end(rest), span_end(rest));
	}
}

/* AsyncProfiler.java writes flame-EVENT-forward.html, collapsed-EVENT.csv and jfr-EVENT.jfr. */
static char *jmh_event(Span file)
{
	static const char *const directions[] = { "-forward", "-reverse" };
	Span output, event;

	if (!span_split_first(file, '-', &output, &event))
		return NULL;
	span_split_first(event, '.', &event, &output);
	for (size_t i = 0; i < G_N_ELEMENTS(directions); i++)
		if (span_find(event, directions[i]))
			event = span_between(event.data, span_find(event, directions[i]));
	if (span_is(event, "itimer") || span_is(event, "ctimer"))
		return g_strdup("cpu");
	return event.length && !span_is(event, "profile") ? span_dup_valid(event) : NULL;
}

static bool place_in_jmh(Place *place, Span directory, Span file)
{
	Span benchmark, mode, params;

	if (!split_jmh_id(span_basename(directory), &benchmark, &mode, &params))
		return false;
	place->layout = LAYOUT_JMH;
	place->home = span_dup(directory);
	place->benchmark = span_dup_valid(benchmark);
	place->mode = span_dup(mode);
	place->event = jmh_event(file);
	read_jmh_params(params, place->params);
	return true;
}

/* As java.net.URLEncoder does it. */
static void append_encoded(GString *key, const char *text)
{
	for (; *text; text++)
		if (g_ascii_isalnum(*text) || strchr(".-*_", *text))
			g_string_append_c(key, *text);
		else if (*text == ' ')
			g_string_append_c(key, '+');
		else
			g_string_append_printf(key, "_%02X", (guchar)*text);
}

char *layout_jmh_key(const char *benchmark, const GArray *params)
{
	GString *key = g_string_new(NULL);

	append_encoded(key, benchmark);
	for (guint i = 0; i < params->len; i++) {
		append_encoded(g_string_append_c(key, '-'), params_at(params, i)->name);
		append_encoded(g_string_append_c(key, '-'), params_at(params, i)->value);
	}
	return g_string_free(key, false);
}

char *place_jmh_key(const Place *place)
{
	Span benchmark = { 0 }, mode, params;

	split_jmh_id(span_basename(span_of(place->home)), &benchmark, &mode, &params);
	return g_strdelimit(g_strdup_printf("%.*s%s%.*s", SPAN_FORMAT(benchmark),
					    params.length ? "-" : "", SPAN_FORMAT(params)),
			    "%", '_');
}

static bool is_valgrind_tool(Span name)
{
	static const char *const tools[] = { "callgrind", "cachegrind", "dhat",
					     "massif",	  "memcheck",	"helgrind",
					     "drd",	  "exp-bbv",	NULL };

	return span_is_any(name, tools);
}

/*
 * iai-callgrind writes .../FILE/GROUP/FUNCTION[.ID]/TOOL.FUNCTION[.ID][.MORE].out for the
 * benchmark FILE::GROUP::FUNCTION. Its early versions had no directory for the function.
 */
static bool place_in_iai(Place *place, Span directory, Span file)
{
	Span above = directory, name = take_part(&above), tool, function, id = SPAN("");
	bool marked = span_find(directory, "/iai/") || span_find(directory, "/gungraun/");

	if (span_is(file, "summary.json") && marked)
		file = name;
	else if (!span_split_first(file, '.', &tool, &file) || !is_valgrind_tool(tool))
		return false;
	if (span_common_prefix(file, name) == name.length &&
	    (file.length == name.length || file.data[name.length] == '.')) {
		place->home = span_dup(directory);
	} else if (marked && span_take_suffix(&file, ".out")) {
		place->home =
			g_strdup_printf("%.*s/%.*s", SPAN_FORMAT(directory), SPAN_FORMAT(file));
		name = file;
		above = directory;
	} else {
		return false;
	}

	Span group = take_part(&above), program = take_part(&above);
	function = name;
	if (span_split_first(name, '.', &function, &id))
		name_set_param(place->params, SPAN("id"), id);

	g_autofree char *benchmark = g_strdup_printf("%.*s::%.*s::%.*s", SPAN_FORMAT(program),
						     SPAN_FORMAT(group), SPAN_FORMAT(function));
	place->layout = LAYOUT_IAI;
	place->benchmark = g_utf8_make_valid(benchmark, -1);
	return true;
}

/* criterion writes .../criterion/GROUP/FUNCTION/VALUE/{new,report,profile}/FILE. */
static void place_in_criterion(Place *place, Span directory)
{
	Span home = directory, folder = take_part(&home);

	if (!span_is(folder, "new") && !span_is(folder, "profile") && !span_is(folder, "report"))
		return;
	place->layout = LAYOUT_CRITERION;
	place->home = span_dup(home);

	const char *top = g_strrstr(place->home, "/criterion/");
	if (top && span_is(folder, "profile")) {
		g_autofree char *title = g_utf8_make_valid(top + strlen("/criterion/"), -1);

		place->benchmark = name_split_path(span_of(title), place->params);
	}
}

void place_init(Place *place, const char *path)
{
	Span directory = span_of(path), file = take_part(&directory);

	*place = (Place){ .params = params_new() };
	if (!place_in_jmh(place, directory, file) && !place_in_iai(place, directory, file))
		place_in_criterion(place, directory);
}

void place_clear(Place *place)
{
	g_free(place->home);
	g_free(place->benchmark);
	g_array_unref(place->params);
	g_free(place->event);
	g_free(place->mode);
}

bool layout_names_stacks(const char *path)
{
	Span name = span_basename(span_of(path));

	return span_find(name, "folded") || span_find(name, "collapsed");
}
