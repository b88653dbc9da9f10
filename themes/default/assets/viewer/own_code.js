/*
 * Tells a project's own code from that of libraries, runtimes and the kernel, as `fold
 * --only-my-code` does. core/model/own_code.c explains the rule, and a test holds this file to it.
 */
/* exported ownFrames, keepOwnCode */
"use strict";

/** @typedef {{name: string, module: string, file: string, kind: string}} FrameFacts */

const OTHER_CODE = "[other code]";

/** The lists of own_code.c, in its order. */
const FOREIGN = {
	installedStarts: ["/usr/include/", "/usr/lib", "/usr/bin/", "/usr/share/",
		"/usr/local/include/", "/usr/local/lib", "/usr/local/go/", "/lib/", "/lib64/", "/bin/",
		"/nix/store/", "/rustc/", "/rust/deps/", "/System/", "/Library/", "/opt/homebrew/"],
	installedDirectories: ["site-packages/", "dist-packages/", "lib/python2", "lib/python3",
		"node_modules/", "lib/ruby/", "pkg/mod/", ".cargo/", ".rustup/", ".conan2/",
		"vcpkg_installed/", "include/c++/", "lib/jvm/", "vendor/", "third_party/", "third-party/",
		"_deps/"],
	moduleStarts: ["libc.so", "libc-2", "libm.so", "libpthread", "ld-linux", "ld-musl",
		"libstdc++", "libc++", "libgcc_s", "libjvm", "libjava.", "libpython", "libnode",
		"libsystem_", "libdyld", "libobjc", "vgpreload_", "[vdso]", "[kernel"],
	modules: ["node", "java", "dyld"],
	javaModules: ["java.", "jdk."],
	python: ["argparse", "asyncio", "collections", "concurrent", "contextlib", "copy",
		"dataclasses", "enum", "functools", "importlib", "inspect", "json", "logging",
		"multiprocessing", "pathlib", "pickle", "random", "re", "runpy", "selectors", "socket",
		"subprocess", "threading", "timeit", "typing", "unittest", "urllib"],
	fileStarts: ["<", "./<", "node:", "chrome-extension:", "_testmain.go", "_cgo_", "library/std/",
		"library/core/", "library/alloc/"],
	go: ["archive", "bufio", "bytes", "cmp", "compress", "container", "context", "crypto",
		"database", "encoding", "errors", "fmt", "go", "hash", "html", "image", "internal", "io",
		"iter", "log", "maps", "math", "mime", "net", "os", "path", "reflect", "regexp",
		"runtime", "slices", "sort", "strconv", "strings", "sync", "syscall", "testing", "text",
		"time", "unicode", "vendor"],
	goWithoutFile: ["runtime.", "testing.", "syscall.", "internal/"],
	java: ["java.", "javax.", "jdk.", "sun.", "com.sun.", "kotlin.", "kotlinx.", "scala.",
		"org.openjdk.jmh.", "org.junit."],
	nameStarts: ["std::", "core::", "alloc::", "hashbrown::", "operator new",
		"operator delete", "_dl_", "_IO_", "_int_", "_Py", "pthread_", "v8::", "node::",
		"Builtins_", "Builtin:", "BytecodeHandler:", "built-in ", "method '", "[", "0x", "???"],
	names: ["_start", "(below main)", "(root)", "(program)", "(idle)", "(garbage collector)",
		"Interpreter", "call_stub"],
	c: ["malloc", "calloc", "realloc", "free", "cfree", "memcpy", "memmove", "memset",
		"memcmp", "memchr", "strlen", "strcmp", "strchr", "qsort", "qsort_r", "msort_with_tmp",
		"printf", "snprintf", "start_thread", "clone", "clone3", "fwrite", "fread", "fflush",
		"fprintf", "sprintf", "vfprintf", "sscanf", "strtod", "strstr", "strncmp", "strcpy",
		"strdup", "bsearch", "usleep", "nanosleep", "clock_nanosleep", "futex_wait",
		"epoll_wait", "mmap", "munmap"],
};

/** @type {WeakMap<Profile, boolean[]>} */
const knownOwnFrames = new WeakMap();

/** @param {string} text @param {string[]} starts */
function startsWithAny(text, starts) {
	return starts.some((start) => text.startsWith(start));
}

