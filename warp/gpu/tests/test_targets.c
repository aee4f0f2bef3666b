/* Compile targets: the vendors' compilers, the resources of what they make, and the model's
 * occupancy. Where there is a CUDA card, its driver must say the same. */
#include "fixture.h"

static const char kernels[] =
    "#include \"ops/outer.h\"\n"
    "extern \"C\" __global__ void entry(float *p) { *p = ONE; }\n"
    "extern \"C\" __global__ void __launch_bounds__(256) heavy(float *p) {\n"
    "    __shared__ float tile[5000];\n"
    "    volatile float local[200];\n"
    "    local[threadIdx.x] = tile[threadIdx.x] = p[threadIdx.x];\n"
    "    __syncthreads();\n"
    "    *p = tile[(int)p[1]] + local[(int)p[2]];\n"
    "}\n"
    "extern \"C\" __global__ void hungry(volatile float *p) {\n"
    "    float held[40];\n"
    "    _Pragma(\"unroll\") for (int i = 0; i < 40; i++) held[i] = p[threadIdx.x + i];\n"
    "    _Pragma(\"unroll\") for (int i = 0; i < 40; i++) p[threadIdx.x] = held[i];\n"
    "}\n";

static const warp_file includes[] = {
    {"ops/outer.h", "#include \"ops/inner.h\"\n#include \"empty.h\""},
    {"ops/inner.h", "#define ONE 1"},
    {"empty.h", ""}};

static warp_device *open_target_or_skip(const char *target) {
    warp_device *device = NULL;
    warp_status status = warp_device_open_target(target, &device);
    if (status == WARP_NO_DEVICE) {
        print_message("%s\n", warp_error_message());
        skip();
    }
    assert_ok(status);
    return device;
}

static program build(warp_device *device) {
    program built = {.device = device};
    assert_ok(
        warp_module_compile(device, &(warp_source){{"k.c", kernels}, includes, 3}, &built.module));
    assert_ok(warp_module_kernel(built.module, "entry", &built.kernel));
    return built;
}

static warp_kernel *kernel_of(program built, const char *name) {
    warp_kernel *kernel = NULL;
    assert_ok(warp_module_kernel(built.module, name, &kernel));
    return kernel;
}

static uint32_t occupancy(const warp_kernel *kernel, uint32_t threads, size_t shared_bytes) {
    uint32_t blocks = UINT32_MAX;
    assert_ok(warp_kernel_occupancy(kernel, threads, shared_bytes, &blocks));
    return blocks;
}

static void reports_resources_fresh_and_cached(void **state) {
    for (int round = 0; round < 2; round++) {
        program built = build(open_target_or_skip(*state));
        warp_kernel_resources light = warp_kernel_describe(built.kernel);
        assert_in_range(light.registers, 1, 16);
        assert_int_equal(light.static_shared_bytes + light.spill_bytes, 0);
        warp_kernel *heavy = kernel_of(built, "heavy");
        assert_int_equal(warp_kernel_describe(heavy).static_shared_bytes, 20000);
        assert_in_range(warp_kernel_describe(heavy).spill_bytes, 800, 832);
        assert_int_not_equal(occupancy(heavy, 256, 0), 0);
        assert_int_equal(occupancy(heavy, 320, 0), 0);
        assert_in_range(warp_kernel_describe(kernel_of(built, "hungry")).registers, 40, 64);
        assert_status(warp_module_kernel(built.module, "heav", &heavy), WARP_INVALID_ARGUMENT,
                      "heav");
        size_t bytes = 0;
        assert_memory_equal(warp_module_image(built.module, &bytes), "\177ELF", 4);
        program_close(built);
    }
}

static void runs_nothing_and_reports_errors(void **state) {
    program built = build(open_target_or_skip(*state));
    void *memory = NULL;
    warp_module *module = NULL;
    assert_true(warp_device_supports(built.device, WARP_FEATURE_WARPS));
    assert_false(warp_device_supports(built.device, WARP_FEATURE_LAUNCH));
    assert_status(warp_alloc(built.device, 1, &memory), WARP_UNSUPPORTED_FEATURE, *state);
    assert_status(
        warp_launch(built.kernel, (warp_launch_shape){1, 1, 0}, &memory, sizeof memory, NULL),
        WARP_UNSUPPORTED_FEATURE, *state);
    warp_source broken = {.main = {"k.c", "__device__ int f() { return misspelt; }"}};
    assert_status(warp_module_compile(built.device, &broken, &module), WARP_COMPILE_FAILED,
                  "misspelt");
    program_close(built);
}

