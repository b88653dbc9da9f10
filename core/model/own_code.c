#include "core/model/own_code.h"

typedef enum {
	FOREIGN,
	UNPLACED, /* it has no file, and nothing else speaks against it */
	OUTSIDE,  /* its path is not one from the repository's top */
	INSIDE,
} Verdict;

#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Whether one of the directories of `path` starts one of `runs`, such as "pkg/mod/". */
static bool passes_through(Span path, const char *const *runs)
{
	for (Span part; path.length; span_next_field(&path, '/', &part))
		if (span_starts_with_any(path, runs))
			return true;
	return false;
}

/* Where package managers and toolchains put other people's code. */
static bool is_installed(Span path)
{
	return span_starts_with_any(
		       path, LIST("/usr/include/", "/usr/lib", "/usr/bin/", "/usr/share/",
				  "/usr/local/include/", "/usr/local/lib", "/usr/local/go/",
				  "/lib/", "/lib64/", "/bin/", "/nix/store/", "/rustc/",
				  "/rust/deps/", "/System/", "/Library/", "/opt/homebrew/")) ||
	       passes_through(path,
			      LIST("site-packages/", "dist-packages/", "lib/python2", "lib/python3",
				   "node_modules/", "lib/ruby/", "pkg/mod/", ".cargo/", ".rustup/",
				   ".conan2/", "vcpkg_installed/", "include/c++/", "lib/jvm/",
				   "vendor/", "third_party/", "third-party/", "_deps/"));
}

static bool is_foreign_module(Span module)
{
	return is_installed(module) ||
	       span_starts_with_any(span_basename(module),
				    LIST("libc.so", "libc-2", "libm.so", "libpthread", "ld-linux",
					 "ld-musl", "libstdc++", "libc++", "libgcc_s", "libjvm",
					 "libjava.", "libpython", "libnode", "libsystem_",
					 "libdyld", "libobjc", "vgpreload_", "[vdso]",
					 "[kernel")) ||
	       span_is_any(span_basename(module), LIST("node", "java", "dyld")) ||
	       span_starts_with_any(module, LIST("java.", "jdk."));
}

/* py-spy cuts a path down to its package. */
static bool is_python_library(Span file)
{
	Span top = file, rest;

	if (!span_take_suffix(&top, ".py"))
		return false;
	span_split_first(top, '/', &top, &rest);
	return span_is_any(top,
			   LIST("argparse", "asyncio", "collections", "concurrent", "contextlib",
				"copy", "dataclasses", "enum", "functools", "importlib", "inspect",
				"json", "logging", "multiprocessing", "pathlib", "pickle", "random",
				"re", "runpy", "selectors", "socket", "subprocess", "threading",
				"timeit", "typing", "unittest", "urllib"));
}

/* Go's -trimpath leaves a dependency as "example.com/module@v1.2.3/file.go". */
static bool has_module_version(Span file)
{
	Span module, version;

	return span_split_last(file, '@', &module, &version) && span_take_prefix(&version, "v") &&
	       span_take_digits(&version).length;
}

static bool is_foreign_file(Span file)
{
	return is_installed(file) || is_python_library(file) || has_module_version(file) ||
	       span_starts_with_any(
		       file, LIST("<", "./<", "node:", "chrome-extension:", "_testmain.go", "_cgo_",
				  "library/std/", "library/core/", "library/alloc/"));
}

/* A Go function's name starts with its package's path, and a dependency's with a host. */
static bool is_go_library(Span name)
{
	size_t length = strcspn(name.data, "./");

	return length < name.length &&
	       span_is_any(span_first(name, length),
			   LIST("archive", "bufio", "bytes", "cmp", "compress", "container",
				"context", "crypto", "database", "encoding", "errors", "fmt", "go",
				"hash", "html", "image", "internal", "io", "iter", "log", "maps",
				"math", "mime", "net", "os", "path", "reflect", "regexp", "runtime",
				"slices", "sort", "strconv", "strings", "sync", "syscall",
				"testing", "text", "time", "unicode", "vendor"));
}

/* Java's packages start with "io" and "net" too, so without a file a name proves less. */
static bool may_be_go(const Frame *frame, Span file)
{
	if (file.length)
		return span_ends_with(file, ".go") || span_ends_with(file, ".s");
	return frame->module.length
		       ? frame->kind != FRAME_JIT && frame->kind != FRAME_INTERPRETED
		       : span_starts_with_any(frame->name, LIST("runtime.", "testing.", "syscall.",
								"internal/"));
}

