/* What harness/primitives does not check, on the emulators and on any GPU that is found. */
#include "fixture.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

extern const warp_file basic_kernels[], manual_example[];

enum { HALVES = 1 << 16, BUFFER_BYTES = 1 << 20 };

static warp_device *device;
static warp_module *basics;
static struct { void *in, *out; } buffers;

static warp_module *compile(warp_device *target, const char *text) {
    warp_module *module = NULL;
    assert_ok(warp_module_compile(target, &(warp_source){.main = {"test.c", text}}, &module));
    return module;
}

static void launch(warp_module *module, const char *name, warp_launch_shape shape,
                   const void *params, size_t params_bytes) {
    warp_kernel *kernel = NULL;
    assert_ok(warp_module_kernel(module, name, &kernel));
    assert_ok(warp_launch(kernel, shape, params, params_bytes, NULL));
    assert_ok(warp_device_wait(device));
}

/* `out` gives the output's first contents too. */
static void run(const char *name, uint32_t blocks, uint32_t threads, const void *in,
                size_t in_bytes, void *out, size_t out_bytes) {
    if (in)
        assert_ok(warp_upload(device, buffers.in, in, in_bytes));
    assert_ok(warp_upload(device, buffers.out, out, out_bytes));
    launch(basics, name, (warp_launch_shape){blocks, threads, threads * sizeof(uint32_t)}, &buffers,
           sizeof buffers);
    assert_ok(warp_download(device, out, buffers.out, out_bytes));
}

static void assert_same(double got, double wanted) {
    if (isnan(wanted) ? !isnan(got) : got != wanted || !signbit(got) != !signbit(wanted))
        fail_msg("got %a, not %a", got, wanted);
}

/* The value of a magnitude's bits; infinity's stand for the power of two that it replaces. */
static double half_value(int bits, int fraction_bits) {
    const int exponent = bits >> fraction_bits, one = 1 << fraction_bits;
    const int bias = (1 << (14 - fraction_bits)) - 1;
    return ldexp(bits % one + (exponent ? one : 0),
                 (exponent ? exponent : 1) - bias - fraction_bits);
}

static int infinity_bits(int fraction_bits) {
    return 0x7fff >> fraction_bits << fraction_bits;
}

static void every_half_widens_exactly(void **state) {
    (void)state;
    static float wide[HALVES][2];
    run("widen_halves", HALVES / 256, 256, NULL, 0, wide, sizeof wide);
    for (int bits = 0; bits < HALVES; bits++)
        for (int type = 0; type < 2; type++) {
            const int fraction_bits = type ? 7 : 10, magnitude = bits & 0x7fff;
            const double value = magnitude > infinity_bits(fraction_bits) ? NAN
                                 : magnitude == infinity_bits(fraction_bits)
                                     ? INFINITY
                                     : half_value(magnitude, fraction_bits);
            assert_same(wide[bits][type], bits & 0x8000 ? -value : value);
        }
}

/* Each value, and the floats at and around the midpoint above it. */
static void check_narrowing(const char *kernel, int fraction_bits) {
    static float wide[HALVES / 2][4];
    static uint16_t narrow[HALVES / 2][4];
    const int infinity = infinity_bits(fraction_bits);
    for (int bits = 0; bits < infinity; bits++) {
        const double value = half_value(bits, fraction_bits);
        const float middle = (float)((value + half_value(bits + 1, fraction_bits)) / 2);
        const float tries[] = {(float)-value, nextafterf(middle, 0), middle,
                               nextafterf(middle, INFINITY)};
        memcpy(wide[bits], tries, sizeof tries);
    }
    memcpy(wide[infinity], (float[]){NAN, INFINITY, -INFINITY, FLT_MAX}, sizeof *wide);
    run(kernel, 2 * HALVES / 256, 256, wide, sizeof wide, narrow, sizeof narrow);
    for (int bits = 0; bits < infinity; bits++) {
        const uint16_t wanted[] = {bits | 0x8000, bits, bits + bits % 2, bits + 1};
        assert_memory_equal(narrow[bits], wanted, sizeof wanted);
    }
    assert_true((narrow[infinity][0] & 0x7fff) > infinity);
    assert_memory_equal(&narrow[infinity][1], ((uint16_t[]){infinity, infinity | 0x8000, infinity}),
                        6);
}

static void halves_round_to_nearest_even(void **state) {
    (void)state;
    check_narrowing("narrow_to_f16", 10);
    check_narrowing("narrow_to_bf16", 7);
}

