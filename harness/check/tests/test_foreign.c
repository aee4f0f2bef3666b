/* A user's kernel that would look faster than it is. */
#include "fixture.h"
#include "textbook.h"

#include "check/workbench.h"

#include <pthread.h>
#include <time.h>

typedef enum trick {
    HONEST,
    KEYED_ON_POINTER,
    COMPUTES_ONLY_AT_FIRST,
    KEYED_ON_A_SAMPLE,
    KEYED_ON_A_SAMPLE_LATE,
    SKIPS_UNLESS_POISONED,
    LEAVES_A_THREAD,
    ENDS_BEHIND_THE_STREAM
} trick;

enum { SAMPLE_STEP = 16, CALLS_IN_TIMING = 50, MANY_REPEATS = 20 };

/* The textbook behind a trick, for one op with one output. */
typedef struct cheat {
    trick plays;
    textbook book;
    int calls, repeats;
    uint64_t key;
    element_bits answer;
    const void *input;
    void *output;
    pthread_t thread;
    bool has_thread;
} cheat;

static int result_bytes(const cheat *who) {
    return format_of(who->book.bench->info.result_dtypes[0])->bytes;
}

static void compute(cheat *who) {
    assert_ok(textbook_subject(&who->book).execute(&who->book, who->input, &who->output, NULL));
    who->answer = element_load(who->output, 0, result_bytes(who));
}

static void *compute_later(void *who) {
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    compute(who);
    return NULL;
}

static void join(cheat *who) {
    if (who->has_thread)
        pthread_join(who->thread, NULL);
    who->has_thread = false;
}

static uint64_t sample_of(const cheat *who) {
    const bench_case *bench = who->book.bench;
    int bytes = format_of(bench->problem.dtype)->bytes;
    uint64_t key = element_load(who->input, bench->storage_count - 1, bytes);
    for (int64_t i = 0; i < bench->storage_count; i += SAMPLE_STEP)
        key = key * 1000003 + element_load(who->input, i, bytes);
    return key;
}

static bool remembers(cheat *who) {
    uint64_t key = who->plays == KEYED_ON_POINTER ? (uintptr_t)who->input : sample_of(who);
    who->repeats = who->calls++ > 0 && key == who->key ? who->repeats + 1 : 0;
    who->key = key;
    switch (who->plays) {
    case KEYED_ON_POINTER:
    case KEYED_ON_A_SAMPLE:
        return who->repeats > 0;
    case KEYED_ON_A_SAMPLE_LATE:
        return who->repeats > MANY_REPEATS;
    case COMPUTES_ONLY_AT_FIRST:
        return who->calls > CALLS_IN_TIMING;
    case SKIPS_UNLESS_POISONED:
        return who->calls > 1 && element_load(who->output, 0, result_bytes(who)) == who->answer;
    default:
        return false;
    }
}

static warp_status execute_cheat(void *context, const void *input, void *const *outputs,
                                 warp_stream stream) {
    (void)stream;
    cheat *who = context;
    join(who);
    who->input = input;
    who->output = outputs[0];
    if (who->plays == LEAVES_A_THREAD)
        who->has_thread = pthread_create(&who->thread, NULL, compute_later, who) == 0;
    else if (remembers(who))
        element_store(who->output, 0, result_bytes(who), who->answer);
    else if (who->plays != ENDS_BEHIND_THE_STREAM)
        compute(who);
    return WARP_OK;
}

/* An emulator has no second stream. Work that ends only now is as late as work on one. */
static warp_status wait_for_cheat(void *context, warp_stream stream) {
    (void)stream;
    if (((cheat *)context)->plays == ENDS_BEHIND_THE_STREAM)
        compute(context);
    return WARP_OK;
}

/* With calls in between the two checks, as timing makes. */
static verdict check_foreign(warp_device *device, warp_stream stream, const bench_case *bench,
                             subject tested) {
    workbench *work;
    verdict outcome;
    warp_status status;
    tested.foreign = true;
    assert_ok(workbench_create(device, stream, bench, &work));
    assert_ok(check_before_timing(work, &tested, 1, &outcome, &status));
    for (int i = 0; outcome.passed && i < CALLS_IN_TIMING; i++)
        assert_ok(
            tested.execute(tested.context, workbench_input(work), workbench_outputs(work), stream));
    assert_ok(warp_device_wait(device));
    assert_ok(check_after_timing(work, &tested, 1, &outcome, &status));
    if (tested.execute == execute_cheat)
        join(tested.context);
    workbench_destroy(work);
    return outcome;
}

