#include "cli/progress_bar.h"

#include <stdio.h>
#include <unistd.h>

#include "core/base/text.h"

#define BAR_COLUMNS 24
#define ERASE_LINE "\r\033[K"

struct progress_bar {
	ProgressReporter reporter;
	const Reporter *outer;
	GHashTable *warnings;
	bool has_bar;
	guint64 step_count, done_count;
	gint64 start_us, last_step_us;
};

/* ", about 3 min left", or nothing before the first step. */
static char *describe_time_left(const ProgressBar *bar)
{
	if (!bar->done_count || bar->done_count >= bar->step_count)
		return g_strdup("");

	double seconds = (double)(bar->last_step_us - bar->start_us) / G_USEC_PER_SEC /
			 (double)bar->done_count * (double)(bar->step_count - bar->done_count);
	if (seconds < 90)
		return g_strdup_printf(", about %.0f s left", MAX(seconds, 1));
	if (seconds < 90 * 60)
		return g_strdup_printf(", about %.0f min left", seconds / 60);
	return g_strdup_printf(", about %.1f h left", seconds / 3600);
}

static bool is_drawn(const ProgressBar *bar)
{
	return bar->has_bar && bar->step_count;
}

static void draw_bar(const ProgressBar *bar)
{
	if (!is_drawn(bar))
		return;

	guint64 percent = 100 * bar->done_count / MAX(bar->step_count, 1);
	g_autofree char *filled = g_strnfill(percent * BAR_COLUMNS / 100, '#');
	g_autofree char *left = describe_time_left(bar);

	fprintf(stderr, ERASE_LINE "[%-*s] %d%%%s", BAR_COLUMNS, filled, (int)percent, left);
}

static void erase_bar(const ProgressBar *bar)
{
	if (is_drawn(bar))
		fputs(ERASE_LINE, stderr);
}

static void write_message(ReportLevel level, const char *message, void *context)
{
	ProgressBar *bar = context;
	/* A warning may start with a share, which differs a little in each run. */
	const char *after_digits = message + strspn(message, "0123456789");
	const char *key = *after_digits == '%' ? after_digits : message;

	if (level == REPORT_WARNING && !g_hash_table_add(bar->warnings, g_strdup(key)))
		return;
	erase_bar(bar);
	report(bar->outer, level, "%s", message);
	draw_bar(bar);
}

static void advance(const char *stage, guint64 done, guint64 total, void *context)
{
	ProgressBar *bar = context;

	if (done != bar->done_count)
		bar->last_step_us = g_get_monotonic_time();
	/* Builds that are announced before the first step stay out of the estimate. */
	if (!done)
		bar->start_us = g_get_monotonic_time();
	bar->done_count = done;
	bar->step_count = total;

	g_autofree char *left = bar->has_bar ? g_strdup("") : describe_time_left(bar);
	if (stage)
		report(&bar->reporter.messages, REPORT_NOTE, "%s%s", stage, left);
	else
		draw_bar(bar);
}

ProgressBar *progress_bar_new(const App *app)
{
	ProgressBar *bar = g_new(ProgressBar, 1);

	*bar = (ProgressBar){
		.reporter = { { write_message, bar }, advance },
		.outer = &app->reporter,
		.warnings = text_table_new(),
		.has_bar = app->verbosity >= 0 && isatty(STDERR_FILENO) &&
			   g_strcmp0(g_getenv("TERM"), "dumb") != 0,
	};
	return bar;
}

void progress_bar_free(ProgressBar *bar)
{
	if (!bar)
		return;
	erase_bar(bar);
	g_hash_table_unref(bar->warnings);
	g_free(bar);
}

const ProgressReporter *progress_bar_reporter(const ProgressBar *bar)
{
	return &bar->reporter;
}

void progress_bar_hide(ProgressBar *bar)
{
	erase_bar(bar);
	bar->step_count = 0;
}
