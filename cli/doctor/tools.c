/* Whether what drawing and publishing need is here. */
#include "cli/doctor/checks.h"
#include "core/base/text.h"
#include "core/model/unit.h"
#include "render/render.h"

static void check_programs(Output *out)
{
	static const struct {
		const char *name, *purpose, *package;
	} programs[] = {
		{ "git", "revisions and publish gh-pages", "git" },
		{ "curl", "comment and publish memory-tracker", "curl" },
		{ "rsync", "publish rsync", "rsync" },
		{ "ssh", "publish ssh and rsync", "openssh-client" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
		g_autofree char *path = g_find_program_in_path(programs[i].name);

		if (path)
			diagnose(out, HEALTH_GOOD, programs[i].name, "%s (%s)", programs[i].purpose,
				 path);
		else
			diagnose(out, HEALTH_MISSING, programs[i].name,
				 "for %s: sudo apt-get install %s", programs[i].purpose,
				 programs[i].package);
	}
}

static void keep_warning(ReportLevel level, const char *message, void *warning)
{
	if (level == REPORT_WARNING)
		text_replace(warning, message);
}

static void check_drawing(Output *out)
{
	g_autoptr(Profile) profile = profile_new();
	g_autoptr(Output) png = output_new_in_memory();
	g_autoptr(GError) failure = NULL;
	g_autofree char *warning = NULL;
	RenderOptions options;

	render_options_init(&options);
	if (!profile_add_count(profile, profile_descend(profile, PROFILE_ROOT, SPAN("main")),
			       profile_add_column(profile, "samples", UNIT_SAMPLES), 1, &failure) ||
	    !render_profile(profile, &options, RENDER_PNG, png,
			    &(Reporter){ keep_warning, &warning }, &failure))
		diagnose(out, HEALTH_MISSING, "images", "%s", failure->message);
	else if (warning)
		diagnose(out, HEALTH_LIMITED, "images", "%s", warning);
	else
		diagnose(out, HEALTH_GOOD, "images", "PNG and PDF files can be drawn");
}

void check_tools(Output *out)
{
	check_drawing(out);
	check_programs(out);
}