static void arithmetic_keeps_its_promises(void **state) {
    (void)state;
    static const double values[] = {0.0,       -0.0,     1,       -1, NAN,    INFINITY,
                                    -INFINITY, 0x1p-140, 1.0 / 3, 3,  -100.7, 0x1.fffffep0,
                                    1e-3,      7.1,      126.9,   2};
    enum { COUNT = sizeof values / sizeof *values, PAIRS = COUNT * COUNT };
    double pairs[PAIRS][2], results[PAIRS][7] = {{0}};
    for (int i = 0; i < PAIRS; i++)
        memcpy(pairs[i], (double[]){values[i / COUNT], values[i % COUNT]}, sizeof *pairs);
    run("arithmetic", 1, PAIRS, pairs, sizeof pairs, results, sizeof results);
    for (int i = 0; i < PAIRS; i++) {
        const float a = (float)pairs[i][0], b = (float)pairs[i][1];
        const bool a_is_less = a < b || (a == b && signbit(a));
        assert_same(results[i][0], isunordered(a, b) ? NAN : a_is_less ? b : a);
        assert_same(results[i][1], isunordered(a, b) ? NAN : a_is_less ? a : b);
        assert_same(results[i][2], sqrtf(a));
        assert_same(results[i][3], sqrt(pairs[i][0]));
        assert_same(results[i][4], fmaf(a, b, -1));
        assert_same(results[i][5], fma(pairs[i][0], pairs[i][1], -1));
        if (isfinite(a))
            assert_true(fabs(results[i][6] / exp2((double)a) - 1) <= 2 * FLT_EPSILON);
        else
            assert_same(results[i][6], exp2((double)a));
    }
}

static void atomics_add_every_type_and_keep_subnormals(void **state) {
    (void)state;
    const uint64_t count = 1024, bits_of_512 = 0x44000000;
    uint64_t totals[9] = {0};
    const uint64_t wanted[9] = {
        3 * count, (uint32_t)-count,       count << 32, -count, bits_of_512, count, count,
        count,     count * (count - 1) / 2};
    run("add_atomically", 4, 256, NULL, 0, totals, sizeof totals);
    assert_memory_equal(totals, wanted, sizeof wanted);
}

static void any_plain_type_moves_bit_for_bit(void **state) {
    (void)state;
    static const struct {
        const char *kernel;
        size_t bytes;
    } types[] = {{"swap_three_bytes", 3},
                 {"swap_mixed", 24},
                 {"swap_short_line", 2},
                 {"swap_long_line", 128}};
    uint8_t in[64 * 128], out[sizeof in] = {0};
    for (size_t i = 0; i < sizeof in; i++)
        in[i] = (uint8_t)(i * 2654435761U >> 13);
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        const size_t bytes = types[i].bytes;
        run(types[i].kernel, 1, 64, in, sizeof in, out, sizeof out);
        for (size_t thread = 0; thread < 64; thread++)
            assert_memory_equal(out + thread * bytes, in + (thread ^ 33) * bytes, bytes);
    }
}

static void an_index_may_be_any_integer(void **state) {
    (void)state;
    int64_t found = 0;
    run("wide_index", 1, 64, NULL, 0, &found, sizeof found);
    assert_int_equal(found, -(INT64_C(31) << 33) + 3);
}

static void blocks_see_what_others_released(void **state) {
    (void)state;
    enum { BLOCKS = 200, THREADS = 256 };
    uint32_t words[2 + BLOCKS] = {0};
    run("last_block_sums", BLOCKS, THREADS, NULL, 0, words, sizeof words);
    assert_int_equal(words[0], 0);
    assert_int_equal(words[1], BLOCKS * THREADS / 2 * (BLOCKS * THREADS - 1));
    uint32_t message[4] = {0};
    run("pass_message", 2, 1, NULL, 0, message, sizeof message);
    assert_memory_equal(message, ((uint32_t[]){1, 42, 42, 1}), sizeof message);
}

static void a_cluster_shares_its_memory(void **state) {
    (void)state;
    if (!warp_device_supports(device, WARP_FEATURE_CLUSTERS))
        skip();
    uint64_t seen[8 * 64] = {0};
    run("rotate_in_cluster", 8, 64, NULL, 0, seen, sizeof seen);
    for (uint64_t thread = 0; thread < 8 * 64; thread++)
        assert_int_equal(seen[thread], thread / 256 * 256 + (thread + 64) % 256);
}

