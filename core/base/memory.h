/*
 * Huge pages, which spare the page faults that are a quarter of the time to draw a large profile.
 */
#pragma once

#include <stddef.h>

/* As g_realloc_n(), for an array that is filled from its start. A large one asks for huge pages. */
void *memory_resize(void *array, size_t count, size_t item_bytes);

/*
 * Has the process's next small allocations come from huge pages too. Up to 30 MiB that it frees
 * is then never given back, so this suits a command that builds one tree and ends.
 */
void memory_use_huge_heap(void);
