#include "core/model/unit.h"

#include <math.h>

#include "core/base/span.h"

#define KIBI 1024.0

typedef struct {
	const char *spellings; /* separated by blanks; the first is the one shown */
	double size;
} Step;

static const Step times[] = {
	{ "ps picoseconds", 1e-3 },
	{ "ns nsec nanosecond nanoseconds", 1 },
	{ "µs μs us usec microsecond microseconds", 1e3 },
	{ "ms msec millisecond milliseconds", 1e6 },
	{ "s sec secs second seconds", 1e9 },
	{ "min minute minutes", 60e9 },
	{ "h hr hour hours", 3600e9 },
	{ "day days", 86400e9 },
	{ 0 },
};
/* Minutes and hours are read, but "90 s" compares better than "1.5 min". */
#define TIME_STEPS_SHOWN 5

static const Step sizes[] = {
	{ "B byte bytes Bytes", 1 },
	{ "KiB", KIBI },
	{ "MiB", 0x1p20 },
	{ "GiB", 0x1p30 },
	{ "TiB", 0x1p40 },
	{ "kB KB kilobytes Kilobytes", 1e3 },
	{ "MB megabytes Megabytes", 1e6 },
	{ "GB gigabytes Gigabytes", 1e9 },
	{ "TB", 1e12 },
	{ 0 },
};
#define SIZE_STEPS_SHOWN 5

static const Step *find_step(const Step *steps, Span unit)
{
	for (; steps->spellings; steps++) {
		Span rest = span_of(steps->spellings), spelling;

		while (span_next_word(&rest, &spelling))
			if (span_equal(spelling, unit))
				return steps;
	}
	return NULL;
}

char *unit_base(const char *unit, double *factor)
{
	Span top = span_of(unit), bottom = SPAN("");
	const Step *step;

	span_split_first(top, '/', &top, &bottom);
	top = span_trim(top);
	bottom = span_trim(bottom);
	*factor = 1;
	if ((step = find_step(times, top)))
		top = SPAN(UNIT_NANOSECONDS);
	else if ((step = find_step(sizes, top)))
		top = SPAN(UNIT_BYTES);
	if (step)
		*factor = step->size;
	if ((step = find_step(times, bottom))) {
		*factor *= 1e9 / step->size;
		bottom = SPAN("s");
	}
	return g_strdup_printf("%.*s%s%.*s", SPAN_FORMAT(top), bottom.length ? "/" : "",
			       SPAN_FORMAT(bottom));
}

static bool has_numerator(const char *unit, const char *numerator)
{
	return span_is((Span){ unit, strcspn(unit, "/") }, numerator);
}

bool unit_is_time(const char *unit)
{
	return has_numerator(unit, UNIT_NANOSECONDS);
}

bool unit_is_size(const char *unit)
{
	return has_numerator(unit, UNIT_BYTES);
}

bool unit_is_rate(const char *unit)
{
	return g_str_has_suffix(unit, "/s");
}

bool unit_is_memory(const char *unit)
{
	return unit_is_size(unit) && !unit_is_rate(unit);
}

static char *format_places(double value, int places)
{
	char format[16], digits[400];

	g_snprintf(format, sizeof(format), "%%.%df", places);

	GString *text = g_string_new(g_ascii_formatd(digits, sizeof(digits), format, fabs(value)));
	for (gssize at = (gssize)strcspn(text->str, ".") - 3; at > 0; at -= 3)
		g_string_insert_c(text, at, ',');
	if (value < 0)
		g_string_prepend_c(text, '-');
	return g_string_free(text, false);
}

/* Places after the point that give three significant digits. */
static int places_for(double value)
{
	int places = 0;

	for (double size = fabs(value); size > 0 && size < 99.95 && places < 12; size *= 10)
		places++;
	return places;
}

char *unit_format_number(double value)
{
	if (!isfinite(value))
		return g_strdup("n/a");
	if (value == floor(value))
		return format_places(value, 0);

	char *text = format_places(value, MAX(places_for(value), fabs(value) < 1000 ? 2 : 0));
	size_t length = strlen(text);

	while (strchr(text, '.') && strchr("0.", text[length - 1]))
		text[--length] = '\0';
	return text;
}

static char *format_stepped(double value, const Step *steps, size_t count, const char *rest)
{
	/* Zero reads best in the base unit. */
	double size = value == 0 ? 1 : fabs(value);
	size_t at = 0;

	while (at + 1 < count && size >= steps[at + 1].size * 0.9995)
		at++;
	value /= steps[at].size;

	bool whole = steps[at].size == 1 && value == floor(value);
	g_autofree char *number = format_places(value, whole ? 0 : places_for(value));

	return g_strdup_printf("%s %.*s%s", number, (int)strcspn(steps[at].spellings, " "),
			       steps[at].spellings, rest);
}

char *unit_format(double value, const char *unit)
{
	double factor;
	g_autofree char *base = unit_base(unit, &factor);
	const char *denominator = base + strcspn(base, "/");

	value *= factor;
	if (isfinite(value) && unit_is_time(base))
		return format_stepped(value, times, TIME_STEPS_SHOWN, denominator);
	if (isfinite(value) && unit_is_size(base))
		return format_stepped(value, sizes, SIZE_STEPS_SHOWN, denominator);

	g_autofree char *number = unit_format_number(value);
	if (!*base || g_str_equal(base, UNIT_COUNT))
		return g_steal_pointer(&number);
	if (value == 1 && g_str_equal(base, UNIT_SAMPLES))
		return g_strdup("1 sample");
	if (g_str_has_prefix(base, "1/"))
		return g_strconcat(number, denominator, NULL);
	return g_strdup_printf("%s %s", number, base);
}

char *unit_format_change(double change)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];
	double percent = 100 * fabs(change);
	const char *sign = change < 0 ? "−" : "+";

	if (isinf(percent))
		return g_strconcat(sign, "∞", NULL);
	if (change >= 1e9)
		return g_strconcat("×", g_ascii_formatd(digits, sizeof(digits), "%.2g", change),
				   NULL);
	if (change >= CHANGE_SHOWN_AS_FACTOR) {
		g_autofree char *factor = format_places(1 + change, places_for(1 + change));

		return g_strconcat("×", factor, NULL);
	}
	g_ascii_formatd(digits, sizeof(digits), percent < 99.95 ? "%.1f" : "%.3g", percent);
	return g_strconcat(percent < 0.05 ? "" : sign, digits, "%", NULL);
}