/** @param {string} path */
function isInstalled(path) {
	return (
		startsWithAny(path, FOREIGN.installedStarts) ||
		FOREIGN.installedDirectories.some((run) => `/${path}`.includes(`/${run}`))
	);
}

/** @param {string} module */
function isForeignModule(module) {
	const last = lastParts(module, 1);
	return (
		isInstalled(module) ||
		startsWithAny(last, FOREIGN.moduleStarts) ||
		FOREIGN.modules.includes(last) ||
		startsWithAny(module, FOREIGN.javaModules)
	);
}

/** @param {string} file */
function isForeignFile(file) {
	return (
		isInstalled(file) ||
		(file.endsWith(".py") && FOREIGN.python.includes(file.slice(0, -3).split("/")[0])) ||
		/@v\d[^@]*$/.test(file) ||
		startsWithAny(file, FOREIGN.fileStarts)
	);
}

/** @param {FrameFacts} frame */
function isGoLibrary({ name, module, file, kind }) {
	if (!FOREIGN.go.includes(/^[^./]*(?=[./])/.exec(name)?.[0] ?? "")) return false;
	if (file) return /\.(go|s)$/.test(file);
	if (module) return kind !== "JIT" && kind !== "interpreted";
	return startsWithAny(name, FOREIGN.goWithoutFile);
}

/** @param {string} whole */
function isForeignName(whole) {
	const name = whole.replace(/^(void )?<?/, "");
	return (
		(name.startsWith("__") && !name.endsWith("__") && !name.includes("__ (")) ||
		startsWithAny(name, FOREIGN.nameStarts) ||
		FOREIGN.names.includes(name) ||
		name.endsWith("@plt") ||
		startsWithAny(name.replaceAll("/", "."), FOREIGN.java) ||
		name.includes("jmh_generated")
	);
}

/** @param {FrameFacts} frame */
function judgeFrame(frame) {
	const { name, module, file, kind } = frame;
	if (kind === "kernel" || kind === "thread") return "foreign";
	if (isForeignModule(module) || isForeignFile(file) || isGoLibrary(frame)) return "foreign";
	if (!file.includes("/") && isForeignName(name)) return "foreign";
	if (file) return "own";
	return !module && FOREIGN.c.includes(name) ? "foreign" : "unplaced";
}

/** By frame. @param {Profile} profile */
function ownFrames(profile) {
	const known = knownOwnFrames.get(profile);
	if (known) return known;

	const { strings, frames } = profile;
	const verdicts = frames.name.map((name, frame) =>
		judgeFrame({
			name: strings[name],
			module: strings[frames.module[frame]],
			file: strings[frames.function_file?.[frame] || frames.file[frame]],
			kind: FRAME_KINDS[frames.kind[frame]],
		}),
	);
	// Where a program's own code has files, what lacks one was linked in.
	const described = new Set(frames.module.filter((_, frame) => verdicts[frame] === "own"));
	const own = verdicts.map((verdict, frame) =>
		verdict === "unplaced" ? !described.has(frames.module[frame]) : verdict === "own",
	);
	knownOwnFrames.set(profile, own);
	return own;
}

/** Other frames fold into the project's nearest. @param {Stacks} from @returns {Stacks} */
function keepOwnCode(from) {
	const own = from.profiles.map(ownFrames);
	const other = from.routines.length;
	const into = {
		...from,
		...newNodes(from.end[0]),
		routines: [...from.routines, { name: OTHER_CODE, module: "", file: "", line: 0, kind: "" }],
		routineIds: new Map(from.routineIds).set(OTHER_CODE, other),
	};
	const place = new Int32Array(from.end[0]);
	const isCalled = new Uint8Array(from.end[0]);
	let count = 1;

	for (let node = 1; node < from.end[0]; node++) {
		const isOwn = own[from.isBefore[node]][from.frame[node]];
		place[node] = place[from.parent[node]];
		isCalled[node] = isCalled[from.parent[node]] || Number(isOwn);
		if (isOwn || from.routines[from.routine[node]].kind === "thread") {
			place[node] = copyNode(from, node, into, count++, place[node]);
		} else if (!isCalled[node]) {
			if (from.self[node] === 0) continue;
			into.routine[copyNode(from, node, into, count, place[node])] = other;
			into.frame[count] = NO_FRAME;
			into.self[count++] = from.self[node];
			continue;
		}
		into.self[place[node]] += from.self[node];
	}
	sumStacks(into, count);
	return into;
}
