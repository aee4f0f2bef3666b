/* The CUDA dialect, for nvcc and NVRTC, from sm_75 on. */
#ifndef WARP_CUDA_H
#define WARP_CUDA_H

#define WARP_VENDOR_NVIDIA
#define WARP_LANES 32
/* nvcc's host pass has no architecture, and must accept whatever a device pass does. */
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define WARP_HAS_REDUX
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define WARP_HAS_CLUSTERS
#endif

#define WARP_MAYBE_UNUSED [[maybe_unused]]
#define WARP_FUNCTION WARP_MAYBE_UNUSED static __device__ __forceinline__
#define WARP_INTERNAL WARP_FUNCTION
#define WARP_INLINE WARP_FUNCTION
#define WARP_UNROLL _Pragma("unroll")
#define WARP_NO_UNROLL _Pragma("unroll 1")
#define WARP_GRID_CONSTANT __grid_constant__
#define WARP_COPY memcpy

template <int bytes> struct warp_piece;
template <> struct warp_piece<1> { typedef warp_u8 type; };
template <> struct warp_piece<2> { typedef warp_u16 type; };
template <> struct warp_piece<4> { typedef warp_u32 type; };
template <> struct warp_piece<8> { typedef uint2 type; };
template <> struct warp_piece<16> { typedef uint4 type; };

struct warp_shared_space {
    template <class Piece> __device__ Piece load(const Piece *address) const {
        return *address;
    }
    template <class Piece> __device__ void store(Piece *address, Piece piece) const {
        *address = piece;
    }
};

/* The compiler infers both spaces from where a pointer came from. */
typedef warp_shared_space warp_global_space;

/* Volatile, or a load could be moved out of the test that guards it. */
struct warp_readonly_space {
    __device__ warp_u8 load(const warp_u8 *address) const {
        warp_u32 piece;
        asm volatile("ld.global.nc.u8 %0, [%1];" : "=r"(piece) : "l"(address));
        return (warp_u8)piece;
    }
    __device__ warp_u16 load(const warp_u16 *address) const {
        warp_u16 piece;
        asm volatile("ld.global.nc.u16 %0, [%1];" : "=h"(piece) : "l"(address));
        return piece;
    }
    __device__ warp_u32 load(const warp_u32 *address) const {
        warp_u32 piece;
        asm volatile("ld.global.nc.u32 %0, [%1];" : "=r"(piece) : "l"(address));
        return piece;
    }
    __device__ uint2 load(const uint2 *address) const {
        uint2 piece;
        asm volatile("ld.global.nc.v2.u32 {%0, %1}, [%2];"
                     : "=r"(piece.x), "=r"(piece.y)
                     : "l"(address));
        return piece;
    }
    __device__ uint4 load(const uint4 *address) const {
        uint4 piece;
        asm volatile("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(piece.x), "=r"(piece.y), "=r"(piece.z), "=r"(piece.w)
                     : "l"(address));
        return piece;
    }
};

#include <warp/overloads.h>

WARP_INTERNAL void warp_barrier() {
    __syncthreads();
}

/* ---- Lane instructions ---- */

WARP_INTERNAL void warp_sync_lanes(warp_mask mask) {
    __syncwarp((warp_u32)mask);
}

WARP_INTERNAL warp_mask warp_vote(warp_mask mask, bool predicate) {
    return __ballot_sync((warp_u32)mask, predicate);
}

WARP_INTERNAL void warp_ptx_shfl(warp_u32 *words, warp_u32 count, warp_mask mask,
                                 warp_shuffle_mode mode, warp_u32 operand, warp_u32 width) {
    const warp_u32 lanes = (warp_u32)mask;
    WARP_UNROLL
    for (warp_u32 i = 0; i < count; i++)
        words[i] = mode == WARP_SHUFFLE_INDEX ? __shfl_sync(lanes, words[i], operand, width)
                   : mode == WARP_SHUFFLE_XOR ? __shfl_xor_sync(lanes, words[i], operand, width)
                   : mode == WARP_SHUFFLE_UP  ? __shfl_up_sync(lanes, words[i], operand, width)
                                              : __shfl_down_sync(lanes, words[i], operand, width);
}

#ifdef WARP_HAS_REDUX
WARP_INTERNAL warp_u32 warp_ptx_redux(warp_mask mask, warp_op op, warp_u32 word) {
    return op == WARP_OP_SUM   ? __reduce_add_sync((warp_u32)mask, word)
           : op == WARP_OP_MIN ? __reduce_min_sync((warp_u32)mask, word)
                               : __reduce_max_sync((warp_u32)mask, word);
}
#endif

WARP_INTERNAL warp_u32 warp_lowest_lane(warp_mask mask) {
    return __ffs((int)mask) - 1;
}

