/* The arithmetic. */
#include "textbook.h"

#include "support/memory.h"

#include <stdlib.h>

typedef struct task {
    reduce_op op;
    fault planted;
    warp_dtype acc;
    number *values; /* in the accumulator's type */
    int64_t count;
} task;

static number rounded(number value, warp_dtype dtype) {
    return number_of_element(number_to_element(value, dtype), dtype);
}

/* Pairwise, rounding every step to the accumulator. */
static number fold(const task *job, int64_t begin, int64_t end) {
    if (end - begin == 1)
        return rounded(job->values[begin], job->acc);
    int64_t middle = begin + (end - begin) / 2;
    number left = fold(job, begin, middle), right = fold(job, middle, end);
    return rounded(job->op == REDUCE_PROD ? left * right : left + right, job->acc);
}

static number total_of(const task *job) {
    number total = job->op == REDUCE_PROD;
    for (int64_t i = 0; job->planted == LONG_CHAIN && i < job->count; i++)
        total = rounded(total + job->values[i], job->acc);
    if (job->planted == LONG_CHAIN || job->count == 0)
        return total;
    total = fold(job, 0, job->count);
    return total == 0 && job->op != REDUCE_PROD && job->planted != NEGATIVE_ZERO_SUM ? 0 : total;
}

static number variance_of(const task *job, int64_t ddof) {
    number n = job->count, pivot = n ? job->values[0] : 0, mean = 0, squares = 0;
    for (int64_t i = 0; i < job->count; i++)
        mean += (job->values[i] - pivot) / n;
    for (int64_t i = 0; i < job->count; i++) {
        number deviation = job->values[i] - pivot - mean;
        squares += deviation * deviation;
        job->values[i] *= job->values[i];
    }
    if (job->planted == NAIVE_VARIANCE)
        squares = total_of(job) - rounded(n * (pivot + mean) * (pivot + mean), job->acc);
    if (job->planted == UNSCALED_SQUARES)
        squares = rounded(squares, job->acc);
    return n > ddof ? squares / (n - (job->planted == IGNORES_DDOF ? 0 : ddof)) : NAN;
}

static number logsumexp_of(const task *job) {
    number peak = -INFINITY;
    for (int64_t i = 0; i < job->count; i++)
        peak = fmaxl(peak, job->values[i]);
    if (!isfinite(peak) || job->planted == UNSHIFTED_EXPONENTIALS)
        peak = 0;
    for (int64_t i = 0; i < job->count; i++)
        job->values[i] = expl(rounded(job->values[i] - peak, job->acc));
    return peak + logl(total_of(job));
}

static number float_answer(const task *job, const bench_case *bench) {
    if (job->op == REDUCE_LOGSUMEXP)
        return logsumexp_of(job);
    if (job->op == REDUCE_VAR || job->op == REDUCE_STD) {
        number variance = variance_of(job, bench->problem.ddof);
        return job->op == REDUCE_VAR ? variance : sqrtl(variance);
    }
    number wide_total = 0;
    for (number *value = job->values; value < job->values + job->count; value++) {
        if (job->op == REDUCE_SUMSQ || job->op == REDUCE_L2)
            *value *= *value;
        else if (job->op == REDUCE_L1)
            *value = fabsl(*value);
        wide_total += *value;
    }
    if (job->op == REDUCE_L2)
        return sqrtl(job->planted == UNSCALED_SQUARES ? total_of(job) : wide_total);
    bool counts_own = bench->segments && job->planted != COUNTS_ALL_ROWS;
    int64_t length = counts_own ? job->count : bench->info.reduced_count;
    return total_of(job) / (job->op == REDUCE_MEAN ? length : 1);
}

static element_bits integer_answer(const task *job) {
    uint64_t total = job->op == REDUCE_PROD;
    for (int64_t i = 0; i < job->count; i++) {
        number value = job->op == REDUCE_L1 ? fabsl(job->values[i]) : job->values[i];
        uint64_t term = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
        total = job->op == REDUCE_PROD ? total * term
                                       : total + term * (job->op == REDUCE_SUMSQ ? term : 1);
    }
    return element_of_whole(format_of(job->acc), (int64_t)total);
}

