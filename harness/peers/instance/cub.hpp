// CUB's calls, with its own tuning. Unless the problem asks for more, they have its default,
// run-to-run determinism.
#include "calls.hpp"
#include "cub_reproducible.hpp"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/version.cuh>
#include <cuda/functional>
#include <thrust/iterator/discard_iterator.h>

struct Cub : Gpu {
    static constexpr const char *NAME = "CUB";
    static constexpr int VERSION = CUB_VERSION;
    using Plus = cuda::std::plus<>;
    using Minimum = cuda::minimum<>;
    using Maximum = cuda::maximum<>;

    template <class In, class Out, class Functor, class Value>
    static const char *reduce(peer_request &request, In input, Out output, Index length,
                              Functor functor, Value identity) {
        return failure(cub::DeviceReduce::Reduce(request.scratch, request.scratch_bytes, input,
                                                 output, length, functor, identity,
                                                 stream_of(request.stream)));
    }

    template <class In, class Out, class Bounds, class Functor, class Value>
    static const char *reduce_segments(peer_request &request, In input, Out output, Bounds begins,
                                       Bounds ends, Functor functor, Value identity) {
        if (request.layout->rows > INT32_MAX)
            return "too many segments";
        return failure(cub::DeviceSegmentedReduce::Reduce(
            request.scratch, request.scratch_bytes, input, output, request.layout->rows, begins,
            ends, functor, identity, stream_of(request.stream)));
    }

    template <class In, class Out, class Functor, class Value>
    static const char *reduce_equal_segments(peer_request &request, In input, Out output,
                                             Functor functor, Value identity) {
        if (request.layout->length > INT32_MAX)
            return "a fixed-size segment holds under 2^31 elements";
        return failure(cub::DeviceSegmentedReduce::Reduce(
            request.scratch, request.scratch_bytes, input, output, request.layout->rows,
            int(request.layout->length), functor, identity, stream_of(request.stream)));
    }

    template <class T, bool LARGER> static const char *find_extreme(peer_request *request) {
        auto input = static_cast<const T *>(request->lowest);
        auto index = static_cast<i64 *>(request->outputs[0]);
        auto value = thrust::make_discard_iterator();
        if constexpr (LARGER)
            return failure(cub::DeviceReduce::ArgMax(request->scratch, request->scratch_bytes,
                                                     input, value, index, request->layout->length,
                                                     stream_of(request->stream)));
        else
            return failure(cub::DeviceReduce::ArgMin(request->scratch, request->scratch_bytes,
                                                     input, value, index, request->layout->length,
                                                     stream_of(request->stream)));
    }

    // Templates, so that the calls left out are not instantiated.
    template <class Self = Cub> static std::vector<peer_call> calls() {
        if constexpr (REPRODUCIBLE)
            return {{"DeviceReduce::TransformReduce, gpu_to_gpu", sum_reproducibly<Element>,
                     GRID_SHARERS}};
        else
            return usual_calls<Self>();
    }

    template <class Self, class T = Element> static std::vector<peer_call> usual_calls() {
        std::vector<peer_call> list = {
            {"DeviceSegmentedReduce::Reduce by offsets", reduce_by_offsets<Self>, BLOCK_SHARERS}};
        if constexpr (FEW_ROWS)
            list.push_back({"DeviceReduce::Reduce", reduce_each_row<Self>, GRID_SHARERS});
        // Fixed-size segments came in 3.1; not every version since shares a long one among blocks.
        if constexpr (!ONE_ROW && !SEGMENTED && VERSION >= 300100)
            list.push_back({"DeviceSegmentedReduce::Reduce of a fixed size", reduce_by_length<Self>,
                            BLOCK_SHARERS});
        if constexpr (ONE_ROW && DENSE && Problem::ONLY<op::argmax<T>>)
            list.push_back({"DeviceReduce::ArgMax", find_extreme<T, true>, GRID_SHARERS});
        if constexpr (ONE_ROW && DENSE && Problem::ONLY<op::argmin<T>>)
            list.push_back({"DeviceReduce::ArgMin", find_extreme<T, false>, GRID_SHARERS});
        return list;
    }
};

const peer_instance *reduce_bench_instance() {
    return instance_of<Cub>();
}
