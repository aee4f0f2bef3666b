/* The promises of reduce_execute_segments, on exact integers: any offsets from one plan, answers
 * for empty rows, safety under bad offsets, 64-bit positions, and the GPU kernel's traffic. */
#include "fixture.h"

#include <math.h>
#include <warp_emulator.h>

enum { LENGTH = 30011, ROWS = 1500, SLACK = 4, GUARD = 64, OPS = 4, POISON = 0x5a };

typedef enum pattern {
    EVEN,
    TINY_THEN_UNUSED,
    ALL_EMPTY,
    ONE_ROW_AMONG_EMPTY,
    POWERS_OF_TWO,
    MIXED,
    PATTERN_END
} pattern;

static int64_t length_in(pattern kind, int64_t row, uint32_t random) {
    switch (kind) {
    case EVEN:
        return LENGTH / ROWS;
    case TINY_THEN_UNUSED:
        return random % 8;
    case ONE_ROW_AMONG_EMPTY:
        return row == ROWS / 3 ? LENGTH : 0;
    case POWERS_OF_TWO:
        return row % 64 < 12 && row < 400 ? INT64_C(1) << row % 64 : 0;
    case MIXED:
        return row / 100 % 3 == 1 ? 0 : random % 97 ? random % 9 : random % 3000;
    default:
        return 0;
    }
}

static void draw_offsets(pattern kind, int64_t *offsets) {
    offsets[0] = kind == EVEN || kind == ONE_ROW_AMONG_EMPTY ? 0 : 37;
    for (int64_t row = 0; row < ROWS; row++) {
        uint32_t random = (uint32_t)(row * row) * 2654435761U >> 8;
        int64_t end = offsets[row] + length_in(kind, row, random);
        offsets[row + 1] = end < LENGTH ? end : LENGTH;
    }
}

static reduce_problem ragged(reduce_op op, warp_dtype dtype, int64_t length, int64_t rows) {
    return (reduce_problem){.ops = {op},
                            .op_count = 1,
                            .dtype = dtype,
                            .rank = 1,
                            .shape = {length},
                            .axes = REDUCE_ALL_AXES,
                            .segmented = true,
                            .segment_count = rows};
}

/* A plan of sum, argmax, var and min with its buffers. Every result takes 8 bytes. */
typedef struct rig {
    warp_device *device;
    reduce_plan *plan;
    int64_t stride;
    int32_t *host, *input;
    int64_t host_offsets[ROWS + 1], *offsets;
    void *outputs[OPS];
} rig;

static rig *make_rig(warp_device *device, int64_t stride) {
    reduce_problem problem = ragged(REDUCE_SUM, WARP_I32, LENGTH, ROWS);
    const reduce_op ops[OPS] = {REDUCE_SUM, REDUCE_ARGMAX, REDUCE_VAR, REDUCE_MIN};
    memcpy(problem.ops, ops, sizeof ops);
    problem.op_count = OPS;
    problem.out_dtype = WARP_F64;
    problem.ddof = 1;
    problem.strided = true;
    problem.strides[0] = stride;
    const reduce_constant parts = {"parts", 3};
    size_t count = (size_t)(LENGTH * llabs(stride) + SLACK);

    rig *made = calloc(1, sizeof *made);
    assert_non_null(made);
    *made = (rig){.device = device, .stride = stride, .host = test_integers(count)};
    made->plan =
        make_plan(device, problem, (reduce_options){.constants = &parts, .constant_count = 1});
    made->input = device_copy(device, made->host, count * sizeof *made->host);
    made->offsets = device_copy(device, made->host_offsets, sizeof made->host_offsets);
    for (int i = 0; i < OPS; i++)
        assert_ok(warp_alloc(device, ROWS * sizeof(double), &made->outputs[i]));
    return made;
}

static void free_rig(rig *made) {
    reduce_plan_destroy(made->plan);
    warp_free(made->device, made->input);
    warp_free(made->device, made->offsets);
    for (int i = 0; i < OPS; i++)
        warp_free(made->device, made->outputs[i]);
    free(made->host);
    free(made);
}

