/* One file of test kernels on one emulator, with the buffers that they take. */
#ifndef EMULATOR_TEST_RIG_H
#define EMULATOR_TEST_RIG_H

#include "fixture.h"
#include "kernels/params.h"

#include <warp_emulator.h>

typedef struct rig {
    warp_device *device;
    warp_module *module;
    const char *text;
    uint32_t lanes;
    test_params params;
} rig;

rig rig_open(warp_backend backend, const char *file);
void rig_close(rig opened);
/* Zeroes the buffers first. */
warp_status rig_launch(rig *opened, const char *name, warp_launch_shape shape, uint64_t choice);

#endif
