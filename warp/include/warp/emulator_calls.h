/* What an emulated kernel and the emulator know of each other. */
#ifndef WARP_EMULATOR_CALLS_H
#define WARP_EMULATOR_CALLS_H

#include <warp/types.h>

typedef enum warp_emulated_space {
    WARP_SPACE_GLOBAL,
    WARP_SPACE_READONLY,
    WARP_SPACE_SHARED
} warp_emulated_space;

/* One WARP_SHARED declaration. A module keeps them all in its section warp_shared. */
typedef struct warp_emulated_array {
    const char *name;
    const char *function;
    warp_u64 bytes;
} warp_emulated_array;

/* A module exports one for each kernel, as warp_kernel_<name>. */
typedef struct warp_emulated_kernel {
    void (*run)(const void *params);
    warp_u32 max_threads;
    warp_u32 cluster_blocks;
    warp_u32 params_bytes;
    const warp_emulated_array *const *arrays, *const *arrays_end;
    const char *image, *image_end; /* the module in memory: its code and constants */
} warp_emulated_kernel;

/* X(result, name, parameters). A module jumps to each through its table warp_emulator_calls, which
 * the emulator fills in this order: first these, then WARP_COMPILER_CALLS. */
#define WARP_EMULATOR_CALLS(X)                                                                     \
    X(warp_u32, warp_thread_index, (void))                                                         \
    X(warp_u32, warp_block_index, (void))                                                          \
    X(warp_u32, warp_block_threads, (void))                                                        \
    X(warp_u32, warp_grid_blocks, (void))                                                          \
    X(warp_u32, warp_cluster_rank, (void))                                                         \
    X(warp_u64, warp_clock_cycles, (void))                                                         \
    X(void, warp_barrier, (void))                                                                  \
    X(void, warp_cluster_barrier, (void))                                                          \
    X(void, warp_sync_lanes, (warp_mask mask))                                                     \
    X(warp_mask, warp_vote, (warp_mask mask, bool predicate))                                      \
    X(void, warp_ptx_shfl,                                                                         \
      (warp_u32 * words, warp_u32 count, warp_mask mask, warp_shuffle_mode mode, warp_u32 operand, \
       warp_u32 width))                                                                            \
    X(warp_u32, warp_ptx_redux, (warp_mask mask, warp_op op, warp_u32 word))                       \
    X(void, warp_gcn_bpermute,                                                                     \
      (warp_u32 * words, warp_u32 count, warp_mask mask, warp_u32 byte_address))                   \
    X(void, warp_gcn_readlane, (warp_u32 * words, warp_u32 count, warp_mask mask, warp_u32 lane))  \
    X(void, warp_gcn_dpp, (warp_u32 * words, warp_u32 count, warp_mask mask, warp_u32 control))    \
    X(void, warp_emulated_check_width, (warp_u32 width))                                           \
    X(void *, warp_emulated_shared, (const warp_emulated_array *array))                            \
    X(void *, warp_dynamic_shared, (void))                                                         \
    X(void, warp_emulated_load,                                                                    \
      (void *value, const void *address, warp_u32 bytes, warp_u32 alignment,                       \
       warp_emulated_space space))                                                                 \
    X(void, warp_emulated_store,                                                                   \
      (const void *value, void *address, warp_u32 bytes, warp_u32 alignment,                       \
       warp_emulated_space space))                                                                 \
    X(void, warp_emulated_load_cluster,                                                            \
      (void *value, const void *address, warp_u32 bytes, warp_u32 alignment, warp_u32 rank))       \
    X(void, warp_emulated_atomic_add,                                                              \
      (void *value, void *address, warp_u32 bytes, warp_number number))                            \
    X(warp_u32, warp_atomic_arrive, (warp_u32 * counter))                                          \
    X(warp_u32, warp_load_acquire, (const warp_u32 *flag))                                         \
    X(void, warp_store_release, (warp_u32 * flag, warp_u32 value))                                 \
    X(warp_f32, warp_f16_to_f32, (warp_f16 half))                                                  \
    X(warp_f16, warp_f32_to_f16, (warp_f32 value))                                                 \
    X(warp_f32, warp_fma_f32, (warp_f32 a, warp_f32 b, warp_f32 c))                                \
    X(warp_f64, warp_fma_f64, (warp_f64 a, warp_f64 b, warp_f64 c))                                \
    X(warp_f32, warp_sqrt_f32, (warp_f32 value))                                                   \
    X(warp_f64, warp_sqrt_f64, (warp_f64 value))                                                   \
    X(warp_f32, warp_exp2_f32, (warp_f32 exponent))

/* X(symbol, handler): the calls that the C compiler plants under -fsanitize and
 * -fsanitize-coverage, which show the emulator plain accesses through pointers, and loops. */
#define WARP_COMPILER_CALLS(X)                     \
    X(__sanitizer_cov_trace_pc, step)              \
    WARP_ACCESS_CALLS(X, read)                     \
    WARP_ACCESS_CALLS(X, write)                    \
    X(__ubsan_handle_type_mismatch_v1, misaligned) \
    X(memcpy, copy)                                \
    X(memmove, copy)                               \
    X(memset, fill)                                \
    X(__tsan_memcpy, copy)                         \
    X(__tsan_memmove, copy)                        \
    X(__tsan_memset, fill)
#define WARP_ACCESS_CALLS(X, verb)            \
    X(__tsan_##verb##1, verb##_1)             \
    X(__tsan_##verb##2, verb##_2)             \
    X(__tsan_##verb##4, verb##_4)             \
    X(__tsan_##verb##8, verb##_8)             \
    X(__tsan_##verb##16, verb##_16)           \
    X(__tsan_unaligned_##verb##2, verb##_2)   \
    X(__tsan_unaligned_##verb##4, verb##_4)   \
    X(__tsan_unaligned_##verb##8, verb##_8)   \
    X(__tsan_unaligned_##verb##16, verb##_16) \
    X(__tsan_##verb##_range, verb##_range)

#define WARP_DECLARE_CALL(result, name, parameters) result name parameters;
WARP_EMULATOR_CALLS(WARP_DECLARE_CALL)
#undef WARP_DECLARE_CALL

#endif
