#include "core/base/escape.h"
#include "core/base/limits.h"
#include "site/template_step.h"

/* Loops in loops over one list multiply, so both the output and the work are bounded. */
#define LARGEST_PAGE_BYTES (256 * MEBIBYTE)
#define MOST_STEPS_TAKEN 100000000

typedef struct {
	const json_t *value;
	const json_t *list; /* that `value` is item `index` of, or NULL */
	size_t index;
} Scope;

typedef struct {
	Scope scopes[TEMPLATE_NESTING + 1];
	guint depth;
} Scopes;

static const json_t *member(const json_t *object, Span name)
{
	char key[128];
	uint64_t index;

	if (json_is_array(object))
		return span_to_u64(name, &index) ? json_array_get(object, index) : NULL;
	if (name.length >= sizeof(key))
		return NULL;
	memcpy(key, name.data, name.length);
	key[name.length] = '\0';
	return json_object_get(object, key);
}

static const json_t *look_up(const Scopes *scopes, Span name)
{
	const json_t *value = NULL;
	Span part = SPAN("");

	if (span_is(name, "."))
		return scopes->scopes[scopes->depth - 1].value;
	span_next_field(&name, '.', &part);
	for (guint i = scopes->depth; i-- > 0 && !value;)
		value = member(scopes->scopes[i].value, part);
	while (span_next_field(&name, '.', &part))
		value = member(value, part);
	return value;
}

static bool is_true(const json_t *value)
{
	if (json_is_array(value))
		return json_array_size(value) > 0;
	if (json_is_string(value))
		return json_string_length(value) > 0;
	return value && !json_is_null(value) && !json_is_false(value);
}

static void append_value(GString *out, const json_t *value, bool raw)
{
	char number[G_ASCII_DTOSTR_BUF_SIZE];

	if (json_is_string(value) && raw)
		g_string_append(out, json_string_value(value));
	else if (json_is_string(value))
		escape_markup(out, span_of(json_string_value(value)));
	else if (json_is_number(value))
		g_string_append(out, g_ascii_formatd(number, sizeof(number), "%.15g",
						     json_number_value(value)));
	else if (json_is_boolean(value))
		g_string_append(out, json_is_true(value) ? "true" : "false");
}

/* Each of these returns the step after which to go on. */
static guint enter_section(Scopes *scopes, const TemplateStep *step, guint at)
{
	const json_t *value = look_up(scopes, step->text);
	Scope scope = { .value = value };

	if (is_true(value) != (step->kind == STEP_SECTION))
		return step->partner;
	if (step->kind == STEP_INVERTED)
		scope.value = scopes->scopes[scopes->depth - 1].value;
	else if (json_is_array(value))
		scope = (Scope){ json_array_get(value, 0), value, 0 };
	scopes->scopes[scopes->depth++] = scope;
	return at;
}

static guint end_section(Scopes *scopes, const TemplateStep *step, guint at)
{
	g_assert(scopes->depth > 1);

	Scope *scope = &scopes->scopes[scopes->depth - 1];
	if (++scope->index < json_array_size(scope->list)) {
		scope->value = json_array_get(scope->list, scope->index);
		return step->partner;
	}
	scopes->depth--;
	return at;
}

GString *template_render(const Template *template, const json_t *data, GError **error)
{
	g_autoptr(GString) out = g_string_new(NULL);
	Scopes scopes = { .scopes = { { .value = data } }, .depth = 1 };

	for (guint at = 0, taken = 0; at < template->steps->len; at++) {
		const TemplateStep *step = &g_array_index(template->steps, TemplateStep, at);

		if (out->len > LARGEST_PAGE_BYTES || ++taken > MOST_STEPS_TAKEN) {
			error_set(error, ERROR_USAGE,
				  "%s: the page grows too large; is one list looped over inside "
				  "itself?",
				  template->path);
			return NULL;
		}
		if (step->kind == STEP_TEXT)
			span_append(out, step->text);
		else if (step->kind == STEP_ESCAPED || step->kind == STEP_RAW)
			append_value(out, look_up(&scopes, step->text), step->kind == STEP_RAW);
		else if (step->kind == STEP_END)
			at = end_section(&scopes, step, at);
		else
			at = enter_section(&scopes, step, at);
	}
	return g_steal_pointer(&out);
}
