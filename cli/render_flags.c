#include "cli/render_flags.h"

#include <unistd.h>

#include "core/base/text.h"
#include "render/palette.h"
#include "site/viewer/standalone.h"

#define PALETTE_MAP "palette.map"
#define ROW_HEIGHT_PER_FONT_SIZE (4.0 / 3)

static void offer_choices(App *app)
{
	g_auto(GStrv) palettes = palette_names();
	g_auto(GStrv) backgrounds = palette_background_names();

	app_offer_all(app, "--format", render_format_names);
	app_offer(app, "--format", "html");
	app_offer_all(app, "--colors", (const char *const *)palettes);
	app_offer_all(app, "--bgcolors", (const char *const *)backgrounds);
}

void render_flags_add(RenderFlags *flags, App *app)
{
	const GOptionEntry entries[] = {
		FLAG_TEXT("output", 'o', &flags->output, "FILE",
			  "Write here; .html, .svg, .png or .pdf picks the format"),
		FLAG_TEXT("format", 0, &flags->format_name, "FORMAT",
			  "What to write (default: svg, which is interactive; html is the viewer)"),
		FLAG_TEXT("title", 0, &flags->title, "TEXT", "The heading"),
		FLAG_TEXT("subtitle", 0, &flags->subtitle, "TEXT", "A line below the heading"),
		FLAG_TEXT("notes", 0, &flags->notes, "TEXT",
			  "Text kept in the file, but not drawn"),
		FLAG_TEXT("width", 0, &flags->width, "PIXELS",
			  "The graph's width (default: 1200, or the browser's)"),
		FLAG_TEXT("height", 0, &flags->height, "PIXELS",
			  "Each frame's height (default: 16)"),
		FLAG_TEXT("minwidth", 0, &flags->min_width, "PIXELS|N%",
			  "Leave out narrower frames (default: 0.1)"),
		FLAG_TEXT("scale", 0, &flags->scale, "FACTOR",
			  "Enlarge a PNG; 2 suits dense screens"),
		FLAG_TEXT("fonttype", 0, &flags->font, "FAMILY", "The font"),
		FLAG_TEXT("fontsize", 0, &flags->font_size, "PIXELS", "Its size (default: 12)"),
		FLAG_TEXT("countname", 0, &flags->count_name, "TEXT",
			  "What the weights count (default: the profile's unit)"),
		FLAG_TEXT("nametype", 0, &flags->name_type, "TEXT",
			  "What the frames are (default: Function:)"),
		FLAG_TEXT("colors", 0, &flags->colors, "PALETTE",
			  "The frames' colours (default: hot)"),
		FLAG_TEXT("bgcolors", 0, &flags->background, "COLOR",
			  "The background, by name or as #rrggbb"),
		FLAG_SWITCH("hash", &flags->hash, "Give names that start alike like colours"),
		FLAG_SWITCH("cp", &flags->consistent, "Keep colours in ./" PALETTE_MAP),
		FLAG_SWITCH("reverse", &flags->reverse, "Merge stacks from their leaves"),
		FLAG_SWITCH("inverted", &flags->inverted, "Put the root at the top"),
		FLAG_SWITCH("flamechart", &flags->flamechart, "Keep samples in their order"),
		FLAG_SWITCH("negate", &flags->negate, "In a diff, swap red and blue"),
		{ 0 },
	};

	app_add_flags(app, entries);
	offer_choices(app);
}

void render_flags_clear(RenderFlags *flags)
{
	char *texts[] = { flags->output,    flags->format_name, flags->title,	  flags->subtitle,
			  flags->notes,	    flags->width,	flags->height,	  flags->min_width,
			  flags->scale,	    flags->font,	flags->font_size, flags->count_name,
			  flags->name_type, flags->colors,	flags->background };

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
		g_free(texts[i]);
}

/* The parsers leave `value` alone if the flag was not given. */
static bool parse_number(const char *flag, const char *text, double *value, GError **error)
{
	return !text || span_to_double(span_of(text), value) ||
	       error_set(error, ERROR_USAGE, "%s cannot be '%s'; give a number", flag, text);
}

static bool parse_pixels(const char *flag, const char *text, int *value, GError **error)
{
	int64_t number;

	if (!text)
		return true;
	if (!span_to_i64(span_of(text), &number))
		return error_set(error, ERROR_USAGE,
				 "%s cannot be '%s'; give a whole number of pixels", flag, text);
	*value = (int)CLAMP(number, 0, INT_MAX);
	return true;
}

static bool parse_min_width(const char *text, RenderOptions *options, GError **error)
{
	Span number = span_of(text);

	options->min_width_is_percent = span_take_suffix(&number, "%");
	return !text || span_to_double(number, &options->min_width) ||
	       error_set(error, ERROR_USAGE,
			 "--minwidth cannot be '%s'; give pixels, as in 0.5, or a share, as in 1%%",
			 text);
}