static bool beats(const task *job, number value, number best) {
    bool lowest = job->op == REDUCE_MIN || job->op == REDUCE_ARGMIN;
    bool signed_zeros =
        (job->op == REDUCE_MIN || job->op == REDUCE_MAX) && job->planted != EQUAL_ZEROS;
    if (isnan(best) || isnan(value))
        return !isnan(best);
    if (value == best)
        return job->planted == LAST_TIE || (signed_zeros && (signbit(value) != 0) == lowest);
    return (value < best) == lowest;
}

static number selection_of(const task *job) {
    int64_t at = 0;
    for (int64_t i = 0; i < job->count; i++) {
        job->values[i] = job->op == REDUCE_ABSMAX ? fabsl(job->values[i]) : job->values[i];
        at = beats(job, job->values[i], job->values[at]) ? i : at;
    }
    if (job->op == REDUCE_ARGMIN || job->op == REDUCE_ARGMAX)
        return at;
    number best = job->count ? job->values[at] : 0;
    return job->planted == FINITE_IDENTITY && best < -FLT_MAX ? -FLT_MAX : best;
}

static number truth_of(const task *job) {
    int64_t count = 0;
    for (int64_t i = 0; i < job->count; i++)
        count += job->values[i] != 0;
    return job->op == REDUCE_ANY ? count > 0 : job->op == REDUCE_ALL ? count == job->count : count;
}

static void load_values(task *job, warp_dtype dtype, const element_bits *row, int64_t count) {
    fault planted = job->planted;
    for (int64_t i = 0; i < count; i++) {
        number value = number_of_element(element_convert(row[i], dtype, job->acc), job->acc);
        if (planted == FLUSHES_SUBNORMALS && fabsl(value) < format_of(dtype)->smallest_normal)
            value = 0;
        value = planted == TAKES_RAW_BOOL    ? row[i]
                : planted == NARROW_ELEMENTS ? (double)value
                : planted == TRUNCATES_TRUTH ? truncl(value)
                                             : value;
        if (planted != SKIPS_NAN || !isnan(value))
            job->values[job->count++] = value;
    }
}

static element_bits finished(const textbook *book, number value, warp_dtype result) {
    element_bits bits = number_to_element(value, result);
    if (book->planted == TRUNCATES_RESULT && fabsl(number_of_element(bits, result)) > fabsl(value))
        return bits - 1;
    if (book->planted == VARIES && isfinite(value) && value != truncl(value))
        return bits ^ (book->runs & 1 && fabsl(value) > 0x1p-100);
    return book->planted == OTHER_NAN && isnan(value) ? bits | 1 : bits;
}

static element_bits answer_of(const textbook *book, const task *job, warp_dtype result) {
    switch (job->op) {
    case REDUCE_ANY:
    case REDUCE_ALL:
    case REDUCE_COUNT_NONZERO:
        return finished(book, truth_of(job), result);
    case REDUCE_MIN:
    case REDUCE_MAX:
    case REDUCE_ABSMAX:
    case REDUCE_ARGMIN:
    case REDUCE_ARGMAX: {
        number best = selection_of(job);
        if (is_float(format_of(job->acc)) && job->op != REDUCE_ARGMIN && job->op != REDUCE_ARGMAX)
            return finished(book, best, result);
        warp_dtype whole = best < 0 ? WARP_I64 : WARP_U64;
        return element_convert(number_to_element(best, whole), whole, result);
    }
    default:
        if (is_float(format_of(job->acc)))
            return finished(book, rounded(float_answer(job, book->bench), job->acc), result);
        return element_convert(integer_answer(job), job->acc, result);
    }
}

element_bits textbook_answer(const textbook *book, int op_index, const element_bits *row,
                             int64_t count) {
    const bench_case *bench = book->bench;
    task job = {bench->problem.ops[op_index], book->planted,
                book->planted == HALF_ACCUMULATOR    ? WARP_F16
                : book->planted == FLOAT_ACCUMULATOR ? WARP_F32
                : book->planted == INT32_ACCUMULATOR ? WARP_I32
                                                     : bench->info.acc_dtypes[op_index],
                .values = allocate((size_t)count + 1, sizeof(number))};
    load_values(&job, bench->problem.dtype, row, count);
    element_bits answer = answer_of(book, &job, bench->info.result_dtypes[op_index]);
    free(job.values);
    return answer;
}
