/* Ragged rows under the oracle, where random draws seldom go: every op in one pass, each width of
 * element, and shares long enough to need the cascade. */
#include "check/check.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define assert_ok(call)                                      \
    do {                                                     \
        if ((call) != WARP_OK)                               \
            fail_msg("%s: %s", #call, warp_error_message()); \
    } while (0)

static const char CONFIG[] =
    "{\"shape\": [9001], \"constants\": {\"parts\": 2, \"unroll\": 2},"
    " \"segments\": {\"rows\": 400, \"lengths\": \"skewed\"}, \"cases\": ["
    "  {\"op\": \"sum+sumsq+l1+prod+mean+std+l2+logsumexp+absmax+any+all+count_nonzero\","
    "   \"segments\": {\"rows\": 700, \"lengths\": \"skewed\", \"empty\": 0.4}, \"ddof\": 1},"
    "  {\"op\": \"min+max+argmin+argmax\", \"dtype\": \"f16\"},"
    "  {\"op\": \"mean+argmax\", \"dtype\": \"i8\", \"offset\": 3, \"constants\": {\"parts\": 2}},"
    "  {\"op\": \"sum\", \"shape\": [70001], \"segments\": [5, 6, 70000],"
    "   \"constants\": {\"parts\": 1, \"line\": 1, \"unroll\": 1}}]}";

typedef struct bound_plan {
    reduce_plan *plan;
    const int64_t *offsets;
} bound_plan;

static warp_status execute(void *context, const void *input, void *const *outputs,
                           warp_stream stream) {
    const bound_plan *bound = context;
    return reduce_execute_segments(bound->plan, input, bound->offsets, outputs, stream);
}

static void check_case(warp_device *device, const bench_case *bench) {
    reduce_options options = {.constants = bench->constants,
                              .constant_count = bench->constant_count};
    bound_plan bound;
    workbench *work;
    assert_ok(reduce_plan_create(device, &bench->problem, &options, &bound.plan));
    assert_ok(workbench_create(device, NULL, bench, &work));
    bound.offsets = workbench_offsets(work);
    subject tested = {.execute = execute, .context = &bound, .repeatable = true};
    verdict outcome;
    warp_status status;
    assert_ok(check_before_timing(work, &tested, 1, &outcome, &status));
    if (status != WARP_OK || !outcome.passed)
        fail_msg("%s on %s: %s", bench->key, warp_device_describe(device)->name, outcome.reason);
    workbench_destroy(work);
    reduce_plan_destroy(bound.plan);
}

static void every_backend_passes(void **state) {
    (void)state;
    case_list *list;
    assert_ok(config_parse("ragged rows", CONFIG, (case_overrides){0}, &list));
    for (warp_backend backend = 0; backend < WARP_BACKEND_END; backend++) {
        if (warp_device_count(backend) == 0)
            continue;
        warp_device *device;
        assert_ok(warp_device_open(backend, 0, &device));
        for (size_t i = 0; i < list->count; i++)
            check_case(device, &list->cases[i]);
        warp_device_close(device);
    }
    case_list_free(list);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_backend_passes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
