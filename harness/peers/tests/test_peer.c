/* Builds representative instances of the peer that this program is linked with. Where its backend
 * has a device, each of their calls is also checked by the oracle; elsewhere they are compiled for
 * TARGET. A config given as the argument replaces the cases below. */
#include "check/check.h"
#include "config/tests/quotes.h"
#include "peers/module/module.h"
#include "peers/module/toolchain.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { EXIT_SKIPPED = 77 };

#define EVERY_OP                                                                              \
    "sum+sumsq+l1+prod+mean+var+std+l2+logsumexp+min+max+absmax+argmin+argmax+any+all+count_" \
    "nonzero"

/* Every op on a float and an integer type, and each of the library's calls. */
#define CASES_TO_COMPILE                                                                          \
    "{'op': '" EVERY_OP "', 'dtype': 'bf16', 'shape': [5, 7, 3, 11], 'axes': [1, 3],"             \
    " 'strides': [-300, 40, 13, -1], 'offset': 1210},"                                            \
    "{'op': '" EVERY_OP "', 'dtype': 'i8', 'shape': [9000], 'segments': [2, 3, 40, 8000, 8999]}," \
    "{'op': 'mean+var+max', 'dtype': 'f16', 'shape': [3, 70001], 'axes': [1],"                    \
    " 'strides': [70010, -1], 'offset': 70000},"                                                  \
    "{'op': 'sum', 'shape': [[1], [1000], [100003]]},"                                            \
    "{'op': 'argmax', 'dtype': 'u16', 'shape': [100003]},"                                        \
    "{'op': 'sum', 'dtype': 'bf16', 'shape': [100003], 'reproducible': true}"

/* More combinations, which can only differ in their answers. */
#define CASES_TO_RUN                                                                      \
    "{'op': '" EVERY_OP "', 'dtype': 'i8', 'shape': [[300, 3], [3, 5000]], 'axes': [1]}," \
    "{'op': 'var+argmax', 'shape': [5000, 10], 'axes': [1]},"                             \
    "{'op': 'min', 'dtype': 'f16', 'shape': [50, 99], 'axes': [0]},"                      \
    "{'op': 'sum+mean+l2', 'shape': [9000], 'segments': [0, 0, 40, 40, 8999]}"

static warp_device *device;
static case_list *cases;

typedef struct binding {
    peer_plan *plan;
    const int64_t *offsets;
} binding;

static warp_status execute_bound(void *context, const void *input, void *const *outputs,
                                 warp_stream stream) {
    const binding *bound = context;
    return reduce_bench_peer.execute_segments(bound->plan, input, bound->offsets, outputs, stream);
}

static void check_each_call(const bench_case *bench, peer_plan *plan) {
    workbench *work;
    assert_int_equal(workbench_create(device, NULL, bench, &work), WARP_OK);
    for (size_t i = 0; i < plan->instance->call_count; i++) {
        plan->call = &plan->instance->calls[i];
        subject callee = {.execute = execute_bound,
                          .context = &(binding){plan, workbench_offsets(work)},
                          .repeatable = true,
                          .extra_chain = plan_extra_chain(plan),
                          .ordinary_values_only = true};
        verdict result;
        warp_status status;
        assert_int_equal(check_before_timing(work, &callee, 1, &result, &status), WARP_OK);
        if (status != WARP_OK || !result.passed)
            fail_msg("%s, %s: %s", bench->key, plan->call->name, result.reason);
    }
    workbench_destroy(work);
}

static void each_instance_builds_and_is_right(void **state) {
    (void)state;
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < cases->count; i++)
        reduce_bench_peer.compile(device, &cases->cases[i].problem);
    for (size_t i = 0; i < cases->count; i++) {
        const bench_case *bench = &cases->cases[i];
        if (bench->problem.reproducible && !this_library.has_reproducible_sum)
            continue;
        void *plan;
        peer_plan_info info;
        if (reduce_bench_peer.create(device, &bench->problem, &plan, &info) != WARP_OK)
            fail_msg("%s: %s", bench->key, warp_error_message());
        print_message("%.60s: %s\n", bench->key, info.description);
        assert_non_null(strstr(info.description, ((peer_plan *)plan)->instance->library));
        if (warp_device_supports(device, WARP_FEATURE_LAUNCH))
            check_each_call(bench, plan);
        reduce_bench_peer.destroy(plan);
    }
}

static void what_it_cannot_do_is_declined(void **state) {
    (void)state;
    const reduce_problem sum = {{REDUCE_SUM}, 1, WARP_F32, .rank = 1, .shape = {9}, .axes = 1};
    reduce_problem problems[] = {sum, sum, sum, sum, sum};
    problems[0].shape[0] = 0;
    problems[1].acc_dtype = WARP_F16;
    problems[2].out_dtype = WARP_I8;
    problems[3].ops[0] = REDUCE_TOPK;
    problems[3].k = 2;
    problems[4].ops[0] = REDUCE_MEAN;
    problems[4].reproducible = true;
    for (size_t i = 0; i < COUNT_OF(problems); i++)
        assert_int_equal(
            reduce_bench_peer.create(device, &problems[i], &(void *){NULL}, &(peer_plan_info){0}),
            WARP_UNSUPPORTED_FEATURE);
}

static warp_status open_device(void) {
    if (warp_device_count(this_library.backend) > 0)
        return warp_device_open(this_library.backend, 0, &device);
    return warp_device_open_target(TARGET, &device);
}

static warp_status load_cases(const char *path) {
    if (path)
        return config_load(path, (case_overrides){0}, &cases);
    char *text = with_double_quotes(warp_device_supports(device, WARP_FEATURE_LAUNCH)
                                        ? "{'cases': [" CASES_TO_COMPILE "," CASES_TO_RUN "]}"
                                        : "{'cases': [" CASES_TO_COMPILE "]}");
    warp_status status = config_parse("cases", text, (case_overrides){0}, &cases);
    free(text);
    return status;
}

int main(int argc, char **argv) {
    if (toolchain_identify(&(const char *){NULL}) != WARP_OK || open_device() != WARP_OK) {
        print_message("skipped: %s\n", warp_error_message());
        return EXIT_SKIPPED;
    }
    if (load_cases(argc > 1 ? argv[1] : NULL) != WARP_OK) {
        print_error("%s\n", warp_error_message());
        return EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instance_builds_and_is_right),
        cmocka_unit_test(what_it_cannot_do_is_declined),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    case_list_free(cases);
    warp_device_close(device);
    return failures;
}
