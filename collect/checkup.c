#include "collect/checkup.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "collect/deadline.h"
#include "collect/drivers/driver.h"
#include "collect/procfs.h"
#include "collect/sampler.h"
#include "collect/samplers/access.h"
#include "core/base/median.h"
#include "core/base/text.h"

#define NOISE_ROUNDS 40
#define NOISE_STEPS 5000000
/* Changes smaller than this are what a noisy metric lets pass in any case. */
#define QUIET_SPREAD 0.03

static void clear_finding(void *data)
{
	Finding *finding = data;

	g_free(finding->subject);
	g_free(finding->text);
}

GArray *findings_new(void)
{
	GArray *findings = g_array_new(false, false, sizeof(Finding));

	g_array_set_clear_func(findings, clear_finding);
	return findings;
}

void findings_add(GArray *findings, Health health, const char *subject, const char *format, ...)
{
	va_list rest;

	va_start(rest, format);

	Finding finding = { health, g_strdup(subject), g_strdup_vprintf(format, rest) };
	va_end(rest);
	g_array_append_val(findings, finding);
}

/* Without the right to see them, every address in the list is zero. */
static bool sees_kernel_symbols(void)
{
	char buffer[4096];
	Span rest = procfs_read("/proc/kallsyms", buffer, sizeof(buffer)), line, word;
	uint64_t address;

	while (span_next_line(&rest, &line))
		if (span_next_word(&line, &word) && span_hex_to_u64(word, &address) && address)
			return true;
	return false;
}

static void check_kernel(GArray *findings)
{
	if (!access_check_perf_events(true, NULL))
		findings_add(findings, HEALTH_LIMITED, "kernel",
			     "time in the kernel is not sampled; record with sudo, or allow it: "
			     "sudo sysctl kernel.perf_event_paranoid=1");
	else if (!sees_kernel_symbols())
		findings_add(findings, HEALTH_LIMITED, "kernel",
			     "its frames have no names; to show them: sudo sysctl "
			     "kernel.kptr_restrict=0");
	else
		findings_add(findings, HEALTH_GOOD, "kernel", "its frames are sampled and named");
}

static void check_perf_events(GArray *findings)
{
	g_autoptr(GError) refusal = NULL;
	int64_t most_hz;

	if (!access_check_perf_events(false, &refusal)) {
		findings_add(findings, HEALTH_MISSING, "perf events", "%s", refusal->message);
		return;
	}
	if (procfs_read_integer("/proc/sys/kernel/perf_event_max_sample_rate", &most_hz) &&
	    most_hz < SAMPLER_CPU_HZ)
		findings_add(findings, HEALTH_LIMITED, "perf events",
			     "only %" PRId64 " samples a second are allowed; to raise that: sudo "
			     "sysctl kernel.perf_event_max_sample_rate=10000",
			     most_hz);
	else
		findings_add(findings, HEALTH_GOOD, "perf events", "record can sample CPU time");
	check_kernel(findings);
}

/* The command is seized while it is held, and is never let go. */
static bool try_ptrace(GError **error)
{
	static const char *const arguments[] = { "true", NULL };
	g_autoptr(Launch) launch = launch_new(&(Workload){ .arguments = arguments }, error);
	g_autoptr(Sampler) sampler = sampler_new(&(SamplerOptions){ .ptrace = true }, NULL);

	return launch && sampler_start(sampler, launch_pid(launch), true, error);
}

static void check_ptrace(GArray *findings)
{
	g_autoptr(GError) refusal = NULL;

	if (!try_ptrace(&refusal))
		findings_add(findings, HEALTH_MISSING, "ptrace", "%s", refusal->message);
	else if (access_ptrace_scope() > 0 && geteuid() != 0)
		findings_add(
			findings, HEALTH_LIMITED, "ptrace",
			"it works on commands, but not with --pid; use sudo, or allow it: sudo "
			"sysctl kernel.yama.ptrace_scope=0");
	else
		findings_add(findings, HEALTH_GOOD, "ptrace",
			     "record can sample wall time, and do without perf events");
}

void checkup_sampling(GArray *findings)
{
	check_perf_events(findings);
	check_ptrace(findings);
}

void checkup_profilers(GArray *findings)
{
	for (const Driver *const *each = drivers; *each; each++) {
		const Driver *driver = *each;
		g_autofree char *path = driver_locate(driver, NULL, NULL);

		if (path)
			findings_add(findings, HEALTH_GOOD, driver->name, "%s (%s)",
				     driver->purpose, path);
		else
			findings_add(findings, HEALTH_MISSING, driver->name, "for %s: %s",
				     driver->purpose, driver->install);
	}
}

static double time_fixed_work(void)
{
	volatile uint64_t state = 1;
	int64_t start_ns = monotonic_now_ns();

	for (int step = 0; step < NOISE_STEPS; step++)
		state = state * 31 + 7;
	return (double)(monotonic_now_ns() - start_ns);
}

static void check_spread(GArray *findings)
{
	double times[NOISE_ROUNDS];
	size_t tenth = NOISE_ROUNDS / 10;

	for (size_t i = 0; i < NOISE_ROUNDS; i++)
		times[i] = time_fixed_work();
	qsort(times, NOISE_ROUNDS, sizeof(*times), compare_doubles);

	double spread = (times[NOISE_ROUNDS - 1 - tenth] - times[tenth]) / times[NOISE_ROUNDS / 2];
	findings_add(findings, spread <= QUIET_SPREAD ? HEALTH_GOOD : HEALTH_LIMITED, "timings",
		     "equal work varies by %.1f%%%s", spread * 100,
		     spread <= QUIET_SPREAD ? ""
					    : "; use many --runs, or count instructions with "
					      "--collector callgrind");
}

static void check_load(GArray *findings)
{
	guint cpu_count = g_get_num_processors();
	double load;

	if (getloadavg(&load, 1) != 1)
		return;

	bool busy = load > cpu_count / 2.0;
	findings_add(findings, busy ? HEALTH_LIMITED : HEALTH_GOOD, "load", "%.1f on %u CPU%s%s",
		     load, cpu_count, text_plural(cpu_count),
		     busy ? "; pause other work while measuring" : "");
}

/* Virtual machines have no governor to read. */
static void check_governor(GArray *findings)
{
	char buffer[64];
	Span governor = span_trim(procfs_read(
		"/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", buffer, sizeof(buffer)));

	if (span_is(governor, "performance"))
		findings_add(findings, HEALTH_GOOD, "clock speed", "the governor is performance");
	else if (governor.length)
		findings_add(findings, HEALTH_LIMITED, "clock speed",
			     "the %.*s governor varies it; to steady it: sudo cpupower "
			     "frequency-set -g performance",
			     SPAN_FORMAT(governor));
}

void checkup_noise(GArray *findings)
{
	check_spread(findings);
	check_load(findings);
	check_governor(findings);
}
