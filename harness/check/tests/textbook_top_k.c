/* Top-k, by sorting the whole row. */
#include "textbook.h"

#include "support/memory.h"

#include <stdlib.h>

enum { LANES = 32, BLOCK_ELEMENTS = 256, FEW_WINNERS = 6 };

typedef struct entry {
    number value;
    int64_t index;
    int64_t seniority; /* of equals, the lowest comes first */
} entry;

static int compare(const void *left, const void *right) {
    const entry *a = left, *b = right;
    if (!isnan(a->value) != !isnan(b->value))
        return isnan(a->value) ? -1 : 1;
    if (a->value > b->value || a->value < b->value)
        return a->value > b->value ? -1 : 1;
    return a->seniority < b->seniority ? -1 : 1;
}

static bool is_passed_over(fault planted, const entry *winners, int count, entry next,
                           number lowest) {
    int in_lane = 0, in_block = 0;
    for (int i = 0; i < count; i++) {
        in_lane += winners[i].index % LANES == next.index % LANES;
        in_block += winners[i].index / BLOCK_ELEMENTS == next.index / BLOCK_ELEMENTS;
    }
    /* Ties crowd together by themselves, so these two spare them. */
    bool is_tie = count > 0 && !(winners[count - 1].value > next.value);
    return (planted == FEW_WINNERS_IN_A_LANE && in_lane >= FEW_WINNERS && !is_tie) ||
           (planted == FEW_WINNERS_IN_A_BLOCK && in_block >= FEW_WINNERS && !is_tie) ||
           (planted == SKIPS_LOWEST_VALUE && next.value == lowest) ||
           (planted == SKIPS_NAN && isnan(next.value)) || (planted == DROPS_EQUAL_VALUES && is_tie);
}

static entry *sorted_row(fault planted, warp_dtype dtype, const element_bits *row, int64_t count) {
    entry *entries = allocate((size_t)count + 1, sizeof *entries);
    for (int64_t i = 0; i < count; i++) {
        number value = number_of_element(row[i], dtype);
        bool is_demoted = planted == UNEQUAL_ZEROS && value == 0 && signbit(value);
        entries[i] = (entry){value, i, planted == LAST_TIE ? -i : i + is_demoted * count};
    }
    qsort(entries, (size_t)count, sizeof *entries, compare);
    return entries;
}

void textbook_top_k(const textbook *book, int op_index, const element_bits *row, int64_t count,
                    element_bits *answers) {
    const reduce_problem *problem = &book->bench->problem;
    fault planted = book->planted;
    element_bits lowest = element_lowest(format_of(problem->dtype));
    entry *entries = sorted_row(planted, problem->dtype, row, count);
    int found = 0;
    for (int64_t i = 0; i < count && found < problem->k; i++)
        if (!is_passed_over(planted, entries, found, entries[i],
                            number_of_element(lowest, problem->dtype)))
            entries[found++] = entries[i];
    for (int place = 0; place < problem->k; place++) {
        int from =
            planted == UNSORTED_WINNERS && place >= found - 2 ? 2 * found - 3 - place : place;
        from -= planted == REPEATS_AN_INDEX && place == 1 && entries[0].value == entries[1].value;
        int64_t index = place < found ? entries[from].index : -1;
        answers[place] = problem->ops[op_index] == REDUCE_ARGTOPK
                             ? (element_bits)index
                             : element_convert(index < 0 ? lowest : row[index], problem->dtype,
                                               book->bench->info.result_dtypes[op_index]);
    }
    free(entries);
}
