/* Whole files and directories. Every error names its path. */
#pragma once

#include "core/base/error.h"
#include "core/base/span.h"

/* The contents, followed in memory by a NUL that is not counted. */
GBytes *file_read(const char *path, GError **error);

/* Writes under a temporary name, then renames. Missing parent directories are made. */
bool file_write(const char *path, Span contents, GError **error);
/* The same, and the bytes reach the disk before the name does. For what cannot be made again. */
bool file_write_durably(const char *path, Span contents, GError **error);
/* As file_write(), but a file that already has these contents is left alone. */
bool file_update(const char *path, Span contents, GError **error);

#define FILE_TEMPORARY_PREFIX ".flamedex-"

/* Creates a hidden file in `path`'s directory. Returns its descriptor, or -1 with errno set. */
int file_create_beside(const char *path, char **temporary);
/* False, with errno set, unless every byte was written. */
bool file_write_fully(int fd, Span bytes);

/* Whether it is below /proc or /dev, whose files the kernel makes up. /dev/shm has real ones. */
bool path_is_virtual(Span path);

bool directory_make(const char *path, GError **error);
/* The names in a directory, sorted by bytes. One that does not exist has none. */
GPtrArray *directory_list(const char *path, GError **error);
/* Every regular file below `path`, relative to it and sorted. Links are not followed. */
GPtrArray *directory_walk(const char *path, GError **error);
/* Removes a file, or a directory and all below it. Links are not followed. */
bool directory_remove(const char *path, GError **error);

/* The path of a private directory that goes, with its contents, when it is freed. */
typedef char ScratchDirectory;
ScratchDirectory *scratch_directory_new(GError **error);
void scratch_directory_free(ScratchDirectory *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScratchDirectory, scratch_directory_free)
