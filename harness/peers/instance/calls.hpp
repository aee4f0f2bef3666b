// Puts a problem to a library. `Library` has the library's own functors, and its calls in one form.
#pragma once

#include "iterators.hpp"

#include <vector>

struct Merge {
    EVERYWHERE State operator()(const State &a, const State &b) const {
        return State::merge(a, b);
    }
};

template <class Output, class Functor, class Value> struct Reduction {
    Output output;
    Functor functor;
    Value identity;
};
template <class... Types> Reduction<Types...> reduction(Types... members) {
    return {members...};
}

// The libraries have special paths for their own functors, so those are used where they serve.
template <class Library> auto reduction_of(const peer_request &request) {
    constexpr bool plain =
        std::is_same_v<Problem::Result, Element> && std::is_same_v<Stored<Element>, Element>;
    Element *output = static_cast<Element *>(request.outputs[0]);
    if constexpr (plain && Problem::ONLY<op::sum<Element>>)
        return reduction(output, typename Library::Plus(), Element());
    else if constexpr (plain && Problem::ONLY<op::min<Element>>)
        return reduction(output, typename Library::Minimum(), least_extreme<false, Element>());
    else if constexpr (plain && Problem::ONLY<op::max<Element>>)
        return reduction(output, typename Library::Maximum(), least_extreme<true, Element>());
    else
        return reduction(Tabulated<Scatter, State>{Scatter(request), 0}, Merge(),
                         State::identity());
}

// The memory itself, or the view's elements row after row.
template <bool BY_POINTER> auto input_of(const peer_request &request) {
    using Value = std::conditional_t<NEEDS_INDEX, State, Stored<Element>>;
    if constexpr (BY_POINTER)
        return static_cast<const Stored<Element> *>(request.lowest);
    else
        return Tabulated<Gather<Value>, Value>{Gather<Value>(request), 0};
}

constexpr bool ROWS_BY_POINTER = CONTIGUOUS_ROWS && !NEEDS_INDEX;

// Where each row begins in input_of<ROWS_BY_POINTER>, plus `shift`.
inline auto row_bounds(const peer_layout &layout, int64_t shift) {
    using Bounds = std::conditional_t<ROWS_BY_POINTER, RowOffsets, RowIndices>;
    return Tabulated<Bounds, Offset>{Bounds(layout, shift), 0};
}

// The whole-array reduction, once for each row.
template <class Library> const char *reduce_each_row(peer_request *request) {
    auto input = input_of<ROWS_BY_POINTER>(*request);
    auto begins = row_bounds(*request->layout, 0);
    auto how = reduction_of<Library>(*request);
    const char *failure = nullptr;
    for (int64_t row = 0; row < request->layout->rows && !failure; row++)
        failure = Library::reduce(*request, input + begins[row], how.output + row,
                                  Index(request->layout->length), how.functor, how.identity);
    return failure;
}

template <class Library> const char *reduce_by_offsets(peer_request *request) {
    const peer_layout &layout = *request->layout;
    auto how = reduction_of<Library>(*request);
    if constexpr (SEGMENTED)
        return Library::reduce_segments(*request, input_of < DENSE && !NEEDS_INDEX > (*request),
                                        how.output, request->segments, request->segments + 1,
                                        how.functor, how.identity);
    else
        return Library::reduce_segments(*request, input_of<ROWS_BY_POINTER>(*request), how.output,
                                        row_bounds(layout, 0), row_bounds(layout, layout.length),
                                        how.functor, how.identity);
}

template <class Library> const char *reduce_by_length(peer_request *request) {
    auto how = reduction_of<Library>(*request);
    return Library::reduce_equal_segments(*request, input_of < DENSE && !NEEDS_INDEX > (*request),
                                          how.output, how.functor, how.identity);
}

// Lower bounds on the threads that share a long row: in one block, and in a whole grid.
constexpr int64_t BLOCK_SHARERS = 32, GRID_SHARERS = 4096;

// Library::calls gives those that are worth compiling for this kind of problem.
template <class Library> const peer_instance *instance_of() {
    static const std::vector<peer_call> calls = Library::calls();
    static const peer_instance instance = {Library::NAME,          Library::VERSION,
                                           Library::select_device, Library::hold_stream,
                                           calls.data(),           calls.size()};
    return &instance;
}

extern "C" __attribute__((visibility("default"))) const peer_instance *reduce_bench_instance();
