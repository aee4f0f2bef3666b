/* Random problems through the real library and the whole check, on every backend there is.
 * REDUCE_TEST_COUNT sets how many kernels each backend draws, and REDUCE_TEST_SEED the first one's
 * seed; each next kernel has the next seed. */
#include "draw.h"
#include "fixture.h"

#include "check/rule.h"
#include "data/random.h"
#include "support/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <warp_emulator.h>

enum {
    QUICK_COUNT = 15 /* auto and each GPU strategy */,
    INPUTS_PER_KERNEL = 4,
    MAX_ATTEMPTS = 400,
    MAX_EMULATED_THREADS = 1 << 14
};

typedef enum result { RIGHT, WRONG, DECLINED } result;

static uint64_t setting(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    char *end = NULL;
    uint64_t value = text && *text ? strtoull(text, &end, 10) : otherwise;
    if (end && *end)
        fail_msg("%s is not a number", name);
    return value;
}

/* Consecutive seeds go through auto and all the device's strategies. */
static const char *strategy_for(const warp_device *device, uint64_t seed) {
    const char *names[64] = {"auto"};
    size_t count = 1;
    const reduce_strategy_info *info;
    for (size_t i = 0; (info = reduce_strategy_at(i)) && count < COUNT_OF(names); i++)
        if (info->needs_warps == warp_device_supports(device, WARP_FEATURE_WARPS))
            names[count++] = info->name;
    return names[seed % count];
}

static void report(const warp_device *device, const bench_case *bench, const char *plan,
                   const char *cause) {
    const char *backend = warp_backend_name(warp_device_describe(device)->backend);
    cJSON *config = case_to_config(bench, backend, bench->strategy);
    char *line = json_print(config);
    fprintf(stderr, "%s\n  plan: %s\n  %s\n", line, plan, cause);
    free(line);
    cJSON_Delete(config);
}

/* Drawn constants can ask for a million threads, which an emulator takes minutes to check. */
static bool is_affordable(const warp_device *device, const reduce_plan_info *info) {
    uint64_t threads = 0;
    for (int i = 0; i < info->launch_count; i++)
        threads += (uint64_t)info->launches[i].shape.blocks * info->launches[i].shape.threads;
    return threads <= MAX_EMULATED_THREADS || !warp_device_supports(device, WARP_FEATURE_COUNTERS);
}

/* Whether auto promises to take the case. */
static bool must_apply(const bench_case *bench) {
    const reduce_problem *problem = &bench->problem;
    bool is_plain = !strcmp(bench->strategy, "auto") && bench->constant_count == 0 &&
                    problem->acc_dtype == WARP_DTYPE_DEFAULT;
    for (int i = 0; i < problem->op_count; i++) {
        reduce_op op = problem->ops[i];
        is_plain &= !(problem->reproducible && (op == REDUCE_PROD || op == REDUCE_LOGSUMEXP));
        is_plain &= is_top_k(op) == is_top_k(problem->ops[0]);
    }
    return is_plain;
}

static void compare_with_the_cpu(const bench_case *bench, verdict *outcome) {
    warp_device *cpu;
    reduce_plan *plan;
    assert_ok(warp_device_open(WARP_CPU, 0, &cpu));
    assert_ok(reduce_plan_create(cpu, &bench->problem, NULL, &plan));
    if (check_plan(cpu, bench, plan).output_hash != outcome->output_hash)
        *outcome = (verdict){.reason = "auto on the cpu gives other bits"};
    reduce_plan_destroy(plan);
    warp_device_close(cpu);
}

