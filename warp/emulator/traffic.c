#include "traffic.h"

#include "fiber.h"

enum {
    SECTOR_BYTES = 32,
    BANKS = 32,
    BANK_BYTES = 4,
    MAX_REPEATS = 64 /* of an instruction in one round; bounds the requests kept */
};

struct request {
    warp_mask lanes;
    uint32_t bytes;
    bool is_shared, is_store;
    request *later; /* at the same instruction */
    request *next;
    uintptr_t addresses[MAX_LANES];
};

static request *open_request(gpu_launch *launch) {
    request *opened = launch->spare_requests;
    if (opened)
        launch->spare_requests = opened->next;
    else
        opened = launch_alloc(sizeof *opened);
    opened->lanes = 0;
    opened->later = NULL;
    opened->next = launch->requests;
    return launch->requests = opened;
}

static request *join_request(gpu_launch *launch, instruction *at) {
    if (at->slice == launch->slice && at->repeats == MAX_REPEATS)
        fiber_wait(&running.thread->warp->ready);
    if (at->round != launch->round) {
        at->round = launch->round;
        at->first_request = NULL;
    }
    if (at->slice != launch->slice) {
        at->slice = launch->slice;
        at->next_request = &at->first_request;
        at->repeats = 0;
    }
    if (!*at->next_request)
        *at->next_request = open_request(launch);
    request *joined = *at->next_request;
    at->next_request = &joined->later;
    at->repeats++;
    return joined;
}

static void count_global_access(warp_counters *counters, size_t bytes, bool is_store) {
    uint64_t *const by_width[] = {&counters->loads_1_byte, &counters->loads_2_bytes,
                                  &counters->loads_4_bytes, &counters->loads_8_bytes,
                                  &counters->loads_16_bytes};
    *(is_store ? &counters->store_bytes : &counters->load_bytes) += bytes;
    if (!is_store)
        ++*by_width[__builtin_ctzll(bytes)];
}

void traffic_record(const region *memory, const char *address, size_t bytes, bool is_store) {
    gpu_launch *launch = running.launch;
    const gpu_thread *thread = running.thread;
    request *joined = join_request(launch, thread->at);
    joined->lanes |= lane_bit(thread->lane);
    joined->addresses[thread->lane] = (uintptr_t)address;
    joined->bytes = (uint32_t)bytes;
    joined->is_shared = memory->shared_name != NULL;
    joined->is_store = is_store;
    if (!joined->is_shared)
        count_global_access(&launch->device->counters, bytes, is_store);
}

/* The distinct `unit_bytes` units in which these lanes' accesses start, in rising order. */
static size_t distinct_units(const request *made, warp_mask lanes, size_t unit_bytes,
                             uintptr_t units[MAX_LANES]) {
    size_t count = 0;
    FOR_EACH_LANE(lane, lanes) {
        uintptr_t unit = made->addresses[lane] / unit_bytes;
        size_t place = count;
        while (place > 0 && units[place - 1] > unit)
            place--;
        if (place > 0 && units[place - 1] == unit)
            continue;
        for (size_t i = count++; i > place; i--)
            units[i] = units[i - 1];
        units[place] = unit;
    }
    return count;
}

/* Lanes are served in phases of 128 bytes: 32 lanes at a time, or 16 or 8 for wide accesses. A
 * phase needs as many passes as the most distinct words that it wants from one bank. */
static uint64_t extra_passes(const request *made) {
    const size_t unit_bytes = made->bytes > BANK_BYTES ? made->bytes : BANK_BYTES;
    const uint32_t phase_lanes = (uint32_t)(BANKS * BANK_BYTES / unit_bytes);
    uint64_t extra = 0;
    for (warp_mask phase = first_lanes(phase_lanes), left = made->lanes; left;
         phase <<= phase_lanes) {
        uintptr_t units[MAX_LANES];
        const warp_mask lanes = left & phase;
        left &= ~phase;
        size_t count = distinct_units(made, lanes, unit_bytes, units);
        uint8_t wanted[BANKS] = {0}, passes = 1;
        for (size_t i = 0; i < count; i++)
            if (++wanted[units[i] & (phase_lanes - 1)] > passes)
                passes++;
        extra += passes - 1U;
    }
    return extra;
}

void traffic_end_round(void) {
    gpu_launch *launch = running.launch;
    warp_counters *counters = &launch->device->counters;
    while (launch->requests) {
        request *made = launch->requests;
        uintptr_t sectors[MAX_LANES];
        if (made->is_shared) {
            counters->shared_requests++;
            counters->bank_conflicts += extra_passes(made);
        } else {
            *(made->is_store ? &counters->store_sectors : &counters->load_sectors) +=
                distinct_units(made, made->lanes, SECTOR_BYTES, sectors);
        }
        launch->requests = made->next;
        made->next = launch->spare_requests;
        launch->spare_requests = made;
    }
}
