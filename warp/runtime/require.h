/* Argument checks of the public calls. */
#ifndef WARP_REQUIRE_H
#define WARP_REQUIRE_H

#include <warp_runtime.h>

#define REQUIRE(condition)                                                                \
    do {                                                                                  \
        if (!(condition))                                                                 \
            return warp_fail(WARP_INVALID_ARGUMENT, "%s needs %s", __func__, #condition); \
    } while (0)

static inline warp_status refuse_on_target(const warp_device *device) {
    return warp_fail(WARP_UNSUPPORTED_FEATURE, "%s is a compile target, which runs nothing",
                     warp_device_describe(device)->target);
}

#endif
