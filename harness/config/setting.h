/* The values that a config's keys take, and a reader for each kind. */
#ifndef HARNESS_CONFIG_SETTING_H
#define HARNESS_CONFIG_SETTING_H

#include "config/reader.h"
#include "data/data_spec.h"

typedef struct op_list {
    reduce_op items[REDUCE_MAX_OPS];
    int count;
} op_list;

typedef struct integer_list {
    int64_t items[REDUCE_MAX_RANK];
    int count;
} integer_list;

typedef struct data_source {
    data_spec spec;    /* without a file's header, whose reading depends on the case's dtype */
    const char *label; /* stands for the data in a case's key */
} data_source;

typedef struct answer_set {
    const cJSON *source; /* NULL where the config gives none */
    number_list answers;
} answer_set;

/* `expect` as written: one list, or one for each op that it names. */
typedef struct known_answers {
    answer_set plain, of_op[REDUCE_OP_END];
} known_answers;

/* One value of one key. */
typedef struct setting {
    const cJSON *source;
    union {
        const char *text;
        int64_t integer;
        uint64_t seed;
        bool cold_cache;
        warp_dtype dtype;
        const op_list *ops;
        const integer_list *integers;
        const data_source *data;
        const known_answers *expect;
        struct {
            const reduce_constant *constants;
            size_t constant_count;
        };
    };
} setting;

/* All the values of one key; empty if it is not given. */
typedef struct sweep {
    setting *values;
    size_t count;
} sweep;

setting *sweep_add(sweep *values, const cJSON *source);

/* Adds to `values` the settings that `item` stands for: one, but for "*" and swept constants. */
typedef warp_status setting_reader(reader *config, const cJSON *item, sweep *values);

/* names.c */
setting_reader read_ops, read_dtype, read_backend, read_strategy, read_primitive, read_cache;
/* The index of `word` in `names`, whatever its case and the blanks around it. */
warp_status match_name(const reader *config, const cJSON *place, const char *kind, const char *word,
                       const char *const *names, size_t count, size_t *index);
warp_status match_op(const reader *config, const cJSON *place, const char *word, reduce_op *op);

/* setting.c */
setting_reader read_label, read_count, read_seed, read_line, read_lengths, read_integers,
    read_reproducible, read_segments;
warp_status refuse_too_many_cases(const reader *config, const cJSON *place);
/* The first value of a sweep, which is `item` itself unless that is a list. */
warp_status first_of_sweep(const reader *config, const cJSON *item, const cJSON **first);

/* constants.c */
setting_reader read_constants;

/* data.c */
setting_reader read_data, read_expect;

#endif
