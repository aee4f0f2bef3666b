/* The emulator's model of a device and of a launch in progress.
 *
 * A launch runs on the host thread that asked for it, with a fiber for each GPU thread. Kernels
 * call in through warp/emulator_calls.h, and find their launch in `running`. They do so every few
 * nanoseconds, too often for thread-local storage, so a process runs one launch at a time. */
#ifndef EMULATOR_STATE_H
#define EMULATOR_STATE_H

#include "backend.h"
#include "shadow.h"

#include <warp/emulator_calls.h>
#include <warp_emulator.h>

#include <setjmp.h>

enum {
    MAX_LANES = 64,
    MAX_CLUSTER_BLOCKS = 8,
    MAX_SHARED_ARRAYS = 256, /* the first is the dynamic one */
    MAX_PARAMS_BYTES = 4096,
    MAX_CALL_DEPTH = 16, /* of the frames that a message can show */
    HASH_BUCKETS = 1024,
    UNWRITTEN_BYTE = 0xa5
};

typedef struct fiber fiber;
typedef struct fiber_slab fiber_slab;
typedef struct knowledge knowledge;
typedef struct lane_call lane_call;
typedef struct request request;
typedef struct gpu_warp gpu_warp;
typedef struct gpu_block gpu_block;
typedef struct gpu_cluster gpu_cluster;

/* An allocation, or one block's copy of a shared array. */
typedef struct region {
    char *base;
    size_t bytes;
    const char *shared_name; /* NULL in global memory */
    shadow writes, reads, earlier_reads;
    struct region *next;
} region;

typedef struct emulator {
    pthread_mutex_t lock; /* held for a whole launch */
    size_t capacity_bytes, allocated_bytes;
    region *allocations;
    fiber_slab *slabs;
    fiber *idle_fibers;
    warp_counters counters;
    uint64_t random_state;
    uint64_t patience_steps;
    int64_t *chosen_blocks;
    size_t chosen_count;
} emulator;

/* A call from the kernel, told apart by its whole call stack, as if all were inlined. */
typedef struct instruction {
    uint64_t key;
    uint16_t number;
    const char *frames[MAX_CALL_DEPTH]; /* return addresses, innermost first; then NULL */
    region *allocation;                 /* the last that it touched */
    const gpu_block *block;             /* the addresses below are this block's */
    uint32_t block_index;
    const char *lowest, *highest;
    uint64_t round, slice; /* in which the next three were set */
    request *first_request, **next_request;
    uint32_t repeats;
    struct instruction *next;
} instruction;

typedef struct gpu_thread {
    fiber *fiber; /* from its start to its exit */
    gpu_warp *warp;
    uint16_t index, lane;
    uint32_t idle_polls;
    const void *polled;
    instruction *at;
    lane_call *call;        /* while it waits for other lanes */
    const knowledge *known; /* acquired by this thread */
} gpu_thread;

/* A lane that is not running is in exactly one of the states. */
struct gpu_warp {
    gpu_block *block;
    gpu_thread *lanes;
    warp_mask present;
    warp_mask ready, polling, at_lane_call, at_barrier, at_cluster_barrier, exited;
    uint32_t (*synced)[MAX_LANES]; /* [a][b]: lane a comes after what b did before this time */
};

struct gpu_block {
    gpu_cluster *cluster;
    uint32_t index;
    gpu_warp *warps;
    gpu_thread *threads;
    uint32_t barrier_time;
    const knowledge *known, *known_after_barrier;
    stamp remote_read; /* the latest of its shared memory by another block */
    char *shared_arena;
    region shared[MAX_SHARED_ARRAYS];
};

/* What is scheduled as one. Without WARP_CLUSTER_KERNEL it has a single block. */
struct gpu_cluster {
    uint32_t time; /* advances at each synchronisation */
    uint32_t barrier_time;
    gpu_cluster *next, *next_made;
    gpu_block blocks[];
};

typedef struct fault_report {
    warp_status status;
    const gpu_warp *warp; /* NULL if no lanes are to blame */
    warp_mask lanes;
    const instruction *at, *other;
    char text[512];
} fault_report;

typedef struct gpu_launch {
    emulator *device;
    const warp_kernel *kernel;
    const warp_emulated_kernel *code;
    warp_launch_shape shape;
    uint32_t lanes, block_warps;
    _Alignas(64) char params[MAX_PARAMS_BYTES];

    void *scheduler_context;
    const void *scheduler_stack; /* known only under AddressSanitizer */
    size_t scheduler_stack_bytes;
    gpu_warp *warp;  /* the one in its round */
    warp_mask queue; /* its lanes that have yet to run */
    uint64_t round, slice, cycles;
    uint64_t progress; /* counts exits, new addresses and signals */
    gpu_cluster *made_clusters, *spare_clusters;

    const warp_emulated_array *arrays[MAX_SHARED_ARRAYS];
    uint32_t array_count;
    size_t static_shared_bytes;

    instruction *instructions[HASH_BUCKETS];
    uint32_t instruction_count;
    request *requests, *spare_requests;
    struct release *releases[HASH_BUCKETS];
    struct release_chain *chains[HASH_BUCKETS];
    struct launch_memory *memory;

    fault_report fault;
    jmp_buf abandon;
} gpu_launch;

typedef struct running_state {
    gpu_launch *launch;
    gpu_thread *thread; /* NULL in the scheduler */
    uintptr_t stack;    /* the thread's lowest address */
    uint64_t steps_left;
} running_state;

extern running_state running __attribute__((visibility("hidden")));

static inline warp_mask lane_bit(uint32_t lane) {
    return (warp_mask)1 << lane;
}

/* Lanes 0 to count - 1. */
static inline warp_mask first_lanes(uint32_t count) {
    return count >= MAX_LANES ? ~(warp_mask)0 : lane_bit(count) - 1;
}

static inline uint32_t lowest_lane(warp_mask lanes) {
    return (uint32_t)__builtin_ctzll(lanes);
}

#define FOR_EACH_LANE(lane, lanes)              \
    for (warp_mask lane##_left = (lanes), lane; \
         lane##_left && (lane = lowest_lane(lane##_left), 1); lane##_left &= lane##_left - 1)

static inline size_t bucket_of(uint64_t key) {
    return (key * 0x9e3779b97f4a7c15U >> 32) % HASH_BUCKETS;
}

/* The kernel got somewhere, so it is not hung. */
static inline void note_progress(void) {
    running.launch->progress++;
    running.steps_left = running.launch->device->patience_steps;
}

/* Zeroed, and freed when the launch ends. */
void *launch_alloc(size_t bytes);

#endif
