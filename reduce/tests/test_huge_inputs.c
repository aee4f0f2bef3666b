/* The GPU kernels' 64-bit indexing, on the emulators. The inputs are zeros that cost no memory,
 * with one element set past 2^32, and only the blocks that matter run. */
#include "fixture.h"

#include <warp_emulator.h>

static const int64_t PAST_32_BITS = (INT64_C(1) << 32) + 77;

typedef struct huge_case {
    const char *strategy;
    int64_t rows, columns;
    int axis;
    int64_t block_outputs;
    reduce_constant constants[2];
} huge_case;

static int64_t divide_up(int64_t number, int64_t by) {
    return (number + by - 1) / by;
}

/* The last output, when the last element is 200 and only the block that has it runs. */
static uint8_t last_maximum(warp_device *device, huge_case huge) {
    size_t outputs = (size_t)(huge.axis ? huge.rows : huge.columns);
    size_t elements = (size_t)(huge.rows * huge.columns);
    void *input, *output;
    assert_ok(warp_alloc(device, elements, &input));
    assert_ok(warp_alloc(device, outputs, &output));
    ((uint8_t *)input)[elements - 1] = 200;
    reduce_plan *plan = make_plan(
        device,
        matrix_problem(REDUCE_MAX, WARP_U8, huge.rows, huge.columns, REDUCE_AXIS(huge.axis)),
        (reduce_options){.strategy = huge.strategy,
                         .constants = huge.constants,
                         .constant_count = huge.constants[1].name ? 2 : 1});
    /* Blocks stride over work that a grid cannot hold, so any of them may have the last piece. */
    int64_t block = (divide_up((int64_t)outputs, huge.block_outputs) - 1) %
                    reduce_plan_describe(plan)->launches[0].shape.blocks;
    assert_ok(warp_emulator_choose_blocks(device, &block, 1));
    assert_ok(reduce_execute(plan, input, &output, NULL));
    uint8_t found = ((uint8_t *)output)[outputs - 1];
    reduce_plan_destroy(plan);
    warp_free(device, input);
    warp_free(device, output);
    return found;
}

static void offsets_and_outputs_pass_32_bits(void **state) {
    (void)state;
    const huge_case cases[] = {
        {"serial", PAST_32_BITS, 1, 1, 64, {{"block", 64}}},
        {"short_rows", PAST_32_BITS, 3, 1, 128, {{"block", 64}, {"unroll", 2}}},
        {"warp_down", PAST_32_BITS, 2, 1, 32, {{"block", 64}, {"group", 2}}},
        {"warp_xor", 1 << 24, 300, 1, 8, {{"block", 64}, {"group", 8}}},
        {"shared_tree", 1 << 20, 5000, 1, 1, {{"block", 64}}},
        {"warp_shared", 1 << 20, 5000, 1, 1, {{"block", 64}}},
        {"single_pass", 1 << 20, 5000, 1, 1, {{"parts", 1}}},
        {"columns", 2, PAST_32_BITS + 3, 0, 1024, {{"group", 64}, {"line", 16}}},
    };
    for (warp_backend backend = WARP_EMU32; backend <= WARP_EMU64; backend++) {
        warp_device *device = open_device(backend);
        for (size_t i = 0; i < COUNT_OF(cases); i++)
            assert_int_equal(last_maximum(device, cases[i]), 200);
        warp_device_close(device);
    }
}

/* The outputs fit 30 bits, but their blocks do not fit 32. */
static void clusters_pass_32_bits(void **state) {
    (void)state;
    enum { CLUSTER = 8 };
    const int64_t rows = INT64_C(1) << 29;
    const reduce_constant constants[] = {{"block", 32}, {"parts", CLUSTER}};
    const int64_t first_cluster[CLUSTER] = {0, 1, 2, 3, 4, 5, 6, 7};
    warp_device *device = open_device(WARP_EMU32);
    void *input, *output;
    assert_ok(warp_alloc(device, 2 * (size_t)rows, &input));
    assert_ok(warp_alloc(device, (size_t)rows, &output));
    reduce_plan *plan = make_plan(
        device, matrix_problem(REDUCE_MAX, WARP_U8, rows, 2, REDUCE_AXIS(1)),
        (reduce_options){
            .strategy = "cluster", .constants = constants, .constant_count = COUNT_OF(constants)});
    int64_t second_turn = reduce_plan_describe(plan)->launches[0].shape.blocks / CLUSTER;
    assert_in_range(second_turn, 1, rows - 1);
    ((uint8_t *)input)[2 * second_turn] = 200;
    assert_ok(warp_emulator_choose_blocks(device, first_cluster, CLUSTER));
    assert_ok(reduce_execute(plan, input, &output, NULL));
    assert_int_equal(((uint8_t *)output)[second_turn], 200);
    reduce_plan_destroy(plan);
    warp_free(device, input);
    warp_free(device, output);
    warp_device_close(device);
}

/* One row of more than 2^32 elements. Only part 0 runs, which has both the line at 2^32 and the
 * edge; the other partials stay zero, which loses to any maximum. */
static void positions_pass_32_bits(void **state) {
    (void)state;
    enum { BLOCK = 256, LINE = 16, UNROLL = 4, PARTS = 2048 };
    const reduce_constant constants[] = {
        {"block", BLOCK}, {"line", LINE}, {"unroll", UNROLL}, {"parts", PARTS}};
    const int64_t length = PAST_32_BITS + 100000;
    for (warp_backend backend = WARP_EMU32; backend <= WARP_EMU64; backend++) {
        warp_device *device = open_device(backend);
        void *input, *output;
        assert_ok(warp_alloc(device, (size_t)length, &input));
        assert_ok(warp_fill(device, input, 0, 1 << 24)); /* the emulator spoils the start */
        assert_ok(warp_alloc(device, sizeof(int64_t), &output));
        reduce_plan *plan =
            make_plan(device, matrix_problem(REDUCE_ARGMAX, WARP_U8, 1, length, REDUCE_AXIS(1)),
                      (reduce_options){.strategy = "two_pass",
                                       .constants = constants,
                                       .constant_count = COUNT_OF(constants)});
        const int64_t positions[] = {PAST_32_BITS, length - 1}; /* in a line, and on the edge */
        for (size_t i = 0; i < COUNT_OF(positions); i++) {
            ((uint8_t *)input)[positions[i]] = (uint8_t)(i + 1);
            assert_ok(warp_emulator_choose_blocks(device, (int64_t[]){0}, 1));
            assert_ok(reduce_execute(plan, input, &output, NULL));
            assert_int_equal(*(int64_t *)output, positions[i]);
        }
        reduce_plan_destroy(plan);
        warp_free(device, input);
        warp_free(device, output);
        warp_device_close(device);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offsets_and_outputs_pass_32_bits),
        cmocka_unit_test(clusters_pass_32_bits),
        cmocka_unit_test(positions_pass_32_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
