#include "core/base/mask/places.h"

#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/mask/finding.h"
#include "core/base/mask/spelling.h"
#include "core/base/text.h"

#define PLACE_CACHE "[cache]"
#define PLACE_SCRATCH "[scratch]"
#define SCRATCH_PREFIX "/flamedex-"
#define SCRATCH_LETTERS 6
#define DEEPEST_LINK 16

typedef struct {
	Span directory;
	const char *stand_in;
} Place;

struct places {
	GArray *all;	      /* of Place */
	GHashTable *resolved; /* each path that was looked up: its real path, or NULL */
	char *checkout;	      /* the first, which is the user's own */
	Span temporary;
};

static bool add_spelling(Places *places, const char *directory, const char *stand_in)
{
	if (!directory || !directory[1])
		return false;
	for (guint i = 0; i < places->all->len; i++) {
		Place *place = &g_array_index(places->all, Place, i);

		if (span_is(place->directory, directory)) {
			bool is_news = !g_str_equal(place->stand_in, stand_in);

			place->stand_in = stand_in;
			return is_news;
		}
	}
	g_array_append_vals(places->all, &(Place){ span_of(g_strdup(directory)), stand_in }, 1);
	return true;
}

static bool add(Places *places, const char *directory, const char *stand_in)
{
	if (!directory || !*directory)
		return false;

	g_autofree char *plain = g_canonicalize_filename(directory, NULL);
	g_autofree char *real = realpath(plain, NULL);
	bool is_news = add_spelling(places, plain, stand_in);

	return add_spelling(places, real, stand_in) || is_news;
}

Places *places_new(void)
{
	Places *places = g_new0(Places, 1);
	g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), "flamedex", NULL);

	places->all = g_array_new(false, false, sizeof(Place));
	places->resolved = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	places->temporary = span_of(g_canonicalize_filename(g_get_tmp_dir(), NULL));
	if (!span_is(places->temporary, "/tmp"))
		add(places, g_get_tmp_dir(), "[tmp]");
	add(places, g_get_user_cache_dir(), PLACE_HOME "/.cache");
	add(places, cache, PLACE_CACHE);
	add(places, g_getenv("FLAMEDEX_CACHE"), PLACE_CACHE);
	add(places, g_get_home_dir(), PLACE_HOME);
	return places;
}

bool places_add_checkout(Places *places, const char *directory)
{
	if (!places->checkout)
		places->checkout = g_strdup(directory);
	return add(places, directory, PLACE_CHECKOUT);
}

bool path_name_continues(Span text, size_t at)
{
	char byte = byte_at(text, at);

	return g_ascii_isalnum(byte) || (guchar)byte >= 0x80 || byte_is_among(byte, "_-+@") ||
	       (byte == '.' && g_ascii_isalnum(byte_at(text, at + 1)));
}

static size_t end_of_name(Span path, size_t at)
{
	while (path_name_continues(path, at))
		at++;
	return at;
}

static const char *match_known(const Places *places, Span path, bool doubtful, size_t *length)
{
	const char *stand_in = NULL;

	*length = 0;
	for (guint i = 0; i < places->all->len; i++) {
		const Place *place = &g_array_index(places->all, Place, i);
		size_t end = spelling_match(path, place->directory);

		if (end > *length && !path_name_continues(path, end) &&
		    (!doubtful || strchr(place->directory.data + 1, '/'))) {
			*length = end;
			stand_in = place->stand_in;
		}
	}
	return stand_in;
}

static size_t match_scratch(const Places *places, Span path)
{
	size_t start = places->temporary.length + strlen(SCRATCH_PREFIX);

	return span_starts_with(path, places->temporary.data) &&
			       span_starts_with(span_after(path, places->temporary.length),
						SCRATCH_PREFIX) &&
			       end_of_name(path, start) == start + SCRATCH_LETTERS
		       ? start + SCRATCH_LETTERS
		       : 0;
}

static const char *resolve(Places *places, Span path)
{
	g_autofree char *name = span_dup(path);
	char *real;

	if (!g_hash_table_lookup_extended(places->resolved, name, NULL, (void **)&real)) {
		real = realpath(name, NULL);
		g_hash_table_insert(places->resolved, g_steal_pointer(&name), real);
	}
	return real;
}

/* The first link in `path` that leads into a checkout, or failing that to another place. */
static const char *match_link(Places *places, Span path, size_t *length)
{
	const char *stand_in = NULL;
	size_t end = 0, known;

	/* What these mean depends on who asks. */
	if (path_is_virtual(path))
		return NULL;
	for (int depth = 0; depth < DEEPEST_LINK && byte_at(path, end) == '/'; depth++) {
		end = end_of_name(path, end + 1);

		const char *real = resolve(places, span_first(path, end));
		if (!real)
			break;

		const char *found = span_is(span_first(path, end), real)
					    ? NULL
					    : match_known(places, span_of(real), false, &known);
		bool is_checkout = found && g_str_equal(found, PLACE_CHECKOUT);

		if (is_checkout || (found && !stand_in)) {
			g_autofree char *whole = g_strconcat(found, real + known, NULL);

			stand_in = g_intern_string(whole);
			*length = end;
		}
		if (is_checkout)
			break;
	}
	return stand_in;
}

/* A file that was made elsewhere names the home directories of that machine. */
static size_t match_other_home(Span path)
{
	static const char *const parents[] = { "/home/",     "/Users/",	  "/var/home/",
					       "/usr/home/", "\\Users\\", NULL };

	for (const char *const *parent = parents; *parent; parent++) {
		size_t start = spelling_match(path, span_of(*parent)),
		       end = end_of_name(path, start);
		Span name = span_part(path, start, end);

		/* A web server's log has /home/index.html and /Users/42. */
		if (start && g_ascii_isalpha(byte_at(name, 0)) &&
		    (byte_is_among(byte_at(path, end), "/\\") || !span_find(name, ".")))
			return end;
	}
	return 0;
}

/* There the repository has the name that it has here, and the file is one of ours. */
static size_t match_other_checkout(Places *places, Span path, size_t home)
{
	Span name = span_basename(span_of(places->checkout));
	size_t whole = home, found = 0;

	for (int depth = 0; depth < DEEPEST_LINK && byte_at(path, whole) == '/'; depth++)
		whole = end_of_name(path, whole + 1);
	for (size_t start = home, end; name.length && start < whole; start = end) {
		end = end_of_name(path, start + 1);
		if (end == whole || !span_equal(span_part(path, start + 1, end), name))
			continue;

		g_autofree char *here = g_strdup_printf("%s%.*s", places->checkout,
							SPAN_FORMAT(span_part(path, end, whole)));
		if (!found && resolve(places, span_of(here)))
			found = end;
	}
	return found;
}

const char *places_match(Places *places, Span path, bool doubtful, size_t *length)
{
	const char *stand_in = match_known(places, path, doubtful, length);
	size_t end = match_scratch(places, path);

	if (end > *length) {
		*length = end;
		return PLACE_SCRATCH;
	}
	if (doubtful || g_strcmp0(stand_in, PLACE_CHECKOUT) == 0)
		return stand_in;

	const char *linked = match_link(places, path, &end);
	if (linked && (end > *length || !stand_in)) {
		*length = end;
		return linked;
	}
	if (stand_in || !(*length = match_other_home(path)))
		return stand_in;
	end = match_other_checkout(places, path, *length);
	*length = MAX(*length, end);
	return end ? PLACE_CHECKOUT : PLACE_HOME;
}