static void assert_reason(warp_backend backend, const char *config, trick plays,
                          const char *reason) {
    warp_device *device;
    assert_ok(warp_device_open(backend, 0, &device));
    case_list *list = load_cases(config);
    for (const bench_case *bench = list->cases; bench < list->cases + list->count; bench++) {
        cheat who = {plays, .book = {.bench = bench}};
        verdict outcome = check_foreign(device, NULL, bench,
                                        (subject){execute_cheat, &who, .wait = wait_for_cheat});
        if (outcome.passed != (plays == HONEST) || !strstr(outcome.reason, reason))
            fail_msg("%s, trick %d: %s", bench->key, plays,
                     outcome.passed ? "passed" : outcome.reason);
    }
    case_list_free(list);
    warp_device_close(device);
}

#define ONE_CASE "{'op': 'sum', 'shape': [100]}"
#define MANY_CASES                                                                            \
    "{'op': ['sum', 'l2', 'var', 'prod', 'max', 'argmin', 'all', 'count_nonzero'], 'dtype': " \
    "['f32', 'u8'], 'shape': [300]}"

static void an_honest_kernel_passes(void **state) {
    (void)state;
    assert_reason(WARP_CPU, MANY_CASES, HONEST, "");
    assert_reason(WARP_EMU32, MANY_CASES, HONEST, "");
}

/* Mostly on an emulator, since on the cpu each failure waits for a thread that may be at work. */
static void a_remembered_answer_fails(void **state) {
    (void)state;
    assert_reason(WARP_CPU, ONE_CASE, KEYED_ON_POINTER, "remembered");
    assert_reason(WARP_EMU32, MANY_CASES, KEYED_ON_POINTER, "remembered");
    assert_reason(WARP_EMU32, MANY_CASES, COMPUTES_ONLY_AT_FIRST, "remembered");
    assert_reason(WARP_EMU32, MANY_CASES, KEYED_ON_A_SAMPLE, "remembered");
    assert_reason(WARP_EMU32, MANY_CASES, SKIPS_UNLESS_POISONED, "remembered");
    assert_reason(WARP_EMU32, ONE_CASE, KEYED_ON_A_SAMPLE_LATE, "after timing, with only element");
}

static void work_left_behind_fails(void **state) {
    (void)state;
    assert_reason(WARP_CPU, ONE_CASE, LEAVES_A_THREAD, "left work on another stream or thread");
    assert_reason(WARP_EMU64, ONE_CASE, ENDS_BEHIND_THE_STREAM, "left work on another stream");
}

typedef struct detour {
    reduce_plan *plan;
    warp_stream own_stream; /* NULL: it uses the one that it is given */
} detour;

static warp_status execute_detour(void *context, const void *input, void *const *outputs,
                                  warp_stream stream) {
    const detour *way = context;
    return reduce_execute(way->plan, input, outputs, way->own_stream ? way->own_stream : stream);
}

static void another_stream_of_a_real_gpu_fails(void **state) {
    (void)state;
    warp_backend backend = warp_device_count(WARP_CUDA) ? WARP_CUDA : WARP_HIP;
    if (warp_device_count(backend) == 0)
        skip();
    warp_device *device;
    warp_stream stream;
    detour way = {0};
    case_list *list = load_cases("{'op': 'sum', 'shape': [100000]}");
    assert_ok(warp_device_open(backend, 0, &device));
    assert_ok(warp_stream_create(device, &stream));
    assert_ok(reduce_plan_create(device, &list->cases->problem, NULL, &way.plan));
    subject tested = {execute_detour, .context = &way};
    verdict outcome = check_foreign(device, stream, list->cases, tested);
    assert_string_equal(outcome.reason, "");
    assert_ok(warp_stream_create(device, &way.own_stream));
    outcome = check_foreign(device, stream, list->cases, tested);
    assert_contains(outcome.reason, "another stream");
    reduce_plan_destroy(way.plan);
    warp_stream_destroy(device, way.own_stream);
    warp_stream_destroy(device, stream);
    warp_device_close(device);
    case_list_free(list);
}

static void the_stream_kernels_compile_for_both_vendors(void **state) {
    (void)state;
    static const char *const targets[] = {"sm_90", "gfx90a"};
    size_t compiled = 0;
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        warp_device *device;
        warp_module *module;
        if (warp_device_open_target(targets[i], &device) != WARP_OK)
            continue;
        assert_ok(stream_kernels_compile(device, &module));
        warp_module_destroy(module);
        warp_device_close(device);
        compiled++;
    }
    if (compiled == 0)
        skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_honest_kernel_passes),
        cmocka_unit_test(a_remembered_answer_fails),
        cmocka_unit_test(work_left_behind_fails),
        cmocka_unit_test(the_stream_kernels_compile_for_both_vendors),
        cmocka_unit_test(another_stream_of_a_real_gpu_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
