#include "check/judge.h"

#include "data/data_spec.h"
#include "support/memory.h"
#include "support/units.h"

#include <inttypes.h>
#include <stdlib.h>

judgement judgement_empty(void) {
    return (judgement){.first_wrong.row = -1, .worst.row = -1, .first_nonfinite = -1};
}

/* The config's answer is rounded to the result type, and then stands in for the reference. */
static measure measure_expected(const element_format *result, const reference *answer,
                                measure by_oracle, number expected, element_bits got) {
    reference known = {.exact = true, .bits = number_to_element(expected, result->dtype)};
    number rounded = number_of_element(known.bits, result->dtype);
    measure size = measure_output(result, &known, got);
    if (!is_float(result) && result->kind != WARP_KIND_BOOL && rounded != truncl(expected))
        return (measure){false, (double)fabsl(number_of_element(got, result->dtype) - expected), 0,
                         1};
    if (size.right || answer->exact || !is_float(result) || rounded == 0 || !isfinite(rounded))
        return size;
    size.bound = by_oracle.bound;
    /* Two right answers may be a rounding further apart than either is from the reference. */
    size.right = size.error <= size.bound || (element_is_finite(result, got) &&
                                              measure_output(result, answer, known.bits).right);
    return size;
}

static double share_of_bound(measure size) {
    if (!size.right)
        return INFINITY;
    return size.error > 0 ? size.error / size.bound : 0;
}

static bool comes_before(const finding *a, const finding *b) {
    return a->row >= 0 && (b->row < 0 || a->op_index < b->op_index ||
                           (a->op_index == b->op_index && a->row < b->row));
}

static void add_judgement(judgement *total, const judgement *part) {
    total->wrong_count += part->wrong_count;
    if (comes_before(&part->first_wrong, &total->first_wrong))
        total->first_wrong = part->first_wrong;
    double share = share_of_bound(part->worst.size), record = share_of_bound(total->worst.size);
    if (total->worst.row < 0 || share > record ||
        (share == record && comes_before(&part->worst, &total->worst)))
        total->worst = part->worst;
    if (part->nonfinite_count)
        total->first_nonfinite = total->nonfinite_count
                                     ? lesser(total->first_nonfinite, part->first_nonfinite)
                                     : part->first_nonfinite;
    total->nonfinite_count += part->nonfinite_count;
}

static number value_of(const element_format *result, const reference *answer) {
    return answer->exact ? number_of_element(answer->bits, result->dtype) : answer->value;
}

void judge_rows(const exhibit *shown, int op_index, int64_t first_row, const int64_t *row_steps,
                const summary *summaries, int count, judgement *total) {
    question asked = question_of(shown->bench, op_index, shown->author->extra_chain);
    asked.exact = shown->exact;
    const rule *method = rule_for(&asked);
    const element_format *result = asked.result;
    number_list known = shown->expect ? shown->expect->answers[op_index] : (number_list){0};
    judgement part = judgement_empty();
    double worst_share = -1;
    for (int i = 0; i < count; i++) {
        int64_t row = first_row + row_steps[i];
        element_bits got = element_load(shown->outputs[op_index], row, result->bytes);
        if (!element_is_finite(result, got)) {
            part.first_nonfinite = part.nonfinite_count++ ? lesser(part.first_nonfinite, row) : row;
            if (shown->author->ordinary_values_only && element_is_nan(result, got))
                got = element_of_double(result, NAN);
        }
        reference answer;
        method->finish(&asked, &summaries[i], &answer);
        measure size = measure_output(result, &answer, got);
        const number *expected =
            size.right && known.count ? &known.items[(size_t)row % known.count] : NULL;
        if (expected) {
            measure by_config = measure_expected(result, &answer, size, *expected, got);
            size = by_config.right ? size : by_config;
        }
        double share = share_of_bound(size);
        if (size.right && share <= worst_share)
            continue;
        finding found = {
            op_index,         row, got, expected ? *expected : value_of(result, &answer),
            expected != NULL, size};
        part.wrong_count += !size.right;
        if (!size.right && comes_before(&found, &part.first_wrong))
            part.first_wrong = found;
        part.worst = part.wrong_count ? part.first_wrong : found;
        worst_share = share;
    }
#pragma omp critical(judgement)
    add_judgement(total, &part);
}

typedef struct hearing {
    const exhibit *shown;
    judgement total;
} hearing;

static void judge_tile(void *context, int op_index, const tile_edge *rows,
                       const summary *summaries) {
    hearing *job = context;
    judge_rows(job->shown, op_index, rows->first_index, rows->indices, summaries, rows->count,
               &job->total);
}

judgement judge_all(const exhibit *shown, const oracle *answers) {
    hearing job = {shown, judgement_empty()};
    oracle_visit(answers, judge_tile, &job);
    return job.total;
}

static short_text format_value(number value, const element_format *format) {
    short_text shown;
    if (!is_float(format) && fabsl(value) <= UINT64_MAX && value == truncl(value))
        snprintf(shown.text, sizeof shown.text, "%.0Lf", value);
    else
        snprintf(shown.text, sizeof shown.text, "%.*Lg", format->bytes == 8 ? 17 : 9, value);
    return shown;
}

char *judgement_describe(const judgement *total, const bench_case *bench) {
    const finding *wrong = &total->first_wrong;
    const element_format *result = format_of(bench->info.result_dtypes[wrong->op_index]);
    short_text got = format_value(number_of_element(wrong->got, result->dtype), result);
    return text_format("%s[%" PRId64 "] is %s (bits 0x%0*" PRIx64
                       "), but %s %s: error %s, bound %s; %" PRId64 " of %" PRId64 " outputs wrong",
                       reduce_op_name(bench->problem.ops[wrong->op_index]), wrong->row, got.text,
                       2 * result->bytes, wrong->got,
                       wrong->against_expect ? "\"expect\" says" : "should be",
                       format_value(wrong->wanted, result).text,
                       format_number(wrong->size.error).text, format_number(wrong->size.bound).text,
                       total->wrong_count, bench->info.output_count * bench->problem.op_count);
}
