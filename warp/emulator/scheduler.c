#include "scheduler.h"

#include "barriers.h"
#include "cluster.h"
#include "fault.h"
#include "fiber.h"
#include "gpu_model.h"
#include "lanes.h"
#include "traffic.h"

enum { MAX_IDLE_PASSES = 1024 };

/* Visits 0 to count - 1 from a random start, by a random stride that is coprime to count. */
typedef struct shuffled_order {
    uint64_t count, stride, position;
} shuffled_order;

/* splitmix64 */
static uint64_t next_random(emulator *device) {
    uint64_t bits = device->random_state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

static shuffled_order shuffle_order(uint64_t count) {
    emulator *device = running.launch->device;
    if (count < 2)
        return (shuffled_order){1, 0, 0};
    shuffled_order order = {count, next_random(device) % count, 0};
    order.position = next_random(device) % count;
    while (common_divisor(count, order.stride) != 1)
        order.stride++;
    return order;
}

static uint32_t next_in(shuffled_order *order) {
    order->position += order->stride;
    if (order->position >= order->count)
        order->position -= order->count;
    return (uint32_t)order->position;
}

static void run_block(gpu_block *block) {
    const uint32_t warps = running.launch->block_warps;
    do {
        shuffled_order order = shuffle_order(warps);
        for (uint32_t i = 0; i < warps; i++)
            for (gpu_warp *warp = &block->warps[next_in(&order)]; warp->ready;) {
                fiber_run_round(warp);
                traffic_end_round();
                lanes_resolve(warp);
            }
    } while (block_barrier_resolve(block));
}

/* Runs until the cluster ends, or only pollers could go on. */
static void take_turn(gpu_cluster *cluster) {
    const uint32_t blocks = running.launch->code->cluster_blocks;
    for (gpu_warp *warp; (warp = cluster_polling_warp(cluster)); warp->polling = 0)
        warp->ready = warp->polling;
    do {
        shuffled_order order = shuffle_order(blocks);
        for (uint32_t i = 0; i < blocks; i++)
            run_block(&cluster->blocks[next_in(&order)]);
    } while (cluster_barrier_resolve(cluster));
}

/* The clusters to run: all, or those of the chosen blocks. */
typedef struct work_list {
    uint32_t *chosen;
    uint32_t count, started;
    shuffled_order order;
} work_list;

static work_list list_work(const gpu_launch *launch) {
    const emulator *device = launch->device;
    work_list work = {.count = launch->shape.blocks / launch->code->cluster_blocks};
    if (device->chosen_count)
        work = (work_list){.chosen = launch_alloc(device->chosen_count * sizeof *work.chosen)};
    for (size_t i = 0; i < device->chosen_count; i++) {
        int64_t block = device->chosen_blocks[i];
        block += block < 0 ? launch->shape.blocks : 0;
        if (block < 0 || block >= launch->shape.blocks)
            continue;
        uint32_t place = 0;
        work.chosen[work.count] = (uint32_t)block / launch->code->cluster_blocks;
        while (work.chosen[place] != work.chosen[work.count])
            place++;
        work.count += place == work.count;
    }
    work.order = shuffle_order(work.count);
    return work;
}

static gpu_cluster *start_next(work_list *work) {
    const uint32_t place = next_in(&work->order);
    work->started++;
    note_progress();
    return cluster_start(work->chosen ? work->chosen[place] : place);
}

static uint32_t most_resident_clusters(const gpu_launch *launch) {
    uint32_t blocks = 0;
    gpu_model_occupancy(launch->kernel, launch->shape.threads, launch->shape.shared_bytes, &blocks);
    blocks *= launch->kernel->module->device->info.processors;
    return blocks > launch->code->cluster_blocks ? blocks / launch->code->cluster_blocks : 1;
}

static void report_spinning(gpu_cluster *cluster, const work_list *work) {
    const gpu_warp *warp = cluster_polling_warp(cluster);
    fault_lanes(warp, warp->polling, NULL,
                "a hang: spinning on memory that no running thread changes, with %u blocks "
                "waiting for room on the device",
                (work->count - work->started) * running.launch->code->cluster_blocks);
}

void scheduler_run_grid(void) {
    gpu_launch *launch = running.launch;
    work_list work = list_work(launch);
    uint32_t room = most_resident_clusters(launch), idle_passes = 0;
    gpu_cluster *resident = NULL;
    while (resident || work.started < work.count) {
        const uint64_t progress = launch->progress;
        for (gpu_cluster **link = &resident; *link || (room && work.started < work.count);) {
            if (!*link) {
                *link = start_next(&work);
                room--;
            }
            gpu_cluster *cluster = *link;
            take_turn(cluster);
            if (cluster_polling_warp(cluster)) {
                link = &cluster->next;
                continue;
            }
            cluster_check_exits(cluster);
            *link = cluster->next;
            cluster_retire(cluster);
            room++;
        }
        idle_passes = launch->progress == progress ? idle_passes + 1 : 0;
        if (resident && idle_passes == MAX_IDLE_PASSES)
            report_spinning(resident, &work);
    }
}
