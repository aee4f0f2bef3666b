/* The timing kernels themselves, on cpu, the emulators, the compile targets and any real GPU. */
#include "run/timing/instruments.h"
#include "support/memory.h"

#include <stdlib.h>
#include <warp_emulator.h>

#include <assert_status.h>

static void on_each_device(void (*test)(instruments *tools)) {
    for (warp_backend backend = 0; backend < WARP_BACKEND_END; backend++) {
        warp_device *device;
        instruments tools;
        if (warp_device_count(backend) == 0)
            continue;
        assert_ok(warp_device_open(backend, 0, &device));
        assert_ok(instruments_open(device, &tools));
        test(&tools);
        instruments_close(&tools);
        warp_device_close(device);
    }
}

static bool finds_marker(instruments *tools, const reader *how, memory_range range, size_t word) {
    const unsigned marker = READ_MARKER;
    unsigned found;
    assert_ok(warp_fill(tools->device, tools->sink, 0, sizeof found));
    assert_ok(warp_fill(tools->device, (void *)range.start, 0, range.bytes));
    if (word < range.bytes / sizeof marker)
        assert_ok(
            warp_upload(tools->device, (unsigned *)range.start + word, &marker, sizeof marker));
    assert_ok(instruments_read(tools, how, range, NULL));
    assert_ok(warp_download(tools->device, &found, tools->sink, sizeof found));
    return found == marker;
}

static void check_readers(instruments *tools) {
    memory_range range;
    assert_ok(instruments_alloc(tools, SPAN_BYTES + 1, &range));
    assert_int_equal(range.bytes, 2 * SPAN_BYTES);
    size_t words = range.bytes / sizeof(unsigned);
    for (size_t i = 0; i < tools->reader_count; i++) {
        reader how = tools->readers[i];
        how.max_blocks = i % 2 ? how.max_blocks : 3; /* so that blocks go round, unevenly */
        assert_true(finds_marker(tools, &how, range, 0));
        assert_true(finds_marker(tools, &how, range, words / 3 + i));
        assert_true(finds_marker(tools, &how, range, words - 1));
        warp_counters counted;
        bool emulated = warp_emulator_take_counters(tools->device, &counted) == WARP_OK;
        assert_false(finds_marker(tools, &how, range, words));
        if (emulated) {
            assert_ok(warp_emulator_take_counters(tools->device, &counted));
            assert_int_equal(counted.loads_16_bytes * 16, range.bytes);
            assert_int_equal(counted.load_sectors * 32, range.bytes);
        }
    }
    warp_free(tools->device, (void *)range.start);
}

static void every_reader_reads_all_of_its_range(void **state) {
    (void)state;
    on_each_device(check_readers);
}

/* No GPU runs at 5 GHz, so this is a floor on the time that no load on the machine can break. */
static void check_hold(instruments *tools) {
    enum { CYCLES = 1 << 21 };
    if (!tools->hold)
        return;
    warp_event *start, *stop;
    double held_ns;
    bool real = warp_device_supports(tools->device, WARP_FEATURE_TIMING);
    assert_ok(warp_event_create(tools->device, &start));
    assert_ok(warp_event_create(tools->device, &stop));
    assert_ok(warp_event_record(start, NULL));
    assert_ok(instruments_hold(tools, real ? CYCLES : 1000, NULL));
    assert_ok(instruments_launch_empty(tools, NULL));
    assert_ok(warp_event_record(stop, NULL));
    assert_ok(warp_event_elapsed_ns(start, stop, &held_ns));
    assert_true(held_ns > (real ? CYCLES / 5.0 : 0));
    warp_event_destroy(start);
    warp_event_destroy(stop);
}

static void the_hold_lasts_and_ends(void **state) {
    (void)state;
    on_each_device(check_hold);
}

static void check_eviction(instruments *tools) {
    if (warp_device_supports(tools->device, WARP_FEATURE_COUNTERS))
        return; /* a sweep would take seconds */
    size_t cache_bytes = warp_device_describe(tools->device)->cache_bytes;
    const memory_range odd = {(char *)tools->sink + 1, 2}, none = {NULL, 0};
    assert_ok(instruments_evict(tools, (memory_range[]){odd, none}, 2, NULL));
    assert_int_equal(tools->sweep.bytes == 0, tools->drop_lines != NULL);
    assert_ok(instruments_evict(tools, &(memory_range){NULL, SIZE_MAX}, 1, NULL));
    assert_ok(warp_device_wait(tools->device));
    assert_true(tools->sweep.bytes >= 2 * cache_bytes);
}

static void eviction_sweeps_unless_lines_are_cheaper(void **state) {
    (void)state;
    on_each_device(check_eviction);
}

static void the_kernels_compile_without_spills(void **state) {
    (void)state;
    static const char *const targets[] = {"sm_90", "gfx90a", "gfx1030"};
    int compiled = 0;
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        warp_device *device;
        instruments tools;
        if (warp_device_open_target(targets[i], &device) == WARP_NO_DEVICE)
            continue;
        assert_ok(instruments_open(device, &tools));
        assert_int_equal(warp_kernel_describe(tools.readers[0].kernel).spill_bytes, 0);
        instruments_close(&tools);
        warp_device_close(device);
        compiled++;
    }
    if (compiled == 0)
        skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_reader_reads_all_of_its_range),
        cmocka_unit_test(the_hold_lasts_and_ends),
        cmocka_unit_test(eviction_sweeps_unless_lines_are_cheaper),
        cmocka_unit_test(the_kernels_compile_without_spills),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
