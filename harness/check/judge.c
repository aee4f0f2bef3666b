#include "check/judge.h"

#include "data/data_spec.h"
#include "support/memory.h"
#include "support/units.h"

#include <inttypes.h>
#include <stdlib.h>

judgement judgement_empty(void) {
    return (judgement){.first_wrong.output = -1, .worst.output = -1, .first_nonfinite = -1};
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
    return a->output >= 0 && (b->output < 0 || a->op_index < b->op_index ||
                              (a->op_index == b->op_index && a->output < b->output));
}

static void add_judgement(judgement *total, const judgement *part) {
    total->wrong_count += part->wrong_count;
    if (comes_before(&part->first_wrong, &total->first_wrong))
        total->first_wrong = part->first_wrong;
    double share = share_of_bound(part->worst.size), record = share_of_bound(total->worst.size);
    if (total->worst.output < 0 || share > record ||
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

/* One op's outputs for a batch of rows. */
typedef struct hearing {
    const exhibit *shown;
    int op_index;
    question asked;
    const rule *method;
    number_list known;
    judgement found;
    double worst_share;
} hearing;

static bool is_repeated(const hearing *job, int64_t output, int place) {
    const int64_t *indices = (const int64_t *)job->shown->outputs[job->op_index] + output;
    while (place > 0 && indices[-place] != indices[0])
        place--;
    return place > 0;
}

/* Whether a top-k output stands for an element that equals the one due in its place. */
static bool is_tie(const hearing *job, int64_t row, const contender *due, element_bits got) {
    const oracle *answers = job->shown->answers;
    const question *asked = &job->asked;
    if (asked->op == REDUCE_TOPK)
        return element_is_zero(asked->result, got) && element_is_zero(asked->input, due->bits);
    if (asked->op != REDUCE_ARGTOPK || got >= (uint64_t)asked->length)
        return false;
    int64_t at = layout_locate(&answers->matrix, row, (int64_t)got);
    return merit_of(asked, element_load(answers->storage, at, asked->input->bytes)) == due->merit;
}

static void note_wrong(judgement *found, const finding *item) {
    found->wrong_count++;
    if (comes_before(item, &found->first_wrong))
        found->first_wrong = *item;
    found->worst = found->first_wrong;
}

static void note_finding(hearing *job, int64_t output, element_bits got, const reference *answer) {
    const element_format *result = job->asked.result;
    judgement *found = &job->found;
    measure size = measure_output(result, answer, got);
    const number *expected = size.right && job->known.count
                                 ? &job->known.items[(size_t)output % job->known.count]
                                 : NULL;
    if (expected) {
        measure by_config = measure_expected(result, answer, size, *expected, got);
        size = by_config.right ? size : by_config;
    }
    double share = share_of_bound(size);
    if (size.right && share <= job->worst_share)
        return;
    finding item = {
        job->op_index,    output,      got, expected ? *expected : value_of(result, answer),
        expected != NULL, .size = size};
    if (!size.right)
        note_wrong(found, &item);
    else if (!found->wrong_count)
        found->worst = item;
    job->worst_share = share;
}

static void judge_output(hearing *job, int64_t row, int place, const summary *due) {
    const subject *author = job->shown->author;
    const question *asked = &job->asked;
    judgement *found = &job->found;
    int64_t output = row * asked->places + place;
    element_bits got =
        element_load(job->shown->outputs[job->op_index], output, asked->result->bytes);
    if (!element_is_finite(asked->result, got)) {
        found->first_nonfinite =
            found->nonfinite_count++ ? lesser(found->first_nonfinite, output) : output;
        if ((author->ordinary_values_only || author->foreign) && element_is_nan(asked->result, got))
            got = element_of_double(asked->result, NAN);
    }
    reference answer;
    if (job->method)
        job->method->finish(asked, due, &answer);
    else
        custom_oracle_answer(job->shown->customs[job->op_index], asked, row, &answer);
    /* Peers order equal elements as they like. */
    bool is_lenient = author->ordinary_values_only;
    if (is_lenient && asked->op == REDUCE_ARGTOPK && is_repeated(job, output, place))
        note_wrong(found, &(finding){job->op_index, output, got, .size = {.error = 1, .ulp = 1},
                                     .repeated = true});
    else
        note_finding(job, output,
                     is_lenient && is_tie(job, row, &due->best, got) ? answer.bits : got, &answer);
}

void judge_rows(const exhibit *shown, int op_index, const row_batch *rows, int places,
                judgement *total) {
    const oracle *answers = shown->answers;
    hearing job = {.shown = shown,
                   .op_index = op_index,
                   .asked = answers->questions[op_index],
                   .method = rule_for(&answers->questions[op_index]),
                   .known = shown->expect ? shown->expect->answers[op_index] : (number_list){0},
                   .found = judgement_empty(),
                   .worst_share = -1};
    job.asked.exact = shown->exact;
    for (int i = 0; i < rows->count; i++) {
        int64_t row = rows->first + rows->steps[i];
        int64_t length = layout_row_length(&answers->matrix, row);
        if (i == 0 || length != job.asked.length)
            question_fit(&job.asked, length, shown->author->extra_chain);
        const summary *due = &rows->summaries[i * answers->row_width + answers->starts[op_index]];
        for (int place = 0; place < places; place++)
            judge_output(&job, row, place, &due[place]);
    }
#pragma omp critical(judgement)
    add_judgement(total, &job.found);
}

typedef struct session {
    const exhibit *shown;
    judgement total;
} session;

static void judge_batch(void *context, const row_batch *rows) {
    session *job = context;
    const oracle *answers = job->shown->answers;
    for (int op = 0; op < answers->op_count; op++)
        if (job->shown->customs || answers->questions[op].op != REDUCE_CUSTOM)
            judge_rows(job->shown, op, rows, answers->questions[op].places, &job->total);
}

judgement judge_all(const exhibit *shown) {
    session job = {shown, judgement_empty()};
    oracle_visit(shown->answers, judge_batch, &job);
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

/* "sum[3]", "topk[3][0]" or "sum[3] (offsets 10 to 14)", to free. */
static char *name_output(const finding *item, const bench_case *bench) {
    int places = question_of(bench, item->op_index, 0).places;
    int64_t row = item->output / places;
    char *name = text_format("%s[%" PRId64 "]",
                             reduce_problem_op_name(&bench->problem, item->op_index), row);
    if (places > 1)
        text_append(&name, "", "[%" PRId64 "]", item->output % places);
    if (bench->segments)
        text_append(&name, " ", "(offsets %" PRId64 " to %" PRId64 ")",
                    bench->segments->offsets[row], bench->segments->offsets[row + 1]);
    return name;
}

char *judgement_describe(const judgement *total, const bench_case *bench) {
    const finding *wrong = &total->first_wrong;
    const element_format *result = format_of(bench->info.result_dtypes[wrong->op_index]);
    int64_t outputs = 0;
    for (int op = 0; op < bench->problem.op_count; op++)
        outputs += bench->info.result_counts[op];
    char *text = name_output(wrong, bench);
    if (wrong->repeated)
        text_append(&text, " ", "repeats the index %" PRIu64, wrong->got);
    else
        text_append(&text, " ", "is %s (bits 0x%0*" PRIx64 "), but %s %s: error %s, bound %s",
                    format_value(number_of_element(wrong->got, result->dtype), result).text,
                    2 * result->bytes, wrong->got,
                    wrong->against_expect ? "\"expect\" says" : "should be",
                    format_value(wrong->wanted, result).text, format_number(wrong->size.error).text,
                    format_number(wrong->size.bound).text);
    text_append(&text, "; ", "%" PRId64 " of %" PRId64 " outputs wrong", total->wrong_count,
                outputs);
    return text;
}