static void set_offsets(rig *made, pattern kind) {
    draw_offsets(kind, made->host_offsets);
    assert_ok(
        warp_upload(made->device, made->offsets, made->host_offsets, sizeof made->host_offsets));
    for (int i = 0; i < OPS; i++)
        assert_ok(warp_fill(made->device, made->outputs[i], POISON, ROWS * sizeof(double)));
}

/* `first` is where the input's first element lies in its storage. */
static void expect_answers(const rig *made, int64_t first) {
    double sums[ROWS], variances[ROWS], minima[ROWS];
    int64_t positions[ROWS];
    void *const results[OPS] = {sums, positions, variances, minima};
    for (int i = 0; i < OPS; i++)
        assert_ok(warp_download(made->device, results[i], made->outputs[i], sizeof sums));
    for (int64_t row = 0; row < ROWS; row++) {
        int64_t begin = made->host_offsets[row], count = made->host_offsets[row + 1] - begin;
        int64_t sum = 0, squares = 0, position = -1, largest = INT64_MIN, least = INT32_MAX;
        for (int64_t at = 0; at < count; at++) {
            int64_t value = made->host[first + (begin + at) * made->stride];
            sum += value;
            squares += value * value;
            least = value < least ? value : least;
            position = value > largest ? at : position;
            largest = value > largest ? value : largest;
        }
        assert_true(sums[row] == (double)sum && minima[row] == (double)least);
        assert_int_equal(positions[row], position);
        double variance = (double)(count * squares - sum * sum) / (double)(count * (count - 1));
        assert_true(count < 2 ? isnan(variances[row])
                              : fabs(variances[row] - variance) <= 1e-13 * variance);
    }
}

static void try_patterns(rig *made, int64_t first_element) {
    for (pattern kind = 0; kind < PATTERN_END; kind++) {
        int64_t first = first_element + kind % SLACK;
        set_offsets(made, kind);
        assert_ok(reduce_execute_segments(made->plan, made->input + first, made->offsets,
                                          made->outputs, NULL));
        expect_answers(made, first);
    }
}

static void check_patterns(warp_device *device) {
    rig *made = make_rig(device, 1);
    try_patterns(made, 0);
    free_rig(made);
    made = make_rig(device, -2);
    try_patterns(made, 2 * (int64_t)(LENGTH - 1));
    free_rig(made);
}

static void one_plan_serves_any_offsets_and_alignment(void **state) {
    (void)state;
    on_every_backend(check_patterns);
}

static void check_graph(warp_device *device) {
    rig *made = make_rig(device, 1);
    warp_stream stream;
    warp_graph *graph;
    assert_ok(warp_stream_create(device, &stream));
    assert_ok(warp_capture_begin(device, stream));
    assert_ok(
        reduce_execute_segments(made->plan, made->input, made->offsets, made->outputs, stream));
    assert_ok(warp_capture_end(device, stream, &graph));
    for (pattern kind = POWERS_OF_TWO; kind <= MIXED; kind++) {
        set_offsets(made, kind);
        assert_ok(warp_graph_launch(graph, stream));
        expect_answers(made, 0);
    }
    warp_graph_destroy(graph);
    warp_stream_destroy(device, stream);
    free_rig(made);
}

static void a_graph_reads_the_offsets_anew(void **state) {
    (void)state;
    on_every_backend(check_graph);
}

/* Runs a problem of one op on data that it uploads, and downloads `result_bytes`. */
static void run_once(warp_device *device, reduce_problem problem, const void *input,
                     const int64_t *offsets, void *results, size_t result_bytes) {
    reduce_plan *plan = make_plan(device, problem, (reduce_options){0});
    size_t input_bytes = (size_t)problem.shape[0] * warp_dtype_bytes(problem.dtype);
    void *elements = input_bytes ? device_copy(device, input, input_bytes) : NULL, *output;
    void *cuts =
        device_copy(device, offsets, (size_t)(problem.segment_count + 1) * sizeof *offsets);
    assert_ok(warp_alloc(device, result_bytes, &output));
    assert_ok(reduce_execute_segments(plan, elements, cuts, &output, NULL));
    assert_ok(warp_download(device, results, output, result_bytes));
    reduce_plan_destroy(plan);
    warp_free(device, elements);
    warp_free(device, cuts);
    warp_free(device, output);
}

