/* A case's key, such as "mean+var f16 [131072,768] axes=[1] uniform cold". Result files are matched
 * on it, so its spelling is fixed. Other settings appear only where they are not the default. */
#include "config/key.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdio.h>

static void print_list(FILE *key, const char *label, const int64_t *items, int count) {
    fprintf(key, " %s[", label);
    for (int i = 0; i < count; i++)
        fprintf(key, "%s%" PRId64, i ? "," : "", items[i]);
    fputc(']', key);
}

static void print_reduction(FILE *key, const bench_case *bench, const char *rows_label) {
    const reduce_problem *problem = &bench->problem;
    fprintf(key, "%s %s", op_list_text(problem).text, warp_dtype_name(problem->dtype));
    print_list(key, "", problem->shape, problem->rank);
    integer_list axes = reduced_axes(problem);
    if (axes.count != problem->rank)
        print_list(key, "axes=", axes.items, axes.count);
    if (problem->strided)
        print_list(key, "strides=", problem->strides, problem->rank);
    if (bench->offset)
        fprintf(key, " offset=%" PRId64, bench->offset);
    if (problem->segmented)
        fprintf(key, " segments=%s", rows_label);
    if (problem->acc_dtype != WARP_DTYPE_DEFAULT)
        fprintf(key, " acc=%s", warp_dtype_name(problem->acc_dtype));
    if (problem->out_dtype != WARP_DTYPE_DEFAULT)
        fprintf(key, " out=%s", warp_dtype_name(problem->out_dtype));
    if (problem->ddof)
        fprintf(key, " ddof=%" PRId64, problem->ddof);
    if (problem->k)
        fprintf(key, " k=%" PRId64, problem->k);
    if (problem->reproducible)
        fputs(" reproducible", key);
}

char *case_key(const bench_case *bench, const char *data_label, const char *rows_label) {
    char *text = NULL;
    size_t bytes;
    FILE *key = or_exit(open_memstream(&text, &bytes));
    if (bench->primitive) {
        fprintf(key, "primitive %s %s line=%d", bench->primitive,
                warp_dtype_name(bench->problem.dtype), bench->line);
    } else {
        print_reduction(key, bench, rows_label);
        fprintf(key, " %s %s", data_label, bench->cold_cache ? "cold" : "hot");
    }
    if (bench->seed)
        fprintf(key, " seed=%" PRIu64, bench->seed);
    fclose(key);
    return or_exit(text);
}

ops_text op_list_text(const reduce_problem *problem) {
    ops_text joined = {""};
    for (int i = 0, length = 0; i < problem->op_count; i++)
        length += snprintf(joined.text + length, sizeof joined.text - (size_t)length, "%s%s",
                           i ? "+" : "", reduce_problem_op_name(problem, i));
    return joined;
}

integer_list reduced_axes(const reduce_problem *problem) {
    integer_list axes = {0};
    for (int axis = 0; axis < problem->rank; axis++)
        if (problem->axes & REDUCE_AXIS(axis))
            axes.items[axes.count++] = axis;
    return axes;
}

/* FNV-1a of the number's text, which unlike its bytes is the same on every platform. */
number_hash hash_number(number_hash hash, number value, char separator) {
    const uint64_t prime = UINT64_C(0x100000001b3);
    char text[NUMBER_TEXT_BYTES];
    number_format(value, text);
    for (const char *at = text; *at; at++)
        hash = (hash ^ (unsigned char)*at) * prime;
    return (hash ^ (unsigned char)separator) * prime;
}

short_text hash_text(number_hash hash) {
    short_text digits;
    snprintf(digits.text, sizeof digits.text, "%012" PRIx64, hash >> 16);
    return digits;
}
