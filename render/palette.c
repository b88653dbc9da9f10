#include "render/palette.h"

#include "core/base/choice.h"
#include "core/base/text.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Few enough that cairo can fill all the frames of one colour at once. */
#define HUES 32
#define TINTS 4
#define PREFIX_BYTES 3

typedef enum {
	FAMILY_HOT,
	FAMILY_MEM,
	FAMILY_IO,
	FAMILY_RED,
	FAMILY_GREEN,
	FAMILY_BLUE,
	FAMILY_AQUA,
	FAMILY_YELLOW,
	FAMILY_PURPLE,
	FAMILY_ORANGE,
} Family;

/*
 * A shade lies between `from` and `to`, plus up to `tint`. These stay inside flamegraph.pl's
 * ranges, leaving out the dark ends on which labels are hard to read.
 */
static const struct {
	Color from, to, tint;
} families[] = {
	[FAMILY_HOT] = { 0xeb6428, 0xf3cd2e, 0x0c0009 },
	[FAMILY_MEM] = { 0x00c83c, 0x00c8d2, 0x001e00 },
	[FAMILY_IO] = { 0x6e6ed7, 0x8c8cdc, 0x000019 },
	[FAMILY_RED] = { 0xdf5353, 0xff8282, 0 },
	[FAMILY_GREEN] = { 0x32c832, 0x64f464, 0 },
	[FAMILY_BLUE] = { 0x6868e1, 0x8c8cff, 0 },
	[FAMILY_AQUA] = { 0x32a5a5, 0x6edcdc, 0 },
	[FAMILY_YELLOW] = { 0xbebe37, 0xe6e646, 0 },
	[FAMILY_PURPLE] = { 0xc859c8, 0xff8cff, 0 },
	[FAMILY_ORANGE] = { 0xd26e00, 0xff9b00, 0 },
};

static bool has(const Frame *frame, const char *text)
{
	return span_find(frame->name, text) != NULL;
}

static bool is_managed(const Frame *frame)
{
	return frame->kind == FRAME_JIT || frame->kind == FRAME_INTERPRETED;
}

static Family native_family(const Frame *frame)
{
	if (frame->kind == FRAME_KERNEL)
		return FAMILY_ORANGE;
	return has(frame, "::") ? FAMILY_YELLOW : FAMILY_RED;
}

static bool is_in_java_package(Span name)
{
	static const char *const roots[] = { "java/", "javax/", "jdk/", "net/", "org/",
					     "com/",  "io/",	"sun/", NULL };

	span_take_prefix(&name, "L");
	return span_starts_with_any(name, roots);
}

static Family java_family(const Frame *frame)
{
	if (frame->kind == FRAME_INLINED)
		return FAMILY_AQUA;
	/* perf-map-agent puts ":::" between class and method. */
	if (is_managed(frame) || is_in_java_package(frame->name) || has(frame, ":::"))
		return FAMILY_GREEN;
	return native_family(frame);
}

static Family js_family(const Frame *frame)
{
	const char *path = span_find(frame->name, "/");

	if (is_managed(frame))
		return path || frame->file.length ? FAMILY_GREEN : FAMILY_AQUA;
	if (native_family(frame) != FAMILY_RED)
		return native_family(frame);
	if (span_is(frame->name, " ") ||
	    (path && span_find(span_between(path, span_end(frame->name)), ".js")))
		return FAMILY_GREEN;
	return has(frame, ":") ? FAMILY_AQUA : FAMILY_RED;
}

static Family perl_family(const Frame *frame)
{
	if (is_managed(frame) || (!has(frame, "::") && (has(frame, "Perl") || has(frame, ".pl"))))
		return FAMILY_GREEN;
	return native_family(frame);
}

static Family chain_family(const Frame *frame)
{
	return frame->mark == 'w' ? FAMILY_AQUA : FAMILY_BLUE;
}

struct palette {
	const char *name;
	const char *background;
	Family family;
	Family (*choose)(const Frame *frame); /* if set, overrides `family` */
};

