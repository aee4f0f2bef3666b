#include "strategy.h"

#include <string.h>

static const strategy *const strategies[] = {
#define ENTRY(name) &name##_strategy,
    STRATEGIES(ENTRY)
#undef ENTRY
};

enum { STRATEGY_COUNT = sizeof strategies / sizeof(const strategy *) };

#define LIST_NAME(name) ", " #name

const reduce_strategy_info *reduce_strategy_at(size_t index) {
    return index < STRATEGY_COUNT ? &strategies[index]->info : NULL;
}

warp_status strategy_find(const char *name, const strategy **found) {
    *found = NULL;
    if (!name || strcmp(name, "auto") == 0)
        return WARP_OK;
    for (size_t i = 0; i < STRATEGY_COUNT; i++)
        if (strcmp(strategies[i]->info.name, name) == 0) {
            *found = strategies[i];
            return WARP_OK;
        }
    return warp_fail(WARP_INVALID_ARGUMENT,
                     "unknown strategy \"%s\"; the strategies are auto" STRATEGIES(LIST_NAME),
                     name);
}

warp_status reduce_options_check(const reduce_options *options) {
    if (!options)
        return WARP_OK;
    const strategy *named;
    constants asked;
    WARP_TRY(strategy_find(options->strategy, &named));
    return constants_read(options, &asked);
}

static const char *unmet_demand(const job *work, const strategy *tried) {
    unsigned unmet = work->demands & ~tried->meets;
    return unmet & DEMAND_SELECTION     ? "cannot keep the top k of a row"
           : unmet & DEMAND_SEGMENTS    ? "takes no segments"
           : unmet & DEMAND_FIXED_ORDER ? "cannot promise the same bits on every backend"
                                        : NULL;
}

static warp_status try_strategy(const job *work, const strategy *tried, recipe *chosen) {
    const char *name = tried->info.name;
    if (tried->info.needs_warps != warp_device_supports(work->device, WARP_FEATURE_WARPS))
        return decline("%s is a %s strategy", name, tried->info.needs_warps ? "GPU" : "cpu");
    if (unmet_demand(work, tried))
        return decline("%s %s", name, unmet_demand(work, tried));
    const char *unoffered = constants_unoffered(&work->asked, &tried->offers);
    if (unoffered)
        return decline("%s has no constant %s", name, unoffered);
    *chosen = (recipe){.walk = name, .levels = 1, .row_threads = 1, .aligned_lines = 1};
    if (tried->choose(work, chosen) != WARP_OK)
        return decline("%s %s", name, warp_error_message());
    return WARP_OK;
}

static const strategy *specialist_for(const job *work) {
    bool gpu = warp_device_supports(work->device, WARP_FEATURE_WARPS);
    if (work->demands & DEMAND_SELECTION)
        return gpu ? &select_strategy : &simd_select_strategy;
    if (work->demands & DEMAND_FIXED_ORDER)
        return gpu ? &tree_strategy : &simd_tree_strategy;
    return gpu ? &segments_strategy : &simd_segments_strategy;
}

warp_status strategy_choose(const job *work, const strategy **which, recipe *chosen) {
    if (!*which && work->demands)
        *which = specialist_for(work);
    if (*which)
        return try_strategy(work, *which, chosen);
    const strategy *preferred = warp_device_supports(work->device, WARP_FEATURE_WARPS)
                                    ? gpu_preferred_strategy(work)
                                    : cpu_preferred_strategy(work);
    /* Constants that were asked for may rule the preferred one out; these take every layout. */
    const strategy *candidates[] = {preferred, &warp_xor_strategy, &single_pass_strategy,
                                    &threads_strategy, preferred};
    for (size_t i = 0; i < sizeof candidates / sizeof(const strategy *); i++) {
        *which = candidates[i];
        if (try_strategy(work, *which, chosen) == WARP_OK)
            return WARP_OK;
    }
    return WARP_UNSUPPORTED_FEATURE; /* with the preferred one's reason, as it came last */
}
