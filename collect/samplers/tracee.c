#include "collect/samplers/tracee.h"

#include <errno.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>

#include "collect/procfs.h"

bool tracee_read_schedule(pid_t tid, SchedulerAccount *schedule)
{
	char buffer[96];
	Span rest = procfs_read_task(tid, "schedstat", buffer, sizeof(buffer)), run, turns;

	/* With accounting off the file is all zeros, though the thread must have had a turn. */
	return span_next_word(&rest, &run) && span_to_u64(run, &schedule->run_ns) &&
	       span_last_word(&rest, &turns) && span_to_u64(turns, &schedule->turn_count) &&
	       schedule->turn_count > 0;
}

bool tracee_is_in_call(pid_t tid)
{
	char first;

	/* The file starts with the call's number, or with -1. */
	return span_is_digits(procfs_read_task(tid, "syscall", &first, 1));
}

bool tracee_waits_at(pid_t tid, const Registers *registers)
{
	char buffer[256];
	Span rest = procfs_read_task(tid, "syscall", buffer, sizeof(buffer)), word;
	uint64_t pc, stack_pointer;

	return span_last_word(&rest, &word) && span_hex_to_u64(word, &pc) &&
	       span_last_word(&rest, &word) && span_hex_to_u64(word, &stack_pointer) &&
	       pc == registers->pc && stack_pointer == arch_stack_pointer(registers);
}

size_t tracee_read_memory(pid_t tid, uint64_t address, void *buffer, size_t length)
{
	/* Linux copies page by page, and stops at the first that it cannot read. */
	ssize_t copied =
		process_vm_readv(tid, &(struct iovec){ buffer, length }, 1,
				 &(struct iovec){ (void *)(uintptr_t)address, length }, 1, 0);

	return (size_t)MAX(copied, 0);
}

#ifdef __x86_64__

/* The kernel's own code for "restart, unless a signal handler runs", which EINTR then replaces. */
#define ERESTARTNOHAND 514
#define CODE_SEGMENT_64_BIT 0x33

void tracee_restart_call(pid_t tid)
{
	struct user_regs_struct registers;

	/* These two have taken effect even when they fail, and must not be repeated. */
	if (ptrace(PTRACE_GETREGS, tid, NULL, &registers) != 0 ||
	    registers.cs != CODE_SEGMENT_64_BIT || (int64_t)registers.rax != -EINTR ||
	    (int64_t)registers.orig_rax < 0 || registers.orig_rax == SYS_close ||
	    registers.orig_rax == SYS_connect)
		return;
	registers.rax = (uint64_t)-ERESTARTNOHAND;
	ptrace(PTRACE_SETREGS, tid, NULL, &registers);
}

#else

void tracee_restart_call(G_GNUC_UNUSED pid_t tid)
{
}

#endif