WARP_INTERNAL warp_u32 warp_highest_lane(warp_mask mask) {
    return 31 - __clz((int)mask);
}

WARP_INTERNAL warp_u32 warp_count_lanes(warp_mask mask) {
    return __popc((warp_u32)mask);
}

/* ---- Atomics ---- */

template <class T> WARP_INTERNAL T warp_atomic_add(T *address, typename warp_plain<T>::type value) {
    return atomicAdd(address, value);
}

WARP_INTERNAL warp_i64 warp_atomic_add(warp_i64 *address, warp_i64 value) {
    return (warp_i64)atomicAdd((warp_u64 *)address, (warp_u64)value);
}

/* atom.add.f32 flushes subnormal operands and results. Beside an addend of 2^-100 or more, a
 * subnormal total would be rounded away anyhow, and no sum can be subnormal. */
WARP_INTERNAL warp_f32 warp_atomic_add(warp_f32 *address, warp_f32 value) {
    if ((__float_as_uint(value) & 0x7fffffffu) >= (127u - 100u) << 23)
        return atomicAdd(address, value);
    warp_u32 seen = *(volatile warp_u32 *)address;
    for (;;) {
        const warp_u32 old = seen;
        const warp_u32 sum = __float_as_uint(__uint_as_float(old) + value);
        if (sum == old || (seen = atomicCAS((warp_u32 *)address, old, sum)) == old)
            return __uint_as_float(old);
    }
}

WARP_INTERNAL warp_u32 warp_atomic_arrive(warp_u32 *counter) {
    warp_u32 old;
    asm volatile("atom.acq_rel.gpu.global.add.u32 %0, [%1], 1;"
                 : "=r"(old)
                 : "l"(counter)
                 : "memory");
    return old;
}

WARP_INTERNAL warp_u32 warp_load_acquire(const warp_u32 *flag) {
    warp_u32 value;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(flag) : "memory");
    return value;
}

WARP_INTERNAL void warp_store_release(warp_u32 *flag, warp_u32 value) {
    asm volatile("st.release.gpu.global.u32 [%0], %1;" : : "l"(flag), "r"(value) : "memory");
}

/* ---- Clusters ---- */

#ifdef WARP_HAS_CLUSTERS
#define WARP_CLUSTER_KERNEL(name, max_threads, cluster_blocks, params_type, params) \
    WARP_KERNEL_WITH(__cluster_dims__(cluster_blocks, 1, 1), name, max_threads, params_type, params)

WARP_INTERNAL warp_u32 warp_cluster_rank() {
    warp_u32 rank;
    asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
    return rank;
}

/* The two halves release and acquire by default. */
WARP_INTERNAL void warp_cluster_barrier() {
    asm volatile("barrier.cluster.arrive;\n\tbarrier.cluster.wait;" : : : "memory");
}

template <class T> WARP_INTERNAL T warp_load_cluster(const T *shared, warp_u32 rank) {
    const T *remote;
    asm("mapa.u64 %0, %1, %2;" : "=l"(remote) : "l"(shared), "r"(rank));
    return warp_load_shared(remote);
}
#endif

/* ---- Arithmetic ---- */

WARP_INTERNAL warp_f32 warp_f16_to_f32(warp_f16 half) {
    warp_f32 value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half.bits));
    return value;
}

WARP_INTERNAL warp_f16 warp_f32_to_f16(warp_f32 value) {
    warp_f16 half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half.bits) : "f"(value));
    return half;
}

WARP_INTERNAL warp_f32 warp_fma_f32(warp_f32 a, warp_f32 b, warp_f32 c) {
    return __fmaf_rn(a, b, c);
}

WARP_INTERNAL warp_f64 warp_fma_f64(warp_f64 a, warp_f64 b, warp_f64 c) {
    return __fma_rn(a, b, c);
}

WARP_INTERNAL warp_f32 warp_sqrt_f32(warp_f32 value) {
    return __fsqrt_rn(value);
}

WARP_INTERNAL warp_f64 warp_sqrt_f64(warp_f64 value) {
    return __dsqrt_rn(value);
}

WARP_INTERNAL warp_f32 warp_exp2_f32(warp_f32 exponent) {
    warp_f32 power;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(exponent));
    return power;
}

#if __CUDA_ARCH__ >= 800
#define WARP_HAS_NATIVE_NUMBERS

WARP_INTERNAL warp_bf16 warp_f32_to_bf16(warp_f32 value) {
    warp_bf16 half;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(half.bits) : "f"(value));
    return half;
}

WARP_INTERNAL warp_f32 warp_maximum_f32(warp_f32 a, warp_f32 b) {
    asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
}

WARP_INTERNAL warp_f32 warp_minimum_f32(warp_f32 a, warp_f32 b) {
    asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
}
#endif

#endif
