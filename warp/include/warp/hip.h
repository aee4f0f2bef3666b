/* The HIP dialect, for hipcc and hipRTC on AMD GPUs. */
#ifndef WARP_HIP_H
#define WARP_HIP_H

#ifndef __HIPCC_RTC__
#include <hip/hip_runtime.h>
#endif

#if defined(__AMDGCN_WAVEFRONT_SIZE)
#define WARP_LANES __AMDGCN_WAVEFRONT_SIZE
#elif defined(__GFX9__) || !defined(__HIP_DEVICE_COMPILE__)
#define WARP_LANES 64
#else
#define WARP_LANES 32
#endif

#define WARP_MAYBE_UNUSED __attribute__((unused))
#define WARP_FUNCTION static __device__ inline __attribute__((always_inline, unused))
#define WARP_INTERNAL WARP_FUNCTION
#define WARP_INLINE WARP_FUNCTION
/* With a plain "unroll", hipRTC unrolls partly, and for good, a loop whose length only inlining
 * would have made constant. */
#define WARP_UNROLL _Pragma("clang loop unroll(full)")
#define WARP_NO_UNROLL _Pragma("clang loop unroll(disable)")
#define WARP_GRID_CONSTANT
#define WARP_COPY __builtin_memcpy

template <int bytes> struct warp_piece {
    typedef warp_u32 type __attribute__((ext_vector_type(bytes / 4)));
};
template <> struct warp_piece<1> { typedef warp_u8 type; };
template <> struct warp_piece<2> { typedef warp_u16 type; };
template <> struct warp_piece<4> { typedef warp_u32 type; };

/* Naming the address space avoids flat accesses, which wait on both memories. */
template <int space> struct warp_space {
    template <class Piece> __device__ Piece load(const Piece *address) const {
        typedef Piece __attribute__((may_alias)) aliasing;
        return *(const aliasing __attribute__((address_space(space))) *)address;
    }
    template <class Piece> __device__ void store(Piece *address, Piece piece) const {
        typedef Piece __attribute__((may_alias)) aliasing;
        *(aliasing __attribute__((address_space(space))) *)address = piece;
    }
};
typedef warp_space<1> warp_global_space;
typedef warp_space<1> warp_readonly_space;
typedef warp_space<3> warp_shared_space;

#include <warp/overloads.h>

WARP_INTERNAL void warp_barrier() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

/* ---- Lane instructions ----
 * They take no mask: the lanes that run one are those that control flow brought there. The emulator
 * checks that those are the lanes of `mask`. */

WARP_INTERNAL void warp_sync_lanes(warp_mask) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

WARP_INTERNAL warp_mask warp_vote(warp_mask mask, bool predicate) {
    return __ballot(predicate) & mask;
}

WARP_INTERNAL void warp_gcn_bpermute(warp_u32 *words, warp_u32 count, warp_mask,
                                     warp_u32 byte_address) {
    WARP_UNROLL
    for (warp_u32 i = 0; i < count; i++)
        words[i] = __builtin_amdgcn_ds_bpermute(byte_address, words[i]);
}

WARP_INTERNAL void warp_gcn_readlane(warp_u32 *words, warp_u32 count, warp_mask, warp_u32 lane) {
    WARP_UNROLL
    for (warp_u32 i = 0; i < count; i++)
        words[i] = __builtin_amdgcn_readlane(words[i], lane);
}

template <int control> WARP_INTERNAL void warp_gcn_dpp_with(warp_u32 *words, warp_u32 count) {
    WARP_UNROLL
    for (warp_u32 i = 0; i < count; i++)
        words[i] = __builtin_amdgcn_update_dpp(0, (int)words[i], control, 0xf, 0xf, true);
}
#define warp_gcn_dpp(words, count, mask, control) warp_gcn_dpp_with<control>(words, count)

/* ---- Atomics ---- */

template <class T> WARP_INTERNAL T warp_atomic_add(T *address, typename warp_plain<T>::type value) {
    return __hip_atomic_fetch_add(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

WARP_INTERNAL warp_u32 warp_atomic_arrive(warp_u32 *counter) {
    return __hip_atomic_fetch_add(counter, 1u, __ATOMIC_ACQ_REL, __HIP_MEMORY_SCOPE_AGENT);
}

WARP_INTERNAL warp_u32 warp_load_acquire(const warp_u32 *flag) {
    return __hip_atomic_load(flag, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT);
}

WARP_INTERNAL void warp_store_release(warp_u32 *flag, warp_u32 value) {
    __hip_atomic_store(flag, value, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT);
}

/* ---- Arithmetic ---- */

WARP_INTERNAL warp_f32 warp_f16_to_f32(warp_f16 half) {
    return __builtin_bit_cast(_Float16, half.bits);
}

WARP_INTERNAL warp_f16 warp_f32_to_f16(warp_f32 value) {
    return {__builtin_bit_cast(warp_u16, (_Float16)value)};
}

WARP_INTERNAL warp_f32 warp_fma_f32(warp_f32 a, warp_f32 b, warp_f32 c) {
    return __builtin_fmaf(a, b, c);
}

WARP_INTERNAL warp_f64 warp_fma_f64(warp_f64 a, warp_f64 b, warp_f64 c) {
    return __builtin_fma(a, b, c);
}

WARP_INTERNAL warp_f64 warp_sqrt_f64(warp_f64 value) {
    return __ocml_sqrt_f64(value);
}

/* The f32 root is approximate under hipRTC. Rounding the f64 root gives the correct one. */
WARP_INTERNAL warp_f32 warp_sqrt_f32(warp_f32 value) {
    return (warp_f32)warp_sqrt_f64(value);
}

WARP_INTERNAL warp_f32 warp_exp2_f32(warp_f32 exponent) {
    return __builtin_exp2f(exponent);
}

#endif
