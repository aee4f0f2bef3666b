/* Holds the GPU kernels that `auto` picks for configs/suite.json to what a memory-bound kernel
 * needs. A sample of each launch's blocks runs on the emulators, whose counters stand in for a
 * profiler. */
#include "config/case.h"

#include <warp_emulator.h>

#include <stdio.h>
#include <string.h>

#include <assert_status.h>

enum { SECTOR_BYTES = 32, SAMPLED_BLOCKS = 8, LARGE_BYTES = 16 << 20 };

static const double MOST_MOVED_FOR_EACH_NEEDED = 1.05;
static const double LEAST_SHARE_IN_WIDE_LOADS = 0.95;
/* Shared memory makes a pass each cycle, and an H100's SM gets a sector every other cycle at best.
 */
static const double MOST_SHARED_PASSES_FOR_EACH_SECTOR = 1;

static const char *suite_path;

static warp_counters sample_blocks(warp_device *device, const bench_case *bench,
                                   reduce_plan *plan) {
    size_t element_bytes = warp_dtype_bytes(bench->problem.dtype);
    void *storage, *outputs[REDUCE_MAX_OPS];
    assert_ok(warp_alloc(device, (size_t)bench->storage_count * element_bytes, &storage));
    for (int i = 0; i < bench->problem.op_count; i++)
        assert_ok(warp_alloc(device, (size_t)bench->info.output_count * 8, &outputs[i]));

    /* An even spread weighs a second launch fairly; an odd step sees alternating patterns whole. */
    int64_t step = reduce_plan_describe(plan)->launches[0].shape.blocks / SAMPLED_BLOCKS;
    step = step > 1 ? (step - 1) | 1 : 1;
    int64_t blocks[SAMPLED_BLOCKS];
    for (int i = 0; i < SAMPLED_BLOCKS; i++)
        blocks[i] = step / 2 + i * step;
    warp_counters counters;
    assert_ok(warp_emulator_choose_blocks(device, blocks, SAMPLED_BLOCKS));
    assert_ok(reduce_execute(plan, (char *)storage + bench->offset * element_bytes, outputs, NULL));
    assert_ok(warp_emulator_take_counters(device, &counters));

    for (int i = 0; i < bench->problem.op_count; i++)
        warp_free(device, outputs[i]);
    warp_free(device, storage);
    return counters;
}

static bool is_memory_bound(warp_device *device, const bench_case *bench) {
    reduce_plan *plan;
    assert_ok(reduce_plan_create(device, &bench->problem, NULL, &plan));
    const reduce_plan_info *info = reduce_plan_describe(plan);
    warp_counters counted = sample_blocks(device, bench, plan);

    double sectors = (double)(counted.load_sectors + counted.store_sectors);
    double needed_bytes = (double)case_traffic_bytes(bench);
    /* Scratch is written once and read once, and none of it is needed. */
    double moved = sectors * SECTOR_BYTES / (double)(counted.load_bytes + counted.store_bytes) *
                   (1 + 2 * (double)info->scratch_bytes / needed_bytes);
    double wide = 16 * (double)counted.loads_16_bytes / (double)counted.load_bytes;
    double passes = (double)(counted.shared_requests + counted.bank_conflicts) / sectors;
    /* The other strategies use shared memory only after their main loop. */
    bool conflicts = strcmp(info->strategy, "short_rows") == 0 && counted.bank_conflicts > 0;
    uint32_t blocks = info->launches[0].shape.blocks;
    bool fills =
        needed_bytes < LARGE_BYTES || blocks >= 2 * warp_device_describe(device)->processors;

    bool good = moved < MOST_MOVED_FOR_EACH_NEEDED && wide >= LEAST_SHARE_IN_WIDE_LOADS &&
                passes <= MOST_SHARED_PASSES_FOR_EACH_SECTOR && !conflicts && fills;
    printf("%-4s %-22s moved %.3f  16-byte %.3f  shared passes %.3f  %s\n", good ? "ok" : "POOR",
           bench->name, moved, wide, passes, info->description);
    reduce_plan_destroy(plan);
    return good;
}

static void every_case_is_memory_bound(void **state) {
    warp_device *device;
    case_list *suite;
    assert_ok(warp_device_open(*(warp_backend *)*state, 0, &device));
    assert_ok(config_load(suite_path, (case_overrides){0}, &suite));
    size_t good = 0;
    for (size_t i = 0; i < suite->count; i++)
        good += is_memory_bound(device, &suite->cases[i]);
    assert_true(good > 0);
    assert_int_equal(good, suite->count);
    case_list_free(suite);
    warp_device_close(device);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: test_suite_traffic CONFIG\n", stderr);
        return 2;
    }
    suite_path = argv[1];
    const struct CMUnitTest tests[] = {
        {"on_emu32", every_case_is_memory_bound, .initial_state = &(warp_backend){WARP_EMU32}},
        {"on_emu64", every_case_is_memory_bound, .initial_state = &(warp_backend){WARP_EMU64}},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
