#include "access.h"

#include "fault.h"
#include "instruction.h"
#include "memory.h"
#include "races.h"
#include "traffic.h"

#include <string.h>

/* Reaching further in an allocation can only go on for so long, so it shows that a loop is no hang.
 */
static void note_reach(instruction *at, const char *address) {
    const gpu_block *block = running.thread->warp->block;
    if (at->block != block || at->block_index != block->index) {
        at->block = block;
        at->block_index = block->index;
        at->lowest = at->highest = address;
    } else if ((uintptr_t)address > (uintptr_t)at->highest) {
        at->highest = address;
        note_progress();
    } else if ((uintptr_t)address < (uintptr_t)at->lowest) {
        at->lowest = address;
        note_progress();
    }
}

region *access_locate(gpu_block *block, const void *address, size_t bytes, size_t alignment,
                      const char *verb) {
    region *memory = region_holding(block, address, bytes, verb);
    if ((uintptr_t)address & (alignment - 1))
        FAULT("misaligned: a %zu-byte %s at byte %td, which needs a multiple of %zu", bytes, verb,
              (const char *)address - memory->base, alignment);
    note_reach(running.thread->at, address);
    return memory;
}

void access_require_space(const region *memory, bool shared) {
    if ((memory->shared_name != NULL) != shared)
        FAULT("an access meant for %s memory has an address in %s memory",
              shared ? "shared" : "global", shared ? "global" : "shared");
}

void access_require_written(const region *memory, size_t offset, size_t bytes) {
    if (memory->shared_name && has_unwritten_bytes(memory, offset, bytes))
        FAULT("a read of shared memory that nothing wrote: %zu bytes at byte %zu of %s", bytes,
              offset, memory->shared_name);
}

static void load_pieces(gpu_block *block, char *value, const char *address, size_t bytes,
                        size_t alignment, warp_emulated_space space) {
    const size_t piece = WARP_ACCESS_BYTES(alignment);
    region *memory = access_locate(block, address, bytes, piece, "load");
    access_require_space(memory, space == WARP_SPACE_SHARED);
    for (size_t done = 0; done < bytes; done += piece) {
        const size_t offset = (size_t)(address - memory->base) + done;
        traffic_record(memory, address + done, piece, false);
        if (space == WARP_SPACE_READONLY)
            check_readonly(memory, offset, piece);
        else
            check_read(memory, offset, piece, false);
        access_require_written(memory, offset, piece);
        memcpy(value + done, address + done, piece);
    }
}

void warp_emulated_load(void *value, const void *address, warp_u32 bytes, warp_u32 alignment,
                        warp_emulated_space space) {
    ENTER_INSTRUCTION();
    load_pieces(running.thread->warp->block, value, address, bytes, alignment, space);
}

void warp_emulated_load_cluster(void *value, const void *address, warp_u32 bytes,
                                warp_u32 alignment, warp_u32 rank) {
    ENTER_INSTRUCTION();
    gpu_block *own = running.thread->warp->block;
    const uint32_t blocks = running.launch->code->cluster_blocks;
    if (rank >= blocks)
        FAULT("out of bounds: a load from rank %u of a cluster of %u", rank, blocks);
    access_require_space(region_holding(own, address, bytes, "load"), true);
    gpu_block *remote = &own->cluster->blocks[rank];
    if (remote != own)
        remote->remote_read = stamp_now(false);
    load_pieces(remote, value, remote->shared_arena + ((const char *)address - own->shared_arena),
                bytes, alignment, WARP_SPACE_SHARED);
}

void warp_emulated_store(const void *value, void *address, warp_u32 bytes, warp_u32 alignment,
                         warp_emulated_space space) {
    ENTER_INSTRUCTION();
    const size_t piece = WARP_ACCESS_BYTES(alignment);
    region *memory = access_locate(running.thread->warp->block, address, bytes, piece, "store");
    access_require_space(memory, space == WARP_SPACE_SHARED);
    for (size_t done = 0; done < bytes; done += piece) {
        char *to = (char *)address + done;
        const char *from = (const char *)value + done;
        traffic_record(memory, to, piece, true);
        check_write(memory, (size_t)(to - memory->base), piece, false,
                    memcmp(to, from, piece) == 0);
        memcpy(to, from, piece);
    }
}

/* The widest aligned access that starts here and fits. */
static size_t next_piece(const char *address, size_t bytes) {
    size_t piece = 16;
    while (piece > bytes || (uintptr_t)address & (piece - 1))
        piece /= 2;
    return piece;
}

/* A struct's padding need never have been written, so a copy of one needs only some written part.
 */
void plain_read(const char *address, size_t bytes) {
    region *memory = access_locate(running.thread->warp->block, address, bytes, 1, "load");
    const size_t start = (size_t)(address - memory->base);
    bool all_unwritten = memory->shared_name != NULL;
    for (size_t done = 0, piece; done < bytes; done += piece) {
        piece = next_piece(address + done, bytes - done);
        traffic_record(memory, address + done, piece, false);
        check_read(memory, start + done, piece, false);
        for (size_t byte = 0; all_unwritten && byte < piece; byte++)
            all_unwritten = has_unwritten_bytes(memory, start + done + byte, 1);
    }
    if (all_unwritten)
        access_require_written(memory, start, next_piece(address, bytes));
}

void plain_write(const char *address, size_t bytes) {
    region *memory = access_locate(running.thread->warp->block, address, bytes, 1, "store");
    for (size_t done = 0, piece; done < bytes; done += piece) {
        piece = next_piece(address + done, bytes - done);
        traffic_record(memory, address + done, piece, true);
        check_write(memory, (size_t)(address - memory->base) + done, piece, false, false);
    }
}
