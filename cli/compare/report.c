#include "cli/compare/report.h"

#include "cli/listing.h"
#include "core/base/text.h"
#include "core/model/slug.h"
#include "site/diff_graph.h"
#include "site/links.h"

static char *describe_doubt(const Row *row)
{
	const Judgement *judgement = &row->pairing->judgement;
	g_autofree char *detectable = change_format(judgement->detectable);
	GString *text = g_string_new(NULL);

	if (judgement->method == METHOD_ASSUMED)
		g_string_append(text, "Separate jobs, with little history: ");
	else if (judgement->method == METHOD_HISTORY)
		g_string_append(text, "Separate jobs: ");
	if (row->pairing->evidence.machine_changed && text->len)
		g_string_append(text, "the machine changed, and ");
	if (isfinite(judgement->detectable) && judgement->detectable > 0)
		g_string_append_printf(text, "only a change of %s or more would show",
				       detectable + 1);
	else
		g_string_append(text, "the runs are too few to show a change");
	g_string_append_printf(text, "; try --run --runs %u.", judgement->runs_needed);
	text->str[0] = g_ascii_toupper(text->str[0]);
	return g_string_free(text, false);
}

static char *give_reason(const Row *row)
{
	Verdict verdict = row->pairing->judgement.verdict;

	if (row->obstacle)
		return g_strdup(row->obstacle);
	if (!row->measurement)
		return g_strdup("Profiles alone give no verdict; measure a time or a count too.");
	if (verdict == VERDICT_INCONCLUSIVE)
		return describe_doubt(row);
	if (verdict != VERDICT_UNCHANGED && row->pairing->evidence.better == BETTER_UNKNOWN)
		return g_strdup("The tool did not say which way is better; lower is assumed.");
	if (row->pairing->evidence.machine_changed)
		return g_strdup("The machine changed between the two runs.");
	return NULL;
}

static json_t *describe_row(const Row *row)
{
	const Judgement *judgement = &row->pairing->judgement;
	const Measurement *measurement = row->measurement;
	bool judged = row->pairing->evidence.before.count > 0;
	g_autofree char *reason = give_reason(row);
	json_t *json = listing_series_json(row->key, measurement);

	json_object_update_new(json, json_pack("{s:s,s:o,s:b,s:o,s:o,s:o,s:[o,o]}", "verdict",
					       verdict_name(judgement->verdict), "reason",
					       json_tree_text(reason), "failed", row->failed,
					       "before", json_tree_number(judgement->before),
					       "after", json_tree_number(judgement->after),
					       "change", json_tree_number(judgement->change),
					       "interval", json_tree_number(judgement->low),
					       json_tree_number(judgement->high)));
	json_object_update_new(
		json,
		json_pack(
			"{s:s?,s:o,s:[i,i],s:{s:o,s:o},s:o,s:o}", "method",
			judged ? method_name(judgement->method) : NULL, "p",
			json_tree_number(judgement->p), "runs",
			(int)row->pairing->before_values->len, (int)row->pairing->after_values->len,
			"threshold", "relative",
			json_tree_number(judged ? row->pairing->evidence.tolerance.relative : NAN),
			"absolute",
			json_tree_number(judged ? row->pairing->evidence.tolerance.absolute : NAN),
			"detectable", json_tree_number(judgement->detectable), "runs_needed",
			judgement->runs_needed ? json_integer(judgement->runs_needed)
					       : json_null()));
	json_object_update_new(
		json, json_pack("{s:[],s:n,s:n,s:n}", "functions", "profile", "diff_url", "graph"));
	return json;
}

/* Whether the cost rose. A throughput rises when its cost falls. */
static bool cost_rose(const Row *row, const Attribution *attribution)
{
	const Difference *whole = &attribution->total[PROFILE_ROOT];

	if (row->pairing->judgement.verdict == VERDICT_REGRESSED)
		return true;
	return row->pairing->judgement.verdict != VERDICT_IMPROVED && whole->after >= whole->before;
}

static json_t *describe_functions(const Attribution *attribution, int most)
{
	json_t *list = json_array();

	for (guint i = 0; i < attribution->functions->len; i++) {
		const FunctionChange *function =
			&g_array_index(attribution->functions, FunctionChange, i);

		if (most > 0 && json_array_size(list) == (size_t)most)
			break;
		if (function->self.before == function->self.after)
			continue;
		json_array_append_new(
			list, json_pack("{s:o,s:o,s:o,s:o,s:o,s:b}", "name",
					json_tree_text(function->name), "before",
					json_tree_number(function->self.before), "after",
					json_tree_number(function->self.after), "total_before",
					json_tree_number(function->total.before), "total_after",
					json_tree_number(function->total.after), "significant",
					function->self.significant));
	}
	return list;
}

static json_t *link_to(const CompareReportOptions *options, const char *page)
{
	/* The working tree is never published. */
	if (!options->site_url || !*options->site_url ||
	    revision_is_working_tree(options->head->id))
		return json_null();

	g_autofree char *url = g_build_path("/", options->site_url, page, NULL);
	return json_tree_text(url);
}

