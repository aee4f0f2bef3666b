/* Every call of the two public headers answers a bad argument with a status and its cause. */
#include "fixture.h"

#define assert_invalid(call, words) assert_status(call, WARP_INVALID_ARGUMENT, words)

static void the_runtime_refuses_what_is_missing(void **state) {
    warp_device *device = *state, *opened;
    warp_module *module;
    warp_kernel *kernel;
    warp_stream stream;
    warp_event *event;
    warp_graph *graph;
    char byte;
    assert_invalid(warp_device_open_target(NULL, &opened), "target");
    assert_invalid(warp_device_open_target("sm_90", NULL), "device");
    assert_invalid(warp_stream_create(NULL, &stream), "device");
    assert_invalid(warp_stream_create(device, NULL), "stream");
    assert_invalid(warp_stream_wait(NULL, NULL), "device");
    assert_invalid(warp_device_wait(NULL), "device");
    assert_invalid(warp_alloc(device, 1, NULL), "memory");
    assert_invalid(warp_upload(device, NULL, &byte, 1), "memory");
    assert_invalid(warp_download(device, NULL, &byte, 1), "host");
    assert_invalid(warp_fill(device, NULL, 0, 1), "memory");
    assert_invalid(warp_event_create(NULL, &event), "device");
    assert_invalid(warp_event_create(device, NULL), "event");
    assert_invalid(warp_event_record(NULL, NULL), "event");
    assert_invalid(warp_event_elapsed_ns(NULL, NULL, &(double){0}), "start");
    assert_invalid(warp_capture_begin(device, NULL), "stream");
    assert_invalid(warp_capture_end(device, NULL, &graph), "not capturing");
    assert_invalid(warp_capture_end(device, NULL, NULL), "graph");
    assert_invalid(warp_graph_launch(NULL, NULL), "graph");
    assert_invalid(warp_module_compile(device, &(warp_source){0}, &module), "name or its text");
    assert_invalid(warp_module_compile(device, &(warp_source){.include_count = 1}, &module),
                   "includes");
    assert_invalid(warp_module_kernel(NULL, "entry", &kernel), "module");
    assert_invalid(warp_kernel_occupancy(NULL, 1, 0, &(uint32_t){0}), "kernel");
    assert_invalid(warp_kernel_best_shape(NULL, NULL, &(warp_launch_shape){0}), "kernel");
    void *memory;
    assert_status(warp_alloc(device, SIZE_MAX, &memory), WARP_OUT_OF_MEMORY, "cannot allocate");
}

static void the_library_refuses_what_is_missing(void **state) {
    const reduce_problem sum = matrix_problem(REDUCE_SUM, WARP_F32, 2, 3, REDUCE_AXIS(1));
    reduce_problem_info info;
    reduce_plan *plan;
    reduce_tuning *tuning;
    char *text;
    assert_invalid(reduce_problem_describe(NULL, &info), "problem");
    assert_invalid(reduce_problem_describe(&sum, NULL), "info");
    assert_invalid(reduce_options_check(&(reduce_options){.constant_count = 1}), "constants");
    assert_invalid(reduce_options_check(
                       &(reduce_options){.constants = &(reduce_constant){0}, .constant_count = 1}),
                   "no name");
    assert_invalid(reduce_plan_create(NULL, &sum, NULL, &plan), "device");
    assert_invalid(reduce_plan_create(*state, NULL, NULL, &plan), "problem");
    assert_invalid(reduce_plan_create(*state, &sum, NULL, NULL), "plan");
    assert_invalid(reduce_execute_leading(NULL, 1, NULL, NULL, NULL), "plan");
    assert_invalid(reduce_execute_segments(NULL, NULL, NULL, NULL, NULL), "plan");
    assert_invalid(reduce_tuning_create(NULL), "tuning");
    assert_invalid(reduce_tuning_load(NULL, &tuning), "path");
    assert_invalid(reduce_tuning_add_text(NULL, "", ""), "tuning");
    assert_invalid(reduce_tuning_record(NULL, NULL), "tuning");
    assert_invalid(reduce_tuning_text(NULL, &text), "tuning");
    assert_null(reduce_plan_describe(NULL));
    assert_null(reduce_problem_op_name(NULL, 0));
    assert_int_equal(reduce_problem_op_like(&sum, -1), REDUCE_OP_END);
}

static void k_is_checked_only_where_it_counts(void **state) {
    (void)state;
    reduce_problem problem = matrix_problem(REDUCE_ARGTOPK, WARP_F32, 3, 5, REDUCE_AXIS(1));
    problem.ops[problem.op_count++] = REDUCE_SUM;
    reduce_problem_info info;
    assert_invalid(reduce_problem_describe(&problem, &info), "argtopk needs k from 1 to 64");
    problem.k = REDUCE_MAX_K + 1;
    assert_invalid(reduce_problem_describe(&problem, &info), "k is 65");
    problem.k = 6;
    assert_invalid(reduce_problem_describe(&problem, &info), "only 5 elements");
    problem.shape[0] = 0;
    assert_ok(reduce_problem_describe(&problem, &info));
    problem.shape[0] = 3;
    problem.k = 5;
    assert_ok(reduce_problem_describe(&problem, &info));
    assert_int_equal(info.result_counts[0], 15);
    assert_int_equal(info.result_counts[1], 3);
    problem.ops[0] = REDUCE_MAX;
    problem.k = -1;
    assert_ok(reduce_problem_describe(&problem, &info));
}

static void segments_and_other_plans_do_not_mix(void **state) {
    reduce_problem problem = matrix_problem(REDUCE_SUM, WARP_F32, 0, 5, REDUCE_AXIS(0));
    problem.segmented = true;
    reduce_plan *plan;
    assert_invalid(reduce_plan_create(*state, &problem, NULL, &plan), "one axis");
    problem.rank = 1;
    problem.segment_count = -1;
    assert_invalid(reduce_plan_create(*state, &problem, NULL, &plan), "segment_count");
    problem.segment_count = 0;
    assert_invalid(
        reduce_plan_create(*state, &problem, &(reduce_options){.variable_leading = true}, &plan),
        "variable_leading");

    const int64_t offsets[2] = {0};
    plan = make_plan(*state, problem, (reduce_options){0});
    assert_ok(reduce_execute_segments(plan, NULL, offsets, NULL, NULL));
    assert_invalid(reduce_execute_segments(plan, NULL, NULL, NULL, NULL), "offsets");
    assert_invalid(reduce_execute(plan, NULL, NULL, NULL), "reduce_execute_segments");
    reduce_plan_destroy(plan);
    plan = make_plan(*state, matrix_problem(REDUCE_SUM, WARP_F32, 0, 5, REDUCE_AXIS(1)),
                     (reduce_options){0});
    assert_invalid(reduce_execute_segments(plan, NULL, offsets, NULL, NULL), "segmented");
    reduce_plan_destroy(plan);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_runtime_refuses_what_is_missing),
        cmocka_unit_test(the_library_refuses_what_is_missing),
        cmocka_unit_test(k_is_checked_only_where_it_counts),
        cmocka_unit_test(segments_and_other_plans_do_not_mix),
    };
    return cmocka_run_group_tests(tests, open_cpu, close_cpu);
}
