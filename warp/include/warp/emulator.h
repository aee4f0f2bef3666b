/* The emulators' dialect, in GNU C. Whatever a GPU would do with an instruction is a call into the
 * emulator; emu32 takes NVIDIA's sequences and emu64 takes AMD's. */
#ifndef WARP_EMULATOR_DIALECT_H
#define WARP_EMULATOR_DIALECT_H

#include <warp/emulator_calls.h>

#define WARP_LANES WARP_EMULATED_LANES
#if WARP_LANES == 32
#define WARP_VENDOR_NVIDIA
#define WARP_HAS_REDUX
#define WARP_HAS_CLUSTERS
#endif

#define WARP_FUNCTION static inline __attribute__((unused))
#define WARP_INLINE WARP_FUNCTION __attribute__((always_inline))
#define WARP_UNROLL
#define WARP_NO_UNROLL
#define WARP_COPY __builtin_memcpy
#define WARP_REFUSE_IN_LAMBDA
#define WARP_EMULATOR_ONLY(call) call

/* The primitives' own code needs no watching, and compiles and runs faster without. It cannot then
 * be inlined into code that is watched, so the smallest functions are WARP_INLINE instead. */
#if defined(__clang__)
#define WARP_INTERNAL WARP_FUNCTION __attribute__((no_sanitize("thread", "alignment", "coverage")))
#elif __has_attribute(no_sanitize_coverage)
#define WARP_INTERNAL \
    WARP_FUNCTION __attribute__((no_sanitize("thread", "alignment"), no_sanitize_coverage))
#else
#define WARP_INTERNAL WARP_FUNCTION __attribute__((no_sanitize("thread", "alignment")))
#endif

/* ---- The way into the emulator ----
 * Each call is a bare jump through a table, so a module needs no symbol from the process, and the
 * emulator sees the kernel's own frames. Until the table is filled in, a call does nothing. */

#if defined(__x86_64__)
#define WARP_JUMP_THROUGH_SLOT "jmp *1f(%rip)\n"
#elif defined(__aarch64__)
#define WARP_JUMP_THROUGH_SLOT "adrp x16, 1f\nldr x16, [x16, :lo12:1f]\nbr x16\n"
#else
#error "the emulators run on x86-64 and AArch64"
#endif
#define WARP_JUMP(name) ".text\n" name ":\n" WARP_JUMP_THROUGH_SLOT ".data\n1: .quad __tsan_init\n"
#define WARP_EMULATOR_JUMP(result, name, parameters) WARP_JUMP(#name)
#define WARP_COMPILER_JUMP(symbol, handler) WARP_JUMP(#symbol)
// clang-format off
__asm__(".pushsection .data\n.balign 8\n.globl warp_emulator_calls\nwarp_emulator_calls:\n"
        WARP_EMULATOR_CALLS(WARP_EMULATOR_JUMP)
        WARP_COMPILER_CALLS(WARP_COMPILER_JUMP)
        ".text\n__tsan_init:\n__tsan_func_entry:\n__tsan_func_exit:\nret\n.popsection\n");
// clang-format on

/* ---- Kernels ---- */

/* The linker defines these. */
#define WARP_LINKER_SYMBOL(name) __asm__(name) __attribute__((visibility("hidden")))
extern const warp_emulated_array *const warp_arrays[] WARP_LINKER_SYMBOL("__start_warp_shared");
extern const warp_emulated_array *const warp_arrays_end[] WARP_LINKER_SYMBOL("__stop_warp_shared");
extern const char warp_image[] WARP_LINKER_SYMBOL("__ehdr_start");
extern const char warp_image_end[] WARP_LINKER_SYMBOL("_end");

#define WARP_ARRAY_ENTRY \
    static const warp_emulated_array *const __attribute__((section("warp_shared"), used))
WARP_ARRAY_ENTRY warp_no_array = 0; /* so that the section exists */

#define WARP_KERNEL_WITH(cluster_blocks, name, max_threads, params_type, params)               \
    static void WARP_PASTE(warp_body_, name)(params_type, int);                                \
    WARP_INTERNAL void WARP_PASTE(warp_run_, name)(const void *copy) {                         \
        WARP_PASTE(warp_body_, name)(*(const params_type *)copy, 0);                           \
    }                                                                                          \
    __attribute__((visibility("default")))                                                     \
    const warp_emulated_kernel WARP_PASTE(warp_kernel_, name) = {WARP_PASTE(warp_run_, name),  \
                                                                 max_threads,                  \
                                                                 cluster_blocks,               \
                                                                 sizeof(params_type),          \
                                                                 warp_arrays,                  \
                                                                 warp_arrays_end,              \
                                                                 warp_image,                   \
                                                                 warp_image_end};              \
    static void WARP_PASTE(warp_body_, name)(const params_type params __attribute__((unused)), \
                                             int warp_terminate_is_only_legal_in_kernel_body   \
                                             __attribute__((unused)))
