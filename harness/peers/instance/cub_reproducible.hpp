// CUB's sum with the same bits on every NVIDIA GPU, of one dense array.
#pragma once

#include "calls.hpp"

#include <cub/device/device_reduce.cuh>
#include <cub/version.cuh>

#if CUB_VERSION >= 300500
#include <cuda/execution>
#include <cuda/memory_resource>
#include <cuda/stream>

// This call allocates its own scratch. Left alone it would ask the runtime each time; here it gets
// the plan's, like the other calls. Where there is none yet, its size is noted and the call ends.
struct PlanScratch {
    peer_request *request;

    void *allocate(cuda::stream_ref, size_t bytes, size_t) {
        if (request->scratch)
            return request->scratch;
        request->scratch_bytes = bytes;
        throw std::bad_alloc();
    }
    void deallocate(cuda::stream_ref, void *, size_t, size_t) noexcept {}
    void *allocate_sync(size_t bytes, size_t alignment) {
        return allocate(Gpu::stream_of(request->stream), bytes, alignment);
    }
    void deallocate_sync(void *, size_t, size_t) noexcept {}
    bool operator==(const PlanScratch &other) const {
        return request == other.request;
    }
    bool operator!=(const PlanScratch &other) const {
        return !(*this == other);
    }
    friend constexpr void get_property(const PlanScratch &, cuda::mr::device_accessible) noexcept {}
};

template <class T> struct Widen {
    EVERYWHERE Promoted<T> operator()(Stored<T> x) const {
        return convert<Promoted<T>>(element_of<T>(x));
    }
};

template <class T> const char *sum_reproducibly(peer_request *request) {
    namespace execution = cuda::execution;
    auto environment = cuda::std::execution::env{
        cuda::stream_ref(Gpu::stream_of(request->stream)),
        cuda::std::execution::prop{cuda::mr::get_memory_resource, PlanScratch{request}},
        execution::require(execution::determinism::gpu_to_gpu)};
    cudaError_t error = cub::DeviceReduce::TransformReduce(
        static_cast<const Stored<T> *>(request->lowest), static_cast<T *>(request->outputs[0]),
        Index(request->layout->length), cuda::std::plus<>(), Widen<T>(), Promoted<T>(),
        environment);
    bool sized = !request->scratch && request->scratch_bytes > 0;
    return sized ? nullptr : Gpu::failure(error);
}
#else
template <class T> const char *sum_reproducibly(peer_request *) {
    return "its reproducible sum needs version 3.5 or later";
}
#endif
