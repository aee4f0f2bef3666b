/* Whole files and folders. A failure leaves its cause in errno. */
#ifndef WARP_FILES_H
#define WARP_FILES_H

#include "backend.h"

/* Reads a regular file from its start. The bytes are followed by a NUL. */
bool file_read_all(int descriptor, warp_blob *contents);
bool file_write_all(int descriptor, const void *data, size_t bytes);
/* Makes the missing folders above `path`, for the user alone. */
bool file_make_parents(const char *path);
bool file_remove_tree(const char *path);

#endif
