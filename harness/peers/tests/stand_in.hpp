// A library with the same calls as CUB's, done on the host. Like a GPU, it merges out of order.
#include "calls.hpp"

#include <algorithm>
#include <functional>

struct StandIn {
    static constexpr const char *NAME = "stand-in";
    static constexpr int VERSION = 100203;
    using Plus = std::plus<Element>;
    struct Minimum {
        Element operator()(Element a, Element b) const {
            return std::min(a, b);
        }
    };
    struct Maximum {
        Element operator()(Element a, Element b) const {
            return std::max(a, b);
        }
    };

    static const char *select_device(int) {
        return nullptr;
    }
    static void hold_stream(void *) {}

    template <class Value, class In, class Functor>
    static Value fold(In input, int64_t first, int64_t step, int64_t length, Functor functor) {
        if (first + step >= length)
            return input[first];
        return functor(fold<Value>(input, first + step, 2 * step, length, functor),
                       fold<Value>(input, first, 2 * step, length, functor));
    }

    template <class In, class Out, class Functor, class Value>
    static const char *reduce(peer_request &request, In input, Out output, Index length,
                              Functor functor, Value identity) {
        if (request.scratch)
            *output = length ? Value(functor(identity, fold<Value>(input, 0, 1, length, functor)))
                             : identity;
        return nullptr;
    }

    template <class In, class Out, class Bounds, class Functor, class Value>
    static const char *reduce_segments(peer_request &request, In input, Out output, Bounds begins,
                                       Bounds ends, Functor functor, Value identity) {
        for (int64_t row = 0; request.scratch && row < request.layout->rows; row++)
            reduce(request, input + begins[row], output + row, ends[row] - begins[row], functor,
                   identity);
        return nullptr;
    }

    template <class In, class Out, class Functor, class Value>
    static const char *reduce_equal_segments(peer_request &request, In input, Out output,
                                             Functor functor, Value identity) {
        int64_t length = request.layout->length;
        for (int64_t row = 0; row < request.layout->rows; row++)
            reduce(request, input + row * length, output + row, length, functor, identity);
        return nullptr;
    }

    static std::vector<peer_call> calls() {
        if (SEGMENTED)
            return {{"offsets", reduce_by_offsets<StandIn>, GRID_SHARERS}};
        return {{"offsets", reduce_by_offsets<StandIn>, GRID_SHARERS},
                {"rows", reduce_each_row<StandIn>, GRID_SHARERS},
                {"length", reduce_by_length<StandIn>, GRID_SHARERS}};
    }
};

const peer_instance *reduce_bench_instance() {
    return instance_of<StandIn>();
}
