/* The calls that a primitive is checked on. Their inputs are the same at 32 and 64 lanes. */
#ifndef PRIMITIVES_TRIALS_H
#define PRIMITIVES_TRIALS_H

#include "primitives/model.h"

typedef enum value_style {
    VALUES_ANY_BITS,    /* every NaN and subnormal too */
    VALUES_NEAR_ONE,    /* of either sign, or odd: every lane shows in a sum or a product */
    VALUES_TIED,        /* zeros of both signs, the least step above them, and the extremes */
    VALUES_MOSTLY_ZERO, /* these two make votes go both ways */
    VALUES_MOSTLY_ONE
} value_style;

typedef struct primitive_trial {
    group_kind group;
    uint32_t threads;
    uint32_t width; /* cut to the device's lanes */
    value_style values;
} primitive_trial;

/* NULL past the end. */
const primitive_trial *trial_at(size_t index, bool for_block);
/* Fills one record for each thread. With `uniform_operand` they all get the same operand. */
void trial_make_records(const primitive_trial *trial, const element_format *format, int line,
                        uint64_t key, bool uniform_operand, thread_record *records);

#endif
