/* A config, expanded: one bench_case for each point of each sweep. */
#ifndef HARNESS_CASE_H
#define HARNESS_CASE_H

#include <cjson/cJSON.h>
#include <reduce.h>

typedef struct data_spec data_spec;     /* where the input comes from */
typedef struct expectation expectation; /* the config's known answers */

/* Ragged rows: listed, or drawn from the case's seed. problem.segment_count gives their number. */
#define SEGMENT_LENGTHS(X) X(EQUAL, equal) X(UNIFORM, uniform) X(SKEWED, skewed)
typedef enum segment_lengths {
#define ENUMERATE(id, name) LENGTHS_##id,
    SEGMENT_LENGTHS(ENUMERATE)
#undef ENUMERATE
        LENGTHS_END
} segment_lengths;

typedef struct segments_spec {
    const int64_t *offsets; /* NULL if they are drawn; they then cover the whole input */
    segment_lengths lengths;
    double empty_share;      /* of the drawn rows, from 0 to below 1 */
    int64_t fewest_elements; /* that the ops need in every row: 0, 1 or k */
} segments_spec;

/* A user's own kernel, which a config defines under "kernels" and names as a strategy. */
typedef struct user_kernel {
    const char *name;
    const char *path;
    const char *source; /* the text of a file on warp.h; NULL if `path` is a shared library */
} user_kernel;

typedef struct bench_case {
    const char *name; /* "" if none */
    const char *key;  /* the problem, readably; the same on every backend and strategy */

    const char *primitive; /* one primitive's name, "*" being expanded; NULL for a reduction */
    int line;

    reduce_problem problem; /* a primitive uses dtype alone; strides are always filled in */
    reduce_problem_info info;
    int64_t offset; /* of the first element in storage */
    int64_t storage_count;
    const segments_spec *segments; /* NULL unless problem.segmented */
    const data_spec *data;
    const expectation *expect; /* NULL if none */
    uint64_t seed;
    bool cold_cache;

    const char *backend;       /* a backend's name or "auto" */
    const char *strategy;      /* ours, a peer, "auto" or "all" */
    const user_kernel *kernel; /* where `strategy` names one; its constants are its own */
    const reduce_constant *constants;
    size_t constant_count;
} bench_case;

typedef struct case_list {
    bench_case *cases;
    size_t count;
    const char *const *input_paths; /* the config and every file it names */
    size_t input_path_count;
} case_list;

/* NULL leaves the config's own. */
typedef struct case_overrides {
    const char *backend;
    const char *strategy;
    bool allow_code; /* without it, a config that defines an op or a kernel is refused */
} case_overrides;

enum {
    CONFIG_MAX_CASES = 100000,
    CONFIG_MAX_BYTES = 16 << 20,
    CONFIG_MAX_SOURCE_BYTES = 1 << 20,
    CONFIG_MAX_DEFINITIONS = 32,                     /* of ops, and of kernels */
    CONFIG_MAX_NAME_BYTES = REDUCE_MAX_OP_NAME_BYTES /* of an op, a kernel or a constant */
};

/* Touches no device and starts no thread. On failure warp_error_message() names the file, the
 * place and the cause. Cases that differ only in backend, strategy or constants are adjacent, with
 * the backend changing slowest, and share their `key`, `data` and `expect` pointers. */
warp_status config_load(const char *path, case_overrides overrides, case_list **list);
/* Its two halves. `*text` is to free. Parsing uses `path` only in messages and to find data. */
warp_status config_read(const char *path, char **text);
warp_status config_parse(const char *path, const char *text, case_overrides overrides,
                         case_list **list);
void case_list_free(case_list *list);

/* A config that runs this case alone, on the backend and strategy given. */
cJSON *case_to_config(const bench_case *bench, const char *backend, const char *strategy);
/* Bytes that must be read and written; an element that several indices share counts once. */
uint64_t case_traffic_bytes(const bench_case *bench);

/* A real one, or a compile target for one: not an emulator. */
static inline bool backend_is_gpu(warp_backend backend) {
    return backend == WARP_CUDA || backend == WARP_HIP;
}

#endif