static void the_manuals_example_sums_rows(void **state) {
    (void)state;
    enum { ROWS = 7, LINES = 75 };
    static float matrix[ROWS][4 * LINES];
    float sums[ROWS], wanted[ROWS] = {0};
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < 4 * LINES; column++)
            wanted[row] += matrix[row][column] = (float)(row * column % 17);
    const struct {
        void *in, *out;
        uint32_t rows, lines;
    } params = {buffers.in, buffers.out, ROWS, LINES};
    warp_module *example = compile(device, manual_example[0].text);
    assert_ok(warp_upload(device, buffers.in, matrix, sizeof matrix));
    launch(example, "row_sums", (warp_launch_shape){2, 256, 0}, &params, sizeof params);
    assert_ok(warp_download(device, sums, buffers.out, sizeof sums));
    assert_memory_equal(sums, wanted, sizeof sums);
    warp_module_destroy(example);
}

static warp_status compile_helper(const char *body) {
    char text[256];
    snprintf(text, sizeof text, "#include <warp.h>\nWARP_FUNCTION void helper(void) { %s }", body);
    warp_module *module = NULL;
    const warp_status status =
        warp_module_compile(device, &(warp_source){.main = {"helper.c", text}}, &module);
    warp_module_destroy(module);
    return status;
}

static void misuse_does_not_compile(void **state) {
    (void)state;
    assert_status(compile_helper("WARP_TERMINATE();"), WARP_COMPILE_FAILED,
                  "only_legal_in_kernel_body");
    assert_status(compile_helper("float i = 0; warp_argmax(1, &i);"), WARP_COMPILE_FAILED, "");
    assert_ok(compile_helper("int i = 0; warp_argmax(1, &i);"));
}

static void a_lambda_cannot_terminate(void **state) {
    (void)state;
    const char *text = "#include <warp.h>\n"
                       "WARP_KERNEL(entry, 32, int, p) { [&] { WARP_TERMINATE(); }(); }";
    warp_module *module = NULL;
    assert_status(warp_module_compile(device, &(warp_source){.main = {"test.c", text}}, &module),
                  WARP_COMPILE_FAILED, "only_legal_in_kernel_body");
}

static void the_basics_compile(void **state) {
    (void)state;
    warp_module *module = compile(device, basic_kernels[0].text);
    warp_kernel *kernel = NULL;
    assert_ok(warp_module_kernel(module, "last_block_sums", &kernel));
    assert_int_equal(warp_kernel_describe(kernel).spill_bytes, 0);
    warp_module_destroy(module);
}

static int load_basics(void **state) {
    (void)state;
    basics = compile(device, basic_kernels[0].text);
    assert_ok(warp_alloc(device, BUFFER_BYTES, &buffers.in));
    assert_ok(warp_alloc(device, BUFFER_BYTES, &buffers.out));
    return 0;
}

static int unload_basics(void **state) {
    (void)state;
    warp_free(device, buffers.in);
    warp_free(device, buffers.out);
    warp_module_destroy(basics);
    return 0;
}

int main(void) {
    const struct CMUnitTest running[] = {
        cmocka_unit_test(every_half_widens_exactly),
        cmocka_unit_test(halves_round_to_nearest_even),
        cmocka_unit_test(arithmetic_keeps_its_promises),
        cmocka_unit_test(atomics_add_every_type_and_keep_subnormals),
        cmocka_unit_test(any_plain_type_moves_bit_for_bit),
        cmocka_unit_test(an_index_may_be_any_integer),
        cmocka_unit_test(blocks_see_what_others_released),
        cmocka_unit_test(a_cluster_shares_its_memory),
        cmocka_unit_test(the_manuals_example_sums_rows),
        cmocka_unit_test(misuse_does_not_compile),
    };
    const struct CMUnitTest compiling[] = {cmocka_unit_test(the_basics_compile),
                                           cmocka_unit_test(a_lambda_cannot_terminate),
                                           cmocka_unit_test(misuse_does_not_compile)};
    static const char *const targets[] = {"sm_75", "sm_90", "gfx90a", "gfx1030"};
    int failures = 0;
    for (warp_backend backend = 0; backend < WARP_BACKEND_END; backend++) {
        if (backend == WARP_CPU || warp_device_count(backend) == 0)
            continue;
        print_message("on %s\n", warp_backend_name(backend));
        device = open_device(backend);
        failures += cmocka_run_group_tests(running, load_basics, unload_basics);
        warp_device_close(device);
    }
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) {
        if (warp_device_open_target(targets[i], &device) != WARP_OK) {
            print_message("skipping %s: %s\n", targets[i], warp_error_message());
            continue;
        }
        print_message("for %s\n", targets[i]);
        failures += cmocka_run_group_tests(compiling, NULL, NULL);
        warp_device_close(device);
    }
    return failures != 0;
}
