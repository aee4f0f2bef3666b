/* Right kernels pass; the counters, the seed and the other controls do as they say. */
#include "rig.h"

#include <fenv.h>
#include <string.h>

static warp_launch_shape grid(uint32_t blocks, uint32_t threads) {
    return (warp_launch_shape){blocks, threads, 0};
}

static warp_counters count(rig *opened, const char *kernel, uint32_t threads, uint64_t choice) {
    warp_counters counters;
    assert_ok(warp_emulator_take_counters(opened->device, &counters));
    assert_ok(rig_launch(opened, kernel, grid(1, threads), choice));
    assert_ok(warp_emulator_take_counters(opened->device, &counters));
    return counters;
}

static void right_kernels_pass(void **state) {
    rig *opened = *state;
    const struct {
        const char *name;
        uint32_t blocks, threads, word, value;
    } kernels[] = {{"chained_blocks", 40, 64, 39, 40},  {"two_level_arrival", 16, 1, 0, 16},
                   {"atomic_total", 5, 100, 0, 500},    {"warps_hand_over", 1, 128, 0, 1},
                   {"structs_in_shared", 1, 64, 0, 11}, {"rejoining_branches", 1, 64, 0, 1},
                   {"halves_apart", 1, 64, 15, 16},     {"long_walk", 1, 1, 0, DATA_WORDS}};
    assert_ok(warp_emulator_set_patience(opened->device, 4000));
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++)
        for (int repeat = 0; repeat < 8; repeat++) {
            assert_ok(rig_launch(opened, kernels[i].name,
                                 grid(kernels[i].blocks, kernels[i].threads), 0));
            assert_int_equal(opened->params.data[kernels[i].word], kernels[i].value);
        }
}

static void arithmetic_ignores_the_callers_mode(void **state) {
    rig *opened = *state;
    fesetround(FE_UPWARD);
    warp_status status = rig_launch(opened, "rounded_sum", grid(1, 1), 1);
    int mode_after = fegetround();
    fesetround(FE_TONEAREST);
    assert_ok(status);
    assert_int_equal(mode_after, FE_UPWARD);
    assert_int_equal(opened->params.data[0], 1 << 24);
}

static void sectors_follow_the_stride(void **state) {
    rig *opened = *state;
    const uint64_t warps = 64 / opened->lanes;
    const uint64_t strides[][2] = {{0, warps}, {1, 8}, {2, 16}, {8, 64}, {9, 64}};
    for (size_t i = 0; i < sizeof strides / sizeof *strides; i++) {
        const warp_counters counted = count(opened, "strided_loads", 64, strides[i][0]);
        assert_int_equal(counted.load_sectors, 100 * strides[i][1]);
        assert_int_equal(counted.load_bytes, 100 * 64 * 4);
        assert_int_equal(counted.loads_4_bytes, 100 * 64);
    }
}

static void a_line_is_one_wide_access(void **state) {
    const warp_counters counted = count(*state, "copy_lines", 64, 0);
    const warp_counters wanted = {.launches = 1,
                                  .blocks = 1,
                                  .load_bytes = 1024,
                                  .load_sectors = 32,
                                  .store_bytes = 1024,
                                  .store_sectors = 32,
                                  .loads_16_bytes = 64};
    assert_memory_equal(&counted, &wanted, sizeof wanted);
}

static void bank_conflicts_follow_the_stride(void **state) {
    const uint64_t strides[][2] = {{0, 0}, {1, 0}, {2, 1}, {32, 31}, {33, 0}};
    for (size_t i = 0; i < sizeof strides / sizeof *strides; i++) {
        const warp_counters counted = count(*state, "strided_banks", 32, strides[i][0]);
        assert_int_equal(counted.shared_requests, 1);
        assert_int_equal(counted.bank_conflicts, strides[i][1]);
    }
    assert_int_equal(count(*state, "strided_line_banks", 32, 1).bank_conflicts, 0);
    assert_int_equal(count(*state, "strided_line_banks", 32, 2).bank_conflicts, 4);
}

static void narrow_elements_travel_packed(void **state) {
    rig *opened = *state;
    assert_int_equal(count(opened, "packed_shuffles", opened->lanes, 0).shuffles, 2);
    assert_int_equal(count(opened, "packed_shuffles", opened->lanes, 1).shuffles, 1);
    const warp_counters sum = count(opened, "packed_shuffles", opened->lanes, 2);
    assert_int_equal(sum.shuffles, opened->lanes == 32 ? 1 : 6); /* redux.sync, or a butterfly */
    assert_int_equal(sum.barriers, 1);
}

