#include "site/template_step.h"

/* Partials that include one another twice over would otherwise grow without bound. */
#define MOST_TAGS 100000

typedef struct {
	char *path;
	Span text, rest;
	guint sections_before; /* how many were open when this file began */
} Source;

typedef struct {
	TemplateLoader load;
	const void *context;
	GArray *steps;
	Source sources[TEMPLATE_NESTING];
	guint source_count;
	guint open[TEMPLATE_NESTING];
	guint open_count;
	guint tag_count;
	const char *fault_at; /* in the innermost source's text */
} Compiler;

static bool push_source(Compiler *compiler, const char *path, GError **error)
{
	Span text;

	if (compiler->source_count == TEMPLATE_NESTING)
		return error_set(error, ERROR_USAGE,
				 "partials nest deeper than %d; does one include itself?",
				 TEMPLATE_NESTING);
	if (!compiler->load(path, &text, compiler->context))
		return error_set(error, ERROR_USAGE, "the theme has no file %s", path);
	span_take_prefix(&text, "\xef\xbb\xbf");
	compiler->sources[compiler->source_count++] =
		(Source){ g_strdup(path), text, text, compiler->open_count };
	return true;
}

static TemplateStep *step_at(const Compiler *compiler, guint index)
{
	return &g_array_index(compiler->steps, TemplateStep, index);
}

static void add_step(Compiler *compiler, StepKind kind, Span text)
{
	g_array_append_vals(compiler->steps, &(TemplateStep){ kind, text, 0 }, 1);
}

static bool open_section(Compiler *compiler, StepKind kind, Span name, GError **error)
{
	if (compiler->open_count == TEMPLATE_NESTING)
		return error_set(error, ERROR_USAGE, "sections nest deeper than %d",
				 TEMPLATE_NESTING);
	compiler->open[compiler->open_count++] = compiler->steps->len;
	add_step(compiler, kind, name);
	return true;
}

static bool close_section(Compiler *compiler, const Source *source, Span name, GError **error)
{
	if (compiler->open_count == source->sections_before)
		return error_set(error, ERROR_USAGE, "{{/%.*s}} closes no section",
				 SPAN_FORMAT(name));

	guint start = compiler->open[--compiler->open_count];
	if (!span_equal(step_at(compiler, start)->text, name))
		return error_set(error, ERROR_USAGE, "expected {{/%.*s}}, found {{/%.*s}}",
				 SPAN_FORMAT(step_at(compiler, start)->text), SPAN_FORMAT(name));
	step_at(compiler, start)->partner = compiler->steps->len;
	g_array_append_vals(compiler->steps, &(TemplateStep){ STEP_END, name, start }, 1);
	return true;
}

static bool is_indent(char byte)
{
	return byte == ' ' || byte == '\t' || byte == '\r';
}

/* A tag that prints nothing and stands alone on its line takes the line with it. */
static void drop_own_line(Source *source, Span *before)
{
	const char *start = span_end(*before), *end = source->rest.data;

	while (start > before->data && is_indent(start[-1]))
		start--;
	while (end < span_end(source->rest) && is_indent(*end))
		end++;
	if ((start > source->text.data && start[-1] != '\n') ||
	    (end < span_end(source->rest) && *end != '\n'))
		return;
	*before = span_between(before->data, start);
	source->rest = span_after(span_between(end, span_end(source->rest)), 1);
}

static bool compile_tag(Compiler *compiler, Source *source, const char *start, GError **error)
{
	Span before = span_between(source->rest.data, start);
	Span tag = span_after(span_between(start, span_end(source->rest)), 2);
	char sigil = (char)(tag.length && tag.data[0] && strchr("{#^/>!", tag.data[0]) ? tag.data[0]
										       : 0);
	const char *closer = sigil == '{' ? "}}}" : "}}", *end = span_find(tag, closer);

	compiler->fault_at = start;
	if (!end)
		return error_set(error, ERROR_USAGE, "the tag lacks its %s", closer);
	if (++compiler->tag_count > MOST_TAGS)
		return error_set(error, ERROR_USAGE, "there are more than %d tags", MOST_TAGS);

	Span name = span_trim(span_after(span_between(tag.data, end), sigil != 0));
	if (sigil != '!' && (name.length == 0 || span_find(name, "{{") || span_find(name, " ")))
		return error_set(error, ERROR_USAGE, "expected one name in the tag");
	source->rest = span_between(end + strlen(closer), span_end(source->rest));
	if (sigil && sigil != '{')
		drop_own_line(source, &before);
	add_step(compiler, STEP_TEXT, before);

	if (sigil == '#' || sigil == '^')
		return open_section(compiler, sigil == '#' ? STEP_SECTION : STEP_INVERTED, name,
				    error);
	if (sigil == '/')
		return close_section(compiler, source, name, error);
	if (sigil == '>') {
		g_autofree char *path = g_strdup_printf("%.*s.html", SPAN_FORMAT(name));

		return push_source(compiler, path, error);
	}
	if (sigil != '!')
		add_step(compiler, sigil ? STEP_RAW : STEP_ESCAPED, name);
	return true;
}

static bool finish_source(Compiler *compiler, Source *source, GError **error)
{
	add_step(compiler, STEP_TEXT, source->rest);
	if (compiler->open_count > source->sections_before) {
		Span name = step_at(compiler, compiler->open[compiler->open_count - 1])->text;

		compiler->fault_at = name.data;
		return error_set(error, ERROR_USAGE, "the section lacks its {{/%.*s}}",
				 SPAN_FORMAT(name));
	}
	g_clear_pointer(&source->path, g_free);
	compiler->source_count--;
	return true;
}

static void locate_fault(const Compiler *compiler, GError **error)
{
	const Source *source = &compiler->sources[compiler->source_count - 1];
	size_t line = 1;

	for (const char *at = source->text.data; at < compiler->fault_at; at++)
		line += *at == '\n';
	g_prefix_error(error, "%s:%zu: ", source->path, line);
}

Template *template_compile(const char *path, TemplateLoader load, const void *context,
			   GError **error)
{
	g_autoptr(Template) template = g_new(Template, 1);

	*template = (Template){ g_strdup(path), g_array_new(false, false, sizeof(TemplateStep)) };

	Compiler compiler = { .load = load, .context = context, .steps = template->steps };
	bool compiled = push_source(&compiler, path, error);

	while (compiled && compiler.source_count) {
		Source *source = &compiler.sources[compiler.source_count - 1];
		const char *tag = span_find(source->rest, "{{");

		compiled = tag ? compile_tag(&compiler, source, tag, error)
			       : finish_source(&compiler, source, error);
		if (!compiled)
			locate_fault(&compiler, error);
	}
	for (guint i = 0; i < compiler.source_count; i++)
		g_free(compiler.sources[i].path);
	return compiled ? g_steal_pointer(&template) : NULL;
}

void template_free(Template *template)
{
	if (!template)
		return;
	g_free(template->path);
	g_array_unref(template->steps);
	g_free(template);
}
