/* Layouts under the oracle, where random draws seldom go. */
#include "check/tests/fixture.h"

/* Every op in one pass, each width of element, and shares long enough to need the cascade. */
static const char RAGGED_ROWS[] =
    "{'shape': [9001], 'constants': {'parts': 2, 'unroll': 2},"
    " 'segments': {'rows': 400, 'lengths': 'skewed'}, 'cases': ["
    "  {'op': 'sum+sumsq+l1+prod+mean+std+l2+logsumexp+absmax+any+all+count_nonzero',"
    "   'segments': {'rows': 700, 'lengths': 'skewed', 'empty': 0.4}, 'ddof': 1},"
    "  {'op': 'min+max+argmin+argmax', 'dtype': 'f16'},"
    "  {'op': 'mean+argmax', 'dtype': 'i8', 'offset': 3, 'constants': {'parts': 2}},"
    "  {'op': 'sum', 'shape': [70001], 'segments': [5, 6, 70000],"
    "   'constants': {'parts': 1, 'line': 1, 'unroll': 1}}]}";

/* Columns that are not whole lines: few rows and many, folded slabs with rows left over, and the
 * input's ends, which covers must not pass. */
static const char ODD_COLUMNS[] =
    "{'op': 'sum+argmax', 'dtype': 'i8', 'axes': [1], 'cases': ["
    "  {'op': 'max', 'dtype': 'f16', 'shape': [1, 5, 2001], 'offset': 1},"
    "  {'shape': [3, 77, 301], 'strides': [23177, -301, 1], 'offset': 22876},"
    "  {'shape': [3, 2003, 3]},"
    "  {'op': 'var', 'dtype': 'f32', 'shape': [2, 9001, 5]}]}";

static void check_case(warp_device *device, const bench_case *bench) {
    reduce_options options = {.constants = bench->constants,
                              .constant_count = bench->constant_count};
    reduce_plan *plan;
    assert_ok(reduce_plan_create(device, &bench->problem, &options, &plan));
    verdict outcome = check_plan(device, bench, plan);
    if (!outcome.passed)
        fail_msg("%s on %s: %s", bench->key, warp_device_describe(device)->name, outcome.reason);
    reduce_plan_destroy(plan);
}

static void every_backend_passes(void **config) {
    case_list *list = load_cases(*config);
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
    const struct CMUnitTest tests[] = {
        {"ragged_rows", every_backend_passes, .initial_state = (void *)RAGGED_ROWS},
        {"odd_columns", every_backend_passes, .initial_state = (void *)ODD_COLUMNS},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