static void check_empty_rows(warp_device *device) {
    const float values[] = {3, -5}, maxima[] = {-INFINITY, 3, -INFINITY}, products[] = {1, 1, 1};
    float found[3];
    run_once(device, ragged(REDUCE_MAX, WARP_F32, 2, 3), values, (int64_t[]){0, 0, 2, 2}, found,
             sizeof found);
    assert_memory_equal(found, maxima, sizeof found);
    run_once(device, ragged(REDUCE_PROD, WARP_F32, 0, 3), NULL, (int64_t[]){0, 0, 0, 0}, found,
             sizeof found);
    assert_memory_equal(found, products, sizeof found);
}

static void empty_rows_give_the_identity(void **state) {
    (void)state;
    on_every_backend(check_empty_rows);
}

static void spoil(int64_t *offsets, int round) {
    const int64_t wild[] = {-1, INT64_MIN, INT64_MAX, LENGTH + 1, INT32_MAX, INT64_C(1) << 40, 0};
    for (int64_t row = 0; row <= ROWS; row++) {
        uint32_t random = (uint32_t)(row * row + round) * 2654435761U >> 8;
        offsets[row] = round == 0         ? LENGTH - row * (LENGTH / ROWS)
                       : round == 1       ? random % LENGTH
                       : round == 2       ? row * (LENGTH / ROWS + 3) - 2000
                       : random % 29 == 0 ? wild[random % COUNT_OF(wild)]
                                          : row * (LENGTH / ROWS);
    }
}

/* The input is zeros, so a stray read shows in a sum. The emulators find it by themselves, given
 * an allocation with no guard, and allow shares that overlap to store the same zero. */
static void check_bad_offsets(warp_device *device) {
    size_t guard = warp_device_supports(device, WARP_FEATURE_COUNTERS) ? 0 : GUARD;
    const reduce_constant parts = {"parts", 3};
    reduce_plan *plan = make_plan(device, ragged(REDUCE_SUM, WARP_U8, LENGTH, ROWS),
                                  (reduce_options){.constants = &parts, .constant_count = 1});
    int64_t offsets[ROWS + 1] = {0}, sums[ROWS + 2 * GUARD], poison;
    memset(&poison, POISON, sizeof poison);
    void *input, *output, *cuts = device_copy(device, offsets, sizeof offsets);
    assert_ok(warp_alloc(device, LENGTH + 2 * guard, &input));
    assert_ok(warp_alloc(device, sizeof sums, &output));
    assert_ok(warp_fill(device, input, 1, LENGTH + 2 * guard));
    assert_ok(warp_fill(device, (char *)input + guard, 0, LENGTH));
    for (int round = 0; round <= 6; round++) {
        bool good = round == 6;
        good ? draw_offsets(ONE_ROW_AMONG_EMPTY, offsets) : spoil(offsets, round);
        assert_ok(warp_upload(device, cuts, offsets, sizeof offsets));
        assert_ok(warp_fill(device, output, POISON, sizeof sums));
        void *first_sum = (int64_t *)output + GUARD;
        assert_ok(reduce_execute_segments(plan, (char *)input + guard, cuts, &first_sum, NULL));
        assert_ok(warp_download(device, sums, output, sizeof sums));
        for (int row = -GUARD; row < ROWS + GUARD; row++) {
            bool written = row >= 0 && row < ROWS && (good || sums[GUARD + row] != poison);
            assert_int_equal(sums[GUARD + row], written ? 0 : poison);
        }
    }
    reduce_plan_destroy(plan);
    warp_free(device, input);
    warp_free(device, output);
    warp_free(device, cuts);
}

static void bad_offsets_stay_in_bounds_and_leave_the_plan_usable(void **state) {
    (void)state;
    on_every_backend(check_bad_offsets);
}

