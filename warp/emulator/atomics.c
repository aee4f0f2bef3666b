/* Atomics, and noticing a thread that spins on one. */
#include "access.h"
#include "fiber.h"
#include "instruction.h"
#include "ordering.h"
#include "races.h"

#include <string.h>

enum { POLLS_PER_TURN = 16 };

static region *locate_atomic(const void *address, size_t bytes) {
    running.launch->device->counters.atomics++;
    return access_locate(running.thread->warp->block, address, bytes, bytes, "atomic");
}

static size_t offset_in(const region *memory, const void *address) {
    return (size_t)((const char *)address - memory->base);
}

/* The thread seems to wait for another, so every so often the others get a turn. */
static void poll(void) {
    gpu_thread *thread = running.thread;
    if (++thread->idle_polls % POLLS_PER_TURN == 0)
        fiber_wait(&thread->warp->polling);
}

typedef union atomic_number {
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} atomic_number;

void warp_emulated_atomic_add(void *value, void *address, warp_u32 bytes, warp_number number) {
    ENTER_INSTRUCTION();
    region *memory = locate_atomic(address, bytes);
    access_require_written(memory, offset_in(memory, address), bytes);
    check_write(memory, offset_in(memory, address), bytes, true, false);
    atomic_number old = {.u64 = 0}, sum = {.u64 = 0};
    memcpy(&old, address, bytes);
    memcpy(&sum, value, bytes);
    if (number == WARP_NUMBER_F32)
        sum.f32 += old.f32;
    else if (number == WARP_NUMBER_F64)
        sum.f64 += old.f64;
    else if (bytes == sizeof sum.u32)
        sum.u32 += old.u32;
    else
        sum.u64 += old.u64;
    memcpy(address, &sum, bytes);
    memcpy(value, &old, bytes);

    const bool same_address = running.thread->polled == address;
    running.thread->polled = address;
    if (sum.u64 != old.u64)
        running.launch->progress++;
    else if (same_address)
        poll();
}

static region *locate_flag(const warp_u32 *flag) {
    region *memory = locate_atomic(flag, sizeof *flag);
    access_require_space(memory, false);
    return memory;
}

static void release_flag(warp_u32 *flag, warp_u32 value, region *memory, bool carries_on) {
    check_write(memory, offset_in(memory, flag), sizeof *flag, true, false);
    order_release(flag, carries_on);
    running.launch->progress += *flag != value;
    *flag = value;
}

warp_u32 warp_atomic_arrive(warp_u32 *counter) {
    ENTER_INSTRUCTION();
    region *memory = locate_flag(counter);
    const warp_u32 old = *counter;
    order_acquire(counter);
    release_flag(counter, old + 1, memory, true);
    return old;
}

void warp_store_release(warp_u32 *flag, warp_u32 value) {
    ENTER_INSTRUCTION();
    release_flag(flag, value, locate_flag(flag), false);
}

warp_u32 warp_load_acquire(const warp_u32 *flag) {
    ENTER_INSTRUCTION();
    poll();
    region *memory = locate_flag(flag);
    order_acquire(flag);
    check_read(memory, offset_in(memory, flag), sizeof *flag, true);
    return *flag;
}
