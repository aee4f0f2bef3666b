/* What each primitive should give, worked out one thread and one element at a time. */
#ifndef PRIMITIVES_MODEL_H
#define PRIMITIVES_MODEL_H

#include "data/element.h"
#include "primitives/kernels/contract.h"

/* One block's call of a primitive. */
typedef struct scene {
    const element_format *format;
    int line;
    uint32_t lanes, threads, width;
    const thread_record *records;
} scene;

typedef enum model_claim {
    CLAIM_BITS,    /* the whole record, bit for bit */
    CLAIM_NUMBERS, /* the same, but any NaN will do for a NaN */
    CLAIM_NOTHING
} model_claim;

/* Turns `record`, a copy of this thread's, into its results. Not for a thread that leaves. */
typedef model_claim primitive_model(const scene *call, uint32_t thread, int detail,
                                    thread_record *record);

primitive_model model_shuffle, model_vote, model_ballot, model_elect, model_reduce, model_inclusive,
    model_exclusive, model_arg, model_segmented, model_block, model_block_all;

#endif