#define WARP_KERNEL(name, max_threads, params_type, params) \
    WARP_KERNEL_WITH(1, name, max_threads, params_type, params)

/* ---- Memory ---- */

#define WARP_SHARED(type, name, count)                                                         \
    type *const name = ({                                                                      \
        static const warp_emulated_array warp_array_ = {#name, __func__, sizeof(type[count])}; \
        WARP_ARRAY_ENTRY warp_entry_ = &warp_array_;                                           \
        warp_emulated_shared(&warp_array_);                                                    \
    })
#define WARP_SHARED_WORDS(words)                          \
    ({                                                    \
        WARP_SHARED(warp_u32, warp_block_scratch, words); \
        warp_block_scratch;                               \
    })

/* The comma drops qualifiers. */
#define WARP_TYPE_OF(value) __typeof__((void)0, (value))

#define WARP_LOAD_WITH(call, address, last)                                                      \
    ({                                                                                           \
        __auto_type warp_from_ = (address);                                                      \
        WARP_TYPE_OF(*warp_from_) warp_loaded_;                                                  \
        call(&warp_loaded_, warp_from_, sizeof warp_loaded_, _Alignof(__typeof__(warp_loaded_)), \
             last);                                                                              \
        warp_loaded_;                                                                            \
    })
#define WARP_STORE_TO(space, address, value)                              \
    ({                                                                    \
        __auto_type warp_to_ = (address);                                 \
        WARP_TYPE_OF(*warp_to_) warp_stored_ = (value);                   \
        warp_emulated_store(&warp_stored_, warp_to_, sizeof warp_stored_, \
                            _Alignof(__typeof__(warp_stored_)), space);   \
    })

#define warp_load(address) WARP_LOAD_WITH(warp_emulated_load, address, WARP_SPACE_GLOBAL)
#define warp_load_readonly(address) WARP_LOAD_WITH(warp_emulated_load, address, WARP_SPACE_READONLY)
#define warp_load_shared(address) WARP_LOAD_WITH(warp_emulated_load, address, WARP_SPACE_SHARED)
#define warp_store(address, value) WARP_STORE_TO(WARP_SPACE_GLOBAL, address, value)
#define warp_store_shared(address, value) WARP_STORE_TO(WARP_SPACE_SHARED, address, value)

#define warp_atomic_add(address, value)                                                  \
    ({                                                                                   \
        __auto_type warp_total_ = (address);                                             \
        WARP_TYPE_OF(*warp_total_) warp_addend_ = (value);                               \
        _Static_assert(sizeof warp_addend_ >= 4, "atomics take 32- and 64-bit numbers"); \
        warp_emulated_atomic_add(&warp_addend_, warp_total_, sizeof warp_addend_,        \
                                 WARP_NUMBER_OF(warp_addend_));                          \
        warp_addend_;                                                                    \
    })

#ifdef WARP_HAS_CLUSTERS
#define WARP_CLUSTER_KERNEL(name, max_threads, cluster_blocks, params_type, params) \
    WARP_KERNEL_WITH(cluster_blocks, name, max_threads, params_type, params)
#define warp_load_cluster(shared, rank) WARP_LOAD_WITH(warp_emulated_load_cluster, shared, rank)
#endif

/* ---- Values as words ---- */

#define WARP_NUMBER_CASE(type, number, extra) , type : number
#define WARP_NUMBER_OF(scalar) _Generic((scalar)WARP_SCALARS(WARP_NUMBER_CASE, ))

/* Every branch of a _Generic must compile, so a scalar is first swapped for a line of its type. */
#define WARP_LINE_CASE(type, number, extra) \
    type:                                   \
    *(WARP_LINE(type, 1) *)0,
#define WARP_FIRST_ELEMENT(value) \
    _Generic((value), WARP_SCALARS(WARP_LINE_CASE, ) default : (value)).at[0]
#define WARP_FORM_OF(value) ((warp_form){WARP_FORM_FIELDS(value)})

#define WARP_ON(describe, function, value, ...)                           \
    ({                                                                    \
        __auto_type warp_value_ = (value);                                \
        union {                                                           \
            warp_u32 words[WARP_WORDS_OF(warp_value_)];                   \
            WARP_TYPE_OF(warp_value_) whole;                              \
        } warp_packed_ = {{0}};                                           \
        warp_packed_.whole = warp_value_;                                 \
        function(warp_packed_.words, describe(warp_value_), __VA_ARGS__); \
        warp_packed_.whole;                                               \
    })
/* Each gives `value` as changed by function(words, word count or form, ...). */
#define WARP_ON_WORDS(function, value, ...) WARP_ON(WARP_WORDS_OF, function, value, __VA_ARGS__)
#define WARP_ON_ELEMENTS(function, value, ...) WARP_ON(WARP_FORM_OF, function, value, __VA_ARGS__)

#endif
