/* Global allocations and shared arrays: where they lie, and which one an address belongs to. */
#ifndef EMULATOR_MEMORY_H
#define EMULATOR_MEMORY_H

#include "state.h"

/* Zeroed pages that cost nothing until touched, to munmap; NULL on failure. */
void *reserve_pages(size_t bytes);

warp_status emulator_alloc(warp_device *device, size_t bytes, void **memory);
void emulator_free(warp_device *device, void *memory);
void region_forget_accesses(region *memory);

void shared_reserve(gpu_block *block);
/* Readies a block's shared memory for another block. */
void shared_reset(gpu_block *block);
void shared_release(gpu_block *block);

/* The allocation, or shared array of `block`, that holds these bytes. Faults if there is none. */
region *region_holding(gpu_block *block, const char *address, size_t bytes, const char *verb);

#endif
