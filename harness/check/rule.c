#include "check/rule.h"

#include "support/memory.h"

/* Millions of short ragged rows would spend a third of their check in log2. */
static double short_row_logs[256];

__attribute__((constructor)) static void tabulate_logs(void) {
    for (size_t length = 1; length < COUNT_OF(short_row_logs); length++)
        short_row_logs[length] = log2((double)length);
}

question question_of(const bench_case *bench, int op_index, int64_t extra_chain) {
    reduce_op op = bench->problem.ops[op_index];
    question asked = {.op = op,
                      .like = reduce_problem_op_like(&bench->problem, op_index),
                      .input = format_of(bench->problem.dtype),
                      .acc = format_of(bench->info.acc_dtypes[op_index]),
                      .result = format_of(bench->info.result_dtypes[op_index]),
                      .places = is_top_k(op) ? (int)bench->problem.k : 1,
                      .ddof = bench->problem.ddof};
    question_fit(&asked, bench->info.reduced_count, extra_chain);
    return asked;
}

/* Whatever a subject declares, no chain has more links that round than its row has elements. */
void question_fit(question *asked, int64_t length, int64_t extra_chain) {
    asked->length = length;
    asked->extra_chain = lesser(extra_chain, length);
    double levels =
        (size_t)length < COUNT_OF(short_row_logs) ? short_row_logs[length] : log2((double)length);
    asked->chain_error = (64 + levels + (double)asked->extra_chain) * asked->acc->epsilon;
}

const rule *rule_for(const question *asked) {
    switch (asked->op) {
    case REDUCE_SUM:
    case REDUCE_SUMSQ:
    case REDUCE_L1:
        return is_float(asked->acc) ? &total_rule : &wrapping_rule;
    case REDUCE_PROD:
        return is_float(asked->acc) ? &product_rule : &wrapping_rule;
    case REDUCE_MEAN:
    case REDUCE_L2:
        return &total_rule;
    case REDUCE_VAR:
    case REDUCE_STD:
        return &moments_rule;
    case REDUCE_LOGSUMEXP:
        return &exponentials_rule;
    case REDUCE_MIN:
    case REDUCE_MAX:
    case REDUCE_ABSMAX:
    case REDUCE_ARGMIN:
    case REDUCE_ARGMAX:
    case REDUCE_TOPK:
    case REDUCE_ARGTOPK:
        return &selection_rule;
    case REDUCE_ANY:
    case REDUCE_ALL:
    case REDUCE_COUNT_NONZERO:
        return &truth_rule;
    case REDUCE_CUSTOM:
    case REDUCE_OP_END:
        break;
    }
    return NULL;
}

bool question_rounds(const question *asked) {
    question ours = *asked;
    ours.op = asked->like;
    const rule *method = rule_for(&ours);
    return method != &wrapping_rule && method != &selection_rule && method != &truth_rule;
}

static void decode(const element_format *input, const sample *part, double *restrict reals) {
    const element_format format = *input;
    if (format.dtype == WARP_F32) {
        for (int i = 0; i < part->count; i++)
            reals[i] = float_of_bits(part->bits[i]);
        return;
    }
    for (int i = 0; i < part->count; i++)
        reals[i] = double_of_element(&format, part->bits[i]);
}

static void round_to_accumulator(const question *asked, const sample *part,
                                 double *restrict reals) {
    const element_format input = *asked->input, acc = *asked->acc;
    for (int i = 0; i < part->count; i++)
        reals[i] =
            double_of_element(&acc, input.digits > DBL_MANT_DIG
                                        ? element_convert(part->bits[i], input.dtype, acc.dtype)
                                        : element_of_double(&acc, reals[i]));
}

/* An exponent of all ones carries into the sign bit. */
static bool all_finite(const element_format *format, const sample *part) {
    element_bits carries = 0;
    for (int i = 0; i < part->count; i++)
        carries |= (part->bits[i] & format->infinity) + (format->sign - format->infinity);
    return !(carries & format->sign);
}

unsigned sample_to_reals(const question *asked, const sample *part, double neutral, double *reals) {
    decode(asked->input, part, reals);
    const element_format *input = asked->input;
    bool rounds = asked->acc->digits < input->digits || asked->acc->bias < input->bias;
    if (rounds)
        round_to_accumulator(asked, part, reals);
    else if (!is_float(input) || all_finite(input, part))
        return 0;
    unsigned seen = 0;
    for (int i = 0; i < part->count; i++) {
        if (isfinite(reals[i]))
            continue;
        seen |= isnan(reals[i]) ? IS_NAN : reals[i] > 0 ? IS_PLUS_INF : IS_MINUS_INF;
        reals[i] = neutral;
    }
    return seen;
}

void reference_around(const question *asked, number value, number bound, reference *answer) {
    bool may_be_negative =
        asked->op == REDUCE_SUM || asked->op == REDUCE_MEAN || asked->op == REDUCE_LOGSUMEXP;
    number low = may_be_negative || value > bound ? value - bound : 0, high = value + bound;
    reference_between(low, value, high, answer);
    /* A norm must come out whenever it fits the result, which may be wider than the accumulator. */
    number largest = asked->acc->largest;
    if ((asked->op == REDUCE_L2 || asked->op == REDUCE_STD) && asked->result->largest > largest)
        largest = asked->result->largest;
    answer->also = (high > largest ? IS_PLUS_INF : 0) | (low < -largest ? IS_MINUS_INF : 0);
}
