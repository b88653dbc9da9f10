#include "core/base/xml.h"

#include <expat.h>

#include "core/base/limits.h"

/* New releases of expat deprecate the positions that are a long, and Debian 12's has no others. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

/* expat rescans an unfinished token from its start, so small pieces would make that quadratic. */
#define PIECE_BYTES MEBIBYTE

typedef struct {
	XML_Parser expat;
	Input *in;
	uint64_t lines_before;
	const XmlHandlers *handlers;
	void *state;
	size_t depth;
	bool complete;
	GError *fault;
} Parser;

static void follow_position(Parser *parser)
{
	input_set_position(parser->in,
			   parser->lines_before + XML_GetCurrentLineNumber(parser->expat));
}

/* Whether a handler should run. expat may call a few more after it is told to stop. */
static bool enter_handler(Parser *parser)
{
	if (parser->fault || parser->complete)
		return false;
	follow_position(parser);
	return true;
}

static void leave_handler(Parser *parser)
{
	if (parser->fault || parser->complete)
		XML_StopParser(parser->expat, XML_FALSE);
}

static void on_start(void *data, const char *element, const char **attributes)
{
	Parser *parser = data;

	if (!enter_handler(parser))
		return;
	if (++parser->depth > LIMIT_STREAM_NESTING)
		error_set(&parser->fault, ERROR_INPUT,
			  "the XML nests deeper than the limit of %d levels", LIMIT_STREAM_NESTING);
	else if (parser->handlers->start)
		parser->handlers->start(parser->state, element, attributes, &parser->fault);
	leave_handler(parser);
}

static void on_end(void *data, const char *element)
{
	Parser *parser = data;

	if (!enter_handler(parser))
		return;
	if (parser->handlers->end)
		parser->handlers->end(parser->state, element, &parser->fault);
	parser->complete = --parser->depth == 0;
	leave_handler(parser);
}

static void on_text(void *data, const char *text, int length)
{
	Parser *parser = data;

	if (!parser->handlers->text || !enter_handler(parser))
		return;
	parser->handlers->text(parser->state, (Span){ text, (size_t)length }, &parser->fault);
	leave_handler(parser);
}

static void skip_to_document(Input *in)
{
	Span line;

	for (;;) {
		Span head = span_first(input_peek(in, 256), 256), rest;

		span_split_first(head, '\n', &head, &rest);
		rest = span_trim_start(head);
		if (span_starts_with(rest, "<")) {
			input_consume(in, head.length - rest.length);
			return;
		}
		if (!input_next_line(in, &line))
			return;
	}
}

static bool explain_failure(Parser *parser, bool at_end, GError **error)
{
	if (parser->fault)
		return error_pass(error, &parser->fault);
	follow_position(parser);
	if (at_end)
		return error_set(error, ERROR_INPUT, "the XML is cut off; " REMEDY_COPY_AGAIN);
	return error_set(error, ERROR_INPUT, "the XML is not well-formed: %s",
			 XML_ErrorString(XML_GetErrorCode(parser->expat)));
}

static bool feed(Parser *parser, GError **error)
{
	for (uint64_t fed = 0;;) {
		Span piece = span_first(input_peek(parser->in, PIECE_BYTES), PIECE_BYTES);
		enum XML_Status status =
			XML_Parse(parser->expat, piece.data, (int)piece.length, piece.length == 0);

		input_consume(parser->in, piece.length);
		fed += piece.length;
		if (parser->complete && !parser->fault)
			return true;
		if (status != XML_STATUS_OK || piece.length == 0)
			return explain_failure(parser, piece.length == 0, error);
		if (fed - (uint64_t)MAX(XML_GetCurrentByteIndex(parser->expat), 0) >
		    LIMIT_TAG_BYTES)
			return error_set(error, ERROR_INPUT,
					 "an XML tag is longer than the limit of %zu MiB",
					 LIMIT_TAG_BYTES / MEBIBYTE);
	}
}

static void on_entity(void *data, const char *name, G_GNUC_UNUSED int is_parameter,
		      G_GNUC_UNUSED const char *value, G_GNUC_UNUSED int length,
		      G_GNUC_UNUSED const char *base, G_GNUC_UNUSED const char *system_id,
		      G_GNUC_UNUSED const char *public_id, G_GNUC_UNUSED const char *notation)
{
	Parser *parser = data;

	if (!enter_handler(parser))
		return;
	error_set(&parser->fault, ERROR_INPUT,
		  "the XML declares the entity '%s', and entities are not read", name);
	leave_handler(parser);
}

bool xml_parse(Input *in, const XmlHandlers *handlers, void *state, GError **error)
{
	Parser parser = { .in = in, .handlers = handlers, .state = state };

	skip_to_document(in);
	parser.lines_before = input_position(in);
	parser.expat = XML_ParserCreate("UTF-8");
	if (!parser.expat)
		g_error("out of memory");
	XML_SetUserData(parser.expat, &parser);
	XML_SetElementHandler(parser.expat, on_start, on_end);
	XML_SetCharacterDataHandler(parser.expat, on_text);
	XML_SetEntityDeclHandler(parser.expat, on_entity);

	bool parsed = feed(&parser, error);
	XML_ParserFree(parser.expat);
	return parsed;
}

const char *xml_attribute(const char **attributes, const char *name)
{
	for (; *attributes; attributes += 2)
		if (g_str_equal(attributes[0], name))
			return attributes[1];
	return NULL;
}
