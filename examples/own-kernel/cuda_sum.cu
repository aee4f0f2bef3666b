/* Existing CUDA code, put under test as a shared library:
 *
 *     nvcc -O2 -arch=native -shared -Xcompiler -fPIC -I PREFIX/include cuda_sum.cu -o
 * libcuda_sum.so reduce-bench cuda.json --allow-code */
#include <reduce_peer.h>

#include <cstdio>
#include <cstring>

static __global__ void add_slices(const float *values, int64_t count, float *total) {
    const int64_t step = int64_t(gridDim.x) * blockDim.x;
    float sum = 0;
    for (int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x; i < count; i += step)
        sum += values[i];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(~0u, sum, distance);

    __shared__ float warp_sums[32];
    if (threadIdx.x % 32 == 0)
        warp_sums[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x != 0)
        return;
    for (unsigned warp = 1; warp < blockDim.x / 32; warp++)
        sum += warp_sums[warp];
    total[blockIdx.x] = sum;
}

struct sum_plan {
    int64_t count;
    unsigned blocks, threads;
    float *partials;
};

static warp_status status_of(cudaError_t error) {
    return error ? warp_fail(WARP_SYSTEM_ERROR, "%s", cudaGetErrorString(error)) : WARP_OK;
}

static warp_status create(warp_device *device, const reduce_problem *problem,
                          const reduce_constant *constants, size_t constant_count, void **plan,
                          peer_plan_info *info) {
    const warp_device_info *card = warp_device_describe(device);
    if (card->backend != WARP_CUDA)
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "cuda_sum runs on cuda");
    if (problem->op_count != 1 || problem->ops[0] != REDUCE_SUM || problem->dtype != WARP_F32 ||
        problem->acc_dtype || problem->out_dtype || problem->reproducible || problem->rank != 1 ||
        problem->strided || !(problem->axes & REDUCE_AXIS(0)))
        return warp_fail(WARP_UNSUPPORTED_FEATURE, "cuda_sum sums one contiguous array of f32");

    sum_plan made = {problem->shape[0], 8 * card->processors, 256, nullptr};
    for (size_t i = 0; i < constant_count; i++) {
        const int64_t value = constants[i].value;
        if (strcmp(constants[i].name, "block") != 0 || value < 32 || value > 1024 || value % 32)
            return warp_fail(WARP_UNSUPPORTED_FEATURE, "its one constant is block, in whole warps");
        made.threads = unsigned(value);
    }
    WARP_TRY(status_of(cudaMalloc(&made.partials, made.blocks * sizeof(float))));
    *plan = new sum_plan(made);
    snprintf(info->description, sizeof info->description, "add_slices<<<%u, %u>>>, twice",
             made.blocks, made.threads);
    info->repeatable = true;
    info->extra_chain = made.count / made.blocks / made.threads + made.blocks / made.threads;
    return WARP_OK;
}

/* Everything goes on the stream given, and nothing waits. */
static warp_status execute(void *context, const void *input, void *const *outputs,
                           warp_stream given) {
    const sum_plan &plan = *static_cast<const sum_plan *>(context);
    const cudaStream_t stream = static_cast<cudaStream_t>(given);
    add_slices<<<plan.blocks, plan.threads, 0, stream>>>(static_cast<const float *>(input),
                                                         plan.count, plan.partials);
    add_slices<<<1, plan.threads, 0, stream>>>(plan.partials, plan.blocks,
                                               static_cast<float *>(outputs[0]));
    return status_of(cudaGetLastError());
}

static void destroy(void *context) {
    const sum_plan *plan = static_cast<const sum_plan *>(context);
    cudaFree(plan->partials);
    delete plan;
}

const peer_calls reduce_bench_peer = {
    .execute = execute, .destroy = destroy, .create_with_constants = create};
