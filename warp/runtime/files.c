#include "files.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read_all(int descriptor, warp_blob *contents) {
    struct stat file;
    char *data = fstat(descriptor, &file) == 0 ? malloc((size_t)file.st_size + 1) : NULL;
    if (!data)
        return false;
    if (TEMP_FAILURE_RETRY(pread(descriptor, data, (size_t)file.st_size, 0)) != file.st_size) {
        free(data);
        return false;
    }
    data[file.st_size] = '\0';
    *contents = (warp_blob){data, (size_t)file.st_size};
    return true;
}

bool file_write_all(int descriptor, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        ssize_t step =
            TEMP_FAILURE_RETRY(write(descriptor, (const char *)data + done, bytes - done));
        if (step <= 0)
            return false;
        done += (size_t)step;
    }
    return true;
}

bool file_make_parents(const char *path) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (access(folder, F_OK) != 0 && mkdir(folder, S_IRWXU) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *walk) {
    (void)file, (void)kind, (void)walk;
    return remove(path);
}

bool file_remove_tree(const char *path) {
    return nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0;
}
