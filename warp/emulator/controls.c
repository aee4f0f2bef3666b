/* The calls of warp_emulator.h. */
#include "require.h"
#include "state.h"

#include <stdlib.h>
#include <string.h>

static warp_status lock_emulator(warp_device *device, emulator **state) {
    REQUIRE(device != NULL);
    if (!warp_device_supports(device, WARP_FEATURE_COUNTERS)) {
        warp_fail(WARP_UNSUPPORTED_FEATURE, "%s is not an emulator", device->info.name);
        return WARP_UNSUPPORTED_FEATURE;
    }
    *state = device->state;
    pthread_mutex_lock(&(*state)->lock);
    return WARP_OK;
}

static warp_status unlock(emulator *state) {
    pthread_mutex_unlock(&state->lock);
    return WARP_OK;
}

warp_status warp_emulator_take_counters(warp_device *device, warp_counters *counters) {
    REQUIRE(counters != NULL);
    emulator *state = NULL;
    WARP_TRY(lock_emulator(device, &state));
    *counters = state->counters;
    state->counters = (warp_counters){0};
    return unlock(state);
}

warp_status warp_emulator_set_seed(warp_device *device, uint64_t seed) {
    emulator *state = NULL;
    WARP_TRY(lock_emulator(device, &state));
    state->random_state = seed;
    return unlock(state);
}

warp_status warp_emulator_set_patience(warp_device *device, uint64_t steps) {
    REQUIRE(steps > 0);
    emulator *state = NULL;
    WARP_TRY(lock_emulator(device, &state));
    state->patience_steps = steps;
    return unlock(state);
}

warp_status warp_emulator_shrink(warp_device *device, uint32_t processors,
                                 uint32_t max_grid_blocks) {
    REQUIRE(processors > 0 && max_grid_blocks > 0);
    emulator *state = NULL;
    WARP_TRY(lock_emulator(device, &state));
    device->info.processors = processors;
    device->info.max_grid_blocks = max_grid_blocks;
    return unlock(state);
}

warp_status warp_emulator_choose_blocks(warp_device *device, const int64_t *blocks, size_t count) {
    REQUIRE(blocks != NULL || count == 0);
    emulator *state = NULL;
    WARP_TRY(lock_emulator(device, &state));
    int64_t *copy = count ? calloc(count, sizeof *copy) : NULL;
    if (count && !copy) {
        unlock(state);
        return out_of_host_memory();
    }
    free(state->chosen_blocks);
    state->chosen_blocks = count ? memcpy(copy, blocks, count * sizeof *copy) : NULL;
    state->chosen_count = count;
    return unlock(state);
}