static const Palette palettes[] = {
	{ "hot", "paper", .family = FAMILY_HOT },
	{ "mem", "green", .family = FAMILY_MEM },
	{ "io", "blue", .family = FAMILY_IO },
	{ "wakeup", "blue", .family = FAMILY_AQUA },
	{ "chain", "blue", .choose = chain_family },
	{ "java", "paper", .choose = java_family },
	{ "js", "paper", .choose = js_family },
	{ "perl", "paper", .choose = perl_family },
	{ "red", "grey", .family = FAMILY_RED },
	{ "green", "grey", .family = FAMILY_GREEN },
	{ "blue", "grey", .family = FAMILY_BLUE },
	{ "aqua", "grey", .family = FAMILY_AQUA },
	{ "yellow", "grey", .family = FAMILY_YELLOW },
	{ "purple", "grey", .family = FAMILY_PURPLE },
	{ "orange", "grey", .family = FAMILY_ORANGE },
};

static const struct {
	const char *name;
	Background colors;
} backgrounds[] = {
	{ "paper", { 0xfffdf9, 0xfffdf9 } }, { "yellow", { 0xeeeeee, 0xeeeeb0 } },
	{ "blue", { 0xeeeeee, 0xe0e0ff } },  { "green", { 0xeef2ee, 0xe0ffe0 } },
	{ "grey", { 0xf8f8f8, 0xe8e8e8 } },
};

GStrv palette_names(void)
{
	GStrv names = g_new0(char *, G_N_ELEMENTS(palettes) + 1);

	for (size_t i = 0; i < G_N_ELEMENTS(palettes); i++)
		names[i] = g_strdup(palettes[i].name);
	return names;
}

GStrv palette_background_names(void)
{
	GStrv names = g_new0(char *, G_N_ELEMENTS(backgrounds) + 1);

	for (size_t i = 0; i < G_N_ELEMENTS(backgrounds); i++)
		names[i] = g_strdup(backgrounds[i].name);
	return names;
}

const Palette *palette_find(const char *name, GError **error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(palettes); i++)
		if (!name || g_str_equal(name, palettes[i].name))
			return &palettes[i];

	g_auto(GStrv) names = palette_names();
	g_autofree char *advice = choice_advice_strv(name, (const char *const *)names);
	error_set(error, ERROR_USAGE, "--colors cannot be '%s'; %s", name, advice);
	return NULL;
}

bool palette_background(const Palette *palette, const char *name, Background *background,
			GError **error)
{
	if (!name)
		name = palette->background;
	if (color_parse(span_of(name), &background->top)) {
		background->bottom = background->top;
		return true;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(backgrounds); i++) {
		if (g_str_equal(name, backgrounds[i].name)) {
			*background = backgrounds[i].colors;
			return true;
		}
	}

	g_auto(GStrv) names = palette_background_names();
	g_autofree char *advice = choice_advice_strv(name, (const char *const *)names);
	return error_set(error, ERROR_USAGE, "--bgcolors cannot be '%s'; give #rrggbb, or %s", name,
			 advice);
}

static Color shade(Family family, unsigned hue, unsigned tint)
{
	Color color = 0;

	for (int shift = 0; shift < 24; shift += 8) {
		unsigned from = families[family].from >> shift & 0xff;
		unsigned to = families[family].to >> shift & 0xff;
		unsigned extra = families[family].tint >> shift & 0xff;
		unsigned level = (from * (HUES - 1 - hue) + to * hue) / (HUES - 1);

		color |= (level + extra * tint / (TINTS - 1)) << shift;
	}
	return color;
}

/* DTrace writes "module`function", and it is the function that tells frames apart. */
static Span prefix_of(Span name)
{
	Span module;

	span_split_first(name, '`', &module, &name);
	return span_first(name, PREFIX_BYTES);
}

Color palette_color(const Palette *palette, const Frame *frame, bool by_prefix)
{
	Span key = by_prefix ? prefix_of(frame->name) : frame->name;
	unsigned hue = XXH3_64bits(key.data, key.length) % HUES;
	unsigned tint = XXH3_64bits(frame->name.data, frame->name.length) / HUES % TINTS;

	return shade(palette->choose ? palette->choose(frame) : palette->family, hue, tint);
}

bool palette_separator_color(const Frame *frame, Color *color)
{
	if (!span_is(frame->name, "-") && !span_is(frame->name, "--"))
		return false;
	*color = frame->name.length == 1 ? 0xc8c8c8 : 0xa0a0a0;
	return true;
}
