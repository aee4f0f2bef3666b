/* The checks that every access to global or shared memory goes through. */
#ifndef EMULATOR_ACCESS_H
#define EMULATOR_ACCESS_H

#include "state.h"

/* Bounds and alignment, for the running thread; `block` is whose shared memory counts. */
region *access_locate(gpu_block *block, const void *address, size_t bytes, size_t alignment,
                      const char *verb);
void access_require_space(const region *memory, bool shared);
void access_require_written(const region *memory, size_t offset, size_t bytes);

/* Accesses through plain pointers, as the compiler reports them. */
void plain_read(const char *address, size_t bytes);
void plain_write(const char *address, size_t bytes);

#endif
