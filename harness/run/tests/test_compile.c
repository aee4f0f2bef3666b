/* `reduce-bench compile`: every GPU strategy, and the planner's choices for configs/quick.json,
 * build without spills for the target given, or for all three. */
#include "run/tests/session.h"

#include "results/results.h"
#include "support/memory.h"

#include <reduce.h>
#include <string.h>

enum { EXIT_SKIPPED = 77 };

extern const warp_file quick_config[];
static const char *target;

static void assert_no_spills(const outcome *ran) {
    assert_exit(ran, EXIT_RIGHT);
    assert_true(cJSON_GetArraySize(ran->rows) > 0);
    const cJSON *row;
    cJSON_ArrayForEach(row, ran->rows) {
        const cJSON *resources = json_member(row, "resources");
        double occupancy = json_member_number(resources, "occupancy");
        assert_string_equal(json_member_text(row, "status"), "pass");
        assert_string_equal(json_member_text(row, "device"), target);
        assert_string_equal(json_member_text(row, "backend"), target[0] == 's' ? "cuda" : "hip");
        assert_true(json_member_number(resources, "registers") > 0);
        assert_true(occupancy > 0 && occupancy <= 1);
        if (json_member_number(resources, "spill_bytes") != 0)
            fail_msg("spills in %s", json_member_text(row, "plan"));
    }
}

static const outcome *compile(void) {
    return RUN("compile", "config.json", "--target", target, "--out", "results.json");
}

static void the_quick_config_has_no_spills(void **state) {
    (void)state;
    scratch_write("config.json", "%s", quick_config[0].text);
    assert_no_spills(compile());
}

static void no_strategy_spills(void **state) {
    (void)state;
    scratch_write("config.json",
                  "{'op': 'argmax', 'dtype': 'f16', 'strategy': 'all', 'cases': ["
                  "{'shape': [64, 100000], 'axes': [1]},"
                  "{'shape': [100000, 10], 'axes': [1], 'strategy': 'short_rows'},"
                  "{'shape': [4096, 512], 'axes': [0], 'strategy': 'columns'},"
                  "{'shape': [1e6], 'segments': {'rows': 1000}},"
                  "{'op': 'argtopk', 'k': 8, 'shape': [1e6]},"
                  "{'op': 'sum', 'reproducible': true, 'shape': [1e6]},"
                  "{'op': 'sum', 'dtype': 'f32', 'shape': [1e7], 'strategy': 'atomic'}]}");
    const outcome *ran = compile();
    assert_no_spills(ran);
    const reduce_strategy_info *ours;
    for (size_t i = 0; (ours = reduce_strategy_at(i)); i++)
        if (ours->needs_warps && (target[0] == 's' || strcmp(ours->name, "cluster") != 0))
            assert_contains(ran->out, ours->name);
}

int main(int argc, char **argv) {
    static const char *const targets[] = {"sm_90", "gfx90a", "gfx1030"};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quick_config_has_no_spills),
        cmocka_unit_test(no_strategy_spills),
    };
    int failures = 0, tested = 0;
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        warp_device *device;
        target = targets[i];
        if ((argc > 1 && strcmp(argv[1], target) != 0) ||
            warp_device_open_target(target, &device) == WARP_NO_DEVICE)
            continue;
        warp_device_close(device);
        failures += cmocka_run_group_tests_name(target, tests, scratch_enter, scratch_leave);
        tested++;
    }
    return tested ? failures : EXIT_SKIPPED;
}
