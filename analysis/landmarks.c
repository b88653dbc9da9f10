#include "analysis/landmarks.h"

#include "analysis/changes.h"
#include "core/base/text.h"

static void keep(GHashTable *landmarks, const Entry *entry)
{
	g_hash_table_add(landmarks, g_strdup(entry->revision->id));
}

/* Where noise blurs a step, every revision at which it may lie is kept. */
static void add_step(GHashTable *landmarks, const Window *window, const Step *step)
{
	if (step->base)
		keep(landmarks, step->base);
	keep(landmarks, step->head);
	for (guint at = step->base_position + 1;
	     step->kind == STEP_BETWEEN_JOBS && at < step->head_position; at++)
		if (window_level(window, at, step->series))
			keep(landmarks, window_entry(window, at));
}

GHashTable *landmarks_find(Analysis *analysis)
{
	g_autoptr(Window) window = window_of_all(analysis);
	g_autoptr(Changes) changes = changes_find(window);
	g_autoptr(GHashTable) profiled = g_hash_table_new(NULL, NULL);
	GHashTable *landmarks = text_table_new();

	for (guint position = window->shown.end; position-- > 0;) {
		const Summary *summary = window_summary(window, position);
		const Entry *entry = window_entry(window, position);
		bool is_kept = entry->labels->len || position + 1 == window->shown.end;

		for (guint i = 0; i < summary->count; i++)
			is_kept |= summary->levels[i].context->has_profiles &&
				   g_hash_table_add(profiled, (void *)summary->keys[i].series);
		if (is_kept)
			keep(landmarks, entry);
	}
	for (guint i = 0; i < changes->steps->len; i++)
		add_step(landmarks, window, &g_array_index(changes->steps, Step, i));
	return landmarks;
}
