#include "memory.h"

#include "fault.h"
#include "instruction.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Regions lie far apart, so that a stray access hits none and is charged to the nearest. They are
 * aligned no better than a GPU promises. */
enum {
    ALLOCATION_MARGIN_BYTES = (256 << 10) + 256,
    SPOILED_BYTES = 256 << 10, /* of a new allocation; the rest stays uncommitted */
    SHARED_SLOT_BYTES = 256 << 10,
    SHARED_MARGIN_BYTES = (16 << 10) + 16,
    SHARED_ARENA_BYTES = MAX_SHARED_ARRAYS * SHARED_SLOT_BYTES,
    NVIDIA_STATIC_SHARED_BYTES = 48 << 10
};

void *reserve_pages(size_t bytes) {
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, bytes, MADV_NOHUGEPAGE);
    return pages;
}

static warp_status add_allocation(emulator *device, size_t bytes, void **memory) {
    if (bytes > device->capacity_bytes - device->allocated_bytes)
        return warp_fail(WARP_OUT_OF_MEMORY,
                         "%zu bytes do not fit in the %zu that the device has left", bytes,
                         device->capacity_bytes - device->allocated_bytes);
    region *added = malloc(sizeof *added);
    char *pages = added ? reserve_pages(bytes + 2 * ALLOCATION_MARGIN_BYTES) : NULL;
    if (!pages) {
        free(added);
        return out_of_host_memory();
    }
    *added = (region){
        .base = pages + ALLOCATION_MARGIN_BYTES, .bytes = bytes, .next = device->allocations};
    device->allocations = added;
    device->allocated_bytes += bytes;
    *memory = memset(added->base, UNWRITTEN_BYTE, bytes < SPOILED_BYTES ? bytes : SPOILED_BYTES);
    return WARP_OK;
}

warp_status emulator_alloc(warp_device *device, size_t bytes, void **memory) {
    emulator *state = device->state;
    pthread_mutex_lock(&state->lock);
    warp_status status = add_allocation(state, bytes, memory);
    pthread_mutex_unlock(&state->lock);
    return status;
}

void emulator_free(warp_device *device, void *memory) {
    emulator *state = device->state;
    pthread_mutex_lock(&state->lock);
    region **link = &state->allocations;
    while (*link && (*link)->base != memory)
        link = &(*link)->next;
    region *freed = *link;
    if (freed) {
        *link = freed->next;
        state->allocated_bytes -= freed->bytes;
        munmap(freed->base - ALLOCATION_MARGIN_BYTES, freed->bytes + 2 * ALLOCATION_MARGIN_BYTES);
        free(freed);
    }
    pthread_mutex_unlock(&state->lock);
}

void region_forget_accesses(region *memory) {
    shadow_clear(&memory->writes);
    shadow_clear(&memory->reads);
    shadow_clear(&memory->earlier_reads);
}

void shared_reserve(gpu_block *block) {
    block->shared_arena = or_out_of_memory(reserve_pages(SHARED_ARENA_BYTES));
}

void shared_reset(gpu_block *block) {
    for (uint32_t slot = 0; slot < running.launch->array_count; slot++) {
        region_forget_accesses(&block->shared[slot]);
        block->shared[slot].base = NULL;
    }
}

void shared_release(gpu_block *block) {
    shared_reset(block);
    if (block->shared_arena)
        munmap(block->shared_arena, SHARED_ARENA_BYTES);
}

static bool is_shared_by(const gpu_block *block, const void *address) {
    return (uintptr_t)address - (uintptr_t)block->shared_arena < SHARED_ARENA_BYTES;
}

static region *shared_array(gpu_block *block, size_t slot) {
    region *array = &block->shared[slot];
    if (!array->base) {
        const warp_emulated_array *declared = running.launch->arrays[slot];
        *array =
            (region){.base = block->shared_arena + slot * SHARED_SLOT_BYTES + SHARED_MARGIN_BYTES,
                     .bytes = slot ? declared->bytes : running.launch->shape.shared_bytes,
                     .shared_name = slot ? declared->name : "warp_dynamic_shared()"};
        memset(array->base, UNWRITTEN_BYTE, array->bytes);
    }
    return array;
}

static void declare_array(gpu_launch *launch, const warp_emulated_array *array) {
    const warp_device_info *info = &launch->kernel->module->device->info;
    size_t room = info->max_block_shared_bytes - launch->shape.shared_bytes;
    if (info->backend == WARP_EMU32 && room > NVIDIA_STATIC_SHARED_BYTES)
        room = NVIDIA_STATIC_SHARED_BYTES;
    launch->static_shared_bytes += array->bytes;
    if (launch->static_shared_bytes > room)
        FAULT("%s brings static shared memory to %zu bytes, past the limit of %zu for this launch",
              array->name, launch->static_shared_bytes, room);
    if (launch->array_count == MAX_SHARED_ARRAYS)
        FAULT("more shared arrays than the emulator's limit of %d", MAX_SHARED_ARRAYS - 1);
    launch->arrays[launch->array_count++] = array;
}

void *warp_emulated_shared(const warp_emulated_array *array) {
    gpu_launch *launch = running.launch;
    size_t slot = 1;
    while (slot < launch->array_count && launch->arrays[slot] != array)
        slot++;
    if (slot == launch->array_count) {
        ENTER_INSTRUCTION();
        declare_array(launch, array);
    }
    return shared_array(running.thread->warp->block, slot)->base;
}

void *warp_dynamic_shared(void) {
    return shared_array(running.thread->warp->block, 0)->base;
}

static bool is_near(const region *allocation, const char *address) {
    return (uintptr_t)address - (uintptr_t)allocation->base + ALLOCATION_MARGIN_BYTES <
           allocation->bytes + 2 * ALLOCATION_MARGIN_BYTES;
}

static region *nearest_region(gpu_block *block, const char *address) {
    if (is_shared_by(block, address)) {
        size_t slot = (size_t)(address - block->shared_arena) / SHARED_SLOT_BYTES;
        return slot < running.launch->array_count ? shared_array(block, slot) : NULL;
    }
    region **cached = &running.thread->at->allocation;
    if (!*cached || !is_near(*cached, address))
        for (*cached = running.launch->device->allocations; *cached && !is_near(*cached, address);)
            *cached = (*cached)->next;
    return *cached;
}

region *region_holding(gpu_block *block, const char *address, size_t bytes, const char *verb) {
    region *memory = nearest_region(block, address);
    if (!memory)
        FAULT("out of bounds: a %zu-byte %s at %p, which is in no allocation of this device", bytes,
              verb, (const void *)address);
    ptrdiff_t offset = address - memory->base;
    if (offset < 0 || bytes > memory->bytes || (size_t)offset > memory->bytes - bytes)
        FAULT("out of bounds: a %zu-byte %s at byte %td of %s%s, which has %zu", bytes, verb,
              offset, memory->shared_name ? "shared " : "an allocation",
              memory->shared_name ? memory->shared_name : "", memory->bytes);
    return memory;
}
