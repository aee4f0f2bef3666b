#include "races.h"

#include "fault.h"
#include "instruction.h"
#include "ordering.h"

stamp stamp_now(bool atomic) {
    const gpu_thread *thread = running.thread;
    const gpu_block *block = thread->warp->block;
    return (stamp){block->cluster->time, block->index, thread->index, atomic, thread->at->number};
}

static void report_race(const region *memory, size_t offset, const char *verb, stamp earlier,
                        const char *earlier_verb) {
    const instruction *other = instruction_numbered(earlier.instruction);
    if (memory->shared_name)
        FAULT_WITH(other,
                   "shared-memory race: %s byte %zu of %s with no barrier since thread %u of block "
                   "%u %s it",
                   verb, offset, memory->shared_name, earlier.thread, earlier.block, earlier_verb);
    bool same_block = earlier.block == running.thread->warp->block->index;
    FAULT_WITH(other,
               "global-memory race: %s byte %zu of an allocation with no %s since thread %u of "
               "block %u %s it",
               verb, offset, same_block ? "barrier" : "release and acquire", earlier.thread,
               earlier.block, earlier_verb);
}

/* The first stamp that conflicts with an access now, or NULL. */
static const stamp *find_conflict(const shadow *map, size_t offset, size_t bytes, bool atomic) {
    stamp_span span = shadow_find(map, offset, bytes);
    for (const stamp *earlier = span.stamps; span.count--; earlier++)
        if (earlier->time && !(atomic && earlier->atomic) && !happened_before(*earlier))
            return earlier;
    return NULL;
}

static stamp_span claim(const region *memory, shadow *map, size_t offset, size_t bytes) {
    stamp_span span = shadow_claim(map, memory->bytes, offset, bytes);
    or_out_of_memory(span.stamps);
    return span;
}

/* Keeps the latest read, and the latest other that is not known to precede it: enough to catch the
 * next writer unless barriers or releases order exactly those two. */
void check_read(region *memory, size_t offset, size_t bytes, bool atomic) {
    const stamp *write = find_conflict(&memory->writes, offset, bytes, atomic);
    if (write)
        report_race(memory, offset, "reads", *write, "wrote");
    const stamp now = stamp_now(atomic);
    stamp_span reads = claim(memory, &memory->reads, offset, bytes);
    const size_t share = bytes / reads.count;
    for (size_t i = 0; i < reads.count; i++) {
        if (!happened_before(reads.stamps[i])) {
            stamp_span earlier = claim(memory, &memory->earlier_reads, offset + i * share, share);
            while (earlier.count--)
                *earlier.stamps++ = reads.stamps[i];
        }
        reads.stamps[i] = now;
    }
}

void check_readonly(const region *memory, size_t offset, size_t bytes) {
    stamp_span span = shadow_find(&memory->writes, offset, bytes);
    for (const stamp *write = span.stamps; span.count--; write++)
        if (write->time)
            FAULT_WITH(instruction_numbered(write->instruction),
                       "a read-only load of byte %zu of an allocation, which thread %u of block %u "
                       "wrote in this launch",
                       offset, write->thread, write->block);
}

void check_write(region *memory, size_t offset, size_t bytes, bool atomic, bool repeats_value) {
    const stamp *write = find_conflict(&memory->writes, offset, bytes, atomic);
    if (write && (!repeats_value || write->atomic))
        report_race(memory, offset, "writes", *write, "wrote");
    const stamp *read = find_conflict(&memory->reads, offset, bytes, atomic);
    if (read || (read = find_conflict(&memory->earlier_reads, offset, bytes, atomic)))
        report_race(memory, offset, "writes", *read, "read");
    const stamp now = stamp_now(atomic);
    for (stamp_span span = claim(memory, &memory->writes, offset, bytes); span.count--;)
        *span.stamps++ = now;
}

/* gcc does not report a store of a struct that a call returns, so a byte with no stamp counts as
 * written all the same once its share of the access has changed. */
bool has_unwritten_bytes(const region *memory, size_t offset, size_t bytes) {
    const stamp_span span = shadow_find(&memory->writes, offset, bytes);
    const size_t share = span.count ? bytes / span.count : bytes;
    for (size_t i = 0; i * share < bytes; i++) {
        bool written = span.count && span.stamps[i].time;
        for (size_t byte = i * share; !written && byte < (i + 1) * share; byte++)
            written = (uint8_t)memory->base[offset + byte] != UNWRITTEN_BYTE;
        if (!written)
            return true;
    }
    return false;
}
