/* Finds which of a part's revisions have a stale page, and writes those on several threads. */
#include "core/base/text.h"
#include "site/links.h"
#include "site/pages/pages.h"
#include "site/pages/parts.h"
#include "site/pages/revision_page.h"
#include "site/viewer/source_data.h"

/* A revision with more profiles has pictures of only as many as its allowance holds. */
#define MOST_ALWAYS_DRAWN 8

static Digest digest_without_pictures(const Builder *builder, const Entry *entry)
{
	const json_t *notes = json_object_get(builder->notes, entry->revision->id);
	Digest digest =
		digest_add_entry(digest_add_entry(builder->page_inputs, entry), entry->newer);
	const Entry *older = entry->older;

	/* Its base may be that far back, and the history behind a verdict as far again. */
	for (guint i = 0; older && i < 2 * HISTORY_REACH; i++, older = older->older)
		digest = digest_add_entry(digest, older);
	return notes ? digest_add_json(digest, notes) : digest;
}

Digest revision_page_digest(const Builder *builder, const Entry *entry)
{
	return digest_add_number(digest_without_pictures(builder, entry),
				 g_hash_table_contains(builder->illustrated, entry)
					 ? builder->picture_allowance_bytes + 1
					 : 0);
}

/*
 * Two digests: of what the folder's images were made from, and its page. Then its own moves. The
 * file is removed first and written last, so it also says that all is there.
 */
static char *stamp_path(const RevisionPage *page)
{
	return g_build_filename(page->folder, SITE_STAMP_NAME, NULL);
}

/* A page with nothing to draw stays as it is when it grows too old for pictures. */
static char *make_stamp(const RevisionPage *page, bool is_drawable)
{
	Digest of_page = (is_drawable ? revision_page_digest
				      : digest_without_pictures)(page->builder, page->entry);
	DigestText of_images = digest_format(page->builder->image_inputs);

	if (page->incomplete)
		return g_strdup(of_images.text);
	return g_strdup_printf("%s\n%s\n%s", of_images.text,
			       digest_format(later_steps_digest(of_page, page)).text,
			       page->own_moves->str);
}

static void illustration_free(void *data)
{
	Illustration *illustration = data;

	json_decref(illustration->variables);
	g_clear_error(&illustration->damage);
	g_free(illustration);
}

static RevisionPage *page_new(Builder *builder, const Entry *entry, const Changes *changes)
{
	g_autofree char *slug = revision_slug(entry->revision->id);
	RevisionPage *page = g_new(RevisionPage, 1);

	*page = (RevisionPage){
		.builder = builder,
		.entry = entry,
		.folder = g_strconcat("rev/", slug, NULL),
		.files = text_table_new(),
		.changes = changes,
		.own_moves = g_string_new(NULL),
		.illustrated = g_hash_table_contains(builder->illustrated, entry),
		.illustrations = g_hash_table_new_full(NULL, NULL, NULL, illustration_free),
	};
	return page;
}

static void page_free(void *data)
{
	RevisionPage *page = data;

	g_free(page->folder);
	g_string_free(page->own_moves, true);
	g_hash_table_unref(page->files);
	g_hash_table_unref(page->illustrations);
	g_free(page);
}

/* Also finds out whether its images are. */
static bool is_stale(RevisionPage *page)
{
	g_autofree char *path = stamp_path(page);
	g_autoptr(GBytes) file = builder_recall(page->builder, path);
	Span former = file ? span_of_bytes(file) : SPAN(""), rest = former, line;

	for (int digests = 0; digests < 2; digests++)
		span_next_line(&rest, &line);
	span_append(page->own_moves, rest);
	page->images_are_old =
		!span_starts_with(former, digest_format(page->builder->image_inputs).text);

	g_autofree char *drawable = make_stamp(page, true), *plain = make_stamp(page, false);
	return !span_is(former, drawable) && !span_is(former, plain);
}

