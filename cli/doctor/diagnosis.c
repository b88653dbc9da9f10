#include "cli/doctor/diagnosis.h"

#include "cli/listing.h"

void diagnose(Output *out, Health health, const char *subject, const char *format, ...)
{
	static const char *const words[] = { "ok     ", "limited", "missing" };
	static const char *const styles[] = { STYLE_GOOD, STYLE_DOUBTFUL, STYLE_BAD };
	va_list rest;

	va_start(rest, format);
	g_autofree char *text = g_strdup_vprintf(format, rest);
	va_end(rest);

	output_text(out, "  ");
	listing_write_styled(out, styles[health], words[health]);
	output_printf(out, "  %-15s ", subject);
	listing_write_styled(out, NULL, text);
	output_text(out, "\n");
}
