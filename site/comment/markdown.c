#include "site/comment/markdown.h"

#include "core/base/text.h"
#include "core/model/revision.h"
#include "site/comment/cells.h"
#include "site/comment/quoting.h"

#define TABLE_HEAD                                                           \
	"| Verdict | Benchmark | Metric | Before | After | Change | Why |\n" \
	"|:--|:--|:--|--:|--:|--:|:--|\n"

/* They differ in shape as well as colour. */
static const char *const symbols[VERDICT_COUNT] = {
	[VERDICT_REGRESSED] = "🔴",    [VERDICT_IMPROVED] = "✅",	    [VERDICT_UNCHANGED] = "➖",
	[VERDICT_INCONCLUSIVE] = "➰", [VERDICT_INCOMPARABLE] = "❔",
};

typedef struct {
	const json_t *report;
	const CommentOptions *options;
	const GArray *findings;
	FindingCounts counts;
	size_t limit;
} Document;

static void add_tally(GString *out, guint count, const char *noun)
{
	if (count)
		g_string_append_printf(out, "%s%u %s%s", out->len ? ", " : "", count, noun,
				       text_plural(count));
}

static const char *describe_calm(const guint *of_verdict)
{
	if (!of_verdict[VERDICT_UNCHANGED] && !of_verdict[VERDICT_INCONCLUSIVE])
		return "nothing could be compared";
	if (of_verdict[VERDICT_INCONCLUSIVE] || of_verdict[VERDICT_INCOMPARABLE])
		return "no change detected";
	return "no change";
}

char *comment_headline(const json_t *report)
{
	FindingCounts counts = findings_count(report);
	GString *headline = g_string_new(NULL);

	add_tally(headline, counts.of_verdict[VERDICT_REGRESSED], "regression");
	add_tally(headline, counts.of_verdict[VERDICT_IMPROVED], "improvement");
	add_tally(headline, counts.failed, "failure");
	if (headline->len == 0)
		g_string_append(headline, describe_calm(counts.of_verdict));
	return g_string_free(headline, false);
}

static void add_revision(GString *out, const json_t *report, const char *side)
{
	g_autofree char *name = revision_short_name(json_tree_get_text(report, side, ""));

	quote_name(out, name);
}

/* "3 inconclusive, 12 unchanged". */
static void add_counts(GString *out, FindingCounts counts)
{
	const char *separator = "";

	for (int i = 0; i < VERDICT_COUNT; i++) {
		Verdict verdict = verdicts_by_importance[i];

		if (!counts.of_verdict[verdict])
			continue;
		g_string_append_printf(out, "%s%u %s", separator, counts.of_verdict[verdict],
				       verdict_name(verdict));
		separator = ", ";
	}
}

static void add_heading(GString *out, const Document *document)
{
	const CommentOptions *options = document->options;
	g_autofree char *headline = comment_headline(document->report);
	g_autofree char *page = quote_site_link(options->site_url,
						json_tree_get_text(document->report, "url", NULL));

	g_string_append_printf(out, "### Performance: %s\n\nFrom ", headline);
	add_revision(out, document->report, "base");
	g_string_append(out, " to ");
	add_revision(out, document->report, "head");
	if (page)
		g_string_append_printf(out, " · [Profiles](%s)", page);
	if (options->details_url && quote_is_plain_url(options->details_url))
		g_string_append_printf(out, " · [Details](%s)", options->details_url);
	g_string_append_c(out, '\n');
}

static void add_row(GString *out, const Document *document, const RowFinding *finding)
{
	g_string_append_printf(out, "| %s\u00a0%s | ", symbols[finding->verdict],
			       verdict_name(finding->verdict));
	cells_add_subject(out, finding->row);
	g_string_append(out, " | ");
	cells_add_value(out, finding->row, "before");
	g_string_append(out, " | ");
	cells_add_value(out, finding->row, "after");
	g_string_append(out, " | ");
	cells_add_change(out, finding);
	g_string_append(out, " | ");
	cells_add_explanation(out, finding, document->options->site_url);
	g_string_append(out, " |\n");
}

static const RowFinding *finding_at(const Document *document, guint index)
{
	return &g_array_index(document->findings, RowFinding, index);
}

/* It stops early past the limit, where the text is of no use anyway. */
static void add_table(GString *out, const Document *document, guint first, guint end)
{
	g_string_append(out, "\n" TABLE_HEAD);
	for (guint i = first; i < end && out->len <= document->limit; i++)
		add_row(out, document, finding_at(document, i));
}

static void add_omission(GString *out, const Document *document, guint shown)
{
	guint count = document->findings->len - shown;
	FindingCounts omitted = { 0 };

	for (guint i = shown; i < document->findings->len; i++)
		omitted.of_verdict[finding_at(document, i)->verdict]++;
	g_string_append_printf(out, "\n%u row%s left out for lack of room: ", count,
			       text_plural(count));
	add_counts(out, omitted);
	g_string_append(out, ".\n");
}

/* Changes are in the open, and the other rows are folded away. */
static void compose(GString *out, const Document *document, guint shown)
{
	const guint *of_verdict = document->counts.of_verdict;
	guint changed = of_verdict[VERDICT_REGRESSED] + of_verdict[VERDICT_IMPROVED];

	g_string_truncate(out, 0);
	add_heading(out, document);
	if (changed && shown)
		add_table(out, document, 0, MIN(changed, shown));
	if (shown > changed) {
		FindingCounts folded = document->counts;

		folded.of_verdict[VERDICT_REGRESSED] = folded.of_verdict[VERDICT_IMPROVED] = 0;
		g_string_append_printf(out, "\n<details%s><summary>",
				       document->counts.failed ? " open" : "");
		add_counts(out, folded);
		g_string_append(out, "</summary>\n");
		add_table(out, document, changed, shown);
		g_string_append(out, "\n</details>\n");
	}
	if (shown < document->findings->len)
		add_omission(out, document, shown);
}

GString *comment_markdown(const json_t *report, const CommentOptions *options)
{
	g_autoptr(GArray) findings = findings_by_importance(report);
	Document document = { report, options, findings, findings_count(report),
			      options->limit ? options->limit : SIZE_MAX };
	GString *text = g_string_new(NULL);
	guint fitting = 0, too_many = findings->len;

	compose(text, &document, findings->len);
	if (text->len <= document.limit)
		return text;
	while (fitting + 1 < too_many) {
		guint middle = fitting + (too_many - fitting) / 2;

		compose(text, &document, middle);
		if (text->len <= document.limit)
			fitting = middle;
		else
			too_many = middle;
	}
	compose(text, &document, fitting);
	return text;
}
