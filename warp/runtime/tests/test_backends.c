/* What every backend must do alike, on each device that is here. */
#include "fixture.h"

#include <pthread.h>
#include <stdio.h>

enum { BLOCKS = 16, THREADS = 64, ALL_BYTES = BLOCKS * sizeof(float) };

typedef struct step {
    float *values;
    float factor, addend;
    uint32_t last_word;
} step;

#define STEP_TYPE "typedef struct { float *values, factor, addend; unsigned last_word; } step;\n"

/* Each block turns its value into value * factor + addend. */
static const char cpu_kernel[] =
    STEP_TYPE "void entry(const step *p, unsigned block) {\n"
              "    p->values[block] = p->values[block] * p->factor + p->addend;\n"
              "}\n";

static const char warp_kernels[] =
    "#include <warp.h>\n" STEP_TYPE "WARP_KERNEL(entry, 256, step, p) {\n"
    "    float *value = p.values + warp_block_index();\n"
    "    if (warp_thread_index() == warp_block_threads() - 1)\n"
    "        warp_store(value, warp_load(value) * p.factor + p.addend);\n"
    "}\n"
    "WARP_KERNEL(through_shared, 256, step, p) {\n"
    "    float *word = (float *)warp_dynamic_shared() + p.last_word;\n"
    "    if (warp_thread_index() == 1)\n"
    "        warp_store_shared(word, p.addend);\n"
    "    warp_barrier();\n"
    "    if (warp_thread_index() == 0)\n"
    "        warp_store(p.values + warp_block_index(), warp_load_shared(word));\n"
    "}\n"
    "#ifdef WARP_HAS_CLUSTERS\n"
    "WARP_CLUSTER_KERNEL(ranks, 256, 4, step, p) {\n"
    "    if (warp_thread_index() == 0)\n"
    "        warp_store(p.values + warp_block_index(), (float)warp_cluster_rank());\n"
    "}\n"
    "#endif\n";

static warp_backend backend;
static program built;
static warp_stream stream;
static float *values;

static const char *kernel_text(void) {
    return backend == WARP_CPU ? cpu_kernel : warp_kernels;
}

static int open_backend(void **state) {
    (void)state;
    built = program_on(open_device(backend), kernel_text());
    assert_ok(warp_stream_create(built.device, &stream));
    assert_ok(warp_alloc(built.device, ALL_BYTES, (void **)&values));
    return 0;
}

static int close_backend(void **state) {
    (void)state;
    warp_free(built.device, values);
    warp_stream_destroy(built.device, stream);
    program_close(built);
    return 0;
}

static int clear_values(void **state) {
    (void)state;
    return warp_fill(built.device, values, 0, ALL_BYTES);
}

static warp_status launch_step(float factor, float addend, warp_stream on) {
    step params = {values, factor, addend, 0};
    return warp_launch(built.kernel, (warp_launch_shape){BLOCKS, THREADS, 0}, &params,
                       sizeof params, on);
}

/* With no wait before it: a download follows the streams' work. */
static float value_at(size_t block) {
    float value = -1;
    assert_ok(warp_download(built.device, &value, values + block, sizeof value));
    return value;
}

static void memory_is_aligned_and_keeps_its_bytes(void **state) {
    (void)state;
    const size_t sizes[] = {0, 5, 3 << 20};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        char *memory = NULL, text[5] = "";
        assert_ok(warp_alloc(built.device, sizes[i], (void **)&memory));
        assert_true(memory && (uintptr_t)memory % 256 == 0);
        if (sizes[i]) {
            char *tail = memory + sizes[i] - sizeof text;
            assert_ok(warp_upload(built.device, tail, "abcd", sizeof text));
            assert_ok(warp_fill(built.device, tail + 1, '-', 2));
            assert_ok(warp_download(built.device, text, tail, sizeof text));
            assert_string_equal(text, "a--d");
        }
        warp_free(built.device, memory);
    }
    void *memory = NULL;
    assert_status(warp_alloc(built.device, (size_t)1 << 50, &memory), WARP_OUT_OF_MEMORY, "");
    assert_null(memory);
}

static void launches_run_in_order_and_never_fuse(void **state) {
    (void)state;
    assert_ok(launch_step(0, 1 + 0x1p-12F, NULL));
    assert_ok(launch_step(1 + 0x1p-12F, -1, stream));
    assert_true(value_at(0) == 0x1p-11F && value_at(BLOCKS - 1) == 0x1p-11F);
    assert_ok(launch_step(0x1p-130F, 0, stream));
    assert_ok(warp_stream_wait(built.device, stream));
    assert_true(value_at(3) == 0x1p-141F);
    assert_status(
        warp_launch(built.kernel, (warp_launch_shape){0, 1, 0}, values, sizeof(step), NULL),
        WARP_INVALID_ARGUMENT, "blocks");
}

static void a_graph_repeats_what_was_captured(void **state) {
    (void)state;
    warp_graph *graph = NULL;
    void *memory = NULL;
    assert_ok(warp_capture_begin(built.device, stream));
    assert_ok(launch_step(1, 1, stream));
    assert_status(warp_alloc(built.device, 1, &memory), WARP_INVALID_ARGUMENT, "capture");
    assert_status(warp_stream_wait(built.device, stream), WARP_INVALID_ARGUMENT, "capture");
    assert_ok(launch_step(3, 0, stream));
    assert_ok(warp_capture_end(built.device, stream, &graph));
    assert_true(value_at(0) == 0);
    assert_ok(warp_graph_launch(graph, stream));
    assert_ok(warp_graph_launch(graph, NULL));
    assert_ok(warp_device_wait(built.device));
    assert_true(value_at(0) == 12);
    warp_graph_destroy(graph);
    assert_status(warp_capture_end(built.device, stream, &graph), WARP_INVALID_ARGUMENT,
                  "not capturing");
    assert_status(warp_capture_begin(built.device, NULL), WARP_INVALID_ARGUMENT, "stream");
}

