/* The guesses that go by the order of history. */
#include <glib/gstdio.h>

#include "core/base/text.h"
#include "core/store/contents.h"
#include "core/store/history_outline.h"
#include "site/pages/pages.h"
#include "site/pages/parts.h"
#include "site/publish/prefetch.h"
#include "stats/change_points.h"

/* Charts show a month, or the recent revisions, and look this far around those for steps. */
#define CHART_REACH (RECENT_REVISIONS + HISTORY_REACH)
/* Derived files are fetched for all of them, and runs as far as this much goes. */
#define RUNS_BYTES 500000

static const Entry *entry_at(const Prefetch *prefetch, guint index)
{
	return prefetch->outline->entries->pdata[index];
}

static const GPtrArray *derived_at(const Prefetch *prefetch, guint index)
{
	g_autofree char *slug = revision_slug(entry_at(prefetch, index)->revision->id);

	return g_hash_table_lookup(prefetch->derived, slug);
}

/* For each revision, how far it is from the nearest of those that have 0. The rest have G_MAXINT.
 */
static void spread_distances(guint *distances, guint count)
{
	for (guint i = 1; i < count; i++)
		distances[i] = MIN(distances[i], distances[i - 1] + 1);
	for (guint i = count; i-- > 1;)
		distances[i - 1] = MIN(distances[i - 1], distances[i] + 1);
}

/* The distances from the months of those revisions. */
static guint *find_month_distances(const Prefetch *prefetch, const guint *distances)
{
	guint count = prefetch->outline->entries->len;
	guint *from_months = g_new(guint, count);
	g_autoptr(GHashTable) months = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < count; i++)
		if (distances[i] == 0)
			g_hash_table_add(months, (char *)entry_at(prefetch, i)->month);
	for (guint i = 0; i < count; i++)
		from_months[i] =
			g_hash_table_contains(months, entry_at(prefetch, i)->month) ? 0 : G_MAXINT;
	spread_distances(from_months, count);
	return from_months;
}

/* A month that may change needs the record of each of its parts. */
static void want_part_records(const Prefetch *prefetch, const guint *distances)
{
	g_autoptr(GHashTable) months = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < prefetch->outline->entries->len; i++) {
		const char *month = entry_at(prefetch, i)->month;

		if (distances[i] > CHART_REACH || !g_hash_table_add(months, (char *)month))
			continue;
		for (guint number = 0;; number++) {
			g_autofree char *path =
				g_strdup_printf(PARTS_FOLDER "/%s/%u/" PART_RECORD, month, number);

			if (!g_hash_table_contains(prefetch->copy->remote->files, path))
				break;
			sparse_copy_want(prefetch->copy, path);
		}
	}
}

static void want_near(const Prefetch *prefetch, guint *distances)
{
	guint count = prefetch->outline->entries->len;
	g_autofree guint *from_months = find_month_distances(prefetch, distances);

	/* A wide site has no charts of whole months. */
	bool is_wide = prefetch_is_wide(prefetch);

	spread_distances(distances, count);
	want_part_records(prefetch, distances);
	for (guint i = 0; i < count; i++) {
		if (distances[i] > CHART_REACH && (is_wide || from_months[i] > HISTORY_REACH))
			continue;

		const GPtrArray *derived = derived_at(prefetch, i),
				*runs = entry_at(prefetch, i)->files;
		for (guint j = 0; derived && j < derived->len; j++)
			prefetch_want_derived(prefetch, derived->pdata[j]);
		for (guint j = 0; distances[i] <= prefetch->reach && j < runs->len; j++)
			sparse_copy_want(prefetch->copy, runs->pdata[j]);
	}
}

/* The size of those of its files that the remote lacks. */
static uint64_t count_new_bytes(const Prefetch *prefetch, const Entry *entry)
{
	uint64_t bytes = 0;

	for (guint i = 0; i < entry->files->len; i++) {
		g_autofree char *full =
			g_build_filename(prefetch->copy->directory, entry->files->pdata[i], NULL);
		GStatBuf status;

		if (!g_hash_table_contains(prefetch->copy->remote->files, entry->files->pdata[i]) &&
		    g_stat(full, &status) == 0)
			bytes += (uint64_t)status.st_size;
	}
	return bytes;
}

static bool has_pictures(const Prefetch *prefetch, guint index)
{
	const GPtrArray *derived = derived_at(prefetch, index);

	for (guint i = 0; derived && i < derived->len; i++)
		if (g_str_has_suffix(derived->pdata[i], ".folded.gz"))
			return true;
	return false;
}