/* An old hipRTC would abort. */
static void a_newer_target_works_or_is_refused(void **state) {
    warp_device *device = NULL;
    if (warp_device_open_target(*state, &device) == WARP_OK)
        program_close(build(device));
    else
        assert_status(warp_device_open_target(*state, &device), WARP_NO_DEVICE, "hip");
}

static size_t kib_for_each_thread(uint32_t threads, void *context) {
    (void)context;
    return (size_t)threads << 10;
}

static void assert_best_shape(const warp_kernel *kernel, warp_launch_limits limits,
                              warp_launch_shape wanted) {
    warp_launch_shape shape = {0};
    assert_ok(warp_kernel_best_shape(kernel, &limits, &shape));
    assert_int_equal(shape.blocks, wanted.blocks);
    assert_int_equal(shape.threads, wanted.threads);
    assert_int_equal(shape.shared_bytes, wanted.shared_bytes);
}

/* An H100 has 132 processors, each with 2048 threads, 32 blocks, and 228 KiB of which each block
 * loses 1. */
static void plans_as_an_h100_would(void **state) {
    program built = build(open_target_or_skip(*state));
    assert_int_equal(occupancy(built.kernel, 32, 0), 32);
    assert_int_equal(occupancy(built.kernel, 65, 0), 21);
    assert_int_equal(occupancy(built.kernel, 32, 56 << 10), 4);
    assert_int_equal(occupancy(built.kernel, 32, (56 << 10) + 1), 3);
    assert_int_equal(occupancy(built.kernel, 32, 227 << 10), 1);
    assert_int_equal(occupancy(built.kernel, 32, (227 << 10) + 1), 0);
    assert_int_equal(occupancy(built.kernel, 32, SIZE_MAX), 0);
    assert_int_equal(occupancy(kernel_of(built, "hungry"), 1024, 0), 1);

    assert_best_shape(built.kernel, (warp_launch_limits){0}, (warp_launch_shape){264, 1024, 0});
    assert_best_shape(built.kernel, (warp_launch_limits){.max_threads = 300, .shared_bytes = 64},
                      (warp_launch_shape){1056, 256, 64});
    assert_best_shape(built.kernel, (warp_launch_limits){.shared_bytes_for = kib_for_each_thread},
                      (warp_launch_shape){132, 224, 224 << 10});
    warp_launch_shape shape;
    assert_status(warp_kernel_best_shape(built.kernel,
                                         &(warp_launch_limits){.shared_bytes = 1 << 20}, &shape),
                  WARP_UNSUPPORTED_FEATURE, "shared memory");
    program_close(built);
}

static void a_cuda_card_agrees_with_its_model(void **state) {
    (void)state;
    warp_device *target = NULL;
    if (warp_device_count(WARP_CUDA) == 0)
        skip();
    program card = build(open_device(WARP_CUDA));
    if (warp_device_open_target(warp_device_describe(card.device)->target, &target) != WARP_OK) {
        program_close(card);
        skip();
    }
    program model = build(target);
    const char *const names[] = {"entry", "heavy", "hungry"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const warp_kernel *real = kernel_of(card, names[i]), *modelled = kernel_of(model, names[i]);
        warp_kernel_resources a = warp_kernel_describe(real), b = warp_kernel_describe(modelled);
        assert_int_equal(a.registers, b.registers);
        assert_int_equal(a.static_shared_bytes, b.static_shared_bytes);
        assert_int_equal(a.spill_bytes, b.spill_bytes);
        for (uint32_t threads = 32; threads <= 1024; threads += 96)
            for (size_t bytes = 0; bytes < 240000; bytes += 9000)
                assert_int_equal(occupancy(real, threads, bytes),
                                 occupancy(modelled, threads, bytes));
    }
    program_close(model);
    program_close(card);
}

#define on_target(test, target) \
    { #test " " target, test, NULL, NULL, (void *)target }

int main(void) {
    const struct CMUnitTest tests[] = {
        on_target(reports_resources_fresh_and_cached, "sm_80"),
        on_target(reports_resources_fresh_and_cached, "sm_90"),
        on_target(reports_resources_fresh_and_cached, "sm_120"),
        on_target(reports_resources_fresh_and_cached, "gfx90a"),
        on_target(reports_resources_fresh_and_cached, "gfx1030"),
        on_target(runs_nothing_and_reports_errors, "sm_90"),
        on_target(runs_nothing_and_reports_errors, "gfx90a"),
        on_target(a_newer_target_works_or_is_refused, "gfx942"),
        on_target(plans_as_an_h100_would, "sm_90"),
        cmocka_unit_test(a_cuda_card_agrees_with_its_model),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}
