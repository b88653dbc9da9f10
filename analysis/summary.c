/* Reading a summary, which may have come with a site from elsewhere. */
#include "analysis/summary.h"

#include "analysis/summary_format.h"

struct summary_reader {
	Names *names;
	/* The last summary's keys: as stored, and as read. */
	GBytes *stored_keys;
	GArray *keys, *first_by_series;
};

/* One of the arrays of a summary. */
typedef struct {
	const void *data;
	gsize count;
} Part;

SummaryReader *summary_reader_new(Names *names)
{
	SummaryReader *reader = g_new0(SummaryReader, 1);

	reader->names = names;
	return reader;
}

static void forget_keys(SummaryReader *reader)
{
	g_clear_pointer(&reader->stored_keys, g_bytes_unref);
	g_clear_pointer(&reader->keys, g_array_unref);
	g_clear_pointer(&reader->first_by_series, g_array_unref);
}

void summary_reader_free(SummaryReader *reader)
{
	if (reader)
		forget_keys(reader);
	g_free(reader);
}

/* It points into `whole`. */
static Part part_of(GVariant *whole, gsize index, gsize size)
{
	g_autoptr(GVariant) array = g_variant_get_child_value(whole, index);
	Part part;

	part.data = g_variant_get_fixed_array(array, &part.count, size);
	return part;
}

/* NULL if the offset is outside, or the lines do not end. */
static const char *line_at(Part lines, gsize offset)
{
	const char *data = lines.data;

	return offset < lines.count && !data[lines.count - 1] ? data + offset : NULL;
}

/* Indexes are kept one higher, so that 0 is none. */
static void note_series(SummaryReader *reader, const Series *series)
{
	if (reader->first_by_series->len <= series->index)
		g_array_set_size(reader->first_by_series, series->index + 1);
	g_array_index(reader->first_by_series, guint, series->index) = reader->keys->len + 1;
}

static bool read_keys(SummaryReader *reader, Part lines)
{
	g_autoptr(GBytes) stored = g_bytes_new(lines.data, lines.count);
	LevelKey key = { 0 };
	const char *line;

	if (reader->stored_keys && g_bytes_equal(stored, reader->stored_keys))
		return true;
	forget_keys(reader);
	reader->keys = g_array_new(false, false, sizeof(LevelKey));
	reader->first_by_series = g_array_new(false, true, sizeof(guint));
	for (gsize at = 0; (line = line_at(lines, at)); at += strlen(line) + 1) {
		if (*line == KEY_SERIES && (key.series = names_series(reader->names, line + 1))) {
			note_series(reader, key.series);
			continue;
		}
		key.metric = *line == KEY_METRIC ? names_metric(reader->names, line + 1) : NULL;
		if (!key.series || (!key.metric && *line != KEY_NONE))
			return false;
		g_array_append_val(reader->keys, key);
	}
	reader->stored_keys = g_steal_pointer(&stored);
	return true;
}

static bool share_context(const StoredLevel *a, const StoredLevel *b)
{
	return a->conditions == b->conditions && a->contention == b->contention &&
	       a->status == b->status && a->has_profiles == b->has_profiles;
}

static const LevelContext *add_context(Summary *summary, LevelContext context)
{
	g_ptr_array_add(summary->contexts, g_memdup2(&context, sizeof(context)));
	return summary->contexts->pdata[summary->contexts->len - 1];
}

static const LevelContext *read_context(Summary *summary, Names *names, const StoredLevel *stored,
					Part texts)
{
	const char *text = line_at(texts, stored->conditions);
	const Run *conditions = text ? names_conditions(names, text) : NULL;

	if (!conditions || stored->status > STATUS_TIMEOUT)
		return NULL;
	return add_context(summary, (LevelContext){ .conditions = conditions,
						    .contention = (float)stored->contention,
						    .status = (guint8)stored->status,
						    .has_profiles = stored->has_profiles != 0 });
}

static bool read_levels(Summary *summary, Names *names, const StoredLevel *stored, Part texts)
{
	const LevelContext *context = NULL;

	for (guint i = 0; i < summary->count; i++) {
		if (i == 0 || !share_context(&stored[i], &stored[i - 1]))
			context = read_context(summary, names, &stored[i], texts);
		if (!context || (summary->keys[i].metric && !isfinite(stored[i].value)))
			return false;
		summary->levels[i] = (Level){ stored[i].value, context };
	}
	return true;
}

static bool read_links(Summary *summary, Part links, Part texts)
{
	summary->links = g_new(Link, links.count);
	summary->bases = links.count ? g_string_chunk_new(128) : NULL;
	for (gsize i = 0; i < links.count; i++) {
		const StoredLink *link = (const StoredLink *)links.data + i;
		const char *base = line_at(texts, link->base);

		if (!base || link->level >= summary->count || link->verdict >= VERDICT_COUNT)
			return false;

		LevelContext context = *summary->levels[link->level].context;
		summary->links[i] = (Link){ g_string_chunk_insert_const(summary->bases, base),
					    link->distance,
					    link->before,
					    link->after,
					    { link->ratio, link->error },
					    link->moved != 0,
					    (Verdict)link->verdict,
					    context.links };
		context.links = &summary->links[i];
		summary->levels[link->level].context = add_context(summary, context);
	}
	return true;
}

Summary *summary_decode(SummaryReader *reader, GBytes *bytes)
{
	g_autoptr(GVariant) whole = g_variant_ref_sink(
		g_variant_new_from_bytes(G_VARIANT_TYPE(SUMMARY_TYPE), bytes, false));
	Part texts = part_of(whole, 1, 1), levels = part_of(whole, 2, sizeof(StoredLevel));

	if (!read_keys(reader, part_of(whole, 0, 1)) || levels.count != reader->keys->len)
		return NULL;

	Summary *summary = g_new(Summary, 1);
	*summary = (Summary){ .keys = (const LevelKey *)(void *)reader->keys->data,
			      .levels = g_new(Level, levels.count),
			      .count = reader->keys->len,
			      .contexts = g_ptr_array_new_with_free_func(g_free),
			      .key_array = g_array_ref(reader->keys),
			      .first_by_series = g_array_ref(reader->first_by_series) };
	if (!read_levels(summary, reader->names, levels.data, texts) ||
	    !read_links(summary, part_of(whole, 3, sizeof(StoredLink)), texts))
		g_clear_pointer(&summary, summary_free);
	return summary;
}

void summary_free(Summary *summary)
{
	if (!summary)
		return;
	g_array_unref(summary->key_array);
	g_array_unref(summary->first_by_series);
	g_clear_pointer(&summary->bases, g_string_chunk_free);
	g_free(summary->levels);
	g_ptr_array_unref(summary->contexts);
	g_free(summary->links);
	g_free(summary);
}

guint summary_find_series(const Summary *summary, const Series *series)
{
	const GArray *firsts = summary->first_by_series;
	guint first = series->index < firsts->len ? g_array_index(firsts, guint, series->index) : 0;

	return first ? first - 1 : summary->count;
}

bool metrics_are_alike(const Measurement *a, const Measurement *b)
{
	return a == b || (g_str_equal(a->metric, b->metric) && g_str_equal(a->unit, b->unit));
}

const Level *summary_find(const Summary *summary, const Series *series, const Measurement *like)
{
	for (guint i = summary_find_series(summary, series);
	     i < summary->count && summary->keys[i].series == series; i++)
		if (summary->keys[i].metric && metrics_are_alike(summary->keys[i].metric, like))
			return &summary->levels[i];
	return NULL;
}
