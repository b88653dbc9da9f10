#include "site/viewer/standalone.h"

#include "core/model/tree.h"
#include "core/store/profile_file.h"
#include "site/theme.h"

#define VIEWER_ASSETS "assets/viewer/"

/* The viewer's scripts only declare things until the page has loaded, so any order will do. */
static json_t *join_assets(const Theme *theme, Span first, const char *extension)
{
	g_autoptr(GPtrArray) paths = theme_paths(theme);
	g_autoptr(GString) text = g_string_new_len(first.data, (gssize)first.length);

	for (guint i = 0; i < paths->len; i++) {
		const char *path = paths->pdata[i];
		Span file = theme_file(theme, path);

		if (g_str_has_prefix(path, VIEWER_ASSETS) && g_str_has_suffix(path, extension))
			span_append(text, file);
	}
	return json_tree_text(text->str);
}

static json_t *icon_address(const Theme *theme)
{
	Span icon = theme_file(theme, "assets/icon.svg");
	g_autofree char *base64 = g_base64_encode((const guchar *)icon.data, icon.length);

	return json_sprintf("data:image/svg+xml;base64,%s", base64);
}

static json_t *describe_page(const Theme *theme, const RenderOptions *options, bool two_counts)
{
	const char *top_down = options->inverted ? "icicle" : "flame";
	const char *usual_title = two_counts ? "Differential flamegraph" : "Flamegraph";
	json_t *page =
		json_pack("{s:s,s:b,s:o,s:o,s:o,s:o}", "view",
			  options->reverse ? "bottom-up" : top_down, "two_counts", two_counts,
			  "title", json_tree_text(options->title ? options->title : usual_title),
			  "icon", icon_address(theme), "styles",
			  join_assets(theme, theme_file(theme, "assets/style.css"), ".css"),
			  "scripts", join_assets(theme, SPAN(""), ".js"));

	json_tree_set_text(page, "subtitle", options->subtitle);
	json_tree_set_text(page, "notes", options->notes);
	json_tree_set_text(page, "count_name", options->count_name);
	return page;
}

bool standalone_write(const Profile *profile, const RenderOptions *options, Output *out,
		      GError **error)
{
	if (!profile_has_weight(profile))
		return error_set(error, ERROR_INPUT, "the profile holds no samples to draw");

	g_autoptr(Theme) theme = theme_open("default", error);
	g_autoptr(Template) template =
		theme ? theme_compile(theme, "standalone.html", error) : NULL;
	g_autofree char *id = NULL;
	g_autoptr(GString) stored = template ? profile_file_encode(profile, &id, error) : NULL;

	if (!stored)
		return false;

	ColumnId before, after;
	bool two_counts = !options->one_side && tree_is_diff(profile, &before, &after);
	g_autoptr(json_t) page = describe_page(theme, options, two_counts);

	json_tree_set_text(page, "id", id);
	json_tree_set_text(page, "profile", stored->str);

	g_autoptr(GString) html = template_render(template, page, error);
	if (html)
		output_write(out, span_of_string(html));
	return html != NULL;
}
