#include "core/base/file.h"
#include "site/publish/targets.h"

void published_clear(Published *published)
{
	file_changes_free(published->changes);
	*published = (Published){ 0 };
}

bool publish(const Store *from, const Target *target, Published *published, GError **error)
{
	switch (target->kind) {
	case TARGET_BRANCH:
		return branch_publish(from, target, published, error);
	case TARGET_RSYNC:
	case TARGET_SSH:
		return host_publish(from, target, published, error);
	case TARGET_TARBALL:
		return tarball_publish(from, target, published, error);
	case TARGET_DIRECTORY:
		break;
	}
	return directory_publish(from, target, published, error);
}

static bool download(const Target *target, const char *directory, const Reporter *reporter,
		     GError **error)
{
	switch (target->kind) {
	case TARGET_BRANCH:
		return branch_download_data(target, directory, error);
	case TARGET_RSYNC:
	case TARGET_SSH:
		return host_download_data(target, directory, reporter, error);
	case TARGET_TARBALL:
		return tarball_download(target, directory, error);
	case TARGET_DIRECTORY:
		break;
	}
	return true;
}

static Store *open_source(const char *directory, const Reporter *reporter, GError **error)
{
	g_autoptr(GPtrArray) files = site_files_list(directory, SITE_DATA, error);
	g_autoptr(Store) store = files ? store_open(directory, reporter, error) : NULL;

	if (!store || store_exists(store))
		return g_steal_pointer(&store);
	error_set(error, ERROR_FAILED,
		  "%s holds no flamedex site; check the path, or publish to it first", directory);
	return NULL;
}

bool pull(const Store *into, const Target *target, Published *published, GError **error)
{
	g_autoptr(ScratchDirectory) scratch = scratch_directory_new(error);

	if (!scratch || !download(target, scratch, store_reporter(into), error))
		return false;

	g_autoptr(Store) from =
		open_source(target->kind == TARGET_DIRECTORY ? target->place : scratch,
			    store_reporter(into), error);
	Target local = { .kind = TARGET_DIRECTORY,
			 .place = store_site(into),
			 .checkout = target->checkout,
			 .dry_run = target->dry_run };

	return (from && directory_publish(from, &local, published, error)) ||
	       mirror_rename_in_error(scratch, target->place, error);
}
