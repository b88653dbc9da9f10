#include "render/module.h"

#include <dlfcn.h>

#include "config.h"
#include "core/base/error.h"
#include "core/base/text.h"

#define MODULE_FILE "flamedex-draw.so"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/*
 * fontconfig keeps its configuration for good, behind offsets that LeakSanitizer cannot follow.
 * The sanitizer looks for this function as the program starts, so it cannot be in the module.
 */
const char *__lsan_default_suppressions(void)
{
	return "leak:libfontconfig.so\n";
}

const char *__lsan_default_options(void)
{
	return "print_suppressions=0";
}
#endif

/* A build tree, then an installation that may have been moved, then the one configured. */
static GPtrArray *list_directories(void)
{
	GPtrArray *directories = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);

	if (program) {
		char *beside = g_path_get_dirname(program);

		g_ptr_array_add(directories, beside);
		g_ptr_array_add(directories, g_canonicalize_filename("../lib/" PACKAGE, beside));
	}
	if (!text_is_among(PKGLIBDIR, directories))
		g_ptr_array_add(directories, g_strdup(PKGLIBDIR));
	return directories;
}

static const DrawModule *open_module(const char *path, GError **error)
{
	/* It is never closed: librsvg registers GObject types, which cannot be unloaded. */
	void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
	const DrawModule *module = library ? dlsym(library, "flamedex_draw_module") : NULL;

	if (!module) {
		error_set(error, ERROR_FAILED,
			  "cannot load the drawing module: %s; check that cairo and librsvg are "
			  "installed (Debian packages libcairo2 and librsvg2-2)",
			  dlerror());
		return NULL;
	}
	if (!g_str_equal(module->version, PACKAGE_VERSION)) {
		error_set(error, ERROR_FAILED,
			  "%s belongs to version %s, and this is " PACKAGE_STRING
			  "; run 'make install' again",
			  path, module->version);
		return NULL;
	}
	return module;
}

const DrawModule *module_load(GError **error)
{
	g_autoptr(GPtrArray) directories = list_directories();

	for (guint i = 0; i < directories->len; i++) {
		g_autofree char *path = g_build_filename(directories->pdata[i], MODULE_FILE, NULL);

		if (g_file_test(path, G_FILE_TEST_EXISTS))
			return open_module(path, error);
	}

	g_autofree char *list = text_join(directories, ", ");
	error_set(error, ERROR_FAILED,
		  "drawing an image needs " MODULE_FILE ", which is in none of %s; run 'make "
		  "install', or write the interactive SVG, which does without it",
		  list);
	return NULL;
}
