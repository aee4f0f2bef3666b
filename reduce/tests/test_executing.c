/* The promises of reduce_execute: any alignment, any leading length, graphs, threads. */
#include "fixture.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SLACK = 4 };

typedef struct matrix {
    int64_t rows, columns;
    int axis; /* reduced */
} matrix;

static int64_t output_count(matrix shape) {
    return shape.axis == 0 ? shape.columns : shape.rows;
}

static reduce_problem sum_and_argmax(matrix shape) {
    reduce_problem problem =
        matrix_problem(REDUCE_SUM, WARP_I32, shape.rows, shape.columns, REDUCE_AXIS(shape.axis));
    problem.ops[problem.op_count++] = REDUCE_ARGMAX;
    return problem;
}

typedef struct buffers {
    warp_device *device;
    int32_t *host, *input;
    void *outputs[2];
} buffers;

static buffers make_buffers(warp_device *device, matrix shape) {
    size_t count = (size_t)(shape.rows * shape.columns) + SLACK;
    buffers made = {.device = device, .host = test_integers(count)};
    made.input = device_copy(device, made.host, count * sizeof *made.host);
    for (int i = 0; i < 2; i++)
        assert_ok(warp_alloc(device, (size_t)output_count(shape) * 8, &made.outputs[i]));
    return made;
}

static void free_buffers(buffers made) {
    free(made.host);
    warp_free(made.device, made.input);
    warp_free(made.device, made.outputs[0]);
    warp_free(made.device, made.outputs[1]);
}

/* Checks the outputs, and then spoils them for the next execution. */
static void expect_answers(const buffers *made, matrix shape, int offset) {
    size_t outputs = (size_t)output_count(shape), bytes = outputs * sizeof(int64_t);
    int64_t *found = malloc(2 * bytes);
    assert_ok(warp_device_wait(made->device));
    for (size_t i = 0; i < 2; i++) {
        assert_ok(warp_download(made->device, found + i * outputs, made->outputs[i], bytes));
        assert_ok(warp_fill(made->device, made->outputs[i], 0xee, bytes));
    }
    int64_t step = shape.axis == 0 ? shape.columns : 1;
    for (size_t output = 0; output < outputs; output++) {
        const int32_t *row = made->host + offset + output * (shape.axis == 0 ? 1 : shape.columns);
        int64_t sum = 0, best = 0;
        for (int64_t i = 0; i < (shape.axis == 0 ? shape.rows : shape.columns); i++) {
            sum += row[i * step];
            best = row[i * step] > row[best * step] ? i : best;
        }
        assert_int_equal(found[output], sum);
        assert_int_equal(found[outputs + output], best);
    }
    free(found);
}

static const matrix SHAPES[] = {
    {1, 150001, 1}, {70, 260, 1}, {700, 5, 1}, {9000, 3, 0}, {90, 64, 0}};

static void check_alignments(warp_device *device) {
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++) {
        buffers made = make_buffers(device, SHAPES[i]);
        reduce_plan *plan = make_plan(device, sum_and_argmax(SHAPES[i]), (reduce_options){0});
        for (int offset = 0; offset < SLACK; offset++) {
            assert_ok(reduce_execute(plan, made.input + offset, made.outputs, NULL));
            expect_answers(&made, SHAPES[i], offset);
        }
        reduce_plan_destroy(plan);
        free_buffers(made);
    }
}

static void one_plan_serves_every_alignment(void **state) {
    (void)state;
    on_every_backend(check_alignments);
}

static void check_leading_lengths(warp_device *device) {
    static const matrix longest[] = {{150001, 1, 0}, {70, 260, 1},  {700, 5, 1},
                                     {90000, 3, 0},  {9, 40000, 1}, {900, 600, 0}};
    for (size_t i = 0; i < COUNT_OF(longest); i++) {
        buffers made = make_buffers(device, longest[i]);
        reduce_plan *plan = make_plan(device, sum_and_argmax(longest[i]),
                                      (reduce_options){.variable_leading = true});
        const int64_t lengths[] = {longest[i].rows, 1, 2, 7, longest[i].rows / 2 + 1};
        for (size_t j = 0; j < COUNT_OF(lengths); j++) {
            matrix shorter = longest[i];
            shorter.rows = lengths[j];
            assert_ok(reduce_execute_leading(plan, lengths[j], made.input, made.outputs, NULL));
            expect_answers(&made, shorter, 0);
        }
        assert_status(
            reduce_execute_leading(plan, longest[i].rows + 1, made.input, made.outputs, NULL),
            WARP_INVALID_ARGUMENT, "leading length");
        reduce_plan_destroy(plan);
        free_buffers(made);
    }
}

