/* What the harness hands to each launch of a user's kernel. */
#ifndef KERNEL_CONTRACT_H
#define KERNEL_CONTRACT_H

#include <warp/types.h>

/* The vendors' compilers have C's mathematics and printf built in, but not these two constants. */
#if !defined(__CUDACC_RTC__) && !defined(__HIPCC_RTC__)
#include <math.h>
#include <stdio.h>
#elif !defined(INFINITY)
#define INFINITY warp_f32_from_bits(0x7f800000)
#define NAN warp_f32_from_bits(0x7fc00000)
#endif

enum { KERNEL_MAX_OUTPUTS = 24 };

/* Output o * inner + i reduces input[o * outer_stride + r * reduced_stride + i * inner_stride] over
 * r. With segments, `outer` counts the rows and `reduced` all the elements, and r runs from
 * offsets[o] up to offsets[o + 1]. */
#define KERNEL_VIEW_FIELDS                               \
    warp_i64 outer, reduced, inner;                      \
    warp_i64 outer_stride, reduced_stride, inner_stride; \
    warp_i64 k, ddof

/* The prelude has defined `element` and `result`. */
typedef struct kernel_params {
    const element *input;
    union {
        result *output; /* the first op's */
        void *outputs[KERNEL_MAX_OUTPUTS];
    };
    const warp_i64 *offsets; /* NULL without segments */
    void *scratch;           /* zero before the first call; after it, as the last call left it */
    KERNEL_VIEW_FIELDS;
} kernel_params;

#endif