static void events_bracket_work(void **state) {
    (void)state;
    warp_event *start = NULL, *stop = NULL;
    double elapsed_ns = -1;
    assert_ok(warp_event_create(built.device, &start));
    assert_ok(warp_event_create(built.device, &stop));
    assert_status(warp_event_elapsed_ns(start, stop, &elapsed_ns), WARP_INVALID_ARGUMENT, "event");
    assert_ok(warp_event_record(start, stream));
    assert_ok(launch_step(1, 1, stream));
    assert_ok(warp_event_record(stop, stream));
    assert_ok(warp_event_elapsed_ns(start, stop, &elapsed_ns));
    assert_true(elapsed_ns > 0);
    warp_event_destroy(start);
    warp_event_destroy(stop);
}

static void the_best_shape_fills_the_device(void **state) {
    (void)state;
    const warp_device_info *info = warp_device_describe(built.device);
    warp_launch_shape shape = {0};
    assert_ok(
        warp_kernel_best_shape(built.kernel, &(warp_launch_limits){.max_threads = 200}, &shape));
    assert_in_range(shape.threads, 1, 200);
    if (backend == WARP_CPU)
        assert_int_equal(shape.threads, info->processors < 200 ? info->processors : 200);
    else
        assert_int_equal(shape.blocks / info->processors * shape.threads,
                         info->max_processor_threads);
}

static void a_block_can_use_all_shared_memory(void **state) {
    (void)state;
    size_t bytes = warp_device_describe(built.device)->max_block_shared_bytes;
    step params = {values, 0, 5, (uint32_t)(bytes / sizeof(float) - 1)};
    warp_kernel *kernel = NULL;
    assert_ok(warp_module_kernel(built.module, "through_shared", &kernel));
    assert_ok(warp_launch(kernel, (warp_launch_shape){2, THREADS, bytes}, &params, sizeof params,
                          stream));
    assert_true(value_at(1) == 5);
    assert_int_not_equal(warp_launch(kernel, (warp_launch_shape){2, THREADS, bytes + 4}, &params,
                                     sizeof params, stream),
                         WARP_OK);
}

static void clusters_launch_like_any_kernel(void **state) {
    (void)state;
    warp_kernel *kernel = NULL;
    if (!warp_device_supports(built.device, WARP_FEATURE_CLUSTERS)) {
        assert_status(warp_module_kernel(built.module, "ranks", &kernel), WARP_INVALID_ARGUMENT,
                      "ranks");
        return;
    }
    uint32_t blocks = 0;
    step params = {.values = values};
    assert_ok(warp_module_kernel(built.module, "ranks", &kernel));
    assert_ok(warp_kernel_occupancy(kernel, THREADS, 0, &blocks));
    assert_int_not_equal(blocks, 0);
    assert_ok(warp_launch(kernel, (warp_launch_shape){BLOCKS, THREADS, 0}, &params, sizeof params,
                          stream));
    for (size_t block = 0; block < BLOCKS; block++)
        assert_true(value_at(block) == (float)(block % 4));
}

/* Loads the module again and sets one value with it, as a thread's very first calls. */
static void *set_from_new_thread(void *value) {
    warp_source source = {.main = {"test.c", kernel_text()}};
    warp_module *module = NULL;
    warp_kernel *kernel = NULL;
    step params = {value, 0, 7, 0};
    bool failed =
        warp_module_compile(built.device, &source, &module) ||
        warp_module_kernel(module, "entry", &kernel) ||
        warp_launch(kernel, (warp_launch_shape){1, THREADS, 0}, &params, sizeof params, NULL) ||
        warp_stream_wait(built.device, NULL);
    if (failed)
        fprintf(stderr, "%s\n", warp_error_message());
    warp_module_destroy(module);
    return NULL;
}

static void threads_load_and_launch_at_once(void **state) {
    (void)state;
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, set_from_new_thread, values + i), 0);
    for (size_t i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < 4; i++)
        assert_true(value_at(i) == 7);
}

int main(void) {
    const struct CMUnitTest everywhere[] = {
        cmocka_unit_test(memory_is_aligned_and_keeps_its_bytes),
        cmocka_unit_test_setup(launches_run_in_order_and_never_fuse, clear_values),
        cmocka_unit_test_setup(a_graph_repeats_what_was_captured, clear_values),
        cmocka_unit_test(events_bracket_work),
        cmocka_unit_test(the_best_shape_fills_the_device),
        cmocka_unit_test(clusters_launch_like_any_kernel),
        cmocka_unit_test_setup(threads_load_and_launch_at_once, clear_values),
    };
    const struct CMUnitTest with_warps[] = {cmocka_unit_test(a_block_can_use_all_shared_memory)};
    int failures = 0;
    for (backend = 0; backend < WARP_BACKEND_END; backend++) {
        const char *name = warp_backend_name(backend);
        if (warp_device_count(backend) == 0) {
            print_message("[  SKIPPED ] %s: %s\n", name, warp_error_message());
            continue;
        }
        print_message("%s\n", name);
        failures += cmocka_run_group_tests(everywhere, open_backend, close_backend);
        if (backend != WARP_CPU)
            failures += cmocka_run_group_tests(with_warps, open_backend, close_backend);
    }
    return failures != 0;
}
