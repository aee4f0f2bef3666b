#include "fiber.h"

#include "fault.h"
#include "memory.h"

#include <sanitizer/asan_interface.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Boost.Context's switch has C linkage, but only a C++ header. */
typedef struct transfer {
    void *context;
    void *data;
} transfer;
transfer jump_fcontext(void *to, void *data);
void *make_fcontext(void *stack_top, size_t stack_bytes, void (*start)(transfer));

enum {
    SLAB_FIBERS = 64,
    KEPT_SLABS = 64,
    OVERFLOW_BYTES = 4 << 20, /* below a slab, where a frame too big can land until it is seen */
    STAGGER_BYTES = 1088,     /* keeps the stacks' tops in different cache sets */
    SLAB_BYTES = OVERFLOW_BYTES + SLAB_FIBERS * (STACK_BYTES + STAGGER_BYTES)
};

struct fiber {
    void *context;
    char *stack;
    fiber *next_idle;
};

struct fiber_slab {
    char *stacks;
    fiber fibers[SLAB_FIBERS];
    size_t started;
    fiber_slab *next;
};

/* AddressSanitizer, if the program has it, must be told of each change of stack. */
#pragma weak __sanitizer_start_switch_fiber
#pragma weak __sanitizer_finish_switch_fiber

/* Whoever is switched to stores the context that was left. */
static void arrive(transfer from, void *sanitizer_frames) {
    gpu_launch *launch = running.launch;
    *(void **)from.data = from.context;
    if (__sanitizer_finish_switch_fiber) {
        const bool from_scheduler = from.data == &launch->scheduler_context;
        __sanitizer_finish_switch_fiber(sanitizer_frames,
                                        from_scheduler ? &launch->scheduler_stack : NULL,
                                        from_scheduler ? &launch->scheduler_stack_bytes : NULL);
    }
}

/* `running` already describes `to`. */
static void switch_context(void **from, void *to) {
    void *sanitizer_frames = NULL;
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(
            &sanitizer_frames,
            running.thread ? (const void *)running.stack : running.launch->scheduler_stack,
            running.thread ? STACK_BYTES : running.launch->scheduler_stack_bytes);
    const transfer back = jump_fcontext(to, from);
    arrive(back, sanitizer_frames);
}

static void serve_threads(transfer first);

static fiber *start_fiber(emulator *device) {
    fiber_slab *slab = device->slabs;
    if (!slab || slab->started == SLAB_FIBERS) {
        slab = or_out_of_memory(calloc(1, sizeof *slab));
        slab->next = device->slabs;
        device->slabs = slab;
        slab->stacks = or_out_of_memory(reserve_pages(SLAB_BYTES));
    }
    char *stack = slab->stacks + OVERFLOW_BYTES + slab->started * (STACK_BYTES + STAGGER_BYTES);
    fiber *started = &slab->fibers[slab->started++];
    *started = (fiber){make_fcontext(stack + STACK_BYTES, STACK_BYTES, serve_threads), stack, NULL};
    return started;
}

static fiber *take_fiber(emulator *device) {
    fiber *idle = device->idle_fibers;
    if (!idle)
        return start_fiber(device);
    device->idle_fibers = idle->next_idle;
    return idle;
}

/* Makes the round's next lane, or else the scheduler, the running one, and gives its context. */
static void *next_context(gpu_launch *launch) {
    if (!launch->queue) {
        running.thread = NULL;
        return launch->scheduler_context;
    }
    gpu_thread *next = &launch->warp->lanes[lowest_lane(launch->queue)];
    launch->queue &= launch->queue - 1;
    launch->slice++;
    if (!next->fiber)
        next->fiber = take_fiber(launch->device);
    running.thread = next;
    running.stack = (uintptr_t)next->fiber->stack;
    return next->fiber->context;
}

/* If the next lane has not started, it gets this same fiber, with no switch. */
static void serve_one_thread(void) {
    gpu_launch *launch = running.launch;
    gpu_thread *thread = running.thread;
    launch->code->run(launch->params);
    thread->warp->exited |= lane_bit(thread->lane);
    note_progress();

    fiber *own = thread->fiber;
    own->next_idle = launch->device->idle_fibers;
    launch->device->idle_fibers = own;
    void *next = next_context(launch);
    if (!running.thread || running.thread->fiber != own)
        switch_context(&own->context, next);
}

static void serve_threads(transfer first) {
    arrive(first, NULL);
    for (;;)
        serve_one_thread();
}

void fiber_run_round(gpu_warp *warp) {
    gpu_launch *launch = running.launch;
    launch->warp = warp;
    launch->queue = warp->ready;
    launch->round++;
    warp->ready = 0;
    switch_context(&launch->scheduler_context, next_context(launch));
    if (launch->fault.status != WARP_OK)
        longjmp(launch->abandon, 1);
}

void fiber_wait(warp_mask *state) {
    gpu_thread *thread = running.thread;
    *state |= lane_bit(thread->lane);
    switch_context(&thread->fiber->context, next_context(running.launch));
}

void fiber_leave_for_scheduler(void) {
    fiber *own = running.thread->fiber;
    running.thread = NULL;
    switch_context(&own->context, running.launch->scheduler_context);
}

void fibers_discard(emulator *device) {
    for (fiber_slab *slab = device->slabs, *next; slab; slab = next) {
        next = slab->next;
        if (slab->stacks) {
            ASAN_UNPOISON_MEMORY_REGION(slab->stacks, SLAB_BYTES);
            munmap(slab->stacks, SLAB_BYTES);
        }
        free(slab);
    }
    device->slabs = NULL;
    device->idle_fibers = NULL;
}

void fibers_trim(emulator *device) {
    size_t count = 0;
    for (const fiber_slab *slab = device->slabs; slab; slab = slab->next)
        count++;
    if (count > KEPT_SLABS)
        fibers_discard(device);
}