static void one_plan_serves_every_leading_length(void **state) {
    (void)state;
    on_every_backend(check_leading_lengths);
}

/* The leading axis merges into a row of columns, and a shorter row has fewer but wider tiles. */
static void scratch_serves_every_leading_length(void **state) {
    (void)state;
    enum { LONGEST = 1025, WIDTH = 16, ROWS = 20 };
    warp_device *device = open_device(WARP_CPU);
    reduce_problem problem = {.ops = {REDUCE_SUM},
                              .op_count = 1,
                              .dtype = WARP_I32,
                              .rank = 3,
                              .shape = {LONGEST, WIDTH, ROWS},
                              .strided = true,
                              .strides = {WIDTH, 1, (int64_t)LONGEST * WIDTH},
                              .axes = REDUCE_AXIS(2)};
    size_t longer_bytes = SIZE_MAX;
    const int64_t lengths[] = {LONGEST, 1024, 257, 256, 129, 128};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        problem.shape[0] = lengths[i];
        reduce_plan *plan = make_plan(
            device, problem, (reduce_options){.strategy = "simd", .variable_leading = true});
        assert_in_range(reduce_plan_describe(plan)->scratch_bytes, 1, longer_bytes);
        longer_bytes = reduce_plan_describe(plan)->scratch_bytes;
        reduce_plan_destroy(plan);
    }
    warp_device_close(device);
}

/* Capturing refuses allocations, copies and waits, so this shows that executing makes none. */
static void check_graphs(warp_device *device) {
    matrix shape = SHAPES[0];
    buffers made = make_buffers(device, shape);
    reduce_plan *plan = make_plan(device, sum_and_argmax(shape), (reduce_options){0});
    warp_stream stream;
    warp_graph *graph;
    assert_ok(warp_stream_create(device, &stream));
    assert_ok(warp_capture_begin(device, stream));
    assert_ok(reduce_execute(plan, made.input + 1, made.outputs, stream));
    assert_ok(warp_capture_end(device, stream, &graph));
    for (int replay = 0; replay < 2; replay++) {
        assert_ok(reduce_execute(plan, made.input, made.outputs, stream));
        expect_answers(&made, shape, 0);
        assert_ok(warp_graph_launch(graph, stream));
        expect_answers(&made, shape, 1);
    }
    warp_graph_destroy(graph);
    warp_stream_destroy(device, stream);
    reduce_plan_destroy(plan);
    free_buffers(made);
}

static void a_graph_replays_with_the_buffers_it_captured(void **state) {
    (void)state;
    on_every_backend(check_graphs);
}

typedef struct runner {
    pthread_t thread;
    buffers made;
    warp_status status;
} runner;

static void *plan_and_execute(void *context) {
    runner *run = context;
    reduce_problem problem = sum_and_argmax(SHAPES[0]);
    reduce_plan *plan;
    run->status = reduce_plan_create(run->made.device, &problem, NULL, &plan);
    for (int i = 0; i < 3 && run->status == WARP_OK; i++)
        run->status = reduce_execute(plan, run->made.input, run->made.outputs, NULL);
    if (run->status == WARP_OK)
        run->status = warp_device_wait(run->made.device);
    reduce_plan_destroy(plan);
    return NULL;
}

