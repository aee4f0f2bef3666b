/* For each primitive, a kernel that calls it once and a kernel that calls it in a chain.
 * Needs: ELEMENT; LINE, where 1 is a plain scalar; and WANTED, some or all of PRIMITIVES. */
#include <warp.h>

#include "kernels/contract.h"

#if LINE == 1
typedef ELEMENT value_type;
typedef warp_u32 index_type;
#else
typedef WARP_LINE(ELEMENT, LINE) value_type;
typedef WARP_LINE(warp_u32, LINE) index_type;
#endif

typedef struct arguments {
    value_type value;
    index_type index;
    warp_mask mask;
    warp_u32 operand;
    warp_bool flag;
} arguments;

WARP_FUNCTION void load_arguments(arguments *a, const thread_record *record) {
    a->value = warp_load((const value_type *)record->value);
    a->index = warp_load((const index_type *)record->index);
    a->mask = record->mask;
    a->operand = record->operand;
    a->flag = record->flag;
}

WARP_FUNCTION void store_results(const arguments *a, thread_record *record) {
    warp_store((value_type *)record->value, a->value);
    warp_store((index_type *)record->index, a->index);
    record->mask = a->mask;
}

WARP_FUNCTION warp_group group_of(const primitive_params *params, bool leaves) {
    const warp_group present = warp_present();
    const warp_mask survivors = warp_ballot_in(present, !leaves);
    return warp_split(params->group == GROUP_SURVIVORS ? warp_masked(survivors) : present,
                      params->width);
}

/* Makes the next call depend on the last and differ between lanes, as far as the compiler knows.
 * It costs one xor for each word that a primitive reads. */
WARP_FUNCTION void disguise(arguments *a, warp_u32 zero) {
    warp_u32 words[WARP_WORDS_OF(a->value)] = {0};
    WARP_COPY(words, &a->value, sizeof a->value);
    WARP_UNROLL
    for (warp_u32 i = 0; i < WARP_WORDS_OF(a->value); i++)
        words[i] ^= zero;
    WARP_COPY(&a->value, words, sizeof a->value);
    a->flag ^= ((warp_u32)a->mask & zero) != 0;
}

/* A call on `a`, spelled by `with`: ON_WHOLE or ON_GROUP. */
#define CALL_VALUE(with, name) a->value = with(name, a->value)
#define CALL_OPERAND(with, name) a->value = with(name, a->value, a->operand)
#define CALL_UNIFORM CALL_OPERAND
#define CALL_FLAG(with, name) a->value = with(name, a->value, a->flag)
#define CALL_INDEX(with, name) a->value = with(name, a->value, &a->index)
#define CALL_BALLOT(with, name) a->mask = with(name, a->flag)
#define CALL_ELECT(with, name) a->mask = with##_ALONE(name)
#define CALL_BLOCK(with, name) a->value = with##_BLOCK(name, a->value)

#define ON_WHOLE(name, ...) warp_##name(__VA_ARGS__)
#define ON_WHOLE_ALONE(name) warp_##name()
#define ON_WHOLE_BLOCK ON_WHOLE
#define ON_GROUP(name, ...) warp_##name##_in(group, __VA_ARGS__)
#define ON_GROUP_ALONE(name) warp_##name##_in(group)
#define ON_GROUP_BLOCK(name, value) ((void)group, value) /* a block has no groups */

#define DEFINE_KERNELS(name, signature, model, detail)                            \
    WARP_FUNCTION void name##_on_whole(arguments *a) {                            \
        CALL_##signature(ON_WHOLE, name);                                         \
    }                                                                             \
    WARP_FUNCTION void name##_on_group(arguments *a, warp_group group) {          \
        CALL_##signature(ON_GROUP, name);                                         \
    }                                                                             \
    WARP_KERNEL(check_##name, WARP_MAX_BLOCK_THREADS, primitive_params, params) { \
        thread_record *record = &params.records[warp_thread_index()];             \
        arguments a;                                                              \
        load_arguments(&a, record);                                               \
        if (params.group == GROUP_WHOLE) {                                        \
            name##_on_whole(&a);                                                  \
        } else if (params.group == GROUP_PARTS) {                                 \
            name##_on_group(&a, warp_parts(params.width));                        \
        } else {                                                                  \
            const warp_group group = group_of(&params, record->leaves);           \
            if (record->leaves)                                                   \
                WARP_TERMINATE();                                                 \
            name##_on_group(&a, group);                                           \
        }                                                                         \
        store_results(&a, record);                                                \
    }                                                                             \
    WARP_KERNEL(time_##name, TIMED_BLOCK_THREADS, primitive_params, params) {     \
        thread_record *record = &params.records[warp_thread_index()];             \
        arguments a;                                                              \
        load_arguments(&a, record);                                               \
        for (warp_u32 i = 0; i < params.repeats; i++) {                           \
            name##_on_whole(&a);                                                  \
            disguise(&a, warp_thread_index() & params.zero);                      \
        }                                                                         \
        if (params.zero)                                                          \
            store_results(&a, record);                                            \
    }
WANTED(DEFINE_KERNELS)
