#include "check/rule.h"

question question_of(const bench_case *bench, int op_index, int64_t extra_chain) {
    question asked = {.op = bench->problem.ops[op_index],
                      .input = format_of(bench->problem.dtype),
                      .acc = format_of(bench->info.acc_dtypes[op_index]),
                      .result = format_of(bench->info.result_dtypes[op_index]),
                      .length = bench->info.reduced_count,
                      .ddof = bench->problem.ddof};
    double chain = 64 + log2((double)greater(asked.length, 1)) + (double)extra_chain;
    asked.chain_error = chain * asked.acc->epsilon;
    return asked;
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
        return &selection_rule;
    case REDUCE_ANY:
    case REDUCE_ALL:
    case REDUCE_COUNT_NONZERO:
        return &truth_rule;
    case REDUCE_OP_END:
        break;
    }
    return NULL;
}

static double in_accumulator(const question *asked, element_bits bits) {
    const element_format *input = asked->input, *acc = asked->acc;
    if (acc->dtype != WARP_F64 && input->digits > DBL_MANT_DIG)
        return double_of_element(acc, element_convert(bits, input->dtype, acc->dtype));
    double value = double_of_element(input, bits);
    bool fits = acc->digits >= input->digits && acc->bias >= input->bias;
    return fits ? value : double_of_element(acc, element_of_double(acc, value));
}

unsigned sample_to_reals(const question *asked, sample part, double neutral, double *reals) {
    unsigned seen = 0;
    for (int i = 0; i < part.count; i++) {
        double value = in_accumulator(asked, part.bits[i]);
        if (!isfinite(value)) {
            seen |= isnan(value) ? IS_NAN : value > 0 ? IS_PLUS_INF : IS_MINUS_INF;
            value = neutral;
        }
        reals[i] = value;
    }
    return seen;
}

void reference_around(const question *asked, number value, number bound, reference *answer) {
    bool may_be_negative =
        asked->op == REDUCE_SUM || asked->op == REDUCE_MEAN || asked->op == REDUCE_LOGSUMEXP;
    number low = may_be_negative || value > bound ? value - bound : 0, high = value + bound;
    *answer = (reference){.value = value, .low = low, .high = high};
    answer->also = (high > asked->acc->largest ? IS_PLUS_INF : 0) |
                   (low < -asked->acc->largest ? IS_MINUS_INF : 0);
}
