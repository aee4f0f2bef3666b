#include "ordering.h"

#include <string.h>

/* The releases at one address, each of which publishes those before it too. */
typedef struct release_chain {
    const void *address;
    uint32_t length;
    const knowledge *known; /* to any of its releasers */
    struct release_chain *next;
} release_chain;

/* A sparse vector clock: how much of each chain has been acquired. It never changes once made, and
 * is sorted by chain; NULL is empty. */
struct knowledge {
    size_t count;
    struct acquired {
        const release_chain *chain;
        uint32_t length;
    } chains[];
};

/* What a thread comes after, within its own cluster. */
typedef struct viewpoint {
    uint32_t block, thread;
    uint32_t own_time, block_time, cluster_time;
    const uint32_t *lane_times; /* NULL if its warp never synchronised */
} viewpoint;

typedef struct release {
    viewpoint view;
    const release_chain *chain;
    uint32_t position;
    struct release *next;
} release;

static uint32_t acquired_length(const knowledge *known, const release_chain *chain) {
    size_t low = 0, high = known ? known->count : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (known->chains[middle].chain == chain)
            return known->chains[middle].length;
        if ((uintptr_t)known->chains[middle].chain < (uintptr_t)chain)
            low = middle + 1;
        else
            high = middle;
    }
    return 0;
}

static bool includes(const knowledge *whole, const knowledge *part) {
    for (size_t i = 0; part && part != whole && i < part->count; i++)
        if (acquired_length(whole, part->chains[i].chain) < part->chains[i].length)
            return false;
    return true;
}

static knowledge *make_knowledge(size_t capacity) {
    return launch_alloc(sizeof(knowledge) + capacity * sizeof(struct acquired));
}

static const knowledge *merge(const knowledge *a, const knowledge *b) {
    if (!b || includes(a, b))
        return a;
    if (!a || includes(b, a))
        return b;
    knowledge *both = make_knowledge(a->count + b->count);
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        bool from_a = j == b->count || (i < a->count && (uintptr_t)a->chains[i].chain <
                                                            (uintptr_t)b->chains[j].chain);
        struct acquired next = from_a ? a->chains[i++] : b->chains[j++];
        if (!both->count || both->chains[both->count - 1].chain != next.chain)
            both->chains[both->count++] = next;
        else if (both->chains[both->count - 1].length < next.length)
            both->chains[both->count - 1] = next;
    }
    return both;
}

static uint32_t cluster_of(uint32_t block) {
    return block / running.launch->code->cluster_blocks;
}

static viewpoint view_of(const gpu_thread *thread, uint32_t own_time) {
    const gpu_warp *warp = thread->warp;
    return (viewpoint){warp->block->index,
                       thread->index,
                       own_time,
                       warp->block->barrier_time,
                       warp->block->cluster->barrier_time,
                       warp->synced ? warp->synced[thread->lane] : NULL};
}

static bool is_in_view(const viewpoint *view, stamp earlier) {
    if (earlier.block != view->block)
        return earlier.time < view->cluster_time &&
               cluster_of(earlier.block) == cluster_of(view->block);
    if (earlier.time < view->block_time)
        return true;
    if (earlier.thread == view->thread)
        return earlier.time < view->own_time;
    const uint32_t lanes = running.launch->lanes;
    return view->lane_times && earlier.thread / lanes == view->thread / lanes &&
           earlier.time < view->lane_times[earlier.thread % lanes];
}

bool happened_before(stamp earlier) {
    const gpu_thread *thread = running.thread;
    const viewpoint own = view_of(thread, UINT32_MAX);
    if (!earlier.time || is_in_view(&own, earlier))
        return true;
    const knowledge *block_known = thread->warp->block->known;
    if (!thread->known && !block_known)
        return false;
    const release *each = running.launch->releases[bucket_of(cluster_of(earlier.block))];
    for (; each; each = each->next)
        if (is_in_view(&each->view, earlier) &&
            (each->position < acquired_length(thread->known, each->chain) ||
             each->position < acquired_length(block_known, each->chain)))
            return true;
    return false;
}

void order_lanes(gpu_warp *warp, warp_mask lanes) {
    if (!warp->synced)
        warp->synced = launch_alloc(running.launch->lanes * sizeof *warp->synced);
    const uint32_t now = ++warp->block->cluster->time;
    uint32_t joint[MAX_LANES] = {0};
    const knowledge *known = NULL;
    FOR_EACH_LANE(lane, lanes) {
        for (size_t other = 0; other < MAX_LANES; other++)
            if (joint[other] < warp->synced[lane][other])
                joint[other] = warp->synced[lane][other];
        joint[lane] = now;
        known = merge(known, warp->lanes[lane].known);
    }
    FOR_EACH_LANE(lane, lanes) {
        memcpy(warp->synced[lane], joint, sizeof joint);
        warp->lanes[lane].known = known;
    }
}

void order_block(gpu_block *block) {
    block->barrier_time = ++block->cluster->time;
    block->known = block->known_after_barrier;
}

void order_cluster(gpu_cluster *cluster) {
    const uint32_t blocks = running.launch->code->cluster_blocks;
    const knowledge *known = NULL;
    for (uint32_t rank = 0; rank < blocks; rank++)
        known = merge(known, cluster->blocks[rank].known_after_barrier);
    for (uint32_t rank = 0; rank < blocks; rank++) {
        cluster->blocks[rank].known_after_barrier = known;
        order_block(&cluster->blocks[rank]);
    }
    cluster->barrier_time = ++cluster->time;
}

/* The newest comes first in its bucket. */
static release_chain *chain_at(const void *address) {
    release_chain *chain = running.launch->chains[bucket_of((uintptr_t)address)];
    while (chain && chain->address != address)
        chain = chain->next;
    return chain;
}

void order_acquire(const void *address) {
    gpu_thread *thread = running.thread;
    gpu_block *block = thread->warp->block;
    const release_chain *chain = chain_at(address);
    if (!chain || acquired_length(thread->known, chain) == chain->length)
        return;
    knowledge *gained = make_knowledge(1);
    gained->chains[gained->count++] = (struct acquired){chain, chain->length};
    thread->known = merge(thread->known, merge(gained, chain->known));
    block->known_after_barrier = merge(block->known_after_barrier, thread->known);
}

void order_release(const void *address, bool carries_on) {
    gpu_launch *launch = running.launch;
    const gpu_thread *thread = running.thread;
    const gpu_block *block = thread->warp->block;
    release_chain *chain = carries_on ? chain_at(address) : NULL;
    if (!chain) {
        release_chain **bucket = &launch->chains[bucket_of((uintptr_t)address)];
        chain = launch_alloc(sizeof *chain);
        *chain = (release_chain){.address = address, .next = *bucket};
        *bucket = chain;
    }
    chain->known = merge(chain->known, merge(thread->known, block->known));

    release **bucket = &launch->releases[bucket_of(cluster_of(block->index))];
    release *made = launch_alloc(sizeof *made);
    *made = (release){view_of(thread, ++block->cluster->time), chain, chain->length++, *bucket};
    if (made->view.lane_times) {
        const size_t bytes = sizeof *thread->warp->synced;
        made->view.lane_times = memcpy(launch_alloc(bytes), made->view.lane_times, bytes);
    }
    *bucket = made;
}