static json_t *link_to_diff(const CompareReportOptions *options, const Explanation *explanation)
{
	g_autofree char *page = site_diff_link(
		(EntryRun){ options->base->entry, explanation->before },
		(EntryRun){ options->head->entry, explanation->after }, explanation->name, NULL);
	g_autofree char *weight = g_uri_escape_string(explanation->column, NULL, false);
	g_autofree char *link = g_strconcat(page, "&weight=", weight, NULL);

	return link_to(options, link);
}

static bool draw_graph(const char *path, const char *title, const Explanation *explanation,
		       const CompareReportOptions *options, GError **error)
{
	g_autofree char *base = revision_short_name(options->base->id);
	g_autofree char *head = revision_short_name(options->head->id);
	g_autofree char *subtitle = g_strconcat(base, " → ", head, NULL);
	g_autoptr(DiffGraph) graph =
		diff_graph_new(explanation->before_profiles, explanation->after_profiles,
			       &(DiffOptions){ .column = explanation->column }, error);
	g_autoptr(Output) out = graph ? output_open(path, error) : NULL;
	RenderOptions drawing;

	render_options_init(&drawing);
	drawing.title = title;
	drawing.subtitle = subtitle;
	return out && diff_graph_draw(graph, &drawing, RENDER_SVG, out, NULL, error) &&
	       output_commit(out, error);
}

/* Rows that one profile explains share its graph; `drawn` holds the paths written so far. */
static bool add_graph(json_t *json, const Explanation *explanation,
		      const CompareReportOptions *options, GHashTable *drawn, GError **error)
{
	bool named_alike = g_str_equal(explanation->name, explanation->column);
	g_autofree char *title =
		g_strjoin("-", json_tree_get_text(json, "title", ""), explanation->name,
			  named_alike ? NULL : explanation->column, NULL);
	g_autofree char *slug = slug_of(title);
	g_autofree char *name = g_strconcat(slug, ".svg", NULL);
	g_autofree char *path = g_build_filename(options->graph_directory, name, NULL);

	json_object_set_new(json, "graph", json_tree_text(path));
	if (!g_hash_table_add(drawn, g_strdup(path)))
		return true;
	return draw_graph(path, json_tree_get_text(json, "title", ""), explanation, options, error);
}

static void add_explanation(json_t *json, const Row *row, const Explanation *explanation,
			    const CompareReportOptions *options)
{
	Attribution *attribution = explanation->attribution;
	const Difference *whole = &attribution->total[PROFILE_ROOT];

	attribution_sort(attribution, cost_rose(row, attribution));
	json_object_set_new(json, "functions",
			    describe_functions(attribution, options->most_functions));
	json_object_set_new(json, "diff_url", link_to_diff(options, explanation));
	json_object_set_new(
		json, "profile",
		json_pack("{s:o,s:o,s:o,s:o,s:o,s:b}", "name", json_tree_text(explanation->name),
			  "weight", json_tree_text(explanation->column), "unit",
			  json_tree_text(profile_column(attribution->tree, 0)->unit), "before",
			  json_tree_number(whole->before), "after", json_tree_number(whole->after),
			  "descriptive", !attribution->exact && !attribution->tested));
}

static json_t *summarize(const GArray *rows)
{
	json_t *summary = json_object();
	int counts[VERDICT_COUNT] = { 0 };

	for (guint i = 0; i < rows->len; i++)
		counts[g_array_index(rows, Row, i).pairing->judgement.verdict]++;
	for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
		json_object_set_new(summary, verdict_name(verdict), json_integer(counts[verdict]));
	return summary;
}

json_t *compare_report(const GArray *rows, Explainer *explainer,
		       const CompareReportOptions *options, GError **error)
{
	g_autoptr(json_t) list = json_array();
	g_autoptr(GHashTable) drawn = text_table_new();
	g_autofree char *page = site_revision_page(options->head->id);

	for (guint i = 0; i < rows->len; i++) {
		const Row *row = &g_array_index(rows, Row, i);
		const Explanation *explanation = explainer_explain(explainer, row);
		json_t *json = describe_row(row);

		json_array_append_new(list, json);
		if (!explanation)
			continue;
		add_explanation(json, row, explanation, options);
		if (options->graph_directory &&
		    !add_graph(json, explanation, options, drawn, error))
			return NULL;
	}
	return json_pack("{s:o,s:o,s:o,s:o,s:o,s:o,s:o,s:O}", "base",
			 json_tree_text(options->base->id), "head",
			 json_tree_text(options->head->id), "base_subject",
			 json_tree_text(options->base->subject), "head_subject",
			 json_tree_text(options->head->subject), "pr",
			 options->pull_request ? json_integer(options->pull_request) : json_null(),
			 "url", link_to(options, page), "summary", summarize(rows), "rows", list);
}
