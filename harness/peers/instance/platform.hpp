// What differs between CUDA and HIP, and the arithmetic that each does in one instruction.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#ifdef __HIP__
#include <hip/hip_runtime.h>

#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#define GPU(name) hip##name
using bf16 = hip_bfloat16;
#else
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define GPU(name) cuda##name
using bf16 = __nv_bfloat16;
#endif

#define EVERYWHERE __host__ __device__ inline __attribute__((always_inline))

using f16 = __half;
using f32 = float;
using f64 = double;
using i8 = int8_t;
using i16 = int16_t;
using i32 = int32_t;
using i64 = int64_t;
using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;

template <class T> constexpr bool is_half = std::is_same_v<T, f16> || std::is_same_v<T, bf16>;
template <class T> constexpr bool is_float = !std::is_integral_v<T>;

// Halves convert to and from float alone.
template <class To, class From> EVERYWHERE To convert(From value) {
    if constexpr (std::is_same_v<To, From>)
        return value;
    else if constexpr (is_half<To> || is_half<From>)
        return static_cast<To>(static_cast<float>(value));
    else
        return static_cast<To>(value);
}

// How the libraries see a T in memory. Given halves as such, CUB would load them one by one.
template <class T>
using Stored =
    std::conditional_t<is_half<T>, u16, std::conditional_t<std::is_same_v<T, bool>, u8, T>>;

template <class To, class From> EVERYWHERE To with_bits_of(From value) {
    To same;
    memcpy(static_cast<void *>(&same), &value, sizeof same);
    return same;
}

template <class T> EVERYWHERE T element_of(Stored<T> stored) {
    if constexpr (is_half<T>)
        return with_bits_of<T>(stored);
    else
        return T(stored);
}

// The type in which T is compared.
template <class T> using Promoted = std::conditional_t<is_half<T>, float, T>;

// The larger or smaller one.
template <bool LARGER, class T> EVERYWHERE T extreme(T a, T b) {
    if constexpr (std::is_floating_point_v<T>)
        return LARGER ? fmax(a, b) : fmin(a, b);
    else
        return (LARGER ? a < b : b < a) ? b : a;
}

template <class T> EVERYWHERE T quick_quotient(T a, T b) {
    return a / b;
}

template <class T> EVERYWHERE T quick_exp(T x) {
    return exp(x);
}

template <class T> EVERYWHERE T load(const T *address) {
#ifdef __CUDA_ARCH__
    return __ldg(address);
#else
    return *address;
#endif
}

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
template <> EVERYWHERE float quick_quotient(float a, float b) {
    return __fdividef(a, b);
}

template <> EVERYWHERE float quick_exp(float x) {
    return __expf(x);
}
#endif

#ifdef __HIP__
template <bool LARGER> EVERYWHERE f16 extreme(f16 a, f16 b) {
    return convert<f16>(extreme<LARGER>(convert<float>(a), convert<float>(b)));
}
#else
template <bool LARGER> EVERYWHERE f16 extreme(f16 a, f16 b) {
    return LARGER ? __hmax(a, b) : __hmin(a, b);
}

template <bool LARGER> EVERYWHERE bf16 extreme(bf16 a, bf16 b) {
    return LARGER ? __hmax(a, b) : __hmin(a, b);
}
#endif

static __global__ void spin(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {
    }
}

// What a library on a GPU inherits.
struct Gpu {
    static GPU(Stream_t) stream_of(void *stream) {
        return static_cast<GPU(Stream_t)>(stream);
    }
    static const char *failure(GPU(Error_t) error) {
        return error == GPU(Success) ? nullptr : GPU(GetErrorString)(error);
    }
    // Clears any earlier error, which the libraries would report for their next launch.
    static const char *select_device(int index) {
        (void)GPU(GetLastError)();
        return failure(GPU(SetDevice)(index));
    }
    static void hold_stream(void *stream) {
        spin<<<1, 1, 0, stream_of(stream)>>>(1 << 20);
    }
};
