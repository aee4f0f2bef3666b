// Each op as a part, and a way to finish it. Ops with the same part share it. The prelude gives
// Element and Index.
#pragma once

#include "parts.hpp"

struct RowFacts {
    Index first; // the index of the row's first element
    int64_t length, ddof;
};

template <class P> struct Plain {
    using Part = P;
    EVERYWHERE static auto finish(Part part, RowFacts) {
        return part.value;
    }
};

template <bool LARGER> struct Position {
    using Part = Winner<Promoted<Element>, Index, LARGER>;
    EVERYWHERE static Index finish(Part part, RowFacts row) {
        return part.index - row.first;
    }
};

// T is the op's accumulator.
namespace op {

template <class T> struct sum : Plain<Sum<T, Term::plain>> {};
template <class T> struct sumsq : Plain<Sum<T, Term::squared>> {};
template <class T> struct l1 : Plain<Sum<T, Term::absolute>> {};
template <class T> struct prod : Plain<Product<T>> {};
template <class T> struct min : Plain<Extremum<T, false>> {};
template <class T> struct max : Plain<Extremum<T, true>> {};
template <class T>
struct absmax : Plain<Extremum<decltype(magnitude(T())), true, Term::absolute>> {};
template <class> struct argmin : Position<false> {};
template <class> struct argmax : Position<true> {};
template <class> struct any : Plain<Extremum<bool, true, Term::nonzero>> {};
template <class> struct all : Plain<Extremum<bool, false, Term::nonzero>> {};
template <class> struct count_nonzero : Plain<Sum<Index, Term::nonzero>> {};

template <class T> struct mean {
    using Part = Sum<T, Term::plain>;
    EVERYWHERE static T finish(Part part, RowFacts row) {
        return part.value / T(row.length);
    }
};

template <class T> struct l2 {
    using Part = Sum<T, Term::squared>;
    EVERYWHERE static T finish(Part part, RowFacts) {
        return sqrt(part.value);
    }
};

template <class T> struct var {
    using Part = Moments<T>;
    EVERYWHERE static T finish(Part part, RowFacts row) {
        return row.length > row.ddof ? part.squares / T(row.length - row.ddof) : T(NAN);
    }
};

template <class T> struct std : var<T> {
    EVERYWHERE static T finish(Moments<T> part, RowFacts row) {
        return sqrt(var<T>::finish(part, row));
    }
};

template <class T> struct logsumexp {
    using Part = Exponentials<T>;
    EVERYWHERE static T finish(Part part, RowFacts) {
        return part.peak + log(part.total);
    }
};

} // namespace op

// One op's array: the outputs' number SLOT, of type R.
template <int SLOT, class O, class R> struct Output {
    using Op = O;
    using Result = R;
    template <class State>
    EVERYWHERE static void write(void *const *arrays, Index row, const State &state,
                                 RowFacts facts) {
        static_cast<Result *>(arrays[SLOT])[row] = convert<Result>(Op::finish(state, facts));
    }
};

template <class First, class... Others> struct Outputs {
    using State =
        typename Fuse<Fused<Element, typename First::Op::Part>, typename Others::Op::Part...>::type;
    using Result = typename First::Result;
    static constexpr int COUNT = 1 + sizeof...(Others);
    template <class Op>
    static constexpr bool ONLY = COUNT == 1 && std::is_same_v<typename First::Op, Op>;

    EVERYWHERE static void write(void *const *arrays, Index row, const State &state,
                                 RowFacts facts) {
        First::write(arrays, row, state, facts);
        (Others::write(arrays, row, state, facts), ...);
    }
};
