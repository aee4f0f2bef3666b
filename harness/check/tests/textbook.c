/* Reading and writing. */
#include "textbook.h"

#include "check/rule.h"
#include "data/storage.h"
#include "support/memory.h"

#include <stdlib.h>

static int64_t offset_of(const textbook *book, bool reduced, int64_t index) {
    const reduce_problem *problem = &book->bench->problem;
    int64_t offset = 0;
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        if (((problem->axes & REDUCE_AXIS(axis)) != 0) != reduced)
            continue;
        bool dense = book->planted == IGNORES_STRIDE && reduced;
        offset += index % problem->shape[axis] * (dense ? 1 : problem->strides[axis]);
        index /= problem->shape[axis];
    }
    return offset;
}

static bool is_dropped(fault planted, int64_t i, int64_t n) {
    return (planted == DROPS_TAIL && i >= n - n % 4) || (planted == DROPS_FIRST && i == 0) ||
           (planted == DROPS_ONE && i == n / 3) ||
           (planted == DROPS_END_OF_TILE && i % 16384 == 16383) ||
           (planted == DROPS_START_OF_HALF && i == n / 2) ||
           (planted == DROPS_A_BLOCK && i / 1024 == n / 3072) ||
           (planted == DROPS_UPPER_LANES && i % 64 >= 32);
}

/* Positions along the reduced axes. */
static span span_of_row(const textbook *book, int64_t row) {
    const bench_case *bench = book->bench;
    fault planted = book->planted;
    if (!bench->segments)
        return (span){0, bench->info.reduced_count};
    const int64_t *offsets = planted == REMEMBERS_OFFSETS ? book->first_offsets : book->offsets;
    span own = {offsets[row], offsets[row + 1]};
    int64_t rows = bench->info.output_count, victim = rows / 2;
    own.begin -= planted == GIVES_END_TO_NEXT_ROW && row == victim + 1;
    own.end -= planted == GIVES_END_TO_NEXT_ROW && row == victim;
    own.end += planted == TAKES_START_OF_NEXT_ROW && row == victim;
    own.begin = planted == STARTS_AT_ZERO && row == 0 ? 0 : own.begin;
    own.end = planted == RUNS_TO_THE_END && row == rows - 1 ? bench->problem.shape[0] : own.end;
    return own;
}

static int64_t read_row(const textbook *book, const void *input, int64_t row, element_bits *bits) {
    fault planted = book->planted;
    int bytes = format_of(book->bench->problem.dtype)->bytes;
    span own = span_of_row(book, row);
    int64_t n = own.end - own.begin, count = 0, start = offset_of(book, false, row);
    for (int64_t i = 0; i < n; i++) {
        int64_t at = start + offset_of(book, true,
                                       own.begin + i + (planted == READS_NEIGHBOUR && i == n / 3));
        if (!is_dropped(planted, i, n))
            bits[count++] =
                element_load(input, planted == WRAPS_AT_32_BITS ? (uint32_t)at : at, bytes);
    }
    if (planted == DOUBLES_ONE)
        bits[count++] = bits[n / 3];
    if (planted == READS_PAST_END)
        bits[count++] = element_load(input, start + n, bytes);
    if (planted == PADS_WITH_ZERO)
        bits[count++] = 0;
    return count;
}

static void write_output(textbook *book, int op, void *output, int64_t row, element_bits answer) {
    fault planted = book->planted;
    int bytes = format_of(book->bench->info.result_dtypes[op])->bytes;
    int64_t rows = book->bench->info.result_counts[op];
    if (planted == GOES_STALE && book->runs > book->fresh_runs)
        answer = book->last_answer;
    book->last_answer = answer;
    if (planted == ADDS_TO_OUTPUT)
        answer += element_load(output, row, bytes);
    if (planted != SKIPS_LAST_OUTPUT || row < rows - 1)
        element_store(output, planted == SWAPS_OUTPUTS && row < 2 ? 1 - row : row, bytes, answer);
    if (planted == WRITES_PAST_OUTPUT || planted == WRITES_BEFORE_OUTPUT)
        element_store(output, planted == WRITES_PAST_OUTPUT ? rows : -1, bytes, answer);
}

static void answer_row(textbook *book, int op, int64_t row, const element_bits *bits, int64_t count,
                       void *output) {
    const bench_case *bench = book->bench;
    int places = question_of(bench, op, 0).places;
    element_bits answers[REDUCE_MAX_K] = {0};
    if (is_top_k(bench->problem.ops[op]))
        textbook_top_k(book, op, bits, count, answers);
    else
        answers[0] = textbook_answer(book, op, bits, count);
    int64_t start = book->planted == INDEX_IN_WHOLE_INPUT ? book->offsets[row] : 0;
    for (int place = 0; place < places && (count || book->planted != SKIPS_EMPTY_ROWS); place++)
        write_output(book, op, output, row * places + place, answers[place] + (element_bits)start);
}

static warp_status execute(void *context, const void *input, void *const *outputs,
                           warp_stream stream) {
    (void)stream;
    textbook *book = context;
    const bench_case *bench = book->bench;
    element_bits *bits = allocate((size_t)bench->info.reduced_count + 1, sizeof *bits);
    if (book->runs++ == 0 && book->planted == REMEMBERS_OFFSETS)
        memcpy(book->first_offsets, book->offsets,
               (size_t)(bench->info.output_count + 1) * sizeof *book->offsets);
    for (int op = 0; op < bench->problem.op_count; op++)
        for (int64_t row = 0; row < bench->info.output_count; row++)
            answer_row(book, op, row, bits, read_row(book, input, row, bits), outputs[op]);
    if (book->planted == WRITES_TO_INPUT)
        *(char *)input ^= 1;
    if (book->planted == WRITES_TO_OFFSETS)
        ((int64_t *)book->offsets)[1] = book->offsets[0];
    free(bits);
    return WARP_OK;
}

subject textbook_subject(textbook *book) {
    return (subject){execute, book, .repeatable = true};
}
