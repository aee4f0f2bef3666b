/* Existing CPU code, put under test as a shared library:
 *
 *     cc -O2 -shared -fPIC -I PREFIX/include cpu_sum.c -o libcpu_sum.so
 *     reduce-bench cpu.json --allow-code */
#include <reduce_peer.h>

#include <stdio.h>
#include <stdlib.h>

static float sum_floats(const float *values, int64_t count) {
    double sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += values[i];
    return (float)sum;
}

static warp_status create(warp_device *device, const reduce_problem *problem, void **plan,
                          peer_plan_info *info) {
    if (warp_device_describe(device)->backend != WARP_CPU)
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "cpu_sum runs on cpu");
    if (problem->op_count != 1 || problem->ops[0] != REDUCE_SUM || problem->dtype != WARP_F32 ||
        problem->acc_dtype || problem->out_dtype || problem->reproducible || problem->rank != 1 ||
        problem->strided || !(problem->axes & REDUCE_AXIS(0)))
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "cpu_sum sums one contiguous array of f32");
    int64_t *count = malloc(sizeof *count);
    if (!count)
        return warp_fail(WARP_OUT_OF_MEMORY, "no memory for the plan");
    *count = problem->shape[0];
    *plan = count;
    snprintf(info->description, sizeof info->description, "one loop, in double");
    info->repeatable = true;
    return WARP_OK;
}

static warp_status execute(void *plan, const void *input, void *const *outputs,
                           warp_stream stream) {
    (void)stream;
    *(float *)outputs[0] = sum_floats(input, *(const int64_t *)plan);
    return WARP_OK;
}

const peer_calls reduce_bench_peer = {.create = create, .execute = execute, .destroy = free};
