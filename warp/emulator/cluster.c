#include "cluster.h"

#include "memory.h"

#include <string.h>

static gpu_cluster *make_cluster(gpu_launch *launch) {
    const uint32_t blocks = launch->code->cluster_blocks;
    gpu_cluster *cluster = launch_alloc(sizeof *cluster + blocks * sizeof *cluster->blocks);
    cluster->next_made = launch->made_clusters;
    launch->made_clusters = cluster;
    for (gpu_block *block = cluster->blocks; block < cluster->blocks + blocks; block++) {
        block->cluster = cluster;
        block->warps = launch_alloc(launch->block_warps * sizeof *block->warps);
        block->threads = launch_alloc(launch->shape.threads * sizeof *block->threads);
        shared_reserve(block);
    }
    return cluster;
}

static void start_warp(const gpu_launch *launch, gpu_block *block, uint32_t index) {
    gpu_warp *warp = &block->warps[index];
    const uint32_t first = index * launch->lanes, left = launch->shape.threads - first;
    const uint32_t lanes = left < launch->lanes ? left : launch->lanes;
    const warp_mask present = first_lanes(lanes);
    *warp = (gpu_warp){.block = block,
                       .lanes = block->threads + first,
                       .present = present,
                       .ready = present,
                       .synced = warp->synced};
    if (warp->synced)
        memset(warp->synced, 0, launch->lanes * sizeof *warp->synced);
    for (uint32_t lane = 0; lane < lanes; lane++)
        warp->lanes[lane] =
            (gpu_thread){.warp = warp, .index = (uint16_t)(first + lane), .lane = (uint16_t)lane};
}

gpu_cluster *cluster_start(uint32_t index) {
    gpu_launch *launch = running.launch;
    gpu_cluster *cluster = launch->spare_clusters ? launch->spare_clusters : make_cluster(launch);
    launch->spare_clusters = cluster->next;
    cluster->next = NULL;
    cluster->time = 1;
    cluster->barrier_time = 0;
    for (uint32_t rank = 0; rank < launch->code->cluster_blocks; rank++) {
        gpu_block *block = &cluster->blocks[rank];
        block->index = index * launch->code->cluster_blocks + rank;
        block->barrier_time = 0;
        block->known = block->known_after_barrier = NULL;
        block->remote_read = (stamp){0};
        for (uint32_t warp = 0; warp < launch->block_warps; warp++)
            start_warp(launch, block, warp);
    }
    launch->device->counters.blocks += launch->code->cluster_blocks;
    return cluster;
}

void cluster_retire(gpu_cluster *cluster) {
    gpu_launch *launch = running.launch;
    for (uint32_t rank = 0; rank < launch->code->cluster_blocks; rank++)
        shared_reset(&cluster->blocks[rank]);
    cluster->next = launch->spare_clusters;
    launch->spare_clusters = cluster;
}

void clusters_release(void) {
    const gpu_launch *launch = running.launch;
    for (gpu_cluster *cluster = launch->made_clusters; cluster; cluster = cluster->next_made)
        for (uint32_t rank = 0; rank < launch->code->cluster_blocks; rank++)
            shared_release(&cluster->blocks[rank]);
}

gpu_warp *cluster_polling_warp(gpu_cluster *cluster) {
    const gpu_launch *launch = running.launch;
    for (uint32_t rank = 0; rank < launch->code->cluster_blocks; rank++)
        for (uint32_t warp = 0; warp < launch->block_warps; warp++)
            if (cluster->blocks[rank].warps[warp].polling)
                return &cluster->blocks[rank].warps[warp];
    return NULL;
}

warp_u32 warp_thread_index(void) {
    return running.thread->index;
}

warp_u32 warp_block_index(void) {
    return running.thread->warp->block->index;
}

warp_u32 warp_block_threads(void) {
    return running.launch->shape.threads;
}

warp_u32 warp_grid_blocks(void) {
    return running.launch->shape.blocks;
}

warp_u32 warp_cluster_rank(void) {
    return warp_block_index() % running.launch->code->cluster_blocks;
}

warp_u64 warp_clock_cycles(void) {
    return ++running.launch->cycles;
}
