#include "cli/listing.h"

#include <inttypes.h>
#include <unistd.h>

#include "cli/terminal.h"
#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/model/unit.h"

bool listing_choose_format(const char *name, ListingFormat *format, GError **error)
{
	static const char *const names[] = { "text", "json", "csv", NULL };
	int index;

	if (!app_choose("--format", name, names, &index, error))
		return false;
	*format = (ListingFormat)index;
	return true;
}

void listing_write_json(Output *out, const json_t *json)
{
	g_autoptr(GString) text = json_tree_format(json, true);

	output_write(out, span_of_string(text));
}

void listing_write_styled(Output *out, const char *style, const char *text)
{
	styled_write(out, style && terminal_has_colour(STDOUT_FILENO) ? style : NULL, text);
}

void listing_write_heading(Output *out, const Entry *entry)
{
	g_autofree char *name = revision_short_name(entry->revision->id);
	g_autofree char *date = clock_format(entry->time_ms, CLOCK_DATE);
	g_autofree char *standing = entry_describe_standing(entry);

	listing_write_styled(out, STYLE_REVISION, name);
	output_printf(out, "  %s%s", date, entry->revision->subject ? "  " : "");
	listing_write_styled(out, STYLE_BOLD, entry->revision->subject);
	for (guint i = 0; i < entry->labels->len; i++) {
		output_text(out, i ? ", " : "  (");
		listing_write_styled(out, STYLE_LABEL, entry->labels->pdata[i]);
		output_text(out, i + 1 == entry->labels->len ? ")" : "");
	}
	if (standing && entry->standing != STANDING_WORKING_TREE) {
		output_text(out, "  (");
		listing_write_styled(out, NULL, standing);
		output_text(out, ")");
	}
	output_text(out, "\n");
}

void listing_write_run(Output *out, const Run *run, int title_width, guint most)
{
	g_autofree char *title = run_title(run);
	guint shown = run->status == STATUS_OK ? MIN(run->measurements->len, most) : 0;
	int padding = title_width - (int)text_cells(title);

	output_text(out, "    ");
	listing_write_styled(out, NULL, title);
	if (title_width && padding < 0)
		output_printf(out, "\n    %*s", title_width, "");
	else
		output_printf(out, "%*s", MAX(padding, 0), "");
	if (run->status != STATUS_OK) {
		output_text(out, "  ");
		listing_write_styled(out, STYLE_BAD, status_name(run->status));
		output_text(out, run->message ? ": " : "");
		listing_write_styled(out, NULL, run->message);
	}
	for (guint i = 0; i < shown; i++) {
		const Measurement *measurement = run->measurements->pdata[i];
		g_autofree char *value =
			unit_format(measurement_median(measurement), measurement->unit);

		output_text(out, "  ");
		listing_write_styled(out, STYLE_FAINT, measurement->metric);
		output_text(out, " ");
		listing_write_styled(out, NULL, value);
	}
	for (guint i = 0; run->status == STATUS_OK && !shown && i < run->profiles->len; i++) {
		output_text(out, "  ");
		listing_write_styled(out, STYLE_FAINT,
				     g_array_index(run->profiles, Reference, i).name);
		listing_write_styled(out, STYLE_FAINT, " profile");
	}
}

char *change_format(double change)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	if (isnan(change))
		return g_strdup("");
	if (isinf(change))
		return g_strdup(change > 0 ? "+inf" : "-inf");
	if (change >= CHANGE_SHOWN_AS_FACTOR)
		return unit_format_change(change);
	if (change == 0)
		return g_strdup("0%");
	g_ascii_formatd(text, sizeof(text), fabs(change) < 1 ? "%+.1f" : "%+.0f", 100 * change);
	return g_strconcat(text, "%", NULL);
}

char *share_format(double part, double whole)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	g_ascii_formatd(text, sizeof(text), "%.1f", whole > 0 ? 100 * part / whole : 0);
	return g_strconcat(text, "%", NULL);
}
