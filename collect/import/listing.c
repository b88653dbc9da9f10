#include "collect/import/listing.h"

#include <glib/gstdio.h>

#include "core/base/file.h"
#include "core/base/text.h"

static char *real_path(const char *path, GError **error)
{
	char *real = realpath(path, NULL);

	if (!real)
		error_set_errno(error, "%s: cannot open", path);
	return real;
}

bool listing_is_site(const char *directory)
{
	g_autofree char *marker = g_build_filename(directory, "data", "FORMAT", NULL);

	return g_file_test(marker, G_FILE_TEST_IS_REGULAR);
}

/* Why an entry of a directory is neither read nor entered, or NULL. */
static const char *reason_to_pass(const char *path, const char *name, const GStatBuf *status)
{
	if (name[0] == '.')
		return "it is hidden";
	if (S_ISLNK(status->st_mode))
		return "it is a link; name it to import it";
	if (S_ISDIR(status->st_mode))
		return listing_is_site(path) ? "it is a flamedex site" : NULL;
	if (!S_ISREG(status->st_mode))
		return "it is no regular file";
	return status->st_size ? NULL : "it is empty";
}

/* Shorter names first, so that of two equal files the one without a suffix stays. */
static int compare_sources(const void *left, const void *right)
{
	const char *a = (*(Source *const *)left)->relative,
		   *b = (*(Source *const *)right)->relative;

	return strlen(a) == strlen(b) ? strcmp(a, b) : strlen(a) < strlen(b) ? -1 : 1;
}

static GPtrArray *list_directory(const char *top, const char *real_top, const Reporter *reporter,
				 GError **error)
{
	g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
	g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_add(folders, g_strdup(""));
	for (guint next = 0; next < folders->len; next++) {
		const char *folder = folders->pdata[next];
		g_autofree char *directory = g_build_filename(top, folder, NULL);
		g_autoptr(GPtrArray) names = directory_list(directory, error);

		if (!names)
			return NULL;
		for (guint i = 0; i < names->len; i++) {
			g_autofree char *relative = g_build_filename(folder, names->pdata[i], NULL);
			g_autofree char *path = g_build_filename(top, relative, NULL);
			g_autofree char *real = g_build_filename(real_top, relative, NULL);
			GStatBuf status;
			const char *reason =
				g_lstat(path, &status) == 0
					? reason_to_pass(path, names->pdata[i], &status)
					: "it cannot be examined";

			if (reason) {
				report(reporter, REPORT_NOTE, "%s: skipped: %s", path, reason);
			} else if (S_ISDIR(status.st_mode)) {
				g_ptr_array_add(folders, g_steal_pointer(&relative));
			} else {
				Source *source = source_new(path, real, relative);

				source->size = (uint64_t)status.st_size;
				g_ptr_array_add(found, source);
			}
		}
	}
	g_ptr_array_sort(found, compare_sources);
	return g_steal_pointer(&found);
}

static bool add_operand(GPtrArray *sources, const char *path, const Reporter *reporter,
			GError **error)
{
	GStatBuf status = { 0 };

	if (!g_str_equal(path, "-") && g_stat(path, &status) != 0)
		return error_set_errno(error, "%s: cannot open", path);

	bool piped = !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
	g_autofree char *real = piped ? NULL : real_path(path, error);

	if (!piped && !real)
		return false;
	if (!S_ISDIR(status.st_mode)) {
		g_autofree char *name = piped ? g_strdup("stdin") : g_path_get_basename(path);
		Source *source = source_new(path, real, name);

		source->named = true;
		source->size = (uint64_t)status.st_size;
		g_ptr_array_add(sources, source);
		return true;
	}
	if (listing_is_site(path))
		return error_set(
			error, ERROR_INPUT,
			"%s: this is a flamedex site; use `flamedex pull dir` to add its runs",
			path);

	GPtrArray *found = list_directory(path, real, reporter, error);
	if (found)
		g_ptr_array_extend_and_steal(sources, found);
	return found != NULL;
}

/* The file called `name`, `levels` directories above `source`'s own, if it is being imported. */
static const Source *find_near(GHashTable *by_path, const Source *source, int levels,
			       const char *name)
{
	Span directory = span_of(source->real), last;

	for (int i = 0; i <= levels; i++)
		span_split_last(directory, '/', &directory, &last);

	g_autofree char *path = g_strdup_printf("%.*s/%s", SPAN_FORMAT(directory), name);
	return g_hash_table_lookup(by_path, path);
}

/* JMH copies each file as NAME.PID.EXTENSION, and draws each graph forward and in reverse. */
static const Source *find_jmh_original(GHashTable *by_path, const Source *source, Span name)
{
	g_autoptr(GString) plain = g_string_new_len(name.data, (gssize)name.length);
	Span front, extension, stem, pid;

	if (span_split_last(name, '.', &front, &extension) &&
	    span_split_last(front, '.', &stem, &pid) && span_is_digits(pid))
		g_string_erase(plain, (gssize)stem.length, (gssize)pid.length + 1);

	g_autoptr(GString) forward = g_string_new(plain->str);
	g_string_replace(forward, "-reverse.", "-forward.", 1);

	const Source *original = find_near(by_path, source, 0, forward->str);
	if (!original)
		original = find_near(by_path, source, 0, plain->str);
	return original == source ? NULL : original;
}

