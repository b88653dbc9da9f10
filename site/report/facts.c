/* A report's table of what was measured, when and where. */
#include <inttypes.h>

#include "site/report/sections.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/model/unit.h"

static void add_fact(GString *out, const char *name, const char *value)
{
	if (!value || !*value)
		return;
	g_string_append_printf(out, "| %s | ", name);
	report_append_text(out, value);
	g_string_append(out, " |\n");
}

static void add_once_take(GPtrArray *texts, char *text)
{
	if (text && *text && !text_is_among(text, texts))
		g_ptr_array_add(texts, text);
	else
		g_free(text);
}

static char *describe_machine(const Machine *machine)
{
	g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);

	add_once_take(parts, g_strdup(machine->cpu));
	if (machine->cores)
		add_once_take(parts, g_strdup_printf("%" PRId64 " core%s", machine->cores,
						     text_plural((uint64_t)machine->cores)));
	if (machine->memory_bytes)
		add_once_take(parts, unit_format((double)machine->memory_bytes, UNIT_BYTES));
	add_once_take(parts, g_strdup(machine->architecture));
	add_once_take(parts, g_strdup(machine->system));
	add_once_take(parts, g_strdup(machine->kernel));
	return text_join(parts, ", ");
}

bool section_facts(const Report *report, GString *out, G_GNUC_UNUSED GError **error)
{
	const Revision *revision = report->entry->revision;
	g_autoptr(GPtrArray) variants = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func(g_free);

	for (guint i = 0; i < report->runs->len; i++) {
		const Run *run = report->runs->pdata[i];

		add_once_take(variants, g_strdup(run->variant));
		add_once_take(machines, describe_machine(&run->machine));
	}

	g_autofree char *date = clock_format(report->entry->first_run_ms, CLOCK_MINUTE);
	g_autofree char *labels = text_join(report->entry->labels, ", ");
	g_autofree char *variant_list = text_join(variants, ", ");

	g_string_append_printf(out, "| Measured | %s |\n|---|---|\n", date);
	add_fact(out, "Version", labels);
	add_fact(out, revision_is_commit(revision->id) ? "Commit" : "Revision", revision->id);
	add_fact(out, "Subject", revision->subject);
	if (!g_str_equal(variant_list, DEFAULT_NAME))
		add_fact(out, "Variant", variant_list);
	for (guint i = 0; i < machines->len; i++)
		add_fact(out, "Machine", machines->pdata[i]);
	return true;
}
