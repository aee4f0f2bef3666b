#include "ops.h"

static const op_traits traits[REDUCE_OP_END] = {
    [REDUCE_SUM] = {FAMILY_TOTAL, .state_words = 1, .additive = true},
    [REDUCE_SUMSQ] = {FAMILY_TOTAL, .state_words = 1, .additive = true},
    [REDUCE_L1] = {FAMILY_TOTAL, .state_words = 1, .additive = true},
    [REDUCE_PROD] = {FAMILY_TOTAL, .state_words = 1},
    [REDUCE_MEAN] = {FAMILY_STATISTIC, .state_words = 1, .additive = true},
    [REDUCE_VAR] = {FAMILY_STATISTIC, .state_words = 5, .needs_f32 = true},
    [REDUCE_STD] = {FAMILY_STATISTIC, .state_words = 5, .needs_f32 = true},
    [REDUCE_L2] = {FAMILY_STATISTIC, .state_words = 2, .needs_f32 = true},
    [REDUCE_LOGSUMEXP] = {FAMILY_STATISTIC, .state_words = 2, .needs_f32 = true},
    [REDUCE_MIN] = {FAMILY_EXTREMUM, .state_words = 1},
    [REDUCE_MAX] = {FAMILY_EXTREMUM, .state_words = 1},
    [REDUCE_ABSMAX] = {FAMILY_MAGNITUDE, .state_words = 1},
    [REDUCE_ARGMIN] = {FAMILY_INDEX, .state_words = 2},
    [REDUCE_ARGMAX] = {FAMILY_INDEX, .state_words = 2},
    [REDUCE_ANY] = {FAMILY_TRUTH, .state_words = 1},
    [REDUCE_ALL] = {FAMILY_TRUTH, .state_words = 1},
    [REDUCE_COUNT_NONZERO] = {FAMILY_COUNT, .state_words = 1, .additive = true},
    [REDUCE_TOPK] = {FAMILY_EXTREMUM, .selects = true},
    [REDUCE_ARGTOPK] = {FAMILY_INDEX, .selects = true},
};

const char *reduce_op_name(reduce_op op) {
    static const char *const names[] = {
#define NAME(id, name) #name,
        REDUCE_OPS(NAME)
#undef NAME
    };
    return (size_t)op < REDUCE_OP_END ? names[op] : NULL;
}

static bool has_op(const reduce_problem *problem, int index) {
    return problem && index >= 0 && index < problem->op_count && index < REDUCE_MAX_OPS &&
           (problem->ops[index] != REDUCE_CUSTOM || problem->custom_ops[index]);
}

const char *reduce_problem_op_name(const reduce_problem *problem, int index) {
    if (!has_op(problem, index))
        return NULL;
    reduce_op op = problem->ops[index];
    return op == REDUCE_CUSTOM ? problem->custom_ops[index]->name : reduce_op_name(op);
}

reduce_op reduce_problem_op_like(const reduce_problem *problem, int index) {
    if (!has_op(problem, index))
        return REDUCE_OP_END;
    reduce_op op = problem->ops[index];
    op = op == REDUCE_CUSTOM ? problem->custom_ops[index]->like : op;
    return reduce_op_name(op) ? op : REDUCE_OP_END;
}

const op_traits *op_traits_at(const reduce_problem *problem, int index) {
    return &traits[reduce_problem_op_like(problem, index)];
}

static bool is_float(warp_dtype dtype) {
    return warp_dtype_kind_of(dtype) == WARP_KIND_FLOAT;
}

/* The type of an arithmetic op on integers or bool. */
static warp_dtype widened(op_family family, warp_dtype dtype) {
    if (family == FAMILY_STATISTIC)
        return WARP_F64;
    return warp_dtype_kind_of(dtype) == WARP_KIND_UNSIGNED ? WARP_U64 : WARP_I64;
}

warp_dtype op_accumulator(op_family family, const reduce_problem *problem) {
    if (family != FAMILY_TOTAL && family != FAMILY_STATISTIC)
        return problem->dtype;
    if (problem->acc_dtype != WARP_DTYPE_DEFAULT)
        return problem->acc_dtype;
    if (is_float(problem->dtype))
        return problem->dtype == WARP_F64 ? WARP_F64 : WARP_F32;
    return widened(family, problem->dtype);
}

warp_dtype op_result_dtype(op_family family, const reduce_problem *problem) {
    warp_dtype dtype = problem->dtype;
    if (family == FAMILY_INDEX || family == FAMILY_COUNT)
        return WARP_I64;
    if (family == FAMILY_TRUTH)
        return WARP_BOOL;
    if (problem->out_dtype != WARP_DTYPE_DEFAULT)
        return problem->out_dtype;
    if (family == FAMILY_MAGNITUDE && warp_dtype_kind_of(dtype) == WARP_KIND_SIGNED)
        return (warp_dtype)(dtype - WARP_I8 + WARP_U8);
    if (family == FAMILY_MAGNITUDE || family == FAMILY_EXTREMUM || is_float(dtype))
        return dtype;
    return widened(family, dtype);
}

int64_t op_result_bytes(const reduce_problem *problem, int index) {
    op_family family = op_traits_at(problem, index)->family;
    return (int64_t)warp_dtype_bytes(op_result_dtype(family, problem));
}

warp_status ops_check_accumulator(const reduce_problem *problem) {
    for (int i = 0; i < problem->op_count; i++) {
        const op_traits *op = op_traits_at(problem, i);
        warp_dtype acc = op_accumulator(op->family, problem);
        if (op->family == FAMILY_STATISTIC &&
            (!is_float(acc) || (op->needs_f32 && warp_dtype_bytes(acc) < 4)))
            return warp_fail(WARP_UNSUPPORTED_FEATURE, "%s cannot accumulate in %s; it needs %s",
                             reduce_problem_op_name(problem, i), warp_dtype_name(acc),
                             op->needs_f32 ? "f32 or f64" : "a float type");
    }
    return WARP_OK;
}