/* Pages change where runs are new, and for each of those, where the oldest pictures go. */
static guint *find_changing(Prefetch *prefetch)
{
	guint count = prefetch->outline->entries->len, changing = 0;
	guint *distances = g_new(guint, count);
	uint64_t largest_bytes = 1;

	for (guint i = 0; i < count; i++) {
		uint64_t bytes = count_new_bytes(prefetch, entry_at(prefetch, i));

		distances[i] = bytes ? 0 : G_MAXINT;
		changing += bytes > 0;
		largest_bytes = MAX(largest_bytes, bytes);
	}
	for (guint i = count; changing && i-- > 0;) {
		if (entry_at(prefetch, i)->labels->len || !has_pictures(prefetch, i))
			continue;
		distances[i] = 0;
		changing--;
	}
	if (largest_bytes > 1)
		prefetch->reach = (guint)MAX(RUNS_BYTES / largest_bytes, PREFETCH_LEAST_REACH);
	return distances;
}

/* A sweep finds them only if they are here. */
static void want_former_revisions(const Prefetch *prefetch)
{
	g_autoptr(GHashTable) present = g_hash_table_new(NULL, NULL);
	GHashTableIter iterator;
	void *value;

	for (guint i = 0; i < prefetch->outline->entries->len; i++)
		g_hash_table_add(present, (void *)derived_at(prefetch, i));
	g_hash_table_iter_init(&iterator, prefetch->derived);
	while (g_hash_table_iter_next(&iterator, NULL, &value))
		for (guint i = 0;
		     !g_hash_table_contains(present, value) && i < ((GPtrArray *)value)->len; i++)
			prefetch_want_derived(prefetch, ((GPtrArray *)value)->pdata[i]);
}

static void want_contents(const Prefetch *prefetch, const Entry *entry)
{
	history_load(prefetch->outline, entry);
	for (guint i = 0; i < entry->runs->len; i++) {
		g_autoptr(GPtrArray) paths = contents_of_run(entry->runs->pdata[i]);

		for (guint j = 0; j < paths->len; j++)
			sparse_copy_want(prefetch->copy, paths->pdata[j]);
	}
	history_unload(prefetch->outline, entry);
}

static bool lacks_contents(const SparseCopy *copy)
{
	GHashTableIter iterator;
	void *path;

	g_hash_table_iter_init(&iterator, copy->partial.absent);
	while (g_hash_table_iter_next(&iterator, &path, NULL))
		if (store_is_content_path(path))
			return true;
	return false;
}

bool prefetch_surroundings_take(Prefetch *prefetch, History *outline, GError **error)
{
	prefetch->outline = outline;

	g_autofree guint *distances = find_changing(prefetch);

	want_near(prefetch, distances);
	want_former_revisions(prefetch);
	if (!prefetch_first(prefetch, error))
		return false;

	/* A page compares its profiles with those of the revision before. */
	guint count = lacks_contents(prefetch->copy) ? outline->entries->len : 0;
	for (guint i = 0; i < count; i++)
		if (distances[i] <= 1)
			want_contents(prefetch, entry_at(prefetch, i));
	return sparse_copy_fetch(prefetch->copy, error);
}

static bool any_is_missed(const Prefetch *prefetch, const GPtrArray *paths)
{
	for (guint i = 0; paths && i < paths->len; i++)
		if (g_hash_table_contains(prefetch->copy->partial.missed, paths->pdata[i]))
			return true;
	return false;
}

bool prefetch_missed(Prefetch *prefetch, GError **error)
{
	GHashTable *missed = prefetch->copy->partial.missed;
	g_autoptr(GPtrArray) paths = text_sorted_keys(missed);
	guint count = prefetch->outline ? prefetch->outline->entries->len : 0;
	g_autofree guint *distances = g_new(guint, count);
	bool misses_derived = false, misses_benchmarks = false;

	for (guint i = 0; i < paths->len; i++) {
		misses_derived |= !store_owns_path(paths->pdata[i]);
		misses_benchmarks |= g_str_has_prefix(paths->pdata[i], PREFETCH_BENCHMARKS);
	}
	/* All of them, as a sweep finds only the folders that are here. */
	if (misses_benchmarks)
		prefetch_want_benchmarks(prefetch);
	/* Stored files are read in place of derived ones, and may not be needed once those are
	 * here. */
	for (guint i = 0; i < paths->len; i++)
		if (misses_derived && store_owns_path(paths->pdata[i]))
			g_hash_table_remove(missed, paths->pdata[i]);
		else
			sparse_copy_want(prefetch->copy, paths->pdata[i]);
	for (guint i = 0; i < count; i++) {
		bool is_missed = any_is_missed(prefetch, entry_at(prefetch, i)->files) ||
				 any_is_missed(prefetch, derived_at(prefetch, i));

		distances[i] = is_missed ? 0 : G_MAXINT;
	}
	if (count) {
		want_near(prefetch, distances);
		prefetch->reach = MIN(prefetch->reach * 2, G_MAXINT / 2);
	}
	g_hash_table_remove_all(missed);
	return prefetch_first(prefetch, error) && sparse_copy_fetch(prefetch->copy, error);
}
