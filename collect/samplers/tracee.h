/* Looking at one thread that is traced by the calling thread (ptrace(2)). */
#pragma once

#include "core/base/span.h"
#include "fold/native/arch.h"

/* The scheduler's account of a thread. It lags while the thread runs, and is exact otherwise. */
typedef struct {
	uint64_t run_ns;
	uint64_t turn_count; /* how often it was given a CPU */
} SchedulerAccount;

/* False if the thread is gone, or the kernel keeps no such account. */
bool tracee_read_schedule(pid_t tid, SchedulerAccount *schedule);

/* Whether a stopped thread is on its way out of a system call. */
bool tracee_is_in_call(pid_t tid);

/* Whether the thread is blocked at the instruction and stack depth that `registers` hold. */
bool tracee_waits_at(pid_t tid, const Registers *registers);

/* Copies `length` bytes of its memory, or those before a gap, and returns how many. */
size_t tracee_read_memory(pid_t tid, uint64_t address, void *buffer, size_t length);

/*
 * Most system calls restart by themselves after PTRACE_INTERRUPT, but a few, such as epoll_wait,
 * fail with EINTR (signal(7)). This makes those of a stopped thread restart too, on x86-64.
 */
void tracee_restart_call(pid_t tid);
