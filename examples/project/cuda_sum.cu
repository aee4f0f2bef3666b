// A kernel on warp.h, then libreduce, with the program's own memory and stream. Without a GPU it
// only compiles the plan.
#include <reduce.h>
#include <warp.h>

#include <cstdio>
#include <cstdlib>

static void check(warp_status status) {
    if (status != WARP_OK) {
        fprintf(stderr, "%s\n", warp_error_message());
        exit(1);
    }
}

static void check(cudaError_t error) {
    if (error != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        exit(1);
    }
}

// 1, 2, 3...
__global__ void count_up(float *values) {
    values[warp_lane_index()] = warp_inclusive_sum(1.0f);
}

static float count_and_add(reduce_plan *plan) {
    float *values, *total, sum;
    cudaStream_t stream;
    check(cudaStreamCreate(&stream));
    check(cudaMalloc(&values, WARP_LANES * sizeof *values));
    check(cudaMalloc(&total, sizeof *total));
    count_up<<<1, WARP_LANES, 0, stream>>>(values);
    void *outputs[] = {total};
    check(reduce_execute(plan, values, outputs, stream));
    check(cudaMemcpyAsync(&sum, total, sizeof sum, cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    check(cudaFree(values));
    check(cudaFree(total));
    check(cudaStreamDestroy(stream));
    return sum;
}

int main() {
    const bool has_gpu = warp_device_count(WARP_CUDA) > 0;
    warp_device *device;
    check(has_gpu ? warp_device_open(WARP_CUDA, 0, &device)
                  : warp_device_open_target("sm_90", &device));

    reduce_problem problem = {};
    problem.ops[problem.op_count++] = REDUCE_SUM;
    problem.dtype = WARP_F32;
    problem.shape[problem.rank++] = WARP_LANES;
    problem.axes = REDUCE_ALL_AXES;
    reduce_plan *plan;
    check(reduce_plan_create(device, &problem, nullptr, &plan));

    if (has_gpu)
        printf("sum %g\n", count_and_add(plan));
    else
        printf("no GPU; compiled %s\n", reduce_plan_describe(plan)->description);
    reduce_plan_destroy(plan);
    warp_device_close(device);
}
