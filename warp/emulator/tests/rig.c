#include "rig.h"

#include <string.h>

extern const warp_file test_kernels[];
extern const size_t test_kernels_count;

rig rig_open(warp_backend backend, const char *file) {
    rig opened = {.device = open_device(backend)};
    for (size_t i = 0; i < test_kernels_count; i++)
        if (strcmp(test_kernels[i].name, file) == 0)
            opened.text = test_kernels[i].text;
    const warp_source source = {{"test.c", opened.text}, test_kernels, test_kernels_count};
    assert_ok(warp_module_compile(opened.device, &source, &opened.module));
    assert_ok(
        warp_alloc(opened.device, DATA_WORDS * sizeof(warp_u32), (void **)&opened.params.data));
    assert_ok(
        warp_alloc(opened.device, FLAG_WORDS * sizeof(warp_u32), (void **)&opened.params.flags));
    opened.lanes = warp_device_describe(opened.device)->warp_lanes;
    return opened;
}

void rig_close(rig opened) {
    warp_free(opened.device, opened.params.data);
    warp_free(opened.device, opened.params.flags);
    warp_module_destroy(opened.module);
    warp_device_close(opened.device);
}

warp_status rig_launch(rig *opened, const char *name, warp_launch_shape shape, uint64_t choice) {
    warp_kernel *kernel = NULL;
    assert_ok(warp_module_kernel(opened->module, name, &kernel));
    assert_ok(warp_fill(opened->device, opened->params.data, 0, DATA_WORDS * sizeof(warp_u32)));
    assert_ok(warp_fill(opened->device, opened->params.flags, 0, FLAG_WORDS * sizeof(warp_u32)));
    opened->params.choice = choice;
    return warp_launch(kernel, shape, &opened->params, sizeof opened->params, NULL);
}
