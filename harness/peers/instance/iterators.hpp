// A view as iterators over one index, which runs through row 0, then row 1, and so on.
#pragma once

#include "instance.h"
#include "ops.hpp"

#include <iterator>

// The values function(0), function(1), ...
template <class Function, class Value> struct Tabulated {
    using iterator_category = std::random_access_iterator_tag;
    using value_type = Value;
    using difference_type = ptrdiff_t;
    using pointer = void;
    using reference = decltype(std::declval<Function>()(Index()));

    Function function;
    Index index;

    EVERYWHERE reference operator*() const {
        return function(index);
    }
    EVERYWHERE reference operator[](ptrdiff_t step) const {
        return function(index + Index(step));
    }
    EVERYWHERE Tabulated operator+(ptrdiff_t step) const {
        return {function, index + Index(step)};
    }
    EVERYWHERE Tabulated &operator+=(ptrdiff_t step) {
        index += Index(step);
        return *this;
    }
};

// Divides indices below 2^31 by a multiplication (Granlund and Montgomery).
struct Divisor {
    Index value;
    u32 multiplier = 0, shift = 0;

    explicit Divisor(int64_t divisor = 1) : value(Index(divisor)) {
        if constexpr (sizeof(Index) == 4) {
            while ((u64(1) << shift) < value)
                shift++;
            multiplier = u32((((u64(1) << shift) - value) << 32) / value + 1);
        }
    }
    EVERYWHERE Index divide(Index n) const {
        if constexpr (sizeof(Index) == 4)
            return (u32(u64(n) * multiplier >> 32) + n) >> shift;
        else
            return n / value;
    }
};

// Negative strides wrap around, and wrap back once the origin is added.
template <int RANK> struct Axes {
    Divisor shape[RANK];
    Index strides[RANK];

    explicit Axes(const peer_axes &axes) {
        for (int axis = 0; axis < RANK; axis++) {
            shape[axis] = Divisor(axes.shape[axis]);
            strides[axis] = Index(axes.strides[axis]);
        }
    }
    EVERYWHERE Index offset(Index index) const {
        Index sum = 0;
#pragma unroll
        for (int axis = RANK - 1; axis > 0; axis--) {
            Index outer = shape[axis].divide(index);
            sum += (index - outer * shape[axis].value) * strides[axis];
            index = outer;
        }
        return sum + index * strides[0];
    }
};

using Problem = PEER_OUTPUTS;
using State = Problem::State;
using Offset = std::make_signed_t<Index>;

// Where each row starts in memory, plus `shift`.
struct RowOffsets {
    Axes<KEPT_RANK> kept;
    Index origin;

    RowOffsets(const peer_layout &layout, int64_t shift)
        : kept(layout.kept), origin(Index(layout.origin + shift)) {}
    EVERYWHERE Offset operator()(Index row) const {
        return Offset(origin + kept.offset(row));
    }
};

// Where each row starts in the index, plus `shift`.
struct RowIndices {
    Index length, shift;

    RowIndices(const peer_layout &layout, int64_t shift)
        : length(Index(layout.length)), shift(Index(shift)) {}
    EVERYWHERE Offset operator()(Index row) const {
        return Offset(row * length + shift);
    }
};

// Value is State where the ops need the index, and else the element as stored.
template <class Value> struct Gather {
    const Stored<Element> *lowest;
    RowOffsets rows;
    Axes<REDUCED_RANK> reduced;
    Divisor length;

    explicit Gather(const peer_request &request)
        : lowest(static_cast<const Stored<Element> *>(request.lowest)), rows(*request.layout, 0),
          reduced(request.layout->reduced), length(request.layout->length) {}
    EVERYWHERE Index offset(Index index) const {
        Index row = ONE_ROW || SEGMENTED ? 0 : length.divide(index);
        return DENSE ? index : Index(rows(row)) + reduced.offset(index - row * length.value);
    }
    EVERYWHERE Value operator()(Index index) const {
        Stored<Element> x = load(lowest + offset(index));
        if constexpr (std::is_same_v<Value, State>)
            return Value(x, index);
        else
            return x;
    }
};

// Assigning a row's State to one of its slots finishes every op and stores the results.
struct Scatter {
    void *arrays[Problem::COUNT];
    const int64_t *segments;
    int64_t length, ddof;

    explicit Scatter(const peer_request &request)
        : segments(request.segments), length(request.layout->length), ddof(request.layout->ddof) {
        memcpy(arrays, request.outputs, sizeof arrays);
    }
    EVERYWHERE RowFacts facts(Index row) const {
        if constexpr (SEGMENTED)
            return {Index(segments[row]), segments[row + 1] - segments[row], ddof};
        else
            return {row * Index(length), length, ddof};
    }
    struct Slot;
    EVERYWHERE Slot operator()(Index row) const;
};

struct Scatter::Slot {
    Scatter to;
    Index row;
    EVERYWHERE void operator=(const State &state) const {
        Problem::write(to.arrays, row, state, to.facts(row));
    }
};

EVERYWHERE Scatter::Slot Scatter::operator()(Index row) const {
    return {*this, row};
}
