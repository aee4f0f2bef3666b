/* Each broken kernel is caught, at its line, under every seed, and its mended twin passes. */
#include "rig.h"

#include <stdio.h>
#include <string.h>

enum { SEEDS = 4, ONE_WARP = 0 };

typedef struct broken_kernel {
    const char *name;
    warp_launch_shape shape;
    const char *words; /* of the message */
    uint32_t only_lanes;
} broken_kernel;

static const broken_kernel broken[] = {
    {"shuffle_after_exit", {1, ONE_WARP, 0}, "lanes 0-19: a shuffle needs lanes 20-", 0},
    {"vote_after_exit", {1, ONE_WARP, 0}, "a vote needs lane 5, which exited", 0},
    {"elect_after_exit", {1, ONE_WARP, 0}, "a vote needs lane 0, which exited", 0},
    {"uneven_parts", {1, ONE_WARP, 0}, "parts of 3 lanes, which is not a power of two", 0},
    {"parts_too_wide", {1, ONE_WARP, 0}, "lanes, which is not a power of two up to", 0},
    {"diverged_helper", {1, ONE_WARP, 0}, "which diverged, to wait at test.c:", 0},
    {"different_masks", {1, ONE_WARP, 0}, "needs lane 1, which gave another mask", 0},
    {"outside_own_mask", {1, ONE_WARP, 0}, "lane 4: a vote by a lane that is not in its own", 0},
    {"partial_warp", {1, 80, 0}, "which a partial warp lacks", 0},
    {"divergent_broadcast", {1, ONE_WARP, 0}, "lane 1: a broadcast from lane 1, while", 64},
    {"barrier_after_exit", {1, 128, 0}, "a barrier that not all reach: lane 6 of warp", 0},
    {"two_barriers", {1, 128, 0}, "went on to wait at test.c:", 0},
    {"endless_loop", {1, 1, 0}, "a hang: 1000000 steps", 0},
    {"endless_spin", {3, 64, 0}, "lane 0: a hang: spinning", 0},
    {"crowded_grid_barrier", {16, 1, 60 << 10}, "blocks waiting for room", 0},
    {"read_after_write", {1, 128, 0}, "lane 1: shared-memory race: reads byte 4 of tile", 0},
    {"write_after_read", {1, ONE_WARP, 0}, "shared-memory race: writes byte 0 of tile", 0},
    {"write_after_write", {1, 128, 0}, "shared-memory race: writes", 0},
    {"lockstep_assumed", {1, ONE_WARP, 0}, "since thread 0 of block 0 wrote it at test.c:", 0},
    {"unwritten_shared", {1, 64, 0}, "nothing wrote: 4 bytes at byte 252 of tile", 0},
    {"unwritten_dynamic_shared", {3, 64, 16}, "block 1, warp", 0},
    {"relaxed_counter", {2, 1, 0}, "with no release and acquire", 0},
    {"release_too_early", {2, 2, 0}, "with no release and acquire since thread 1", 0},
    {"acquire_not_shared", {2, ONE_WARP, 0}, "lane 1: global-memory race", 0},
    {"unordered_blocks", {2, 1, 0}, "with no release and acquire", 0},
    {"readonly_but_written", {1, 1, 0}, "a read-only load of byte 0", 0},
    {"load_past_end", {1, 64, 0}, "a 4-byte load at byte 16384 of an allocation, which has", 0},
    {"store_before_start", {1, 64, 0}, "lane 0: out of bounds: a 4-byte store at byte -4", 0},
    {"wild_pointer", {1, 1, 0}, "in no allocation", 0},
    {"shared_past_end", {1, 64, 0}, "at byte 256 of shared tile, which has 256", 0},
    {"misaligned_line", {1, 1, 0}, "misaligned: a 16-byte load at byte 8", 0},
    {"misaligned_pointer", {1, 1, 0}, "misaligned: a pointer 2 bytes past a multiple of 4", 0},
    {"misaligned_cast", {1, 1, 0}, "misaligned: a pointer 8 bytes past a multiple of 16", 0},
    {"wrong_space", {1, 1, 0}, "meant for global memory has an address in shared", 0},
    {"too_much_shared", {1, 1, 0}, "static shared memory to 67584 bytes", 0},
    {"cluster_race", {4, 1, 0}, "shared-memory race", 32},
    {"cluster_early_exit", {2, 1, 0}, "block 1, warp 0, lane 0: a load from block 0, which", 32},
    {"cluster_barrier_missed", {2, 64, 0}, "of block 1 exited", 32},
};

