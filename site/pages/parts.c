/* A part's record says what it was made from, and holds what the whole month's files need of it. */
#include "site/pages/parts.h"

#include "core/base/compression.h"
#include "core/base/text.h"
#include "site/pages/lists.h"
#include "site/pages/pages.h"
#include "site/pages/trend_data.h"

GArray *month_parts(const Month *month)
{
	GArray *parts = g_array_new(false, false, sizeof(Part));

	for (guint i = 0, position = month->range.end; i < month->count;) {
		guint order = month->count - 1 - i;
		Part part = { month,
			      order / PART_REVISIONS,
			      month->entries + i,
			      (order % PART_REVISIONS) + 1,
			      { position, position } };

		for (guint end = i + part.count; i < end; i++)
			position -= entry_is_on_main_line(month->entries[i]);
		part.range.first = position;
		g_array_append_val(parts, part);
	}
	return parts;
}

static json_t *recall_record(const Builder *builder, const char *path)
{
	g_autoptr(GBytes) packed = builder_recall(builder, path);
	Span rest = packed ? span_of_bytes(packed) : SPAN("");
	g_autoptr(GBytes) text = packed ? compression_gunzip_member(&rest, NULL) : NULL;

	return text ? json_tree_parse(path, span_of_bytes(text), NULL) : NULL;
}

static bool write_record(const Builder *builder, const char *path, const json_t *record,
			 GError **error)
{
	g_autoptr(GString) text = json_tree_format(record, false);
	g_autoptr(GBytes) packed = compression_gzip(span_of_string(text));

	return builder_write_file(builder, path, span_of_bytes(packed), error);
}

static DigestText digest_part(const Builder *builder, const Part *part)
{
	Digest digest = period_digest(builder, part->range);

	for (guint i = 0; i < part->count; i++)
		digest = digest_add_number(digest, revision_page_digest(builder, part->entries[i]));
	return digest_format(digest);
}

/* Fills in the record, other than its "inputs". */
static bool write_data(Builder *builder, const Part *part, const Period *period, const char *folder,
		       const json_t *former, json_t *record, GError **error)
{
	g_autoptr(GPtrArray) entries = g_ptr_array_new();
	DigestText values = digest_format(trend_data_digest(builder, period));
	json_t *catalog = json_array();

	for (guint i = 0; i < part->count; i++) {
		g_ptr_array_add(entries, part->entries[i]);
		json_array_append_new(catalog,
				      catalog_describe_entry(builder, part->entries[i],
							     (part->number * PART_REVISIONS) +
								     part->count - 1 - i));
	}
	json_object_update_new(record, json_pack("{s:s,s:o,s:o}", "values", values.text, "rows",
						 revision_list_describe(builder, entries, period),
						 "catalog", catalog));
	return trend_data_write_changes(builder, period, folder, error) &&
	       (g_str_equal(json_tree_get_text(former, "values", ""), values.text) ||
		trend_data_write_values(builder, period, folder, error));
}

static json_t *update_part(Builder *builder, const Part *part, bool *incomplete, GError **error)
{
	g_autofree char *folder =
		g_strdup_printf(PARTS_FOLDER "/%s/%u", part->month->name, part->number);
	g_autofree char *path = g_build_filename(folder, PART_RECORD, NULL);
	g_autoptr(json_t) former = recall_record(builder, path);
	g_autoptr(json_t) record = json_object();
	DigestText stamp = digest_part(builder, part);
	bool is_damaged = false;

	if (g_str_equal(json_tree_get_text(former, "inputs", ""), stamp.text))
		return g_steal_pointer(&former);

	g_autoptr(Period) period = period_slice(builder_period(builder, part->range), part->range);
	/* If we are killed halfway, the files match neither the old record nor the new. */
	if (!builder_remove(builder, path, error) ||
	    !revision_pages_write(builder, part, period, &is_damaged, error) ||
	    !write_data(builder, part, period, folder, former, record, error))
		return NULL;
	builder_release_runs(builder);
	*incomplete |= is_damaged;
	json_object_set_new(record, "inputs", json_string(is_damaged ? "" : stamp.text));
	return write_record(builder, path, record, error) ? g_steal_pointer(&record) : NULL;
}

json_t *parts_write(Builder *builder, const Month *month, bool *incomplete, GError **error)
{
	g_autofree char *folder = g_build_filename(PARTS_FOLDER, month->name, NULL);
	g_autoptr(GArray) parts = month_parts(month);
	g_autoptr(GHashTable) kept = text_table_new();
	g_autoptr(json_t) whole = json_pack("{s:[],s:[]}", "rows", "catalog");

	for (guint i = 0; i < parts->len; i++) {
		const Part *part = &g_array_index(parts, Part, i);
		g_autoptr(json_t) record = update_part(builder, part, incomplete, error);
		const char *key;
		json_t *list;

		if (!record)
			return NULL;
		json_object_foreach(whole, key, list)
			json_array_extend(list, json_object_get(record, key));
		g_hash_table_add(kept, g_strdup_printf("%u", part->number));
	}
	return builder_sweep(builder, folder, kept, error) ? g_steal_pointer(&whole) : NULL;
}
