/* An entry is one object of a config, read into a sweep for each key. A choice is one point of
 * those sweeps, which becomes a case. */
#ifndef HARNESS_CONFIG_ENTRY_H
#define HARNESS_CONFIG_ENTRY_H

#include "config/setting.h"

/* X(ID, name, reader, how it sweeps, what it applies to), from the slowest-changing sweep to the
 * fastest. The keys from `backend` on leave the problem as it is. */
#define CONFIG_KEYS(X)                                              \
    X(NAME, name, read_label, BY_LIST, BOTH)                        \
    X(OP, op, read_ops, BY_LIST, REDUCTIONS)                        \
    X(PRIMITIVE, primitive, read_primitive, BY_LIST, PRIMITIVES)    \
    X(DTYPE, dtype, read_dtype, BY_LIST, BOTH)                      \
    X(LINE, line, read_line, BY_LIST, PRIMITIVES)                   \
    X(ACC_DTYPE, acc_dtype, read_dtype, BY_LIST, REDUCTIONS)        \
    X(OUT_DTYPE, out_dtype, read_dtype, BY_LIST, REDUCTIONS)        \
    X(AXES, axes, read_integers, BY_LIST_OF_LISTS, REDUCTIONS)      \
    X(SHAPE, shape, read_lengths, BY_LIST_OF_LISTS, REDUCTIONS)     \
    X(STRIDES, strides, read_integers, NEVER, REDUCTIONS)           \
    X(OFFSET, offset, read_count, BY_LIST, REDUCTIONS)              \
    X(SEGMENTS, segments, read_segments, NEVER, REDUCTIONS)         \
    X(DDOF, ddof, read_count, BY_LIST, REDUCTIONS)                  \
    X(K, k, read_count, BY_LIST, REDUCTIONS)                        \
    X(REPRODUCIBLE, reproducible, read_reproducible, BY_LIST, BOTH) \
    X(DATA, data, read_data, BY_LIST, REDUCTIONS)                   \
    X(SEED, seed, read_seed, BY_LIST, BOTH)                         \
    X(EXPECT, expect, read_expect, NEVER, REDUCTIONS)               \
    X(CACHE, cache, read_cache, BY_LIST, REDUCTIONS)                \
    X(BACKEND, backend, read_backend, BY_LIST, BOTH)                \
    X(STRATEGY, strategy, read_strategy, BY_LIST, REDUCTIONS)       \
    X(CONSTANTS, constants, read_constants, BY_LIST, REDUCTIONS)

typedef enum config_key {
#define KEY_ENUMERATE(id, name, read, sweeps, scope) KEY_##id,
    CONFIG_KEYS(KEY_ENUMERATE)
#undef KEY_ENUMERATE
        KEY_END
} config_key;

typedef struct entry {
    const cJSON *object;
    sweep sweeps[KEY_END];
} entry;

typedef struct choice {
    const cJSON *object;
    const setting *of[KEY_END]; /* NULL for a key that is not given */
} choice;

/* entry.c */
warp_status entry_read(reader *config, const cJSON *object, entry *result);
/* Replaces one key's sweep by what `item` says. */
warp_status entry_read_key(reader *config, config_key key, const cJSON *item, entry *result);
/* Takes the overrides, and the defaults that it lacks, leaving out those that do not apply. */
warp_status entry_complete(const reader *config, const entry *defaults, const entry *overrides,
                           entry *result);

/* problem.c: fills in all but the backend, strategy and constants. */
warp_status case_build(reader *config, const choice *chosen, bench_case *bench);
/* Whether the key makes no difference to these ops, or to this primitive. */
bool is_ignored(const choice *chosen, config_key key);

#endif
