/* What cpu and the emulators must know of each instruction set. A float mode is the rounding,
 * flushing and trapping that a thread has chosen. */
#ifndef WARP_CPU_ISA_H
#define WARP_CPU_ISA_H

#include <stdint.h>

#if defined(__x86_64__)
#include <xmmintrin.h>

#define ISA_NAME "x86_64"
#define ISA_OPTIONS "-march=native", "-mprefer-vector-width=512"
enum { STANDARD_FLOAT_MODE = _MM_MASK_MASK };

static inline uint32_t isa_vector_bytes(void) {
    if (__builtin_cpu_supports("avx512bw"))
        return 64;
    return __builtin_cpu_supports("avx2") ? 32 : 16;
}

static inline uint64_t float_mode(void) {
    return _mm_getcsr() & ~_MM_EXCEPT_MASK;
}

static inline void set_float_mode(uint64_t mode) {
    _mm_setcsr((unsigned)mode | (_mm_getcsr() & _MM_EXCEPT_MASK));
}

#elif defined(__aarch64__)

#define ISA_NAME "aarch64"
#define ISA_OPTIONS "-mcpu=native"
enum { STANDARD_FLOAT_MODE = 0 };

static inline uint32_t isa_vector_bytes(void) {
    return 16;
}

static inline uint64_t float_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static inline void set_float_mode(uint64_t mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#else
#error "the cpu backend needs x86-64 or aarch64"
#endif

/* Results must not depend on the rounding or flushing that the thread had chosen. */
static inline uint64_t enter_standard_float_mode(void) {
    uint64_t previous = float_mode();
    if (previous != STANDARD_FLOAT_MODE)
        set_float_mode(STANDARD_FLOAT_MODE);
    return previous;
}

static inline void leave_standard_float_mode(uint64_t previous) {
    if (previous != STANDARD_FLOAT_MODE)
        set_float_mode(previous);
}

#endif