/* The input is zeros that cost no memory, and the rows lie at its far end. */
static void positions_pass_32_bits(void **state) {
    (void)state;
    const int64_t length = (INT64_C(1) << 32) + 9000;
    const int64_t offsets[] = {length - 9100, length - 8990, length - 8990, length};
    const int64_t expected[] = {105, -1, 8989};
    const reduce_constant parts = {"parts", 2};
    warp_device *emulator = open_device(WARP_EMU32);
    void *input, *output, *cuts = device_copy(emulator, offsets, sizeof offsets);
    assert_ok(warp_alloc(emulator, (size_t)length, &input));
    assert_ok(warp_alloc(emulator, sizeof expected, &output));
    ((uint8_t *)input)[offsets[0] + expected[0]] = ((uint8_t *)input)[length - 1] = 200;
    /* The cpu can use an emulator's memory, and has no such allocations of its own. */
    warp_device *const devices[] = {open_device(WARP_CPU), emulator};
    for (int i = 0; i < 2; i++) {
        reduce_plan *plan = make_plan(devices[i], ragged(REDUCE_ARGMAX, WARP_U8, length, 3),
                                      (reduce_options){.constants = &parts, .constant_count = 1});
        memset(output, POISON, sizeof expected);
        assert_ok(reduce_execute_segments(plan, input, cuts, &output, NULL));
        assert_memory_equal(output, expected, sizeof expected);
        reduce_plan_destroy(plan);
    }
    warp_free(emulator, input);
    warp_free(emulator, output);
    warp_free(emulator, cuts);
    warp_device_close(devices[0]);
    warp_device_close(emulator);
}

/* One block, so that each share is as long as those of a large input on a whole card. */
static void the_gpu_moves_little_more_than_it_must(void **state) {
    (void)state;
    enum { ELEMENTS = 1 << 17 };
    const int64_t lengths[] = {1, 4, 7, 16, 32, 100, 4096, ELEMENTS};
    const reduce_constant parts = {"parts", 1};
    warp_device *device = open_device(WARP_EMU32);
    void *input, *offsets, *output;
    assert_ok(warp_alloc(device, ELEMENTS * sizeof(float), &input));
    assert_ok(warp_alloc(device, (ELEMENTS + 1) * sizeof(int64_t), &offsets));
    assert_ok(warp_alloc(device, ELEMENTS * sizeof(float), &output));
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        int64_t rows = ELEMENTS / lengths[i];
        for (int64_t row = 0; row <= rows; row++)
            ((int64_t *)offsets)[row] = row * lengths[i];
        reduce_plan *plan = make_plan(device, ragged(REDUCE_MAX, WARP_F32, ELEMENTS, rows),
                                      (reduce_options){.constants = &parts, .constant_count = 1});
        warp_counters counted;
        assert_ok(reduce_execute_segments(plan, input, offsets, &output, NULL));
        assert_ok(warp_emulator_take_counters(device, &counted));
        int64_t needed_sectors = (ELEMENTS * INT64_C(4) + rows * (8 + 4)) / 32;
        assert_in_range(counted.load_sectors + counted.store_sectors, needed_sectors,
                        needed_sectors * 11 / 10);
        assert_in_range(counted.loads_16_bytes, ELEMENTS / 4 - 1, ELEMENTS / 4 * 11 / 10);
        /* A sector takes a multiprocessor's part of the bandwidth over two passes' time. */
        assert_in_range(counted.bank_conflicts, 0, needed_sectors);
        reduce_plan_destroy(plan);
    }
    warp_free(device, input);
    warp_free(device, offsets);
    warp_free(device, output);
    warp_device_close(device);
}

static void plain_problems_are_declined(void **state) {
    (void)state;
    const char *const strategies[] = {"simd_segments", "segments"};
    for (int i = 0; i < 2; i++) {
        warp_device *device = open_device(i ? WARP_EMU32 : WARP_CPU);
        reduce_problem problem = matrix_problem(REDUCE_SUM, WARP_F32, 4, 100, REDUCE_AXIS(1));
        reduce_plan *plan;
        assert_status(reduce_plan_create(device, &problem,
                                         &(reduce_options){.strategy = strategies[i]}, &plan),
                      WARP_UNSUPPORTED_FEATURE, "needs segments");
        warp_device_close(device);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_plan_serves_any_offsets_and_alignment),
        cmocka_unit_test(a_graph_reads_the_offsets_anew),
        cmocka_unit_test(empty_rows_give_the_identity),
        cmocka_unit_test(bad_offsets_stay_in_bounds_and_leave_the_plan_usable),
        cmocka_unit_test(positions_pass_32_bits),
        cmocka_unit_test(the_gpu_moves_little_more_than_it_must),
        cmocka_unit_test(plain_problems_are_declined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
