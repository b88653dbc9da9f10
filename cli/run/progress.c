#include "cli/run/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "core/base/text.h"

#define BAR_COLUMNS 24
#define ERASE_LINE "\r\033[K"

struct progress {
	Reporter reporter;
	const Reporter *outer;
	GHashTable *warnings;
	bool has_bar;
	guint64 step_count, done_count;
	guint64 untimed_count; /* the steps that were done before `start_us` */
	gint64 start_us, last_step_us;
};

/* ", about 3 min left", or nothing before the first step. */
static char *describe_time_left(const Progress *progress)
{
	guint64 timed_count = progress->done_count - progress->untimed_count;

	if (!timed_count || progress->done_count >= progress->step_count)
		return g_strdup("");

	double seconds = (double)(progress->last_step_us - progress->start_us) / G_USEC_PER_SEC /
			 (double)timed_count *
			 (double)(progress->step_count - progress->done_count);
	if (seconds < 90)
		return g_strdup_printf(", about %.0f s left", MAX(seconds, 1));
	if (seconds < 90 * 60)
		return g_strdup_printf(", about %.0f min left", seconds / 60);
	return g_strdup_printf(", about %.1f h left", seconds / 3600);
}

static void draw_bar(const Progress *progress)
{
	if (!progress->has_bar)
		return;

	guint64 percent = 100 * progress->done_count / MAX(progress->step_count, 1);
	g_autofree char *filled = g_strnfill(percent * BAR_COLUMNS / 100, '#');
	g_autofree char *left = describe_time_left(progress);

	fprintf(stderr, ERASE_LINE "[%-*s] %d%%%s", BAR_COLUMNS, filled, (int)percent, left);
}

static void erase_bar(const Progress *progress)
{
	if (progress->has_bar)
		fputs(ERASE_LINE, stderr);
}

static void write_message(ReportLevel level, const char *message, void *context)
{
	Progress *progress = context;

	if (level == REPORT_WARNING && !g_hash_table_add(progress->warnings, g_strdup(message)))
		return;
	erase_bar(progress);
	report(progress->outer, level, "%s", message);
	draw_bar(progress);
}

Progress *progress_new(const App *app, guint64 step_count)
{
	Progress *progress = g_new(Progress, 1);

	*progress = (Progress){
		.reporter = { write_message, progress },
		.outer = &app->reporter,
		.warnings = text_table_new(),
		.has_bar = app->verbosity >= 0 && isatty(STDERR_FILENO) &&
			   g_strcmp0(g_getenv("TERM"), "dumb") != 0,
		.step_count = step_count,
		.start_us = g_get_monotonic_time(),
	};
	return progress;
}

void progress_free(Progress *progress)
{
	if (!progress)
		return;
	erase_bar(progress);
	g_hash_table_unref(progress->warnings);
	g_free(progress);
}

const Reporter *progress_reporter(const Progress *progress)
{
	return &progress->reporter;
}

void progress_announce(Progress *progress, const char *format, ...)
{
	va_list rest;

	va_start(rest, format);
	g_autofree char *stage = g_strdup_vprintf(format, rest);
	va_end(rest);

	g_autofree char *left = progress->has_bar ? g_strdup("") : describe_time_left(progress);
	report(&progress->reporter, REPORT_NOTE, "%s%s", stage, left);
}

void progress_advance(Progress *progress)
{
	progress->done_count++;
	progress->last_step_us = g_get_monotonic_time();
	draw_bar(progress);
}

void progress_restart_clock(Progress *progress)
{
	progress->untimed_count = progress->done_count;
	progress->start_us = g_get_monotonic_time();
}
