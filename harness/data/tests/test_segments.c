/* Drawn offsets. */
#include "cases.h"

#include "data/layout.h"
#include "data/segments.h"

typedef struct census {
    int64_t begin, end, shortest, longest, empty, longest_empty_run;
    uint64_t digest;
} census;

static census take_census(void (*write)(const bench_case *, int64_t *), const char *rest) {
    char *config = text_format("{'shape': [1000000], 'k': 7, %s}", rest);
    case_list *list = load_cases(config);
    int64_t rows = list->cases->problem.segment_count, run = 0;
    int64_t *offsets = allocate((size_t)rows + 1, sizeof *offsets);
    write(list->cases, offsets);
    census found = {offsets[0], offsets[rows], .shortest = INT64_MAX};
    for (int64_t row = 0; row < rows; row++) {
        int64_t length = offsets[row + 1] - offsets[row];
        found.shortest = lesser(found.shortest, length);
        found.longest = greater(found.longest, length);
        found.empty += length == 0;
        run = length ? 0 : run + 1;
        found.longest_empty_run = greater(found.longest_empty_run, run);
        found.digest = found.digest * 1000003 + (uint64_t)length;
    }
    free(offsets);
    case_list_free(list);
    free(config);
    return found;
}

#define ROWS(op, rest) "'op': '" op "', 'segments': {'rows': 30000, " rest "}"

static void lengths_follow_their_distribution(void **state) {
    (void)state;
    census equal = take_census(segments_write, ROWS("sum", "'lengths': 'equal'"));
    assert_true(equal.begin == 0 && equal.end == 1000000);
    assert_true(equal.shortest == 33 && equal.longest == 34);
    census uniform = take_census(segments_write, ROWS("sum", "'lengths': 'uniform'"));
    assert_true(uniform.end == 1000000 && uniform.shortest == 1);
    assert_in_range(uniform.longest, 64, 68);
    census skewed = take_census(segments_write, ROWS("sum", "'lengths': 'skewed'"));
    assert_true(skewed.end == 1000000 && skewed.shortest > 0 && skewed.longest > 20000);
}

static void empty_rows_come_singly_and_in_runs(void **state) {
    (void)state;
    census found = take_census(segments_write, ROWS("sum", "'lengths': 'skewed', 'empty': 0.5"));
    assert_in_range(found.empty, 12000, 18000);
    assert_in_range(found.longest_empty_run, 400, 3000);
    assert_true(found.end == 1000000 && found.shortest == 0);
    found = take_census(segments_write,
                        "'op': 'sum', 'segments': {'rows': 1, 'lengths': 'equal', 'empty': 0.999}");
    assert_int_equal(found.end, 1000000);
}

static void rows_are_long_enough_for_the_ops(void **state) {
    (void)state;
    assert_true(take_census(segments_write, ROWS("topk", "'lengths': 'skewed'")).shortest >= 7);
    assert_true(take_census(segments_write_others, ROWS("topk", "'lengths': 'equal'")).shortest >=
                7);
    census full = take_census(segments_write_others,
                              "'op': 'max', 'segments': {'rows': 1000000, 'lengths': 'equal'}");
    assert_true(full.shortest == 1 && full.longest == 1);
}

static void other_offsets_leave_out_the_ends(void **state) {
    (void)state;
    census found = take_census(segments_write_others, "'op': 'sum', 'segments': [0, 1000000]");
    assert_true(found.begin > 0 && found.end < 1000000 && found.shortest > 0);
}

/* Result files from different machines are compared by their inputs' hashes. */
static void a_seed_fixes_the_offsets(void **state) {
    (void)state;
#define MIXED ROWS("sum", "'lengths': 'skewed', 'empty': 0.3")
    assert_int_equal(take_census(segments_write, MIXED).digest, UINT64_C(0xdc78e1d5930097fc));
    assert_int_not_equal(take_census(segments_write, "'seed': 1, " MIXED).digest,
                         take_census(segments_write, MIXED).digest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lengths_follow_their_distribution),
        cmocka_unit_test(empty_rows_come_singly_and_in_runs),
        cmocka_unit_test(rows_are_long_enough_for_the_ops),
        cmocka_unit_test(other_offsets_leave_out_the_ends),
        cmocka_unit_test(a_seed_fixes_the_offsets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
