/* Every primitive against the model, on every device here, and compiled for each kind of GPU. */
#include "primitives/bench.h"

#include "fixture.h"

#include <warp_emulator.h>

static primitive_bench *create(warp_device *device, const char *name, warp_dtype dtype, int line) {
    const bench_case bench = {.primitive = name, .line = line, .problem.dtype = dtype};
    primitive_bench *primitive = NULL;
    assert_ok(primitive_bench_create(device, &bench, &primitive));
    return primitive;
}

static verdict check_and_destroy(primitive_bench *primitive) {
    verdict result;
    assert_ok(primitive_bench_check(primitive, NULL, &result));
    primitive_bench_destroy(primitive);
    return result;
}

static void check_all(warp_device *device, warp_dtype dtype, int line) {
    for (size_t i = 0; primitive_name_at(i); i++) {
        const verdict result = check_and_destroy(create(device, primitive_name_at(i), dtype, line));
        if (!result.passed)
            fail_msg("%s x %d: %s", warp_dtype_name(dtype), line, result.reason);
    }
}

/* Each type takes one line on each backend, so that each size of element meets several. */
static int line_for(warp_backend backend, warp_dtype dtype) {
    return 1 << (dtype + 2 * backend + 1) % 5;
}

/* Compiling is most of the work. A failure shows again when the primitive is checked. */
static void fill_the_cache(warp_device *device, warp_backend backend) {
#pragma omp parallel for schedule(dynamic)
    for (int dtype = WARP_F16; dtype < WARP_DTYPE_END; dtype++)
        for (size_t i = 0; primitive_name_at(i); i++) {
            const bench_case bench = {.primitive = primitive_name_at(i),
                                      .line = line_for(backend, dtype),
                                      .problem.dtype = dtype};
            primitive_bench *primitive = NULL;
            primitive_bench_create(device, &bench, &primitive);
            primitive_bench_destroy(primitive);
        }
}

static void every_primitive_matches_the_model(void **state) {
    const warp_backend backend = *(warp_backend *)*state;
    if (warp_device_count(backend) == 0)
        skip();
    warp_device *device = open_device(backend);
    fill_the_cache(device, backend);
    for (warp_dtype dtype = WARP_F16; dtype < WARP_DTYPE_END; dtype++)
        check_all(device, dtype, line_for(backend, dtype));
    warp_device_close(device);
}

static void assert_no_spills(primitive_bench *primitive) {
    assert_int_equal(warp_kernel_describe(primitive_bench_kernel(primitive)).spill_bytes, 0);
    primitive_bench_destroy(primitive);
}

static void every_primitive_compiles_without_spills(void **state) {
    warp_device *device = NULL;
    if (warp_device_open_target(*state, &device) == WARP_NO_DEVICE)
        skip();
    for (size_t i = 0; primitive_name_at(i); i++)
        assert_no_spills(create(device, primitive_name_at(i), WARP_F16, 2));
    assert_no_spills(create(device, "argmax", WARP_I8, 4));
    assert_no_spills(create(device, "block_sum", WARP_F64, 4));
    warp_device_close(device);
}

static void another_primitives_answers_fail(void **state) {
    (void)state;
    warp_device *device = open_device(WARP_EMU32);
    for (size_t i = 0; primitive_name_at(i + 1); i++) {
        primitive_bench *primitive = create(device, primitive_name_at(i), WARP_F32, 1);
        primitive_bench *impostor = create(device, primitive_name_at(i + 1), WARP_F32, 1);
        primitive->check_kernel = impostor->check_kernel;
        const verdict result = check_and_destroy(primitive);
        if (result.passed)
            fail_msg("%s passes as %s", impostor->entry->name, primitive_name_at(i));
        assert_non_null(strstr(result.reason, "in thread"));
        primitive_bench_destroy(impostor);
    }
    warp_device_close(device);
}

static void both_widths_get_the_same_inputs_and_block_sums(void **state) {
    (void)state;
    warp_device *narrow = open_device(WARP_EMU32), *wide = open_device(WARP_EMU64);
    const verdict a = check_and_destroy(create(narrow, "block_sum_all", WARP_F32, 1));
    const verdict b = check_and_destroy(create(wide, "block_sum_all", WARP_F32, 1));
    assert_int_equal(a.input_hash, b.input_hash);
    assert_int_equal(a.output_hash, b.output_hash);
    warp_device_close(narrow);
    warp_device_close(wide);
}

static void a_timed_launch_makes_the_calls_that_it_counts(void **state) {
    (void)state;
    warp_device *device = open_device(WARP_EMU32);
    assert_ok(warp_emulator_shrink(device, 1, 1024));
    primitive_bench *primitive = create(device, "shuffle_xor", WARP_F32, 1);
    for (primitive_measure measure = 0; measure <= PRIMITIVE_THROUGHPUT; measure++) {
        primitive_launch launch;
        warp_counters counters;
        assert_ok(primitive_bench_launch(primitive, measure, &launch));
        assert_ok(launch.run(launch.context, NULL));
        assert_ok(warp_emulator_take_counters(device, &counters));
        assert_int_equal(counters.shuffles, launch.operations);
        assert_int_equal(counters.blocks, measure == PRIMITIVE_LATENCY ? 1 : 8);
    }
    primitive_bench_destroy(primitive);
    warp_device_close(device);
}

static void the_cpu_declines(void **state) {
    (void)state;
    warp_device *device = open_device(WARP_CPU);
    const bench_case bench = {.primitive = "sum", .line = 1, .problem.dtype = WARP_F32};
    primitive_bench *primitive = NULL;
    assert_status(primitive_bench_create(device, &bench, &primitive), WARP_UNSUPPORTED_FEATURE,
                  "cpu has no warps");
    warp_device_close(device);
}

#define on_backend(test, backend)                                  \
    {                                                              \
#test " on " #backend, test, NULL, NULL, &(warp_backend) { \
            backend                                                \
        }                                                          \
    }
#define on_target(test, target) \
    { #test " for " target, test, NULL, NULL, target }

int main(void) {
    const struct CMUnitTest tests[] = {
        on_backend(every_primitive_matches_the_model, WARP_EMU32),
        on_backend(every_primitive_matches_the_model, WARP_EMU64),
        on_backend(every_primitive_matches_the_model, WARP_CUDA),
        on_backend(every_primitive_matches_the_model, WARP_HIP),
        on_target(every_primitive_compiles_without_spills, "sm_90"),
        on_target(every_primitive_compiles_without_spills, "gfx90a"),
        on_target(every_primitive_compiles_without_spills, "gfx1030"),
        cmocka_unit_test(another_primitives_answers_fail),
        cmocka_unit_test(both_widths_get_the_same_inputs_and_block_sums),
        cmocka_unit_test(a_timed_launch_makes_the_calls_that_it_counts),
        cmocka_unit_test(the_cpu_declines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
