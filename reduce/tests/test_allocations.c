/* Fails the n-th allocation of each story, for every n. A story must then succeed all the same, or
 * report OUT_OF_MEMORY, and leave nothing behind. */
#include "fixture.h"

#include <errno.h>
#include <stdio.h>

/* ---- An allocator in front of AddressSanitizer's, or else glibc's ---- */

#define BELOW(type, name, ...)                                    \
    type __interceptor_##name(__VA_ARGS__) __attribute__((weak)); \
    type __libc_##name(__VA_ARGS__)
BELOW(void *, malloc, size_t bytes);
BELOW(void *, calloc, size_t count, size_t bytes);
BELOW(void *, realloc, void *memory, size_t bytes);
BELOW(void *, memalign, size_t alignment, size_t bytes);
BELOW(void, free, void *memory);
#define below(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)
/* These run before the sanitizer has started. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))

static long until_failure; /* 1 fails the next allocation; 0 none */
static long live_blocks;

UNCHECKED static bool fails(void) {
    bool now = until_failure > 0 && --until_failure == 0;
    if (now)
        errno = ENOMEM;
    return now;
}

UNCHECKED static void *counted(void *memory) {
    live_blocks += memory != NULL;
    return memory;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved names
UNCHECKED void *malloc(size_t bytes) {
    return fails() ? NULL : counted(below(malloc)(bytes));
}

UNCHECKED void *calloc(size_t count, size_t bytes) {
    return fails() ? NULL : counted(below(calloc)(count, bytes));
}

UNCHECKED void *realloc(void *memory, size_t bytes) {
    if (!memory)
        return malloc(bytes);
    return fails() ? NULL : below(realloc)(memory, bytes);
}

UNCHECKED int posix_memalign(void **memory, size_t alignment, size_t bytes) {
    return fails() || !(*memory = counted(below(memalign)(alignment, bytes))) ? ENOMEM : 0;
}

UNCHECKED void free(void *memory) {
    live_blocks -= memory != NULL;
    below(free)(memory);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

/* ---- Stories ---- */

/* What a story has made when it ends, for better or worse. */
typedef struct props {
    warp_device *device, *opened;
    warp_module *module;
    reduce_plan *plan;
    reduce_tuning *tuning;
    char *text;
    void *input, *output;
    warp_stream stream;
    warp_event *event;
    warp_graph *graph;
} props;

static void clear_away(props *made) {
    warp_graph_destroy(made->graph);
    warp_event_destroy(made->event);
    warp_stream_destroy(made->device, made->stream);
    warp_free(made->device, made->input);
    warp_free(made->device, made->output);
    free(made->text);
    reduce_tuning_destroy(made->tuning);
    reduce_plan_destroy(made->plan);
    warp_module_destroy(made->module);
    warp_device_close(made->opened);
}

typedef warp_status story(props *made);

/* Gives whether the story came to its n-th allocation. */
static bool tell(story *told, warp_device *device, long n) {
    props made = {.device = device};
    warp_fail(WARP_OK, "nothing has failed");
    until_failure = n;
    warp_status status = told(&made);
    bool failed = n > 0 && until_failure == 0;
    until_failure = 0;
    if (status != WARP_OK && (!failed || status != WARP_OUT_OF_MEMORY ||
                              strstr(warp_error_message(), "nothing has failed")))
        fail_msg("allocation %ld: %s: %s", n, warp_status_name(status), warp_error_message());
    clear_away(&made);
    return failed;
}

static void fail_each_allocation(story *told, warp_backend backend) {
    warp_device *device = open_device(backend);
    tell(told, device, 0); /* glibc keeps what it allocates on first use */
    const long blocks_before = live_blocks;
    long n = 1;
    while (tell(told, device, n))
        n++;
    assert_true(n > 2);
    /* The sanitizer allocates past this count, and looks for leaks itself. */
    if (!__interceptor_malloc)
        assert_int_equal(live_blocks, blocks_before);
    warp_device_close(device);
}

/* Longer than a memory stream's first buffer, so that the prelude has to grow. */
static const char *long_op_source(void) {
    static char source[20000];
    snprintf(source, sizeof source,
             "#include \"ops/sum.h\"\n#define own_FIELDS sum_FIELDS\n#define own_state sum_state\n"
             "#define own_identity sum_identity\n#define own_merge sum_merge\n%*s"
             "#define own_absorb sum_absorb\n#define own_finish sum_finish\n",
             19000, "");
    return source;
}

static warp_status plan_and_replay(props *made) {
    const int32_t input[] = {1, 20, 300};
    reduce_problem problem = matrix_problem(REDUCE_CUSTOM, WARP_I32, 1, 3, REDUCE_ALL_AXES);
    const reduce_custom_op own = {.name = "own", .source = long_op_source(), .like = REDUCE_SUM};
    problem.custom_ops[0] = &own;
    const reduce_options split = {.constants = &(reduce_constant){"parts", 2}, .constant_count = 1};
    int64_t sum = 0;
    WARP_TRY(reduce_plan_create(made->device, &problem, &split, &made->plan));
    assert_non_null(strstr(reduce_plan_describe(made->plan)->description, "parts=2"));
    WARP_TRY(warp_alloc(made->device, sizeof input, &made->input));
    WARP_TRY(warp_alloc(made->device, sizeof sum, &made->output));
    WARP_TRY(warp_upload(made->device, made->input, input, sizeof input));
    WARP_TRY(warp_event_create(made->device, &made->event));
    WARP_TRY(warp_stream_create(made->device, &made->stream));
    WARP_TRY(warp_capture_begin(made->device, made->stream));
    WARP_TRY(reduce_execute(made->plan, made->input, &made->output, made->stream));
    WARP_TRY(warp_capture_end(made->device, made->stream, &made->graph));
    WARP_TRY(warp_graph_launch(made->graph, made->stream));
    WARP_TRY(warp_download(made->device, &sum, made->output, sizeof sum));
    assert_int_equal(sum, 321);
    return WARP_OK;
}

static void planning_and_executing(void **state) {
    (void)state;
    fail_each_allocation(plan_and_replay, WARP_CPU);
    fail_each_allocation(plan_and_replay, WARP_EMU32);
}

static warp_status rewrite_tuning(props *made) {
    static char text[3 * 3100];
    snprintf(text, sizeof text,
             "reduce-tuning 1\n0 | %1$03000d | a | b\n1 | %1$03000d | a | b\n"
             "2 | %1$03000d | a | b\n",
             0);
    WARP_TRY(reduce_tuning_create(&made->tuning));
    WARP_TRY(reduce_tuning_add_text(made->tuning, text, "text"));
    WARP_TRY(reduce_tuning_text(made->tuning, &made->text));
    assert_string_equal(made->text, text);
    return WARP_OK;
}

static void reading_and_writing_a_tuning(void **state) {
    (void)state;
    fail_each_allocation(rewrite_tuning, WARP_CPU);
}

/* Not the cpu device: hwloc does not survive a failed allocation. */
static warp_status open_emulator(props *made) {
    return warp_device_open(WARP_EMU64, 0, &made->opened);
}

static void opening_a_device(void **state) {
    (void)state;
    fail_each_allocation(open_emulator, WARP_CPU);
}

static warp_status compile_afresh(props *made) {
    warp_kernel *kernel;
    const warp_source source = {.main = {"empty.c", "void entry(void) {}"}};
    WARP_TRY(warp_module_compile(made->device, &source, &made->module));
    return warp_module_kernel(made->module, "entry", &kernel);
}

static void compiling_without_the_cache(void **state) {
    (void)state;
    setenv("WARP_CACHE_MIB", "0", true);
    fail_each_allocation(compile_afresh, WARP_CPU);
}

int main(void) {
    unsetenv("WARP_CACHE_MIB");
    setenv("WARP_CPU_THREADS", "1", true); /* OpenMP ends the process if it cannot start a team */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planning_and_executing),
        cmocka_unit_test(reading_and_writing_a_tuning),
        cmocka_unit_test(opening_a_device),
        cmocka_unit_test(compiling_without_the_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
