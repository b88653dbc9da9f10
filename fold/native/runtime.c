#include "fold/native/runtime.h"

#include "core/base/text.h"
#include "fold/native/elf_symbols.h"
#include "fold/native/inspector.h"

/*
 * Nothing that V8 writes says what it has inlined, so a program's hot functions would vanish into
 * their caller. This leaves it only what it counts as small itself. NODE_OPTIONS refuses the flags.
 */
#define V8_PRELOAD                                                          \
	"if (!process.execArgv.some((flag) => flag.includes('inlin'))) {\n" \
	"  const { setFlagsFromString: set } = require('v8');\n"            \
	"  set('--max-inlined-bytecode-size=27');\n"                        \
	"  if (parseInt(process.versions.v8) >= 12)\n"                      \
	"    set('--max-maglev-inlined-bytecode-size=27');\n"               \
	"}\n"

const Runtime runtimes[] = {
	{
		.name = "Python",
		.symbol = "PyEval_EvalCode",
		.inspector = &cpython_inspector,
		.has_trampolines = true,
		.advice = "use 'flamedex record' on CPython 3.10 to 3.14, or --collector py-spy",
	},
	{
		/* RUNTIME_V8 */
		.name = "JavaScript",
		.symbol = "_ZN2v87Isolate10GetCurrentEv",
		.setting = { .variable = "NODE_OPTIONS",
			     .value = "--perf-basic-prof --interpreted-frames-native-stack",
			     .is_list = true,
			     .unless = TEXT_LIST("--jitless"),
			     .file_flag = "--perf-basic-prof",
			     .preload = V8_PRELOAD },
		.interpreter_symbols =
			TEXT_LIST("Builtins_*Handler", "Builtins_JS*Entry*", "Builtins_CEntry_*",
				  "Builtins_BaselineOutOfLinePrologue*"),
		.has_frameless_builtins = true,
		.advice = "run node with --perf-basic-prof --interpreted-frames-native-stack, or "
			  "import the file that 'node --cpu-prof' writes",
	},
	{
		.name = "Java",
		.symbol = "gHotSpotVMStructs",
		/* Without the last flag, code is described at its safepoints alone. */
		.setting = { .variable = "JAVA_TOOL_OPTIONS",
			     .value = "-XX:+PreserveFramePointer -XX:+UnlockDiagnosticVMOptions "
				      "-XX:+DebugNonSafepoints",
			     .is_list = true },
		.inspector = &hotspot_inspector,
		.advice = "use 'flamedex record', or --collector jfr or async-profiler",
	},
	{
		.name = "Ruby",
		.symbol = "ruby_init",
		.setting = { .variable = "RUBYOPT",
			     .value = "--yjit-perf",
			     .is_list = true,
			     .only_with = "--yjit",
			     .file_flag = "--yjit-perf",
			     .probe = TEXT_LIST("ruby", "--disable-gems", "-e", "") },
		.advice = "run Ruby 3.3 or later with --yjit, or import the file that 'rbspy "
			  "record --format speedscope' writes",
	},
	{
		.name = ".NET",
		.symbol = "coreclr_initialize",
		.setting = { .variable = "DOTNET_PerfMapEnabled",
			     .value = "1",
			     .file_flag = "DOTNET_PerfMapEnabled=" },
		.advice = "set DOTNET_PerfMapEnabled=1, or import the file that 'dotnet-trace "
			  "collect --format speedscope' writes",
	},
	{
		.name = "Erlang",
		.symbol = "enif_make_atom",
		.setting = { .variable = "ERL_FLAGS",
			     .value = "+JPperf true",
			     .is_list = true,
			     .unless = TEXT_LIST("+JPperf", "-emu_flavor"),
			     .file_flag = "+JPperf",
			     .probe = TEXT_LIST("erl", "-version") },
		.advice = "start OTP 24 or later with +JPperf true, or import the folded stacks "
			  "that eflambe writes",
	},
	{
		.name = "Perl",
		.symbol = "perl_run",
		.advice = "import the callgrind file that Devel::NYTProf's nytprofcg writes",
	},
	{
		.name = "PHP",
		.symbol = "zend_execute",
		.advice = "import the callgrind file that Xdebug writes",
	},
	{ 0 },
};

const Runtime *runtime_in(const ElfFile *file)
{
	const char *symbols[G_N_ELEMENTS(runtimes)];
	uint64_t addresses[G_N_ELEMENTS(runtimes)];

	for (size_t i = 0; i < G_N_ELEMENTS(runtimes); i++)
		symbols[i] = runtimes[i].symbol;
	elf_exports_find(file, symbols, addresses);
	for (size_t i = 0; symbols[i]; i++)
		if (addresses[i])
			return &runtimes[i];
	return NULL;
}

bool runtime_is_interpreter_symbol(const Runtime *runtime, const char *symbol)
{
	const char *const *pattern = runtime ? runtime->interpreter_symbols : NULL;

	/* Debian strips node, and a frame without a name would only hide the function below it. */
	if (pattern && !symbol)
		return true;
	for (; pattern && *pattern; pattern++)
		if (g_pattern_match_simple(*pattern, symbol))
			return true;
	return false;
}