static bool is_java_library(Span name)
{
	g_autofree char *dotted = g_strdelimit(span_dup(span_first(name, 32)), "/", '.');

	return span_starts_with_any(span_of(dotted),
				    LIST("java.", "javax.", "jdk.", "sun.", "com.sun.", "kotlin.",
					 "kotlinx.", "scala.", "org.openjdk.jmh.", "org.junit.")) ||
	       span_find(name, "jmh_generated");
}

/* Reserved names, standard namespaces, and what profilers call code that they cannot name. */
static bool is_foreign_name(Span name)
{
	span_take_prefix(&name, "void ");
	span_take_prefix(&name, "<");
	return (span_starts_with(name, "__") && !span_ends_with(name, "__") &&
		!span_find(name, "__ (")) ||
	       span_starts_with_any(
		       name, LIST("std::", "core::", "alloc::", "hashbrown::", "operator new",
				  "operator delete", "_dl_", "_IO_", "_int_", "_Py", "pthread_",
				  "v8::", "node::", "Builtins_", "Builtin:", "BytecodeHandler:",
				  "built-in ", "method '", "[", "0x", "???")) ||
	       span_is_any(name, LIST("_start", "(below main)", "(root)", "(program)", "(idle)",
				      "(garbage collector)", "Interpreter", "call_stub")) ||
	       span_ends_with(name, "@plt") || is_java_library(name);
}

/* For stacks that are nothing but names. */
static bool is_c_library(Span name)
{
	return span_is_any(name,
			   LIST("malloc", "calloc", "realloc", "free", "cfree", "memcpy", "memmove",
				"memset", "memcmp", "memchr", "strlen", "strcmp", "strchr", "qsort",
				"qsort_r", "msort_with_tmp", "printf", "snprintf", "start_thread",
				"clone", "clone3", "fwrite", "fread", "fflush", "fprintf",
				"sprintf", "vfprintf", "sscanf", "strtod", "strstr", "strncmp",
				"strcpy", "strdup", "bsearch", "usleep", "nanosleep",
				"clock_nanosleep", "futex_wait", "epoll_wait", "mmap", "munmap"));
}

static Verdict judge(const Frame *frame)
{
	Span file = frame_function_file(frame);

	if (frame->kind == FRAME_KERNEL || frame->kind == FRAME_THREAD ||
	    is_foreign_module(frame->module) || is_foreign_file(file) ||
	    (may_be_go(frame, file) && is_go_library(frame->name)))
		return FOREIGN;
	/* Some profilers give only a file's last name, which says nothing of whose it is. */
	if (!span_find(file, "/") && is_foreign_name(frame->name))
		return FOREIGN;
	if (file.length == 0)
		return !frame->module.length && is_c_library(frame->name) ? FOREIGN : UNPLACED;
	return span_starts_with_any(file, LIST("/", "~", "[", "../")) || span_find(file, "://")
		       ? OUTSIDE
		       : INSIDE;
}

/* A profile keeps one copy of each text, so its address serves. */
static void *module_key(const Frame *frame)
{
	return frame->module.length ? (char *)frame->module.data : NULL;
}

bool *own_code_frames(const Profile *profile, PathStyle style)
{
	uint32_t count = profile_frame_count(profile);
	g_autofree Verdict *verdicts = g_new(Verdict, (size_t)count + 1);
	bool *own = g_new0(bool, (size_t)count + 1);
	g_autoptr(GHashTable) described = g_hash_table_new(NULL, NULL);
	bool has_inside = false;

	for (FrameId id = 0; id < count; id++) {
		verdicts[id] = judge(profile_frame(profile, id));
		has_inside |= verdicts[id] == INSIDE;
		if (verdicts[id] >= OUTSIDE)
			g_hash_table_add(described, module_key(profile_frame(profile, id)));
	}
	for (FrameId id = 0; id < count; id++) {
		const Frame *frame = profile_frame(profile, id);
		bool strict = style == PATHS_FROM_REPOSITORY && has_inside;

		/* Where a program's own code has files, what lacks one was linked in. */
		if (verdicts[id] == UNPLACED)
			own[id] = !g_hash_table_contains(described, module_key(frame)) &&
				  !(strict && span_starts_with_any(frame->module, LIST("/", "~")));
		else
			own[id] = verdicts[id] == INSIDE || (verdicts[id] == OUTSIDE && !strict);
	}
	return own;
}
