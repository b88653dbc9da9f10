#include <unistd.h>

#include "analysis/settings.h"
#include "cli/annotated_source.h"
#include "cli/compare/text.h"
#include "cli/listing.h"
#include "cli/log/changes.h"
#include "cli/terminal.h"
#include "cli/verdicts.h"
#include "core/base/escape.h"
#include "core/base/text.h"
#include "core/model/unit.h"
#include "site/comparison_report.h"

#define DEFAULT_FUNCTION_COUNT 10

typedef struct {
	const Store *store;
	Analysis *analysis;
	const Entry *entry;
	const Renamer *renamer;
	int most;
	Output *out;
} Showing;

static void write_cost(Output *out, const json_t *profile, const json_t *function, const char *key)
{
	double value = json_tree_get_number(function, key, 0);
	g_autofree char *formatted = unit_format(value, json_tree_get_text(profile, "unit", ""));
	g_autofree char *text = escape_printable_dup(formatted);

	output_printf(out, "%*s%s %5.1f%%", MAX(16 - (int)text_cells(text), 1), "", text,
		      100 * value / json_tree_get_number(profile, "total", 1));
}

static void write_profile_text(Output *out, const json_t *profile)
{
	g_autofree char *name = escape_printable_dup(json_tree_get_text(profile, "name", ""));
	json_t *item;
	size_t index;

	output_printf(out, "\n%23s%23s  %s profile\n", "self", "with callees", name);
	json_array_foreach(json_object_get(profile, "functions"), index, item) {
		g_autofree char *function =
			escape_printable_dup(json_tree_get_text(item, "name", ""));

		write_cost(out, profile, item, "self");
		write_cost(out, profile, item, "total");
		output_printf(out, "  %s\n", function);
	}
	json_array_foreach(json_object_get(profile, "warnings"), index, item)
		output_printf(out, "    ! %s\n", json_string_value(item));
}

static bool add_verdicts(const Showing *showing, ListingFormat format, json_t *json, GError **error)
{
	g_autoptr(Comparison) comparison =
		comparison_of_revision(showing->analysis, showing->entry);
	const ComparisonReportOptions options = { .head = showing->entry->revision->id,
						  .most_functions = showing->most };
	json_t *report = comparison_report(showing->analysis, comparison, &options, error);
	g_autoptr(Changes) changes = changes_at_entry(showing->analysis, showing->entry);
	g_autoptr(GHashTable) by_entry = log_changes_by_entry(changes);

	if (report && format == LISTING_TEXT) {
		compare_write_moves(showing->out, report, terminal_has_colour(STDOUT_FILENO));
		output_text(showing->out, g_hash_table_size(by_entry) ? "\n" : "");
		log_changes_write(showing->out, g_hash_table_lookup(by_entry, showing->entry));
	}
	log_changes_add_json(json, g_hash_table_lookup(by_entry, showing->entry));
	return json_object_set_new(json, "comparison", report) == 0;
}

static bool show(const Showing *showing, ListingFormat format, GError **error)
{
	g_autoptr(json_t) json = export_entry_json(showing->entry);
	Output *out = showing->out;
	json_t *profile;
	size_t index;

	if (format == LISTING_TEXT)
		listing_write_heading(out, showing->entry);
	else if (format == LISTING_CSV)
		output_text(out,
			    "rev,benchmark,params,variant,env,profile,function,self,total,unit\n");
	for (guint i = 0; i < showing->entry->runs->len; i++) {
		const Run *run = showing->entry->runs->pdata[i];

		if (format == LISTING_TEXT) {
			output_text(out, "\n");
			listing_write_run(out, run, 0, G_MAXUINT);
			output_text(out, "\n");
			if (store_id_is_thinned(run->id))
				output_text(out, "    its profiles were pruned\n");
		}
		json_array_foreach(json_object_get(json_array_get(json_object_get(json, "runs"), i),
						   "profiles"),
				   index, profile) {
			if (!export_profile_json(showing->store, showing->renamer, showing->most,
						 profile, error))
				return false;
			if (format == LISTING_TEXT)
				write_profile_text(out, profile);
			else if (format == LISTING_CSV)
				export_profile_csv(out, run, profile);
		}
	}
	if (format != LISTING_CSV && !add_verdicts(showing, format, json, error))
		return false;
	if (format == LISTING_JSON)
		listing_write_json(out, json);
	return output_commit(out, error);
}

static bool run_show(App *app, GError **error)
{
	g_autofree char *format_name = NULL, *function = NULL;
	Showing showing = { .most = DEFAULT_FUNCTION_COUNT };
	ListingFormat format;
	const GOptionEntry entries[] = {
		FLAG_TEXT("format", 0, &format_name, "text|json|csv",
			  "What to write (default: text)"),
		FLAG_INTEGER("top", 'n', &showing.most, "N",
			     "How many functions (default: 10; 0 for all)"),
		FLAG_TEXT("function", 0, &function, "NAME",
			  "Print its lines with their cost, beside the base's"),
		{ 0 },
	};

	app_add_flags(app, entries);
	if (!app_parse(app, error) || !app_expect_operands(app, 0, 1, error) ||
	    !listing_choose_format(format_name, &format, error))
		return false;
	if (showing.most < 0)
		return error_set(error, ERROR_USAGE,
				 "--top takes a number from 1 up, or 0 for all");

	g_autoptr(Store) store = workspace_open_existing_site(app, error);
	g_autoptr(History) history =
		store ? history_read_outline(store, OUTLINE_FROM_SUMMARIES, error) : NULL;

	if (!history ||
	    !(showing.entry = workspace_find_entry(app, history, app->arguments[0], error)))
		return false;

	g_autoptr(Renamer) renamer =
		site_renamer(events_get(history->events, EVENT_SETTING, SETTING_RENAME), error);
	g_autoptr(Output) out = renamer ? output_open(NULL, error) : NULL;
	g_autoptr(Analysis) analysis = verdicts_open_analysis(app, history);

	analysis_runs(analysis, showing.entry);
	store_set_checkout(store, workspace_checkout(app));
	if (function)
		return out && annotated_source_write(out, format, analysis, showing.entry, function,
						     error);
	showing.analysis = analysis;
	showing.store = store;
	showing.renamer = renamer;
	showing.out = out;
	return out && show(&showing, format, error);
}

const Command show_command = {
	.name = "show",
	.group = GROUP_SITE,
	.operands = "[REV]",
	.summary = "Print a revision's numbers and top functions",
	.examples = "  flamedex show\n"
		    "  flamedex show --function merge_runs\n"
		    "  flamedex show v1.2 --top 30 --format json\n",
	.run = run_show,
};
