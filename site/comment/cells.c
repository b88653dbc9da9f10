#include "site/comment/cells.h"

#include <math.h>

#include "core/model/unit.h"
#include "site/comment/quoting.h"

#define NOTHING "–"
#define MINUS "−"
/* Keeps the parts of a figure on one line in a narrow column. */
#define HARD_SPACE "\u00a0"

static void add_setting(GString *settings, const char *name, const char *value)
{
	g_string_append_printf(settings, "%s%s=%s", settings->len ? " " : "", name, value);
}

static GString *list_settings(const json_t *row)
{
	static const char *const keys[] = { "variant", "env" };
	json_t *params = json_object_get(row, "params");
	GString *settings = g_string_new(NULL);
	const char *name;
	json_t *value;

	json_object_foreach(params, name, value) {
		g_autofree char *number = unit_format_number(json_number_value(value));

		add_setting(settings, name,
			    json_is_string(value) ? json_string_value(value) : number);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
		const char *text = json_tree_get_text(row, keys[i], "default");

		if (!g_str_equal(text, "default"))
			add_setting(settings, keys[i], text);
	}
	return settings;
}

void cells_add_subject(GString *out, const json_t *row)
{
	g_autoptr(GString) settings = list_settings(row);
	const char *metric = json_tree_get_text(row, "metric", "");

	quote_name(out, json_tree_get_text(row, "benchmark", ""));
	if (settings->len) {
		g_string_append_c(out, ' ');
		quote_name(out, settings->str);
	}
	g_string_append(out, " | ");
	if (*metric)
		quote_name(out, metric);
	else
		g_string_append(out, "–");
}

static void add_amount(GString *out, double value, const char *unit)
{
	g_autofree char *amount = unit_format(value, unit);
	g_autoptr(GString) quoted = g_string_new(NULL);

	quote_prose(quoted, amount);
	g_string_replace(quoted, " ", HARD_SPACE, 1);
	g_string_append(out, quoted->str);
}

void cells_add_value(GString *out, const json_t *row, const char *key)
{
	double value = json_tree_get_number(row, key, NAN);

	if (isnan(value))
		g_string_append(out, NOTHING);
	else
		add_amount(out, value, json_tree_get_text(row, "unit", ""));
}

static void add_percent(GString *out, double change)
{
	g_autofree char *text = unit_format_change(change);

	g_string_append(out, text);
}

void cells_add_change(GString *out, const RowFinding *finding)
{
	const json_t *interval = json_object_get(finding->row, "interval");
	const json_t *low = json_array_get(interval, 0), *high = json_array_get(interval, 1);
	const char *emphasis = finding->verdict <= VERDICT_IMPROVED ? "**" : "";
	double change = json_tree_get_number(finding->row, "change", NAN);

	if (isnan(change)) {
		g_string_append(out, NOTHING);
		return;
	}
	g_string_append(out, emphasis);
	add_percent(out, change);
	g_string_append(out, emphasis);
	if (!json_is_number(low) || !json_is_number(high) ||
	    json_number_value(low) == json_number_value(high))
		return;
	g_string_append(out, " (");
	add_percent(out, json_number_value(low));
	g_string_append(out, HARD_SPACE "to" HARD_SPACE);
	add_percent(out, json_number_value(high));
	g_string_append_c(out, ')');
}

/* The report may be a stranger's, so the text is put together from its parts, each quoted. */
static void add_cause(GString *out, const json_t *cause, const char *unit)
{
	const char *file = json_tree_get_text(cause, "file", NULL);
	const char *status = json_tree_get_text(cause, "status", NULL);
	const char *callee = json_tree_get_text(cause, "spent_in", NULL);
	double line = json_tree_get_number(cause, "line", 0);
	double growth = json_tree_get_number(cause, "after", NAN) -
			json_tree_get_number(cause, "before", NAN);
	g_autofree char *place =
		file && line > 0 ? g_strdup_printf("%s:%.0f", file, line) : g_strdup(file);

	quote_name(out, json_tree_get_text(cause, "function", ""));
	if (place)
		quote_name(g_string_append(out, ", "), place);
	if (status)
		quote_prose(g_string_append(out, ", "), status);
	if (isfinite(growth))
		add_amount(g_string_append(out, growth < 0 ? ", " MINUS : ", +"), fabs(growth),
			   unit);
	if (callee)
		quote_name(g_string_append(out, ", spent in "), callee);
}

static void begin_part(GString *out, size_t start, const char *separator)
{
	if (out->len > start)
		g_string_append(out, separator);
}

void cells_add_explanation(GString *out, const RowFinding *finding, const char *site_url)
{
	const json_t *row = finding->row, *cause = json_object_get(row, "cause");
	const char *reason = json_tree_get_text(row, "reason", "");
	const char *gap = json_tree_get_text(row, "gap", NULL);
	g_autofree char *graph =
		quote_site_link(site_url, json_tree_get_text(row, "diff_url", NULL));
	size_t start = out->len;

	if (finding->verdict <= VERDICT_IMPROVED && json_is_object(cause))
		add_cause(out, cause,
			  json_tree_get_text(json_object_get(row, "profile"), "unit", ""));
	else if (finding->verdict <= VERDICT_IMPROVED)
		quote_prose(out, json_tree_get_text(row, "cause_note", "No cause is known."));
	if (gap) {
		begin_part(out, start, " · ");
		quote_prose(out, gap);
	}
	if (*reason) {
		begin_part(out, start, " · ");
		quote_prose(out, reason);
	}
	if (graph) {
		begin_part(out, start, " · ");
		g_string_append_printf(out, "[flamegraph](%s)", graph);
	}
}
