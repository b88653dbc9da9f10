/*
 * A subset of Mustache: {{name}}, {{{raw}}}, {{#section}}, {{^inverted}}, {{>partial}},
 * {{!comment}}, dotted names ("list.0" is a list's first item) and {{.}}. False, null, "", [] and a
 * missing name are all false.
 */
#pragma once

#include "core/base/json_tree.h"

typedef struct template Template;

/*
 * Gives the text of the file at `path`, which must outlive the template, or false if there is none.
 */
typedef bool (*TemplateLoader)(const char *path, Span *text, const void *context);

/* {{>name}} is the file "name.html". Errors name the file and line. */
Template *template_compile(const char *path, TemplateLoader load, const void *context,
			   GError **error);
void template_free(Template *template);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Template, template_free)

/* Fails only if the output passes a limit. */
GString *template_render(const Template *template, const json_t *data, GError **error);
