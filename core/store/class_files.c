#include "core/store/class_files.h"

#include "core/model/outcome.h"
#include "core/model/transform.h"

/* "shop/Cart" for "shop.Cart$Item.total" or "shop/Cart.total"; NULL if no file is lacking. */
static char *outer_class_of(const Frame *frame)
{
	Span owner, inner;

	if (frame->file.length ||
	    (frame->kind != FRAME_INTERPRETED && frame->kind != FRAME_JIT &&
	     frame->kind != FRAME_INLINED) ||
	    !span_split_last(frame->name, '.', &owner, &inner))
		return NULL;
	span_split_first(owner, '$', &owner, &inner);
	return g_strdelimit(span_dup(owner), ".", '/');
}

/* The whole package must be in the path, or a library's class could take a file of ours. */
static const char *find_file(const TrackedFiles *files, Span stem, const char *extension)
{
	g_autofree char *wanted = g_strdup_printf("%.*s.%s", SPAN_FORMAT(stem), extension);
	const char *path = tracked_files_find(files, span_of(wanted));

	return path && g_str_has_suffix(path, wanted) ? path : NULL;
}

static bool place_frame(Frame *frame, void *files)
{
	static const char *const extensions[] = { "java", "kt", "scala", "groovy" };
	g_autofree char *outer = outer_class_of(frame);
	Span stem = span_of(outer);
	const char *path = NULL;

	for (size_t i = 0; outer && !path && i < G_N_ELEMENTS(extensions); i++)
		path = find_file(files, stem, extensions[i]);
	/* Kotlin puts the functions of Cart.kt that have no class into CartKt. */
	if (!path && span_take_suffix(&stem, "Kt"))
		path = find_file(files, stem, "kt");
	if (path)
		frame->file = span_of(path);
	return true;
}

static bool lacks_class_files(const Profile *profile)
{
	for (FrameId id = 0; id < profile_frame_count(profile); id++) {
		g_autofree char *outer = outer_class_of(profile_frame(profile, id));

		if (outer)
			return true;
	}
	return false;
}

void class_files_place(const TrackedFiles *files, Profile *profile)
{
	/* No frame is added, and merged stacks add up to the same total. */
	if (lacks_class_files(profile))
		profile_map_frames(profile, place_frame, (void *)files, NULL);
}

static void add_lacking(GPtrArray *lacking, const GPtrArray *named)
{
	for (guint i = 0; i < named->len; i++) {
		Profile *profile = ((NamedProfile *)named->pdata[i])->profile;

		if (lacks_class_files(profile))
			g_ptr_array_add(lacking, profile);
	}
}

void class_files_place_all(const char *top, const char *revision, const GPtrArray *outcomes)
{
	g_autoptr(GPtrArray) lacking = g_ptr_array_new();

	for (guint i = 0; top && i < outcomes->len; i++) {
		const Outcome *outcome = outcomes->pdata[i];

		add_lacking(lacking, outcome->profiles);
		for (guint j = 0; j < outcome->pairs->len; j++)
			add_lacking(lacking, ((PairedRun *)outcome->pairs->pdata[j])->profiles);
	}

	g_autoptr(TrackedFiles) files = lacking->len ? tracked_files_read(top, revision) : NULL;
	for (guint i = 0; files && i < lacking->len; i++)
		class_files_place(files, lacking->pdata[i]);
}
