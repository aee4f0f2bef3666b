#include "support/file.h"

#include "support/memory.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static warp_status cannot(const char *verb, const char *path) {
    return warp_fail(WARP_SYSTEM_ERROR, "%s: cannot %s: %s", path, verb, strerror(errno));
}

static warp_status too_large(const char *path, size_t limit_bytes) {
    return warp_fail(WARP_INVALID_ARGUMENT, "%s: larger than the limit of %g MiB", path,
                     (double)limit_bytes / (1 << 20));
}

static warp_status read_stream(FILE *stream, const char *path, size_t limit_bytes, char **text,
                               size_t *bytes) {
    struct stat about;
    if (fstat(fileno(stream), &about) != 0)
        return cannot("read", path);
    if ((size_t)about.st_size > limit_bytes)
        return too_large(path, limit_bytes);
    for (size_t room = (size_t)about.st_size + BUFSIZ;; room *= 2) {
        *text = or_exit(realloc(*text, room + 1));
        *bytes += fread(*text + *bytes, 1, room - *bytes, stream);
        (*text)[*bytes] = '\0';
        if (ferror(stream))
            return cannot("read", path);
        if (*bytes > limit_bytes)
            return too_large(path, limit_bytes);
        if (feof(stream))
            return WARP_OK;
    }
}

warp_status file_read(const char *path, size_t limit_bytes, char **text, size_t *bytes) {
    *text = NULL;
    *bytes = 0;
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return cannot("read", path);
    warp_status status = read_stream(stream, path, limit_bytes, text, bytes);
    fclose(stream);
    if (status != WARP_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}

/* Beside the target, since renaming works within one file system only. */
static char *temporary_path_beside(const char *path) {
    const char *slash = strrchr(path, '/');
    return text_format("%.*s.reduce-bench-%lx-%lx.tmp", slash ? (int)(slash + 1 - path) : 0, path,
                       (unsigned long)getpid(), (unsigned long)random());
}

static void release(replacement *file) {
    free(file->path);
    free(file->temporary_path);
    *file = (replacement){0};
}

warp_status replacement_open(const char *path, replacement *file) {
    *file = (replacement){0};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return warp_fail(WARP_INVALID_ARGUMENT, "%s: cannot write: not a regular file", path);
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return cannot("write", path);
    if (!exists && lstat(path, &old) == 0)
        return warp_fail(WARP_INVALID_ARGUMENT, "%s: cannot write: it links to nothing", path);
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error like a full disk */
    file->path = exists ? realpath(path, NULL) : text_copy(path);
    if (!file->path)
        return cannot("write", path);
    file->temporary_path = temporary_path_beside(file->path);
    file->stream = fopen(file->temporary_path, "wbxe");
    if (!file->stream) {
        warp_status status = cannot("write", path);
        release(file);
        return status;
    }
    if (exists)
        fchmod(fileno(file->stream), old.st_mode & ACCESSPERMS);
    return WARP_OK;
}

warp_status replacement_commit(replacement *file) {
    bool whole = fflush(file->stream) == 0 && !ferror(file->stream) &&
                 fsync(fileno(file->stream)) == 0 && rename(file->temporary_path, file->path) == 0;
    warp_status status = whole ? WARP_OK : cannot("write", file->path);
    replacement_discard(file);
    return status;
}

void replacement_discard(replacement *file) {
    fclose(file->stream);
    unlink(file->temporary_path);
    release(file);
}

bool file_is_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
