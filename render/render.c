#include "render/render.h"

#include "core/base/escape.h"
#include "core/model/transform.h"
#include "render/module.h"
#include "render/png_encoder.h"
#include "render/scene.h"
#include "render/svg.h"

/* 14,400 points, the largest page of ISO 32000-1, annex C. */
#define PDF_MAX_PIXELS 19200

/* The longest side that a graph may have in this format, in the graph's own pixels. */
static int longest_side(RenderFormat format, double scale)
{
	switch (format) {
	case RENDER_SVG:
		return INT_MAX;
	case RENDER_PNG:
		return (int)(DRAW_MAX_PIXELS / scale);
	case RENDER_PDF:
		return PDF_MAX_PIXELS;
	default:
		return DRAW_MAX_PIXELS;
	}
}

static bool draw_png(const DrawModule *module, const Scene *scene, double scale, Output *out,
		     DrawOutcome *outcome)
{
	g_autoptr(PngEncoder) png = png_encoder_new(out, scene->notes);
	PixelSink sink = png_encoder_sink(png);

	return module->draw_pixels(scene, scale, &sink, outcome);
}

/* cairo has no metadata for SVG. */
static void insert_notes(GString *svg, const char *notes)
{
	g_autoptr(GString) element = g_string_new("<desc id=\"notes\">");
	const char *end = g_strrstr(svg->str, "</svg>");

	escape_markup(element, span_of(notes));
	g_string_append(element, "</desc>\n");
	if (end)
		g_string_insert(svg, end - svg->str, element->str);
}

static bool draw_document(const DrawModule *module, const Scene *scene, DocumentKind kind,
			  Output *out, DrawOutcome *outcome)
{
	g_autoptr(GString) document = g_string_new(NULL);

	if (!module->draw_document(scene, kind, document, outcome))
		return false;
	if (kind == DOCUMENT_SVG && scene->notes)
		insert_notes(document, scene->notes);
	output_write(out, span_of_string(document));
	return true;
}

static void report_flaws(const Figure *figure, const DrawOutcome *outcome, const Reporter *reporter)
{
	if (figure->cut_rows)
		report(reporter, REPORT_WARNING,
		       "the graph is too tall for an image, so its %u deepest levels are cut off; "
		       "lower --height, or use the interactive SVG",
		       figure->cut_rows);
	if (outcome->bad_logo)
		report(reporter, REPORT_WARNING,
		       "the logo is no SVG that librsvg can draw, so it is left out");
	if (outcome->no_fonts)
		report(reporter, REPORT_WARNING,
		       "no fonts are installed, so the image has no text; install some (Debian "
		       "package fonts-dejavu-core)");
	if (outcome->missing_character)
		report(reporter, REPORT_WARNING,
		       "no installed font has the character U+%04X, so it is drawn as a box; "
		       "install one that does (Debian packages fonts-noto-core and fonts-noto-cjk)",
		       outcome->missing_character);
}

static bool draw_image(const Figure *figure, RenderFormat format, Output *out,
		       const Reporter *reporter, GError **error)
{
	const DrawModule *module = module_load(error);
	double scale = format == RENDER_PNG ? figure->options->scale : 1;
	DocumentKind kind = format == RENDER_PDF ? DOCUMENT_PDF : DOCUMENT_SVG;
	g_auto(SceneStore) store = { 0 };
	DrawOutcome outcome = { 0 };

	if (!module)
		return false;
	scene_store_init(&store, figure, scale, format == RENDER_PNG);

	bool drawn = format == RENDER_PNG
			     ? draw_png(module, &store.scene, scale, out, &outcome)
			     : draw_document(module, &store.scene, kind, out, &outcome);
	g_autofree char *failure = outcome.failure;

	if (!drawn)
		return error_set(error, ERROR_FAILED, "cairo cannot draw the graph: %s", failure);
	report_flaws(figure, &outcome, reporter);
	return true;
}

bool render_profile(Profile *profile, const RenderOptions *options, RenderFormat format,
		    Output *out, const Reporter *reporter, GError **error)
{
	if (!render_options_check(options, error))
		return false;

	int longest = longest_side(format, options->scale);
	if (options->width > longest)
		return error_set(error, ERROR_USAGE,
				 "--width cannot be %d; the most for this %s is %d", options->width,
				 render_format_names[format], longest);
	if (!options->noise && (!profile_merge_labels(profile, error) ||
				(options->reverse && !profile_reverse(profile, error))))
		return false;

	g_autoptr(Figure) figure = figure_new(profile, options, longest, reporter, error);
	if (!figure)
		return false;
	if (format != RENDER_SVG)
		return draw_image(figure, format, out, reporter, error);
	svg_write(figure, out);
	return true;
}

bool render_svg_preview(Span svg, int width, Output *png, GError **error)
{
	if (width < 1 || width > DRAW_MAX_PIXELS)
		return error_set(error, ERROR_USAGE, "a preview must be from 1 to %d pixels wide",
				 DRAW_MAX_PIXELS);
	if (svg.length == 0)
		return error_set(error, ERROR_INPUT, "the SVG is empty");

	const DrawModule *module = module_load(error);
	if (!module)
		return false;

	g_autoptr(PngEncoder) encoder = png_encoder_new(png, NULL);
	PixelSink sink = png_encoder_sink(encoder);
	DrawOutcome outcome = { 0 };
	bool drawn = module->rasterize_svg(svg, width, &sink, &outcome);
	g_autofree char *failure = outcome.failure;

	return drawn || error_set(error, ERROR_INPUT, "the SVG cannot be drawn: %s", failure);
}
