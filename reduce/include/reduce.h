/* libreduce: plan a reduction once, then execute it on your own buffers and stream.
 *
 * Every call that can fail returns a status, with the detail in warp_error_message().
 *
 * Concurrency: plans may be created, executed and destroyed from any threads at once, on one device
 * too. A plan owns its scratch, so executions of the same plan must not overlap: keep them on one
 * stream (one thread, on cpu), order them with events, or make a plan for each stream. */
#ifndef REDUCE_H
#define REDUCE_H

#include <warp_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

enum {
    REDUCE_MAX_RANK = 16,
    REDUCE_MAX_OPS = 24,
    REDUCE_MAX_K = 64,
    REDUCE_MAX_OP_NAME_BYTES = 32,
    REDUCE_MAX_LAUNCHES = 3,
    REDUCE_MAX_CONSTANTS = 16
};

const char *reduce_version(void); /* "0.1.0" */

/* X(ID, name) */
#define REDUCE_OPS(X)               \
    X(SUM, sum)                     \
    X(SUMSQ, sumsq)                 \
    X(L1, l1)                       \
    X(PROD, prod)                   \
    X(MEAN, mean)                   \
    X(VAR, var)                     \
    X(STD, std)                     \
    X(L2, l2)                       \
    X(LOGSUMEXP, logsumexp)         \
    X(MIN, min)                     \
    X(MAX, max)                     \
    X(ABSMAX, absmax)               \
    X(ARGMIN, argmin)               \
    X(ARGMAX, argmax)               \
    X(ANY, any)                     \
    X(ALL, all)                     \
    X(COUNT_NONZERO, count_nonzero) \
    X(TOPK, topk)                   \
    X(ARGTOPK, argtopk)

typedef enum reduce_op {
#define REDUCE_ENUMERATE(id, name) REDUCE_##id,
    REDUCE_OPS(REDUCE_ENUMERATE)
#undef REDUCE_ENUMERATE
        REDUCE_OP_END,
    REDUCE_CUSTOM = 64 /* see reduce_problem.custom_ops */
} reduce_op;

const char *reduce_op_name(reduce_op op); /* NULL unless it is one of the list */

/* An op of your own. Planning does not keep it or its strings. */
typedef struct reduce_custom_op {
    const char *name;   /* a C identifier in lower case: the NAME of the op contract */
    const char *source; /* the text of its file */
    reduce_op like;     /* it has this op's accumulator and result types; not topk or argtopk */
    const char *path;   /* what compile errors call the file; may be NULL. It is never opened */
} reduce_custom_op;

/* ---- Problems ---- */

#define REDUCE_AXIS(axis) (UINT32_C(1) << (axis))
#define REDUCE_ALL_AXES UINT32_MAX

/* What to compute. Fields left zero take their defaults. Each op writes one dense, row-major array
 * over the axes that are kept. */
typedef struct reduce_problem {
    reduce_op ops[REDUCE_MAX_OPS]; /* distinct; all are computed in one pass */
    int op_count;
    warp_dtype dtype;
    /* Elements are converted to this first. Extrema, indices, counts and truth values ignore it. */
    warp_dtype acc_dtype;
    /* The finished value is converted to this once. Indices, counts and truth values ignore it. */
    warp_dtype out_dtype;
    int rank;
    int64_t shape[REDUCE_MAX_RANK];
    bool strided;                     /* false: dense and row-major */
    int64_t strides[REDUCE_MAX_RANK]; /* in elements; may be negative or zero */
    uint32_t axes;                    /* REDUCE_AXIS bits, or REDUCE_ALL_AXES */
    int64_t ddof;                     /* for var and std */
    int64_t k; /* for topk and argtopk, which write a last axis of so many: 1 to REDUCE_MAX_K */
    /* Ragged rows: the input has one axis, which reduce_execute_segments cuts into so many rows. */
    bool segmented;
    int64_t segment_count; /* up to 2^40 */
    /* The same bits on every backend, whatever the strides, the threads and the other rows. */
    bool reproducible;
    const reduce_custom_op *custom_ops[REDUCE_MAX_OPS]; /* where ops[i] is REDUCE_CUSTOM */
} reduce_problem;

typedef struct reduce_problem_info {
    int64_t output_count;  /* rows: sets of elements that are reduced together */
    int64_t reduced_count; /* elements in each; with segments, in all of them together */
    int64_t result_counts[REDUCE_MAX_OPS]; /* elements in each op's output */
    /* The lowest and highest element that is read, counted from the first one; 0 and -1 if none. */
    int64_t lowest_offset, highest_offset;
    warp_dtype result_dtypes[REDUCE_MAX_OPS];
    warp_dtype acc_dtypes[REDUCE_MAX_OPS]; /* nominal; `dtype` for ops without arithmetic */
} reduce_problem_info;

/* Needs no device. Gives INVALID_ARGUMENT for a problem with no answer, such as the maximum of no
 * elements. */
warp_status reduce_problem_describe(const reduce_problem *problem, reduce_problem_info *info);
/* The name of op `index`, ours or your own. NULL if the problem has no such op. */
const char *reduce_problem_op_name(const reduce_problem *problem, int index);
/* Op `index` if it is ours, and else the one that it is like. REDUCE_OP_END if there is none. */
reduce_op reduce_problem_op_like(const reduce_problem *problem, int index);