static void the_seed_fixes_the_order(void **state) {
    rig *opened = *state;
    enum { RUNS = 8, FIRSTS = 16 };
    warp_u32 orders[RUNS][FIRSTS];
    bool blocks_differ = false, warps_differ = false;
    for (int run = 0; run < RUNS; run++) {
        assert_ok(warp_emulator_set_seed(opened->device, (uint64_t)run / 2));
        assert_ok(rig_launch(opened, "record_order", grid(12, 256), 0));
        memcpy(orders[run], opened->params.data, sizeof orders[run]);
        assert_memory_equal(orders[run], orders[run & ~1], sizeof orders[run]);
        blocks_differ |= orders[run][0] / 256 != orders[0][0] / 256;
        warps_differ |= orders[run][0] % 256 != orders[0][0] % 256;
    }
    assert_true(blocks_differ && warps_differ);
}

static void chosen_blocks_reach_a_huge_allocation(void **state) {
    rig *opened = *state;
    enum { BLOCKS = 1 << 21, STRIDE = 1 << 12 };
    const size_t words = (size_t)BLOCKS * STRIDE;
    rig huge = *opened;
    assert_ok(warp_alloc(opened->device, words * sizeof(warp_u32), (void **)&huge.params.data));
    const int64_t chosen[] = {-1, 1000, BLOCKS - 1, BLOCKS};
    assert_ok(warp_emulator_choose_blocks(opened->device, chosen, 4));
    assert_ok(rig_launch(&huge, "mark_far_apart", grid(BLOCKS, 1), STRIDE));
    assert_int_equal(huge.params.data[words - STRIDE], BLOCKS);
    assert_int_equal(huge.params.data[1000 * STRIDE], 1001);
    warp_counters counted;
    assert_ok(warp_emulator_take_counters(opened->device, &counted));
    assert_int_equal(counted.blocks, 2);
    warp_free(opened->device, huge.params.data);

    assert_ok(warp_emulator_choose_blocks(opened->device, NULL, 0));
    assert_ok(rig_launch(opened, "mark_far_apart", grid(3, 1), 1));
    assert_memory_equal(opened->params.data, ((warp_u32[]){1, 2, 3}), 3 * sizeof(warp_u32));
    void *memory = NULL;
    assert_status(warp_alloc(opened->device, SIZE_MAX, &memory), WARP_OUT_OF_MEMORY, "do not fit");
}

static void the_shape_follows_the_modelled_card(void **state) {
    rig *opened = *state;
    warp_kernel *kernel = NULL;
    warp_launch_shape shape;
    assert_ok(warp_module_kernel(opened->module, "strided_banks", &kernel));
    assert_int_equal(warp_kernel_describe(kernel).static_shared_bytes, 64 * 33 * 4);
    assert_ok(warp_kernel_best_shape(kernel, NULL, &shape));
    assert_int_equal(shape.threads, 256);
    assert_int_equal(shape.blocks, opened->lanes == 32 ? 132 * 8 : 104 * 7);
    assert_ok(warp_emulator_shrink(opened->device, 2, 5));
    assert_ok(warp_kernel_best_shape(kernel, NULL, &shape));
    assert_int_equal(shape.blocks, 5);
}

static void the_cpu_has_no_controls(void **state) {
    (void)state;
    warp_device *device = open_device(WARP_CPU);
    assert_status(warp_emulator_set_seed(device, 1), WARP_UNSUPPORTED_FEATURE, "not an emulator");
    warp_device_close(device);
}

static int open_sound_kernels(void **state) {
    static rig opened;
    opened = rig_open(*(warp_backend *)*state, "kernels/sound.h");
    *state = &opened;
    return 0;
}

static int close_sound_kernels(void **state) {
    rig_close(*(rig *)*state);
    return 0;
}

#define on(backend, test)                                                                       \
    {                                                                                           \
#test " on " #backend, test, open_sound_kernels, close_sound_kernels, &(warp_backend) { \
            backend                                                                             \
        }                                                                                       \
    }
#define on_both(test) on(WARP_EMU32, test), on(WARP_EMU64, test)

int main(void) {
    const struct CMUnitTest tests[] = {
        on_both(right_kernels_pass),
        on_both(arithmetic_ignores_the_callers_mode),
        on_both(sectors_follow_the_stride),
        on_both(a_line_is_one_wide_access),
        on_both(bank_conflicts_follow_the_stride),
        on_both(narrow_elements_travel_packed),
        on_both(the_seed_fixes_the_order),
        on_both(chosen_blocks_reach_a_huge_allocation),
        on_both(the_shape_follows_the_modelled_card),
        cmocka_unit_test(the_cpu_has_no_controls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
