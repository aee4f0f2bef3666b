/* The calls of warp_emulator.h. */
#include "require.h"
#include "state.h"

#include <stdlib.h>
#include <string.h>

static warp_status require_emulator(const warp_device *device) {
    if (device && warp_device_supports(device, WARP_FEATURE_COUNTERS))
        return WARP_OK;
    warp_fail(WARP_UNSUPPORTED_FEATURE, "%s is not an emulator",
              device ? device->info.name : "NULL");
    return WARP_UNSUPPORTED_FEATURE;
}

static emulator *lock(warp_device *device) {
    emulator *state = device->state;
    pthread_mutex_lock(&state->lock);
    return state;
}

static warp_status unlock(emulator *state) {
    pthread_mutex_unlock(&state->lock);
    return WARP_OK;
}

warp_status warp_emulator_take_counters(warp_device *device, warp_counters *counters) {
    REQUIRE(counters != NULL);
    WARP_TRY(require_emulator(device));
    emulator *state = lock(device);
    *counters = state->counters;
    state->counters = (warp_counters){0};
    return unlock(state);
}

warp_status warp_emulator_set_seed(warp_device *device, uint64_t seed) {
    WARP_TRY(require_emulator(device));
    emulator *state = lock(device);
    state->random_state = seed;
    return unlock(state);
}

warp_status warp_emulator_set_patience(warp_device *device, uint64_t steps) {
    REQUIRE(steps > 0);
    WARP_TRY(require_emulator(device));
    emulator *state = lock(device);
    state->patience_steps = steps;
    return unlock(state);
}

warp_status warp_emulator_shrink(warp_device *device, uint32_t processors,
                                 uint32_t max_grid_blocks) {
    REQUIRE(processors > 0 && max_grid_blocks > 0);
    WARP_TRY(require_emulator(device));
    emulator *state = lock(device);
    device->info.processors = processors;
    device->info.max_grid_blocks = max_grid_blocks;
    return unlock(state);
}

warp_status warp_emulator_choose_blocks(warp_device *device, const int64_t *blocks, size_t count) {
    REQUIRE(blocks != NULL || count == 0);
    WARP_TRY(require_emulator(device));
    int64_t *copy = count ? calloc(count, sizeof *copy) : NULL;
    if (count && !copy)
        return out_of_host_memory();
    emulator *state = lock(device);
    free(state->chosen_blocks);
    state->chosen_blocks = count ? memcpy(copy, blocks, count * sizeof *copy) : NULL;
    state->chosen_count = count;
    return unlock(state);
}