static int marked_line(const char *text, const char *name) {
    char mark[64];
    snprintf(mark, sizeof mark, "/* %s */", name);
    const char *found = strstr(text, mark);
    assert_non_null(found);
    int line = 1;
    for (; text < found; text++)
        line += *text == '\n';
    return line;
}

static void expect_caught(rig *opened, const broken_kernel *kernel) {
    warp_launch_shape shape = kernel->shape;
    if (shape.threads == ONE_WARP)
        shape.threads = opened->lanes;
    char place[128];
    snprintf(place, sizeof place, "kernel %s, test.c:%d", kernel->name,
             marked_line(opened->text, kernel->name));
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        assert_ok(warp_emulator_set_seed(opened->device, seed));
        const warp_status status = rig_launch(opened, kernel->name, shape, false);
        if (status == WARP_OK)
            fail_msg("%s passes under seed %d", kernel->name, (int)seed);
        assert_status(status, WARP_KERNEL_FAULT, kernel->words);
        assert_status(status, WARP_KERNEL_FAULT, place);
        assert_status(status, WARP_KERNEL_FAULT, ", block ");
        assert_status(status, WARP_KERNEL_FAULT, ", lane");
        assert_ok(rig_launch(opened, kernel->name, shape, true));
    }
}

static void catch_all(warp_backend backend) {
    rig opened = rig_open(backend, "kernels/faults.h");
    assert_ok(warp_emulator_set_patience(opened.device, 1000000));
    assert_ok(warp_emulator_shrink(opened.device, 4, 1024));
    for (size_t i = 0; i < sizeof broken / sizeof *broken; i++)
        if (!broken[i].only_lanes || broken[i].only_lanes == opened.lanes)
            expect_caught(&opened, &broken[i]);
    rig_close(opened);
}

static void emu32_catches_each_fault(void **state) {
    (void)state;
    catch_all(WARP_EMU32);
}

static void emu64_catches_each_fault(void **state) {
    (void)state;
    catch_all(WARP_EMU64);
}

static void launches_past_the_limits_fail(void **state) {
    (void)state;
    rig opened = rig_open(WARP_EMU32, "kernels/faults.h");
    const size_t most_shared = warp_device_describe(opened.device)->max_block_shared_bytes;
    assert_ok(warp_emulator_shrink(opened.device, 1, 8));
    const struct {
        const char *kernel;
        warp_launch_shape past, within;
        const char *words;
    } limits[] = {
        {"two_barriers", {1, 257, 0}, {1, 256, 0}, "257 threads in a block, past the limit of 256"},
        {"barrier_after_exit", {9, 1, 0}, {8, 1, 0}, "9 blocks, past the limit of 8"},
        {"two_barriers", {1, 1, most_shared + 1}, {1, 1, most_shared}, "dynamic shared memory"},
        {"shared_past_end", {1, 1, most_shared}, {1, 1, most_shared - 256}, "static shared memory"},
        {"cluster_barrier_missed", {3, 1, 0}, {4, 1, 0}, "do not make whole clusters of 2"}};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        const warp_status status = rig_launch(&opened, limits[i].kernel, limits[i].past, true);
        assert_status(status, WARP_KERNEL_FAULT, limits[i].words);
        assert_status(status, WARP_KERNEL_FAULT, ", test.c:");
        assert_ok(rig_launch(&opened, limits[i].kernel, limits[i].within, true));
    }
    warp_kernel *kernel = NULL;
    assert_ok(warp_module_kernel(opened.module, "two_barriers", &kernel));
    assert_status(warp_launch(kernel, (warp_launch_shape){1, 1, 0}, &opened.params, 8, NULL),
                  WARP_KERNEL_FAULT, "8 bytes of parameters, where the kernel takes 24");
    rig_close(opened);
}

static void a_stack_overflow_is_caught(void **state) {
    (void)state;
    rig opened = rig_open(WARP_EMU32, "kernels/faults.h");
    const warp_launch_shape shape = {1, 64, 0};
    assert_status(rig_launch(&opened, "deep_stack", shape, false), WARP_KERNEL_FAULT,
                  "out of stack");
    assert_ok(rig_launch(&opened, "deep_stack", shape, true));
    rig_close(opened);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(emu32_catches_each_fault),
        cmocka_unit_test(emu64_catches_each_fault),
        cmocka_unit_test(launches_past_the_limits_fail),
        cmocka_unit_test(a_stack_overflow_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
