#include "fold/support/xml_sniff.h"

/* What follows the first `text` in `rest`, or nothing. */
static Span after(Span rest, const char *text)
{
	const char *at = span_find(rest, text);

	return at ? span_between(at + strlen(text), span_end(rest)) : SPAN("");
}

Span xml_sniff_root(Span head)
{
	Span rest = span_trim_start(head);
	size_t length = 0;

	/* As xml_parse() does, pass over lines before the document. */
	while (rest.length && rest.data[0] != '<')
		rest = span_trim_start(after(rest, "\n"));
	rest = after(rest, "<");
	while (span_starts_with(rest, "?") || span_starts_with(rest, "!"))
		rest = after(span_starts_with(rest, "!--") ? after(rest, "-->") : rest, "<");
	while (length < rest.length && !g_ascii_isspace(rest.data[length]) &&
	       !strchr("/>", rest.data[length]))
		length++;
	return span_first(rest, length);
}
