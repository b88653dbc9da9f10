#include "core/base/interrupt.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>

/* Every thread reads it. */
static _Atomic int arrived;
static int wake_fd = -1;

static void note_signal(int number)
{
	int saved = errno;

	arrived = number;
	eventfd_write(wake_fd, 1);
	errno = saved;
}

void interrupt_catch(void)
{
	static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
	struct sigaction action = { .sa_handler = note_signal, .sa_flags = SA_RESTART }, before;

	if (wake_fd >= 0)
		return;
	wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
		if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
			sigaction(numbers[i], &action, NULL);
}

int interrupt_signal(void)
{
	return arrived;
}

int interrupt_fd(void)
{
	return wake_fd;
}

bool interrupt_check(GError **error)
{
	return !arrived || error_set(error, ERROR_INTERRUPTED, "interrupted");
}

bool interrupt_sleep(int duration_ms, GError **error)
{
	poll(&(struct pollfd){ .fd = wake_fd, .events = POLLIN }, 1, duration_ms);
	return interrupt_check(error);
}

void interrupt_forget(void)
{
	eventfd_t count;

	arrived = 0;
	eventfd_read(wake_fd, &count);
}