static void check_threads(warp_device *device) {
    runner runs[4];
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        runs[i].made = make_buffers(device, SHAPES[0]);
        assert_int_equal(pthread_create(&runs[i].thread, NULL, plan_and_execute, &runs[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        pthread_join(runs[i].thread, NULL);
        assert_int_equal(runs[i].status, WARP_OK);
        expect_answers(&runs[i].made, SHAPES[0], 0);
        free_buffers(runs[i].made);
    }
}

static void different_plans_run_at_once(void **state) {
    (void)state;
    on_every_backend(check_threads);
}

static void check_wide_results(warp_device *device) {
    const float values[] = {0x3p126F, -0x3p126F, 0x3p126F, -0x3p126F};
    reduce_problem problem = matrix_problem(REDUCE_L2, WARP_F32, 1, 4, REDUCE_AXIS(1));
    problem.ops[problem.op_count++] = REDUCE_STD;
    problem.out_dtype = WARP_F64;
    problem.ddof = 3;
    double found[] = {0, 0};
    float *input = device_copy(device, values, sizeof values);
    double *output = device_copy(device, found, sizeof found);
    reduce_plan *plan = make_plan(device, problem, (reduce_options){0});
    assert_ok(reduce_execute(plan, input, (void *[]){output, output + 1}, NULL));
    assert_ok(warp_download(device, found, output, sizeof found));
    for (size_t i = 0; i < COUNT_OF(found); i++)
        assert_true(found[i] > 0x2.ffffp127 && found[i] < 0x3.0001p127);
    reduce_plan_destroy(plan);
    warp_free(device, input);
    warp_free(device, output);
}

static void a_norm_need_only_fit_the_result_type(void **state) {
    (void)state;
    on_every_backend(check_wide_results);
}

static void bad_buffers_are_refused(void **state) {
    (void)state;
    warp_device *device = open_device(WARP_CPU);
    buffers made = make_buffers(device, SHAPES[1]);
    reduce_plan *plan = make_plan(device, sum_and_argmax(SHAPES[1]), (reduce_options){0});
    void *missing[] = {made.outputs[0], NULL};
    const warp_status bad = WARP_INVALID_ARGUMENT;
    assert_status(reduce_execute(NULL, made.input, made.outputs, NULL), bad, "plan");
    assert_status(reduce_execute(plan, NULL, made.outputs, NULL), bad, "input");
    assert_status(reduce_execute(plan, (char *)made.input + 1, made.outputs, NULL), bad, "aligned");
    assert_status(reduce_execute(plan, made.input, NULL, NULL), bad, "outputs");
    assert_status(reduce_execute(plan, made.input, missing, NULL), bad, "outputs[1]");
    assert_status(reduce_execute_leading(plan, 1, made.input, made.outputs, NULL), bad,
                  "variable_leading");
    reduce_plan_destroy(plan);

    plan = make_plan(device, sum_and_argmax((matrix){0, 5, 1}), (reduce_options){0});
    assert_ok(reduce_execute(plan, NULL, NULL, NULL));
    reduce_plan_destroy(plan);
    free_buffers(made);
    warp_device_close(device);
}

enum { HALVES = 1 << 16 };

/* Adds every f16 to a near one of either sign, which widens each and rounds in every binade. */
static void add_halves(uint16_t *sums) {
    static uint16_t pairs[HALVES][2];
    for (unsigned bits = 0; bits < HALVES; bits++) {
        pairs[bits][0] = (uint16_t)bits;
        pairs[bits][1] = (uint16_t)(bits ^ ((bits * 2654435761U >> 16) & 0x8fff));
    }
    warp_device *device = open_device(WARP_CPU);
    reduce_plan *plan =
        make_plan(device, matrix_problem(REDUCE_SUM, WARP_F16, HALVES, 2, REDUCE_AXIS(1)),
                  (reduce_options){0});
    assert_ok(reduce_execute(plan, pairs, (void *[]){sums}, NULL));
    reduce_plan_destroy(plan);
    warp_device_close(device);
}

/* Tries the general code that aarch64 and older x86 run. It changes the environment, so is last. */
static void halves_give_the_same_bits_without_avx(void **state) {
    (void)state;
#ifndef __x86_64__
    skip();
#endif
    static uint16_t native[HALVES], portable[HALVES];
    add_halves(native);

    char compiler[] = "/tmp/reduce-cc-XXXXXX";
    int script = mkstemp(compiler);
    assert_true(script >= 0);
    assert_true(dprintf(script, "#!/bin/sh\nexec \"${NATIVE_CC:-cc}\" \"$@\" -mno-avx\n") > 0);
    assert_int_equal(fchmod(script, S_IRWXU), 0);
    close(script);
    const char *native_compiler = getenv("WARP_CC");
    setenv("NATIVE_CC", native_compiler ? native_compiler : "", 1);
    setenv("WARP_CC", compiler, 1);
    setenv("WARP_CACHE_MIB", "0", 1);
    add_halves(portable);
    unlink(compiler);
    assert_memory_equal(portable, native, sizeof native);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_plan_serves_every_alignment),
        cmocka_unit_test(one_plan_serves_every_leading_length),
        cmocka_unit_test(scratch_serves_every_leading_length),
        cmocka_unit_test(a_graph_replays_with_the_buffers_it_captured),
        cmocka_unit_test(different_plans_run_at_once),
        cmocka_unit_test(a_norm_need_only_fit_the_result_type),
        cmocka_unit_test(bad_buffers_are_refused),
        cmocka_unit_test(halves_give_the_same_bits_without_avx),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
