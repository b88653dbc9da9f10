#include "render/figure.h"

#include "core/model/short_name.h"
#include "core/model/tree.h"
#include "core/model/unit.h"
#include "render/captions.h"
#include "render/change.h"
#include "render/fills.h"
#include "render/label.h"
#include "render/legend.h"

#define FEWEST_SHORTENED_CELLS 8
#define LABEL_FONT "Menlo, Consolas, 'DejaVu Sans Mono', monospace"
#define CAPTION_FONT "'Segoe UI', 'Helvetica Neue', Arial, sans-serif"

static ColumnId find_sample_counts(const Profile *profile, const Column *drawn)
{
	ColumnId found;

	if (g_str_equal(drawn->unit, UNIT_SAMPLES) ||
	    !profile_find_column(profile, "samples", &found) ||
	    profile_column(profile, found) == drawn || profile_column(profile, found)->total == 0)
		return COLUMN_NONE;
	return found;
}

static bool choose_columns(Figure *figure, GError **error)
{
	const Profile *profile = figure->profile;
	const char *count_name = figure->options->count_name;
	LayoutRules *rules = &figure->rules;

	if (profile_column_count(profile) == 0)
		return error_set(error, ERROR_INPUT, "the profile holds no samples to draw");
	figure->is_diff = !figure->options->one_side &&
			  tree_is_diff(profile, &rules->companion, &rules->column);
	if (!figure->is_diff)
		rules->column = profile_default_column(profile);
	rules->is_union = figure->is_diff && !figure->options->flamechart;

	const Column *drawn = profile_column(profile, rules->column);
	if (drawn->total == 0 &&
	    !(rules->is_union && profile_column(profile, rules->companion)->total))
		return error_set(
			error, ERROR_INPUT,
			"every stack's '%s' is 0, so there is nothing to draw; pick another "
			"weight with --weight",
			drawn->name);
	figure->amounts = amount_style_of(drawn, count_name);
	if (!figure->is_diff)
		rules->companion = find_sample_counts(profile, drawn);
	if (rules->companion != COLUMN_NONE)
		figure->companion_amounts =
			amount_style_of(profile_column(profile, rules->companion),
					figure->is_diff ? count_name : NULL);
	return true;
}

static bool lay_out(Figure *figure, GError **error)
{
	const RenderOptions *options = figure->options;
	double whole = options->min_width_is_percent ? 100 : figure->width - 2 * FIGURE_MARGIN;

	figure->rules.least_share = options->min_width / whole;
	if (!options->flamechart)
		figure->boxes = layout_graph(figure->profile, &figure->rules);
	else if (profile_order(figure->profile))
		figure->boxes = layout_chart(figure->profile, &figure->rules);
	else
		return error_set(error, ERROR_USAGE,
				 "a flame chart needs the order of the samples, which this profile "
				 "has not kept");
	return true;
}

static void fit_rows(Figure *figure, int max_height)
{
	int row_height = figure->options->frame_height;
	int footer_height = legend_height(figure) + captions_footer_height(figure->options);
	uint32_t wanted = 0;

	for (guint i = 0; i < figure->boxes->len; i++)
		wanted = MAX(wanted, figure_box(figure, i)->depth + 1);
	figure->frames_top = captions_header_height(figure->options);

	/* The least is the root and the mark. */
	uint32_t room =
		(uint32_t)MAX((max_height - figure->frames_top - footer_height) / row_height, 2);
	figure->rows = wanted <= room ? wanted : room - 1;
	figure->cut_rows = wanted - figure->rows;
	figure->frames_bottom = figure->frames_top + (int)MIN(wanted, room) * row_height;
	figure->footer_top = figure->frames_bottom + legend_height(figure);
	figure->height = figure->frames_bottom + footer_height;
	figure->box_height = row_height > 3 ? row_height - 1 : row_height;
}

