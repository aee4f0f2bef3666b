#include "barriers.h"

#include "fault.h"
#include "fiber.h"
#include "instruction.h"
#include "ordering.h"

void warp_barrier(void) {
    ENTER_INSTRUCTION();
    fiber_wait(&running.thread->warp->at_barrier);
}

void warp_cluster_barrier(void) {
    ENTER_INSTRUCTION();
    fiber_wait(&running.thread->warp->at_cluster_barrier);
}

#define FOR_EACH_WARP(warp, blocks, count)                                                       \
    for (gpu_block *block_ = (blocks); block_ < (blocks) + (count); block_++)                    \
        for (gpu_warp *warp = block_->warps; warp < block_->warps + running.launch->block_warps; \
             warp++)

static warp_mask *waiting_lanes(gpu_warp *warp, bool for_cluster) {
    return for_cluster ? &warp->at_cluster_barrier : &warp->at_barrier;
}

/* A block must meet at one barrier. The blocks of a cluster may each come by their own way. */
static warp_mask arrived_lanes(gpu_warp *warp, bool for_cluster, const instruction *at) {
    warp_mask arrived = *waiting_lanes(warp, for_cluster);
    FOR_EACH_LANE(lane, for_cluster ? 0 : arrived)
        if (warp->lanes[lane].at != at)
            arrived &= ~lane_bit(lane);
    return arrived;
}

static void report_absence(const gpu_warp *first, warp_mask waiting, const gpu_warp *absent,
                           warp_mask missing) {
    const bool exited = missing & absent->exited;
    missing &= exited ? absent->exited : missing;
    fault_lanes(first, waiting, exited ? NULL : absent->lanes[lowest_lane(missing)].at,
                "a barrier that not all reach: %s of warp %u of block %u %s",
                list_lanes(missing).text, absent->lanes->index / running.launch->lanes,
                absent->block->index, exited ? "exited" : "went on to wait");
}

static bool resolve(gpu_block *blocks, uint32_t count, bool for_cluster) {
    gpu_warp *first = NULL;
    FOR_EACH_WARP(warp, blocks, count) {
        if (warp->polling)
            return false;
        if (!first && *waiting_lanes(warp, for_cluster))
            first = warp;
    }
    if (!first)
        return false;
    const instruction *at = first->lanes[lowest_lane(*waiting_lanes(first, for_cluster))].at;
    FOR_EACH_WARP(warp, blocks, count) {
        const warp_mask missing = warp->present & ~arrived_lanes(warp, for_cluster, at);
        if (missing)
            report_absence(first, arrived_lanes(first, for_cluster, at), warp, missing);
    }
    FOR_EACH_WARP(warp, blocks, count) {
        *waiting_lanes(warp, for_cluster) = 0;
        warp->ready = warp->present;
    }
    running.launch->device->counters.barriers += count;
    return true;
}

bool block_barrier_resolve(gpu_block *block) {
    if (!resolve(block, 1, false))
        return false;
    order_block(block);
    return true;
}

bool cluster_barrier_resolve(gpu_cluster *cluster) {
    if (!resolve(cluster->blocks, running.launch->code->cluster_blocks, true))
        return false;
    order_cluster(cluster);
    return true;
}

void cluster_check_exits(const gpu_cluster *cluster) {
    const gpu_launch *launch = running.launch;
    for (uint32_t rank = 0; rank < launch->code->cluster_blocks; rank++) {
        const stamp read = cluster->blocks[rank].remote_read;
        if (!read.time || read.time < cluster->barrier_time)
            continue;
        gpu_thread *reader =
            &cluster->blocks[read.block % launch->code->cluster_blocks].threads[read.thread];
        reader->at = instruction_numbered(read.instruction);
        fault_lanes(reader->warp, lane_bit(reader->lane), NULL,
                    "a load from block %u, which may have exited: no cluster barrier follows it",
                    cluster->blocks[rank].index);
    }
}
