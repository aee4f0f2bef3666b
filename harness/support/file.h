/* Whole files. Failures name the path and the cause. */
#ifndef HARNESS_FILE_H
#define HARNESS_FILE_H

#include <stdio.h>
#include <warp_runtime.h>

/* `*text` is to free, and has a NUL after its `*bytes`. Pipes work too. */
warp_status file_read(const char *path, size_t limit_bytes, char **text, size_t *bytes);

/* New contents for a file, which stays as it was until they are whole and on disk. */
typedef struct replacement {
    FILE *stream;
    char *path, *temporary_path;
} replacement;

/* Follows a symbolic link, and keeps an old file's permissions. */
warp_status replacement_open(const char *path, replacement *file);
/* Reports any earlier write error on the stream. Releases `file` either way. */
warp_status replacement_commit(replacement *file);
void replacement_discard(replacement *file);

/* Whether both exist and are one file, under whatever names. */
bool file_is_same(const char *a, const char *b);

#endif
