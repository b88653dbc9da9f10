/* What a template is compiled to. Partials are already pasted in. */
#pragma once

#include "site/template.h"

/* Of sections in sections, and of partials in partials. */
#define TEMPLATE_NESTING 32

typedef enum {
	STEP_TEXT,
	STEP_ESCAPED,
	STEP_RAW,
	STEP_SECTION,
	STEP_INVERTED,
	STEP_END,
} StepKind;

typedef struct {
	StepKind kind;
	Span text;     /* the text, or the tag's name */
	guint partner; /* a section's end, or an end's section */
} TemplateStep;

struct template
{
	char *path;
	GArray *steps;
};
