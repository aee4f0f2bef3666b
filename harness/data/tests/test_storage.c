#include "cases.h"

#include "data/layout.h"
#include "data/storage.h"

#include <omp.h>

typedef struct statistics {
    number least, greatest, sum, squares, magnitudes, log_growth;
    int64_t zeros, nonfinite;
} statistics;

static statistics statistics_of(const bench_case *bench, int64_t begin, int64_t end) {
    void *storage = make_storage(bench);
    const element_format *format = format_of(bench->problem.dtype);
    statistics found = {.least = INFINITY, .greatest = -INFINITY};
    for (int64_t i = begin; i < end; i++) {
        number value = number_of_element(element_load(storage, i, format->bytes), format->dtype);
        found.least = fminl(found.least, value);
        found.greatest = fmaxl(found.greatest, value);
        found.sum += value;
        found.squares += value * value;
        found.magnitudes += fabsl(value);
        found.log_growth += fabsl(value) > 1 ? logl(fabsl(value)) : 0;
        found.zeros += value == 0;
        found.nonfinite += !isfinite(value);
    }
    free(storage);
    return found;
}

static statistics of_config(const char *keys) {
    char *config = text_format("{'shape': [100000], %s}", keys);
    case_list *list = load_cases(config);
    statistics found = statistics_of(list->cases, 0, 100000);
    case_list_free(list);
    free(config);
    return found;
}

static void distributions_are_what_their_names_say(void **state) {
    (void)state;
    statistics found = of_config("'op': 'sum', 'dtype': 'bf16'");
    assert_true(found.least == -1 && found.greatest < 1 && found.greatest > 0.99);
    found = of_config("'op': 'sum', 'dtype': 'i8'");
    assert_true(found.least == -128 && found.greatest == 127);
    found = of_config("'op': 'sum', 'data': 'normal'");
    assert_true(fabsl(found.sum) < 1000 && fabsl(found.squares / 100000 - 1) < 0.02);
    assert_true(found.greatest > 3.5);
    found = of_config("'op': 'sum', 'data': 'wide'");
    assert_true(found.greatest > 1e12 && found.magnitudes < 1e12 * 100000 && !found.nonfinite);
    found = of_config("'op': 'sum', 'data': 'cancelling'");
    assert_true(fabsl(found.sum) * 1e6 < found.magnitudes);
    found = of_config("'op': 'sum', 'data': 'special'");
    assert_true(found.nonfinite == 2 && found.zeros > 1000);
    found = of_config("'op': 'prod', 'dtype': 'f16'");
    assert_true(found.log_growth > 1 && found.log_growth < log(65504) && !found.zeros);
}

static void any_and_all_get_rows_of_both_outcomes(void **state) {
    (void)state;
    case_list *list = load_cases("{'op': ['any', 'all'], 'shape': [2, 5000], 'axes': [1]}");
    assert_int_equal(statistics_of(&list->cases[0], 0, 5000).zeros, 5000);
    assert_int_equal(statistics_of(&list->cases[0], 5000, 10000).zeros, 4999);
    assert_int_equal(statistics_of(&list->cases[1], 0, 5000).zeros, 0);
    assert_int_equal(statistics_of(&list->cases[1], 5000, 10000).zeros, 1);
    case_list_free(list);
}

static void the_bits_do_not_depend_on_the_threads(void **state) {
    (void)state;
    case_list *list =
        load_cases("{'op': 'sum', 'shape': [700, 500], 'axes': [0], 'data': 'cancelling', "
                   "'cases': [{'strides': [500, 1]}, {'strides': [3, 2]}]}");
    for (const bench_case *bench = list->cases; bench < list->cases + list->count; bench++) {
        omp_set_num_threads(1);
        void *alone = make_storage(bench);
        omp_set_num_threads(3);
        void *together = make_storage(bench);
        assert_true(memcmp(alone, together, (size_t)bench->storage_count * 4) == 0);
        free(alone);
        free(together);
    }
    case_list_free(list);
}

static void values_repeat_across_pieces(void **state) {
    (void)state;
    case_list *list = load_cases("{'op': 'sum', 'dtype': 'i16', 'shape': [600001], "
                                 "'data': {'values': [0, 1, 2], 'set': {'600000': -7}}}");
    int16_t *storage = make_storage(list->cases);
    for (int i = 0; i < 600000; i++)
        assert_true(storage[i] == i % 3);
    assert_true(storage[600000] == -7);
    free(storage);
    case_list_free(list);
}

static void count_visits(tile *view, void *context) {
    int *visits = context;
    for (int r = 0; r < view->rows.count; r++) {
        for (int c = 0; c < view->columns.count; c++) {
            int64_t row = edge_index(&view->rows, r), column = edge_index(&view->columns, c);
            int64_t offset =
                9000 + row / 5 * 1 + row % 5 * -2000 + column / 40 * 20 + column % 40 * 77;
            assert_true(edge_offset(&view->rows, r) + edge_offset(&view->columns, c) == offset);
            assert_true(layout_locate(view->matrix, row, column) == offset);
            visits[row * 120 + column]++;
        }
    }
}

static void tiles_cover_each_position_once(void **state) {
    (void)state;
    case_list *list = load_cases("{'op': 'sum', 'shape': [19, 3, 5, 40], 'axes': [1, 3], "
                                 "'strides': [1, 20, -2000, 77], 'offset': 9000}");
    layout matrix = layout_of(list->cases);
    static int visits[19 * 5 * 3 * 40];
    layout_visit(&matrix, false, count_visits, visits);
    for (size_t i = 0; i < COUNT_OF(visits); i++)
        assert_int_equal(visits[i], 1);
    case_list_free(list);
}

static void far_strides_leave_their_gaps_out(void **state) {
    (void)state;
    case_list *list = load_cases("{'op': 'sum', 'dtype': 'u8', 'shape': [2, 5], "
                                 "'strides': [-4294967296, 2], 'offset': 4294967297}");
    span_list spans = storage_spans(list->cases, 10);
    const span wanted[] = {{-9, 20}, {4294967287, 4294967316}};
    assert_int_equal(spans.count, COUNT_OF(wanted));
    assert_memory_equal(spans.items, wanted, sizeof wanted);
    free(spans.items);
    case_list_free(list);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distributions_are_what_their_names_say),
        cmocka_unit_test(any_and_all_get_rows_of_both_outcomes),
        cmocka_unit_test(the_bits_do_not_depend_on_the_threads),
        cmocka_unit_test(values_repeat_across_pieces),
        cmocka_unit_test(tiles_cover_each_position_once),
        cmocka_unit_test(far_strides_leave_their_gaps_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
