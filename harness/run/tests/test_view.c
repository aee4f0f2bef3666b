/* The outer x reduced x inner view, against a walk over every index of small random layouts. */
#include "run/own/view.h"

#include "data/random.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { LAYOUTS = 20000, MAX_DRAWN_RANK = 5 };

static int64_t below(int64_t limit) {
    static uint64_t draws;
    return (int64_t)(random_at(1, draws++) % (uint64_t)limit);
}

/* Mostly dense, since only such axes merge. */
static bench_case draw_layout(bool *is_row_major) {
    bench_case bench = {.problem = {.op_count = 1, .dtype = WARP_F32, .strided = true}};
    reduce_problem *problem = &bench.problem;
    problem->rank = (int)below(MAX_DRAWN_RANK + 1);
    problem->axes = (uint32_t)below(1 << problem->rank);
    *is_row_major = true;
    int64_t stride = 1;
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        bool is_odd = below(4) == 0;
        *is_row_major &= !is_odd;
        problem->shape[axis] = 1 + below(3);
        problem->strides[axis] = is_odd ? below(13) - 6 : stride;
        stride = problem->strides[axis] * problem->shape[axis];
    }
    assert_int_equal(reduce_problem_describe(problem, &bench.info), WARP_OK);
    return bench;
}

/* Of the index-th element, row-major, along the reduced axes or along the kept ones. */
static int64_t offset_along(const reduce_problem *problem, bool reduced, int64_t index) {
    int64_t offset = 0;
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        if (((problem->axes & REDUCE_AXIS(axis)) != 0) != reduced)
            continue;
        offset += index % problem->shape[axis] * problem->strides[axis];
        index /= problem->shape[axis];
    }
    return offset;
}

static void assert_same_elements(const bench_case *bench, const kernel_problem *view) {
    assert_int_equal(view->outer * view->inner, bench->info.output_count);
    assert_int_equal(view->reduced, bench->info.reduced_count);
    bool dense = true;
    for (int64_t output = 0; output < bench->info.output_count; output++) {
        int64_t o = output / view->inner, i = output % view->inner;
        for (int64_t r = 0; r < view->reduced; r++) {
            int64_t offset = offset_along(&bench->problem, false, output) +
                             offset_along(&bench->problem, true, r);
            assert_int_equal(
                o * view->outer_stride + r * view->reduced_stride + i * view->inner_stride, offset);
            dense &= offset == (o * view->reduced + r) * view->inner + i;
        }
    }
    assert_int_equal(view->dense, dense);
}

static void a_view_reaches_the_same_elements_in_the_same_order(void **state) {
    (void)state;
    for (int drawn = 0; drawn < LAYOUTS; drawn++) {
        bool is_row_major;
        const bench_case bench = draw_layout(&is_row_major);
        uint32_t axes = bench.problem.axes;
        bool axes_are_neighbours = ((axes + (axes & -axes)) & axes) == 0;
        kernel_problem view;
        if (view_of(&bench, &view) == WARP_OK)
            assert_same_elements(&bench, &view);
        else
            assert_false(is_row_major && axes_are_neighbours);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_view_reaches_the_same_elements_in_the_same_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
