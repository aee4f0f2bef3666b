// rocPRIM's calls, with its own tuning.
#include "calls.hpp"

#include <algorithm>
#include <iostream> // some versions' headers use it without including it

#include <rocprim/device/device_reduce.hpp>
#include <rocprim/device/device_segmented_reduce.hpp>
#include <rocprim/rocprim_version.hpp>

struct Rocprim : Gpu {
    static constexpr const char *NAME = "rocPRIM";
    static constexpr int VERSION = ROCPRIM_VERSION;
    using Plus = rocprim::plus<Element>;
    using Minimum = rocprim::minimum<Element>;
    using Maximum = rocprim::maximum<Element>;

    template <class In, class Out, class Functor, class Value>
    static const char *reduce(peer_request &request, In input, Out output, Index length,
                              Functor functor, Value identity) {
        return failure(rocprim::reduce(request.scratch, request.scratch_bytes, input, output,
                                       identity, size_t(length), functor,
                                       stream_of(request.stream)));
    }

    template <class In, class Out, class Bounds, class Functor, class Value>
    static const char *reduce_segments(peer_request &request, In input, Out output, Bounds begins,
                                       Bounds ends, Functor functor, Value identity) {
        if (sizeof(Index) > sizeof(unsigned))
            return "segments have 32-bit offsets";
        // A segment takes a block of up to 1024 threads, and a grid holds under 2^32.
        const int64_t batch = (1 << 22) - 1, rows = request.layout->rows;
        hipError_t error = hipSuccess;
        for (int64_t row = 0; row < rows && error == hipSuccess; row += batch)
            error = rocprim::segmented_reduce(request.scratch, request.scratch_bytes, input,
                                              output + row, unsigned(std::min(batch, rows - row)),
                                              begins + row, ends + row, functor, identity,
                                              stream_of(request.stream));
        return failure(error);
    }

    // A template, so that the calls left out are not instantiated.
    template <class Self = Rocprim> static std::vector<peer_call> calls() {
        std::vector<peer_call> list = {
            {"segmented_reduce", reduce_by_offsets<Self>, BLOCK_SHARERS}};
        if constexpr (FEW_ROWS)
            list.push_back({"reduce", reduce_each_row<Self>, GRID_SHARERS});
        return list;
    }
};

const peer_instance *reduce_bench_instance() {
    return instance_of<Rocprim>();
}