static result try_case(warp_device *device, const bench_case *bench) {
    reduce_options options = {.strategy = bench->strategy,
                              .constants = bench->constants,
                              .constant_count = bench->constant_count};
    reduce_plan *plan;
    warp_status status = reduce_plan_create(device, &bench->problem, &options, &plan);
    if (status == WARP_UNSUPPORTED_FEATURE && !must_apply(bench))
        return DECLINED;
    if (status != WARP_OK) {
        report(device, bench, "none", warp_error_message());
        return WRONG;
    }
    const reduce_plan_info *info = reduce_plan_describe(plan);
    if (!is_affordable(device, info)) {
        reduce_plan_destroy(plan);
        return DECLINED;
    }
    verdict outcome = check_plan(device, bench, plan);
    if (outcome.passed && bench->problem.reproducible)
        compare_with_the_cpu(bench, &outcome);
    if (!outcome.passed)
        report(device, bench, info->description, outcome.reason);
    reduce_plan_destroy(plan);
    return outcome.passed ? RIGHT : WRONG;
}

static result try_input(warp_device *device, const cJSON *kernel, dice form, dice *luck) {
    bool emulated = warp_device_supports(device, WARP_FEATURE_COUNTERS);
    cJSON *config = cJSON_Duplicate(kernel, true);
    draw_input(form, luck, emulated ? 20000 : 600000, config);
    char *text = json_print(config);
    case_list *list = NULL;
    /* A draw can have no answer, as the maximum of no elements has none, or clashing constants. */
    result outcome = config_parse("drawn", text, (case_overrides){0}, &list) == WARP_OK
                         ? try_case(device, &list->cases[0])
                         : DECLINED;
    case_list_free(list);
    free(text);
    cJSON_Delete(config);
    return outcome;
}

/* Draws until the strategy accepts a problem, which costs no compile, then varies the input. */
static void try_seed(warp_backend backend, uint64_t seed, int *tally) {
    dice luck = {random_at(seed, backend), 0};
    warp_device *device;
    assert_ok(warp_device_open(backend, 0, &device));
    if (warp_device_supports(device, WARP_FEATURE_COUNTERS)) {
        uint32_t processors = 1 + (uint32_t)roll(&luck, 4);
        assert_ok(warp_emulator_shrink(device, processors, 16u << roll(&luck, 4) * 4));
        assert_ok(warp_emulator_set_seed(device, seed));
    }
    result outcome = DECLINED;
    for (int attempt = 0; outcome == DECLINED && attempt < MAX_ATTEMPTS; attempt++) {
        cJSON *kernel = draw_kernel(&luck, strategy_for(device, seed));
        dice form = {random_at(luck.key, -1 - attempt), 0};
        tally[outcome = try_input(device, kernel, form, &luck)]++;
        for (int input = 1; outcome == RIGHT && input < INPUTS_PER_KERNEL; input++) {
            result next = try_input(device, kernel, form, &luck);
            tally[next]++;
            outcome = next == WRONG ? WRONG : outcome;
        }
        cJSON_Delete(kernel);
    }
    if (outcome == WRONG)
        fprintf(stderr, "  again: REDUCE_TEST_SEED=%" PRIu64 " REDUCE_TEST_COUNT=1\n", seed);
    warp_device_close(device);
}

static void try_backend(void **state) {
    warp_backend backend = *(warp_backend *)*state;
    if (warp_device_count(backend) == 0)
        skip();
    uint64_t first = setting("REDUCE_TEST_SEED", 0);
    uint64_t count = setting("REDUCE_TEST_COUNT", QUICK_COUNT);
    int tally[DECLINED + 1] = {0};
    for (uint64_t i = 0; i < count; i++)
        try_seed(backend, first + i, tally);
    print_message("%d right, %d wrong, %d declined\n", tally[RIGHT], tally[WRONG], tally[DECLINED]);
    assert_int_equal(tally[WRONG], 0);
    assert_true(2 * (uint64_t)tally[RIGHT] >= count - 1);
}

/* An argument names the one backend to test. */
int main(int argc, char **argv) {
    static warp_backend backends[WARP_BACKEND_END];
    struct CMUnitTest tests[WARP_BACKEND_END];
    for (warp_backend backend = 0; backend < WARP_BACKEND_END; backend++) {
        backends[backend] = backend;
        tests[backend] = (struct CMUnitTest){warp_backend_name(backend), try_backend,
                                             .initial_state = &backends[backend]};
    }
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