static bool parse_sizes(const RenderFlags *flags, RenderOptions *options, GError **error)
{
	if (!parse_pixels("--width", flags->width, &options->width, error) ||
	    !parse_pixels("--height", flags->height, &options->frame_height, error) ||
	    !parse_min_width(flags->min_width, options, error) ||
	    !parse_number("--scale", flags->scale, &options->scale, error) ||
	    !parse_number("--fontsize", flags->font_size, &options->font_size, error) ||
	    !render_options_check(options, error))
		return false;
	options->fits_window = !flags->width;
	if (!flags->height)
		options->frame_height =
			MAX(options->frame_height,
			    (int)lround(options->font_size * ROW_HEIGHT_PER_FONT_SIZE));
	return true;
}

static bool has_extension(const char *path, const char *const *extensions)
{
	const char *dot = path ? strrchr(path, '.') : NULL;
	g_autofree char *extension = g_ascii_strdown(dot ? dot + 1 : "", -1);

	return g_strv_contains(extensions, extension);
}

static bool names_html(const char *path)
{
	return has_extension(path, TEXT_LIST("html", "htm"));
}

/* Extensions that promise something else than the SVG that an unknown one gets. */
static bool names_other_format(const char *path)
{
	static const char *const others[] = { "jpg",  "jpeg", "gif", "webp", "bmp", "tif",
					      "tiff", "eps",  "ps",  "svgz", "gz",  NULL };

	return has_extension(path, others);
}

bool render_flags_know_extension(const char *path)
{
	RenderFormat format;

	return names_html(path) || render_format_of_path(path, &format);
}

/* The first flag given that only a picture can obey, or NULL. */
static const char *find_picture_flag(const RenderFlags *flags)
{
	const struct {
		const char *name;
		bool given;
	} candidates[] = {
		{ "--flamechart", flags->flamechart }, { "--negate", flags->negate },
		{ "--width", flags->width },	       { "--height", flags->height },
		{ "--minwidth", flags->min_width },    { "--scale", flags->scale },
		{ "--fonttype", flags->font },	       { "--fontsize", flags->font_size },
		{ "--nametype", flags->name_type },    { "--colors", flags->colors },
		{ "--bgcolors", flags->background },   { "--hash", flags->hash },
		{ "--cp", flags->consistent },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++)
		if (candidates[i].given)
			return candidates[i].name;
	return NULL;
}

/* HTML is offered too, so that the message for a wrong name lists it. */
static bool parse_format_name(const RenderFlags *flags, int *chosen, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	text_builder_add_all(builder, (const char *const *)render_format_names);
	g_strv_builder_add(builder, "html");

	g_auto(GStrv) names = g_strv_builder_end(builder);
	return app_choose("--format", flags->format_name, (const char *const *)names, chosen,
			  error);
}

static bool choose_format(RenderFlags *flags, GError **error)
{
	int chosen;

	flags->is_html = flags->format_name ? g_str_equal(flags->format_name, "html")
					    : names_html(flags->output);
	if (flags->is_html)
		return true;
	if (!flags->format_name && render_format_of_path(flags->output, &flags->format))
		return true;
	if (!flags->format_name && names_other_format(flags->output))
		return error_set(error, ERROR_USAGE,
				 "%s: flamegraphs are not drawn in that format; end the name in "
				 ".html, .svg, .png or .pdf",
				 flags->output);
	if (!parse_format_name(flags, &chosen, error))
		return false;
	flags->format = (RenderFormat)chosen;
	if ((chosen == RENDER_PNG || chosen == RENDER_PDF) && !flags->output &&
	    isatty(STDOUT_FILENO))
		return error_set(error, ERROR_USAGE,
				 "a %s would garble the terminal; name a file with -o",
				 flags->format_name);
	return true;
}

bool render_flags_resolve(RenderFlags *flags, GError **error)
{
	RenderOptions *options = &flags->options;

	render_options_init(options);
	options->title = flags->title;
	options->subtitle = flags->subtitle;
	options->notes = flags->notes;
	options->font = flags->font;
	options->count_name = flags->count_name;
	options->name_type = flags->name_type;
	options->colors = flags->colors;
	options->background = flags->background;
	options->hash = flags->hash;
	options->palette_map = flags->consistent ? PALETTE_MAP : NULL;
	options->reverse = flags->reverse;
	options->inverted = flags->inverted;
	options->flamechart = flags->flamechart;
	options->negate = flags->negate;
	return parse_sizes(flags, options, error) && choose_format(flags, error);
}

static bool write_html(const RenderFlags *flags, App *app, const Profile *profile, Output *out,
		       GError **error)
{
	const char *ignored = find_picture_flag(flags);

	if (ignored)
		report(&app->reporter, REPORT_WARNING,
		       "%s does not apply to HTML; for that, draw an SVG", ignored);
	return standalone_write(profile, &flags->options, out, error);
}

bool render_flags_draw(const RenderFlags *flags, App *app, Profile *profile, GError **error)
{
	g_autoptr(Output) out = output_open(flags->output, error);

	if (out && flags->is_html)
		return write_html(flags, app, profile, out, error) && output_commit(out, error);
	return out &&
	       render_profile(profile, &flags->options, flags->format, out, &app->reporter,
			      error) &&
	       output_commit(out, error);
}