static Illustration *illustration_new(RevisionPage *page, const Run *run,
				      const Reference *reference)
{
	Illustration *illustration = g_new(Illustration, 1);

	*illustration = (Illustration){ .page = page, .run = run, .reference = reference };
	g_hash_table_insert(page->illustrations, (void *)reference, illustration);
	return illustration;
}

static void plan_illustrations(RevisionPage *page, GPtrArray *illustrations)
{
	const GPtrArray *runs = page->entry->runs;
	guint count = 0;

	for (guint i = 0; i < runs->len; i++) {
		const Run *run = runs->pdata[i];

		page->is_drawable |= run->profiles->len || run->attachments->len;
		count += page->illustrated ? run->profiles->len : 0;
	}
	if (count > MOST_ALWAYS_DRAWN) {
		page->allowance_bytes = page->builder->picture_allowance_bytes;
		/* Only drawing a picture tells its size. */
		page->is_crowded = page->images_are_old = true;
	}
	for (guint i = 0; count && !page->is_crowded && i < runs->len; i++) {
		const Run *run = runs->pdata[i];

		for (guint j = 0; j < run->profiles->len; j++)
			g_ptr_array_add(
				illustrations,
				illustration_new(page, run,
						 &g_array_index(run->profiles, Reference, j)));
	}
}

bool revision_page_illustrate(RevisionPage *page, const Run *run, const Reference *reference,
			      GError **error)
{
	if (!page->allowance_bytes)
		return true;

	Illustration *illustration = illustration_new(page, run, reference);
	if (!illustration_make(illustration, error))
		return false;
	if (illustration->bytes <= page->allowance_bytes) {
		page->allowance_bytes -= illustration->bytes;
		return true;
	}
	page->allowance_bytes = 0;
	return g_hash_table_remove(page->illustrations, reference);
}

static bool make_illustration(size_t index, void *illustrations, GError **error)
{
	return illustration_make(((GPtrArray *)illustrations)->pdata[index], error);
}

static bool write_source(RevisionPage *page, GError **error)
{
	const Builder *builder = page->builder;
	g_autofree char *path = g_build_filename(page->folder, SOURCE_SCRIPT_NAME, NULL);
	g_autoptr(GString) script = source_data_script(
		builder->store, page->entry, json_object_get(builder->project, "embed-source"));

	if (!script)
		return true;
	g_hash_table_add(page->files, g_strdup(SOURCE_SCRIPT_NAME));
	return builder_write_file(builder, path, span_of_string(script), error);
}

static bool write_page(size_t index, void *pages, GError **error)
{
	RevisionPage *page = ((GPtrArray *)pages)->pdata[index];

	if (!write_source(page, error) || !revision_page_write(page, error))
		return false;

	g_autofree char *path = stamp_path(page);
	g_autofree char *stamp = make_stamp(page, page->is_drawable);
	return builder_write_file(page->builder, path, span_of(stamp), error);
}

bool revision_pages_write(Builder *builder, const Part *part, const Period *period,
			  bool *incomplete, GError **error)
{
	g_autoptr(Changes) changes = period_changes(period);
	g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(page_free);
	g_autoptr(GPtrArray) illustrations = g_ptr_array_new();

	for (guint i = 0; i < part->count; i++) {
		RevisionPage *page = page_new(builder, part->entries[i], changes);
		g_autofree char *path = stamp_path(page);

		if (!is_stale(page)) {
			page_free(page);
			continue;
		}
		analysis_runs(builder->analysis, page->entry);
		g_ptr_array_add(pages, page);
		if (!builder_remove(builder, path, error))
			return false;
		plan_illustrations(page, illustrations);
	}
	if (!parallel_try(illustrations->len, make_illustration, illustrations, error) ||
	    !parallel_try(pages->len, write_page, pages, error))
		return false;
	for (guint i = 0; i < pages->len; i++)
		*incomplete |= ((RevisionPage *)pages->pdata[i])->incomplete;
	return true;
}
