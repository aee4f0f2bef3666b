/* The arithmetic of reproducible cases: under the oracle, and with one hash on every backend. */
#include "check/check.h"

#include <assert_status.h>

/* Rows that need rescaling lie beside rows that do not, and so share a cpu's vectors with them. */
static const char CONFIG[] =
    "{\"reproducible\": true, \"shape\": [9, 703], \"axes\": [1], \"cases\": ["
    "  {\"op\": \"sum+sumsq+l1+mean+l2+std+argmax\","
    "   \"data\": [\"cancelling\", \"wide\", \"special\","
    "    {\"values\": [0.3, -1.7, 2.9, 0.11, 5.3], \"set\": {\"2\": 1e30, \"2000\": -3e25}},"
    "    {\"values\": [1e-40, 3e-42, -7e-39, 1e-23, 0, 3e-24, 2e-41]}]},"
    "  {\"op\": \"var+max\", \"dtype\": \"bf16\", \"out_dtype\": \"f32\", \"axes\": [0],"
    "   \"shape\": [703, 9], \"data\": [\"normal\", \"wide\"]},"
    "  {\"op\": \"mean+l2\", \"dtype\": \"i64\"}]}";

static const char UNORDERED[] =
    "{\"op\": \"sum\", \"shape\": [9, 703], \"axes\": [1], \"data\": \"cancelling\"}";

static uint64_t checked_hash(warp_backend backend, const bench_case *bench) {
    warp_device *device;
    reduce_plan *plan;
    workbench *work;
    assert_ok(warp_device_open(backend, 0, &device));
    assert_ok(reduce_plan_create(device, &bench->problem, NULL, &plan));
    assert_ok(workbench_create(device, NULL, bench, &work));
    subject tested = {.execute = subject_execute_plan, .context = plan, .repeatable = true};
    verdict outcome;
    warp_status status;
    assert_ok(check_before_timing(work, &tested, 1, &outcome, &status));
    if (status != WARP_OK || !outcome.passed)
        fail_msg("%s on %s: %s", bench->key, warp_device_describe(device)->name, outcome.reason);
    workbench_destroy(work);
    reduce_plan_destroy(plan);
    warp_device_close(device);
    return outcome.output_hash;
}

static void every_backend_gives_the_bits_of_the_cpu(void **state) {
    (void)state;
    case_list *list;
    assert_ok(config_parse("same bits", CONFIG, (case_overrides){0}, &list));
    for (const bench_case *bench = list->cases; bench < list->cases + list->count; bench++) {
        uint64_t expected = checked_hash(WARP_CPU, bench);
        for (warp_backend backend = 0; backend < WARP_BACKEND_END; backend++)
            if (backend != WARP_CPU && warp_device_count(backend) > 0 &&
                checked_hash(backend, bench) != expected)
                fail_msg("%s differs on %s", bench->key, warp_backend_name(backend));
    }
    case_list_free(list);
}

static void they_differ_unless_asked(void **state) {
    (void)state;
    case_list *list;
    assert_ok(config_parse("any bits", UNORDERED, (case_overrides){0}, &list));
    assert_int_not_equal(checked_hash(WARP_CPU, list->cases),
                         checked_hash(WARP_EMU32, list->cases));
    case_list_free(list);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_backend_gives_the_bits_of_the_cpu),
                                       cmocka_unit_test(they_differ_unless_asked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
