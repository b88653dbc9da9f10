/* Pages are found by following links, because the directory may hold others that are not ours. */
#include "core/base/text.h"
#include "site/upkeep/check.h"

#include "core/base/file.h"
#include "core/base/interrupt.h"

#define REBUILD "'flamedex site' rebuilds the pages"
/* Links in a note are its author's, and may lead anywhere. */
#define NOTE_START "<section class=\"card notes\""
#define NOTE_END "</section>"

typedef struct {
	char *site; /* absolute, and ending in '/' */
	CheckReport *found;
	GHashTable *seen;   /* the full path of every target so far */
	GPtrArray *pending; /* the pages among them that are still to be read */
} Crawl;

/* False if `path` is new to the crawl and is no file. */
static bool visit(Crawl *crawl, const char *path)
{
	if (g_hash_table_contains(crawl->seen, path))
		return true;

	char *own = g_strdup(path);
	g_hash_table_add(crawl->seen, own);
	if (!g_file_test(own, G_FILE_TEST_EXISTS))
		return false;
	if (g_str_has_suffix(own, ".html"))
		g_ptr_array_add(crawl->pending, own);
	return true;
}

static void follow(Crawl *crawl, const char *page, Span link)
{
	g_autofree char *address = span_dup(link);

	address[strcspn(address, "#?")] = '\0';
	if (!*address || *address == '/' || g_uri_peek_scheme(address))
		return;

	g_autofree char *name = g_uri_unescape_string(address, NULL);
	g_autofree char *folder = g_path_get_dirname(page);
	g_autofree char *target = g_canonicalize_filename(name ? name : address, folder);

	if (!g_str_has_prefix(target, crawl->site))
		return;
	crawl->found->links++;
	if (!visit(crawl, target))
		g_ptr_array_add(crawl->found->damage,
				g_strdup_printf("%s: missing, though %s links to it; " REBUILD,
						target, page + strlen(crawl->site)));
}

static void follow_attribute(Crawl *crawl, const char *page, Span tag, const char *opening)
{
	const char *at = span_find(tag, opening);
	Span link, rest;

	if (at &&
	    span_split_first(span_between(at + strlen(opening), span_end(tag)), '"', &link, &rest))
		follow(crawl, page, link);
}

/* Users' text is escaped, so each '<' starts a tag. */
static void follow_links(Crawl *crawl, const char *page, Span html)
{
	bool in_note = false;

	for (const char *at; (at = span_find(html, "<"));) {
		Span rest = span_between(at, span_end(html)), tag = rest;

		in_note = in_note ? !span_starts_with(rest, NOTE_END)
				  : span_starts_with(rest, NOTE_START);
		span_next_field(&rest, '>', &tag);
		html = rest;
		if (in_note)
			continue;
		follow_attribute(crawl, page, tag, " href=\"");
		follow_attribute(crawl, page, tag, " src=\"");
	}
}

static void check_page(Crawl *crawl, const char *page)
{
	g_autoptr(GError) damage = NULL;
	g_autoptr(GBytes) html = file_read(page, &damage);

	crawl->found->pages++;
	if (html && g_bytes_get_size(html))
		follow_links(crawl, page, span_of_bytes(html));
	else
		g_ptr_array_add(crawl->found->damage,
				damage ? g_strdup_printf("%s; " REBUILD, damage->message)
				       : g_strdup_printf("%s: the page is empty; " REBUILD, page));
}

/* A page that is not there is damage only if another links to it. */
static void start_at(Crawl *crawl, const char *folder, const char *name)
{
	g_autofree char *page = g_build_filename(folder, name, "index.html", NULL);

	if (g_file_test(page, G_FILE_TEST_EXISTS))
		visit(crawl, page);
}

static bool start_in(Crawl *crawl, const char *name, GError **error)
{
	g_autofree char *folder = g_build_filename(crawl->site, name, NULL);
	g_autoptr(GPtrArray) names = directory_list(folder, error);

	for (guint i = 0; names && i < names->len; i++)
		start_at(crawl, folder, names->pdata[i]);
	return names != NULL;
}

bool check_links(const Store *store, CheckReport *found, GError **error)
{
	g_autofree char *top = g_canonicalize_filename(store_site(store), NULL);
	g_autofree char *site = g_build_filename(top, "/", NULL);
	g_autoptr(GHashTable) seen = text_table_new();
	g_autoptr(GPtrArray) pending = g_ptr_array_new();
	Crawl crawl = { site, found, seen, pending };

	if (store_pages_are_unfinished(store)) {
		report(store_reporter(store), REPORT_WARNING,
		       "%s: the last update of the pages was cut short, so their links were not "
		       "checked; " REBUILD,
		       top);
		return true;
	}
	start_at(&crawl, site, "");
	start_at(&crawl, site, "latest");
	start_at(&crawl, site, "view");
	if (!start_in(&crawl, "rev", error) || !start_in(&crawl, "label", error))
		return false;
	if (pending->len == 0)
		report(store_reporter(store), REPORT_WARNING,
		       "%s has no pages; 'flamedex site' makes them", top);
	for (guint i = 0; i < pending->len; i++) {
		if (!interrupt_check(error))
			return false;
		check_page(&crawl, pending->pdata[i]);
	}
	return true;
}