static bool decide_all(Figure *figure, int max_height, const Reporter *reporter, GError **error)
{
	const RenderOptions *options = figure->options;
	const Palette *palette = palette_find(options->colors, error);

	if (!palette ||
	    !palette_background(palette, options->background, &figure->background, error) ||
	    !choose_columns(figure, error) || !lay_out(figure, error))
		return false;
	fit_rows(figure, max_height);
	figure->ink = color_is_dark(figure->background.top) ? FIGURE_LIGHT_INK : FIGURE_DARK_INK;
	captions_init(figure);
	if (figure->is_diff) {
		figure->changes = changes_new(figure);
		legend_add(figure);
	}
	figure->fills = g_new(Color, figure->boxes->len);
	return fills_choose(figure->fills, figure, palette, reporter, error);
}

Figure *figure_new(const Profile *profile, const RenderOptions *options, int max_height,
		   const Reporter *reporter, GError **error)
{
	Figure *figure = g_new(Figure, 1);
	const char *font = options->font && *options->font ? options->font : NULL;

	*figure = (Figure){
		.profile = profile,
		.options = options,
		.width = options->width,
		.label_font = font ? font : LABEL_FONT,
		.caption_font = font ? font : CAPTION_FONT,
		.swatches = g_array_new(false, false, sizeof(Swatch)),
	};
	if (decide_all(figure, max_height, reporter, error))
		return figure;
	figure_free(figure);
	return NULL;
}

void figure_free(Figure *figure)
{
	if (!figure)
		return;
	g_clear_pointer(&figure->boxes, g_array_unref);
	g_clear_pointer(&figure->captions, g_array_unref);
	g_array_unref(figure->swatches);
	g_free(figure->changes);
	g_free(figure->fills);
	g_free(figure);
}

int figure_y(const Figure *figure, uint32_t depth)
{
	int row_height = figure->options->frame_height;

	if (figure->options->inverted)
		return figure->frames_top + (int)depth * row_height;
	return figure->frames_bottom - (int)(depth + 1) * row_height;
}

int figure_label_drop(const Figure *figure)
{
	/* Lower-case text looks centred with its baseline about 0.3 em below the middle. */
	return (int)lround(figure->box_height / 2.0 + 0.3 * figure->options->font_size);
}

bool figure_has_labels(const Figure *figure)
{
	return figure->options->frame_height >= 0.75 * figure->options->font_size;
}

Span figure_name(const Figure *figure, const Box *box)
{
	return box->depth ? profile_frame(figure->profile, box->frame)->name : SPAN("all");
}

const char *figure_label_prefix(const Figure *figure, const Box *box)
{
	return figure->changes ? figure->changes[box - figure_box(figure, 0)].prefix : NULL;
}

/* A name's end tells it apart, so its packages and types go first. NULL if nothing is gained. */
static char *shorten(Span name, double cells)
{
	bool is_worth_it = cells >= FEWEST_SHORTENED_CELLS && (double)name.length > cells &&
			   strpbrk(name.data, ":.<(");

	return is_worth_it ? short_name_within(name.data, (size_t)cells) : NULL;
}

void figure_label(const Figure *figure, const Box *box, GString *label)
{
	double room = figure_x(figure, box->span) - FIGURE_MARGIN - 2 * FIGURE_LABEL_INSET;
	double cells = room / (LABEL_CELL_WIDTH * figure->options->font_size);
	const char *prefix = figure_label_prefix(figure, box);
	Span name = figure_name(figure, box);
	/* In a narrow box, the name matters more. */
	bool has_prefix = prefix && cells >= 2 * (double)strlen(prefix);
	g_autofree char *shortened =
		shorten(name, cells - (has_prefix ? (double)strlen(prefix) : 0));

	if (shortened)
		name = span_of(shortened);

	g_autofree char *prefixed = has_prefix ? g_strconcat(prefix, name.data, NULL) : NULL;

	label_fit(label, prefixed ? span_of(prefixed) : name,
		  cells > 0 && figure_has_labels(figure) ? (size_t)cells : 0);
}
