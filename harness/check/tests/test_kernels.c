/* Faults planted in a real kernel, on both emulators. */
#include "fixture.h"
#include "kernels/planted.h"

extern const warp_file planted_files[]; /* the kernel, then its header */

typedef struct planted_launch {
    warp_kernel *kernel;
    planted_params params;
} planted_launch;

static warp_status execute(void *context, const void *input, void *const *outputs,
                           warp_stream stream) {
    planted_launch *launch = context;
    launch->params.input = input;
    launch->params.output = outputs[0];
    return warp_launch(launch->kernel, (warp_launch_shape){PLANTED_BLOCKS, PLANTED_THREADS, 0},
                       &launch->params, sizeof launch->params, stream);
}

static bool passes(warp_device *device, warp_kernel *kernel, const bench_case *bench,
                   kernel_fault fault) {
    void *scratch;
    assert_ok(warp_alloc(device, sizeof(planted_scratch), &scratch));
    assert_ok(warp_fill(device, scratch, 0, sizeof(planted_scratch)));
    planted_launch launch = {kernel,
                             {.scratch = scratch,
                              .length = (uint64_t)bench->problem.shape[0],
                              .stride = (uint64_t)bench->problem.strides[0],
                              .fault = fault}};
    verdict outcome = check_subject(device, bench, (subject){execute, &launch, .repeatable = true});
    if (fault == RIGHT_KERNEL)
        assert_string_equal(outcome.reason, "");
    warp_free(device, scratch);
    return outcome.passed;
}

static void try_faults(warp_backend backend) {
    warp_device *device;
    warp_module *module;
    warp_kernel *kernel;
    assert_ok(warp_device_open(backend, 0, &device));
    assert_ok(warp_module_compile(device, &(warp_source){planted_files[0], &planted_files[1], 1},
                                  &module));
    assert_ok(warp_module_kernel(module, "planted_sum", &kernel));
    case_list *list = load_cases("{'op': 'sum', 'dtype': 'i8', 'cases': [{'shape': [1000]}, "
                                 "{'shape': [3], 'strides': [2147483648]}]}");
    const bench_case *dense = &list->cases[0], *far = &list->cases[1];

    assert_true(passes(device, kernel, dense, RIGHT_KERNEL));
    assert_true(passes(device, kernel, far, RIGHT_KERNEL));
    assert_int_equal(passes(device, kernel, dense, FIXED_32_LANES), backend == WARP_EMU32);
    assert_false(passes(device, kernel, far, INDEX_OF_32_BITS));
    assert_false(passes(device, kernel, dense, ONE_ELEMENT_A_THREAD));
    assert_false(passes(device, kernel, dense, UNUSED_READ_PAST_END));
    assert_false(passes(device, kernel, dense, STALE_COUNTER));
    assert_false(passes(device, kernel, dense, STALE_PARTIALS));
    assert_false(passes(device, kernel, dense, LOST_LAST_WARP));
    assert_false(passes(device, kernel, dense, MISSING_BARRIER));

    case_list_free(list);
    warp_module_destroy(module);
    warp_device_close(device);
}

static void faults_are_caught_on_32_lanes(void **state) {
    (void)state;
    try_faults(WARP_EMU32);
}

static void faults_are_caught_on_64_lanes(void **state) {
    (void)state;
    try_faults(WARP_EMU64);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(faults_are_caught_on_32_lanes),
                                       cmocka_unit_test(faults_are_caught_on_64_lanes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