/* ---- Strategies and their constants ---- */

typedef struct reduce_strategy_info {
    const char *name;
    const char *summary;
    bool needs_warps; /* for GPUs and the emulators; otherwise for cpu */
} reduce_strategy_info;

typedef struct reduce_constant_info {
    const char *name;
    const char *summary;
    int64_t lowest, highest;
    bool power_of_two;
} reduce_constant_info;

/* Both give NULL past the last. */
const reduce_strategy_info *reduce_strategy_at(size_t index);
const reduce_constant_info *reduce_constant_at(size_t index);

typedef struct reduce_constant {
    const char *name;
    int64_t value;
} reduce_constant;

typedef struct reduce_tuning reduce_tuning;

typedef struct reduce_options {
    const char *strategy;             /* NULL or "auto": the planner chooses */
    const reduce_constant *constants; /* the planner chooses the others */
    size_t constant_count;
    bool variable_leading; /* allows reduce_execute_leading */
    /* Optional; consulted only for "auto" with no constants. The plan does not keep it. */
    const reduce_tuning *tuning;
} reduce_options;

/* Needs no device. Gives INVALID_ARGUMENT for an unknown strategy, INVALID_SPEC_ID for an unknown
 * constant and INVALID_VALUE for a bad value. */
warp_status reduce_options_check(const reduce_options *options);

/* ---- Plans ---- */

typedef struct reduce_plan reduce_plan;

typedef struct reduce_launch_info {
    const char *kernel_name;
    const warp_kernel *kernel;
    const warp_module *module;
    warp_launch_shape shape;
} reduce_launch_info;

typedef struct reduce_plan_info {
    const char *strategy;    /* the one chosen, never "auto" */
    const char *description; /* one line: strategy, layout, constants and launches */
    size_t scratch_bytes;
    bool repeatable; /* the same input at the same alignment always gives the same bits */
    /* Additions in a row beyond those that the documented bound allows; 0 except under atomic. */
    int64_t extra_chain;
    int launch_count;
    reduce_launch_info launches[REDUCE_MAX_LAUNCHES];
    /* The values in use, in the order of reduce_constant_at; 0 for those the strategy lacks. */
    int64_t constants[REDUCE_MAX_CONSTANTS];
    bool tuned; /* an entry of the tuning replaced the planner's choice */
} reduce_plan_info;

/* Compiles the kernels, or takes them from the cache, and allocates scratch. `options` may be NULL.
 * Gives UNSUPPORTED_FEATURE, with the reason, for a valid strategy, constant or accumulator that
 * does not apply to this device or problem. The device must outlive the plan. */
warp_status reduce_plan_create(warp_device *device, const reduce_problem *problem,
                               const reduce_options *options, reduce_plan **plan);
/* Its executions must have finished. Accepts NULL. */
void reduce_plan_destroy(reduce_plan *plan);
const reduce_plan_info *reduce_plan_describe(const reduce_plan *plan);

/* `input` points to the element whose indices are all zero, and `outputs` (a host array) to one
 * buffer for each op. Buffers are the device's, need only their element's alignment, and must not
 * overlap. Allocates nothing, never waits for a GPU, and can be captured in a graph. */
warp_status reduce_execute(reduce_plan *plan, const void *input, void *const *outputs,
                           warp_stream stream);
/* The same with shape[0] replaced by `leading_length`, from 1 up to the planned one. */
warp_status reduce_execute_leading(reduce_plan *plan, int64_t leading_length, const void *input,
                                   void *const *outputs, warp_stream stream);
/* The same for a segmented problem. `offsets` is the device's too: segment_count + 1 positions that
 * never decrease, from 0 up to at most shape[0]. Row i is [offsets[i], offsets[i + 1]). They may
 * change from call to call. A row shorter than k is padded with the lowest value and index -1. */
warp_status reduce_execute_segments(reduce_plan *plan, const void *input, const int64_t *offsets,
                                    void *const *outputs, warp_stream stream);

/* ---- Tuning: measured choices for "auto", by library version, device and problem ----
 *
 * Any threads may plan with one tuning at once, while none adds to it. */

/* With no entries. */
warp_status reduce_tuning_create(reduce_tuning **tuning);
/* Reads a file from `reduce-bench tune`. A failure names the file and line, and gives NULL. */
warp_status reduce_tuning_load(const char *path, reduce_tuning **tuning);
/* Accepts NULL. */
void reduce_tuning_destroy(reduce_tuning *tuning);

/* Both replace any entry for the same version, device and problem, and add nothing if they fail.
 * The first takes a whole file's text, which `source` names in messages. The second takes the
 * strategy and constants that a plan was asked for; it must be repeatable, and launch something. */
warp_status reduce_tuning_add_text(reduce_tuning *tuning, const char *text, const char *source);
warp_status reduce_tuning_record(reduce_tuning *tuning, const reduce_plan *plan);

/* The text of its file, to free(). */
warp_status reduce_tuning_text(const reduce_tuning *tuning, char **text);
/* Whether any entry is for this device and this version of the library. */
bool reduce_tuning_covers(const reduce_tuning *tuning, const warp_device *device);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