/* iai-callgrind's .old and .base@NAME files; criterion's base/, change/ and saved baselines. */
static bool is_earlier(GHashTable *by_path, const Source *source, Span name)
{
	const Source *newest = find_near(by_path, source, 1, "new/estimates.json");
	const Source *beside = find_near(by_path, source, 0, "estimates.json");

	if (newest && beside)
		return beside != newest;
	if (find_near(by_path, source, 2, "new/estimates.json") &&
	    (strstr(source->real, "/report/both/") || strstr(source->real, "/report/change/")))
		return true;
	return (!source->named ||
		(source->place.layout == LAYOUT_IAI && g_hash_table_size(by_path) > 1)) &&
	       (span_ends_with(name, ".old") || span_find(name, ".old.") ||
		span_find(name, ".base@"));
}

static bool goes_with_estimates(GHashTable *by_path, const Source *source, Span name)
{
	static const char *const companions[] = { "benchmark.json", "sample.json", "tukey.json",
						  "raw.csv", NULL };

	return g_strv_contains(companions, name.data) &&
	       find_near(by_path, source, 0, "estimates.json");
}

static void skip_by_name(GHashTable *by_path, Source *source, const Reporter *reporter)
{
	Span name = span_basename(span_of(source->real));
	bool from_jmh = source->place.layout == LAYOUT_JMH || span_starts_with(name, "flame-") ||
			span_starts_with(name, "collapsed-");
	const Source *original = from_jmh ? find_jmh_original(by_path, source, name) : NULL;

	if (g_hash_table_lookup(by_path, source->real) != source) {
		source_skip(source, reporter, "it was named twice");
	} else if (is_earlier(by_path, source, name)) {
		source_skip(source, reporter, "it belongs to an earlier run");
	} else if (original) {
		source_skip(source, reporter, "it repeats %s", original->path);
	} else if (goes_with_estimates(by_path, source, name)) {
		report(reporter, REPORT_DETAIL, "%s: goes with estimates.json", source->path);
		source->kind = SOURCE_SKIPPED;
	}
}

static void skip_by_names(GPtrArray *sources, const Reporter *reporter)
{
	g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = sources->len; i-- > 0;)
		g_hash_table_insert(by_path, ((Source *)sources->pdata[i])->real,
				    sources->pdata[i]);
	for (guint i = 0; i < sources->len; i++)
		skip_by_name(by_path, sources->pdata[i], reporter);
}

/* NULL if the file cannot be mapped; reading it will then say why. */
static char *content_key(const Source *source)
{
	g_autoptr(GMappedFile) file = g_mapped_file_new(source->path, false, NULL);

	if (!file)
		return NULL;

	g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
	g_autofree char *digest = text_sha256(span_of_bytes(bytes));
	/* Two benchmarks of a suite may really have equal profiles. */
	return g_strconcat(digest, source->place.home, NULL);
}

static void skip_equal_files(GPtrArray *sources, const Reporter *reporter)
{
	g_autoptr(GHashTable) sizes = g_hash_table_new(g_int64_hash, g_int64_equal);
	g_autoptr(GHashTable) shared_sizes = g_hash_table_new(g_int64_hash, g_int64_equal);
	g_autoptr(GHashTable) seen = text_table_new();

	for (guint i = 0; i < sources->len; i++) {
		Source *source = sources->pdata[i];

		if (source->kind == SOURCE_UNREAD && !g_hash_table_add(sizes, &source->size))
			g_hash_table_add(shared_sizes, &source->size);
	}
	for (guint i = 0; i < sources->len; i++) {
		Source *source = sources->pdata[i];
		bool candidate = source->kind == SOURCE_UNREAD && source->regular &&
				 g_hash_table_contains(shared_sizes, &source->size);
		g_autofree char *key = candidate ? content_key(source) : NULL;
		const Source *first = key ? g_hash_table_lookup(seen, key) : NULL;

		if (first)
			source_skip(source, reporter, "it has the same bytes as %s", first->path);
		else if (key)
			g_hash_table_insert(seen, g_steal_pointer(&key), source);
	}
}

GPtrArray *listing_make(const char *const *paths, const Reporter *reporter, GError **error)
{
	g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);

	for (guint operand = 0; paths[operand]; operand++) {
		guint first = sources->len;

		if (!add_operand(sources, paths[operand], reporter, error))
			return NULL;
		for (guint i = first; i < sources->len; i++)
			((Source *)sources->pdata[i])->operand = operand;
	}
	skip_by_names(sources, reporter);
	skip_equal_files(sources, reporter);
	return g_steal_pointer(&sources);
}
