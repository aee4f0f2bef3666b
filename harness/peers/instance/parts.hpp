// The running values that ops are made from. Each is built from an element and its index, and has
// `merge` and `identity`. They are the cheapest that are right on ordinary values: extrema pay no
// heed to NaN, like the libraries' own, and squares may overflow.
#pragma once

#include "platform.hpp"

template <class T> constexpr T highest_of() {
    return is_float<T> ? std::numeric_limits<T>::infinity() : std::numeric_limits<T>::max();
}

template <class T> constexpr T lowest_of() {
    return is_float<T> ? -highest_of<T>() : std::numeric_limits<T>::lowest();
}

// What every other value beats.
template <bool LARGER, class T> T least_extreme() {
    return convert<T>(LARGER ? lowest_of<Promoted<T>>() : highest_of<Promoted<T>>());
}

// Integers wrap, which only unsigned ones may.
template <class T> using Wrapping = std::conditional_t<is_float<T>, T, u64>;

template <class T> EVERYWHERE auto magnitude(T x) {
    if constexpr (is_half<T>) {
        return with_bits_of<T>(u16(with_bits_of<u16>(x) & 0x7fff));
    } else if constexpr (is_float<T>) {
        return fabs(x);
    } else if constexpr (std::is_signed_v<T>) {
        using Unsigned = std::make_unsigned_t<T>;
        return Unsigned(x < 0 ? Unsigned(0) - Unsigned(x) : Unsigned(x));
    } else {
        return x;
    }
}

enum class Term { plain, squared, absolute, nonzero };

template <class T, Term TERM> struct Sum {
    T value;
    template <class Element> EVERYWHERE static Sum of(Element x, u64) {
        if constexpr (TERM == Term::squared)
            return {T(Wrapping<T>(convert<T>(x)) * Wrapping<T>(convert<T>(x)))};
        else if constexpr (TERM == Term::absolute)
            return {convert<T>(magnitude(x))};
        else if constexpr (TERM == Term::nonzero)
            return {T(convert<Promoted<Element>>(x) != 0)};
        else
            return {convert<T>(x)};
    }
    EVERYWHERE static Sum merge(Sum a, Sum b) {
        return {T(Wrapping<T>(a.value) + Wrapping<T>(b.value))};
    }
    static Sum identity() {
        return {0};
    }
};

template <class T> struct Product {
    T value;
    template <class Element> EVERYWHERE static Product of(Element x, u64) {
        return {convert<T>(x)};
    }
    EVERYWHERE static Product merge(Product a, Product b) {
        return {T(Wrapping<T>(a.value) * Wrapping<T>(b.value))};
    }
    static Product identity() {
        return {1};
    }
};

// Chan's pairwise update.
template <class T> struct Moments {
    T count, mean, squares;
    template <class Element> EVERYWHERE static Moments of(Element x, u64) {
        return {1, convert<T>(x), 0};
    }
    EVERYWHERE static Moments merge(Moments a, Moments b) {
        T count = a.count + b.count, gap = b.mean - a.mean;
        T step = gap * quick_quotient(b.count, count);
        return {count, a.mean + step, a.squares + b.squares + gap * a.count * step};
    }
    static Moments identity() {
        return {0, 0, 0};
    }
};

// Stands for total * exp(peak), at one exponential for each merge.
template <class T> struct Exponentials {
    T peak, total;
    template <class Element> EVERYWHERE static Exponentials of(Element x, u64) {
        return {convert<T>(x), 1};
    }
    EVERYWHERE static Exponentials merge(Exponentials a, Exponentials b) {
        T scale = quick_exp<T>(a.peak == b.peak ? T(0) : -fabs(a.peak - b.peak));
        return a.peak < b.peak ? Exponentials{b.peak, b.total + a.total * scale}
                               : Exponentials{a.peak, a.total + b.total * scale};
    }
    static Exponentials identity() {
        return {lowest_of<T>(), 0};
    }
};

template <class T, bool LARGER, Term TERM = Term::plain> struct Extremum {
    T value;
    template <class Element> EVERYWHERE static Extremum of(Element x, u64) {
        if constexpr (TERM == Term::absolute)
            return {magnitude(x)};
        else if constexpr (TERM == Term::nonzero)
            return {convert<Promoted<Element>>(x) != 0};
        else
            return {x};
    }
    EVERYWHERE static Extremum merge(Extremum a, Extremum b) {
        return {extreme<LARGER>(a.value, b.value)};
    }
    static Extremum identity() {
        return {least_extreme<LARGER, T>()};
    }
};

// The first of the equal extremes.
template <class T, class Index, bool LARGER> struct Winner {
    T value;
    Index index;
    template <class Element> EVERYWHERE static Winner of(Element x, u64 index) {
        return {convert<T>(x), Index(index)};
    }
    EVERYWHERE static Winner merge(Winner a, Winner b) {
        bool takes_b = (LARGER ? b.value > a.value : b.value < a.value) ||
                       (b.value == a.value && b.index < a.index);
        return {takes_b ? b.value : a.value, takes_b ? b.index : a.index};
    }
    static Winner identity() {
        return {least_extreme<LARGER, T>(), std::numeric_limits<Index>::max()};
    }
};

// Distinct parts as one value. It converts from an element, so that the libraries can be given a
// plain pointer, which alone they read with vector loads.
template <class Element, class... Parts> struct Fused : Parts... {
    Fused() = default;
    EVERYWHERE Fused(Stored<Element> x, u64 index = 0)
        : Parts(Parts::of(element_of<Element>(x), index))... {}
    EVERYWHERE explicit Fused(Parts... parts) : Parts(parts)... {}
    EVERYWHERE static Fused merge(const Fused &a, const Fused &b) {
        return Fused(Parts::merge(a, b)...);
    }
    static Fused identity() {
        return Fused(Parts::identity()...);
    }
};

// Adds each of Wanted that State lacks.
template <class State, class... Wanted> struct Fuse { using type = State; };
template <class Element, class... Parts, class Next, class... Rest>
struct Fuse<Fused<Element, Parts...>, Next, Rest...>
    : Fuse<std::conditional_t<(std::is_same_v<Next, Parts> || ...), Fused<Element, Parts...>,
                              Fused<Element, Parts..., Next>>,
           Rest...> {};
