/* The values that a config's keys take, and a reader for each kind. */
#ifndef HARNESS_CONFIG_SETTING_H
#define HARNESS_CONFIG_SETTING_H

#include "config/reader.h"
#include "data/data_spec.h"

/* A reduce_op, or REDUCE_OP_END plus the index of an op that the config defines. */
typedef size_t op_id;

typedef struct op_list {
    op_id items[REDUCE_MAX_OPS];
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

typedef struct row_source {
    segments_spec spec; /* without fewest_elements, which depends on the case's ops */
    int64_t count;
    int64_t shortest_row; /* of listed ones, the first */
    const char *label;    /* stands for the rows in a case's key */
} row_source;

typedef struct answer_set {
    const cJSON *source;
    op_id op;
    number_list answers;
} answer_set;

/* `expect` as written: one set, or if `keyed` one for each op that it names. */
typedef struct known_answers {
    bool keyed;
    answer_set *sets;
    size_t count;
} known_answers;

/* One point of a sweep over constants. Those that the library knows come first; the others are for
 * users' kernels alone. */
typedef struct constant_list {
    size_t count, known_count;
    bool repeats_known; /* an earlier point differs only in the others */
    reduce_constant items[];
} constant_list;

/* One value of one key. */
typedef struct setting {
    const cJSON *source;
    union {
        const char *text;
        int64_t integer;
        uint64_t seed;
        bool cold_cache, reproducible;
        warp_dtype dtype;
        const op_list *ops;
        const integer_list *integers;
        const data_source *data;
        const known_answers *expect;
        const row_source *rows;
        const constant_list *constants;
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
typedef struct name_list {
    const char *items[64 + CONFIG_MAX_DEFINITIONS];
    size_t count;
} name_list;
/* Ours, then those that the config has defined so far. An op's index is its op_id. */
name_list op_names(const reader *config);
name_list strategy_names(const reader *config);
const user_kernel *kernel_named(const reader *config, const char *strategy); /* or NULL */
/* The index of `word` in `names`, whatever its case and the blanks around it. */
warp_status match_name(const reader *config, const cJSON *place, const char *kind, const char *word,
                       const char *const *names, size_t count, size_t *index);
warp_status read_name(const reader *config, const cJSON *item, const char *kind,
                      const char *const *names, size_t count, size_t *index);
warp_status match_op(const reader *config, const cJSON *place, const char *word, op_id *op);
bool ops_include(const op_list *ops, op_id op);

/* setting.c */
setting_reader read_label, read_count, read_seed, read_line, read_lengths, read_integers,
    read_reproducible;
warp_status refuse_too_many_cases(const reader *config, const cJSON *place);
/* The first value of a sweep, which is `item` itself unless that is a list. */
warp_status first_of_sweep(const reader *config, const cJSON *item, const cJSON **first);
const cJSON *next_of_sweep(const cJSON *item, const cJSON *value); /* NULL after the last */

/* constants.c */
setting_reader read_constants;
/* Has the library judge an object of constants; with `known_only`, just the names that it knows. */
warp_status check_constants(const reader *config, const cJSON *object, bool known_only);

/* data.c */
setting_reader read_data, read_expect;
const answer_set *answers_of(const known_answers *expect, op_id op); /* NULL if it has none */

/* segments.c */
extern const char *const SEGMENT_LENGTH_NAMES[LENGTHS_END];
setting_reader read_segments;
/* For a case that has its ops, shape and axes. */
warp_status set_segments(reader *config, const setting *given, bench_case *bench);

#endif
