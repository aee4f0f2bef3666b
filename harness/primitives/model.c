#include "primitives/model.h"

/* Threads from `begin` up to `end`, less those that left. */
typedef struct thread_range {
    uint32_t begin, end;
} thread_range;

static bool is_in(const scene *call, thread_range range, uint64_t thread) {
    return thread >= range.begin && thread < range.end && thread < call->threads &&
           !call->records[thread].leaves;
}

static thread_range part_of(const scene *call, uint32_t thread) {
    const uint32_t begin = thread - thread % call->width;
    return (thread_range){begin, begin + call->width};
}

static element_bits element_at(const scene *call, uint32_t thread, int element) {
    return element_load(call->records[thread].value, element, call->format->bytes);
}

static element_bits combine(const element_format *format, warp_op op, element_bits a,
                            element_bits b) {
    if (element_is_nan(format, a) || element_is_nan(format, b))
        return element_of_double(format, NAN);
    if (op == WARP_OP_MIN || op == WARP_OP_MAX)
        return (element_rank(format, a) < element_rank(format, b)) == (op == WARP_OP_MIN) ? a : b;
    if (!is_float(format))
        return element_of_whole(format, (int64_t)(op == WARP_OP_SUM ? a + b : a * b));
    const double x = double_of_element(format, a), y = double_of_element(format, b);
    return element_of_double(format, op == WARP_OP_SUM ? x + y : x * y);
}

/* The documented order: a balanced tree over the `count` threads from `first`, of which only those
 * in `range` take part. False if none does. */
static bool fold(const scene *call, thread_range range, uint32_t first, uint32_t count, int element,
                 warp_op op, element_bits *result) {
    if (first >= range.end || first + count <= range.begin)
        return false;
    if (count == 1) {
        const bool present = is_in(call, range, first);
        if (present)
            *result = element_at(call, first, element);
        return present;
    }
    element_bits upper;
    const bool has_lower = fold(call, range, first, count / 2, element, op, result);
    if (!fold(call, range, first + count / 2, count / 2, element, op, &upper))
        return has_lower;
    *result = has_lower ? combine(call->format, op, *result, upper) : upper;
    return true;
}

static model_claim reduce_over(const scene *call, thread_range range, warp_op op,
                               thread_record *record) {
    for (int element = 0; element < call->line; element++) {
        element_bits result = element_of_whole(call->format, op == WARP_OP_PROD);
        fold(call, range, 0, WARP_MAX_BLOCK_THREADS, element, op, &result);
        element_store(record->value, element, call->format->bytes, result);
    }
    return CLAIM_NUMBERS;
}

model_claim model_shuffle(const scene *call, uint32_t thread, int mode, thread_record *record) {
    const thread_range part = part_of(call, thread);
    const uint64_t operand = record->operand;
    const uint64_t source = mode == WARP_SHUFFLE_INDEX ? part.begin + operand % call->width
                            : mode == WARP_SHUFFLE_XOR ? thread ^ operand % call->width
                            : mode == WARP_SHUFFLE_UP  ? thread - operand
                                                       : thread + operand;
    if (is_in(call, part, source))
        memcpy(record->value, call->records[source].value, sizeof record->value);
    return CLAIM_BITS;
}

model_claim model_vote(const scene *call, uint32_t thread, int is_all, thread_record *record) {
    const thread_range part = part_of(call, thread);
    for (int element = 0; element < call->line; element++) {
        uint32_t voters = 0, ayes = 0;
        for (uint32_t other = part.begin; other < part.end; other++)
            if (is_in(call, part, other)) {
                voters++;
                ayes += !element_is_zero(call->format, element_at(call, other, element));
            }
        element_store(record->value, element, call->format->bytes,
                      element_of_whole(call->format, is_all ? ayes == voters : ayes > 0));
    }
    return CLAIM_BITS;
}

model_claim model_ballot(const scene *call, uint32_t thread, int detail, thread_record *record) {
    (void)detail;
    const thread_range part = part_of(call, thread);
    record->mask = 0;
    for (uint32_t other = part.begin; other < part.end; other++)
        if (is_in(call, part, other) && call->records[other].flag)
            record->mask |= UINT64_C(1) << other % call->lanes;
    return CLAIM_BITS;
}

model_claim model_elect(const scene *call, uint32_t thread, int detail, thread_record *record) {
    (void)detail;
    const thread_range part = part_of(call, thread);
    record->mask = 1;
    for (uint32_t other = part.begin; other < thread; other++)
        if (is_in(call, part, other))
            record->mask = 0;
    return CLAIM_BITS;
}

model_claim model_reduce(const scene *call, uint32_t thread, int op, thread_record *record) {
    return reduce_over(call, part_of(call, thread), op, record);
}

model_claim model_inclusive(const scene *call, uint32_t thread, int op, thread_record *record) {
    return reduce_over(call, (thread_range){part_of(call, thread).begin, thread + 1}, op, record);
}

model_claim model_exclusive(const scene *call, uint32_t thread, int op, thread_record *record) {
    return reduce_over(call, (thread_range){part_of(call, thread).begin, thread}, op, record);
}

static bool ties(const element_format *format, element_bits a, element_bits b) {
    return a == b || (element_is_nan(format, a) && element_is_nan(format, b)) ||
           (element_is_zero(format, a) && element_is_zero(format, b));
}

model_claim model_arg(const scene *call, uint32_t thread, int op, thread_record *record) {
    const thread_range part = part_of(call, thread);
    reduce_over(call, part, op, record);
    for (int element = 0; element < call->line; element++) {
        const element_bits extreme = element_load(record->value, element, call->format->bytes);
        record->index[element] = UINT32_MAX;
        for (uint32_t other = part.begin; other < part.end; other++)
            if (is_in(call, part, other) &&
                ties(call->format, element_at(call, other, element), extreme) &&
                call->records[other].index[element] < record->index[element])
                record->index[element] = call->records[other].index[element];
    }
    return CLAIM_NUMBERS;
}

model_claim model_segmented(const scene *call, uint32_t thread, int op, thread_record *record) {
    const thread_range part = part_of(call, thread);
    thread_range segment = part;
    for (uint32_t other = part.begin; other < segment.end; other++)
        if (is_in(call, part, other) && call->records[other].flag)
            *(other <= thread ? &segment.begin : &segment.end) = other;
    return reduce_over(call, segment, op, record);
}

model_claim model_block(const scene *call, uint32_t thread, int op, thread_record *record) {
    return thread == 0 ? model_block_all(call, thread, op, record) : CLAIM_NOTHING;
}

model_claim model_block_all(const scene *call, uint32_t thread, int op, thread_record *record) {
    (void)thread;
    return reduce_over(call, (thread_range){0, call->threads}, op, record);
}
