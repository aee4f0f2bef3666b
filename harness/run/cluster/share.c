#include "run/cluster/share.h"

#include "run/case_size.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

/* Neighbours among the chosen cases that have one key. */
typedef struct lot {
    size_t first, end;
    double weight;
} lot;

static size_t form_lots(const agenda *plan, lot *lots) {
    size_t count = 0;
    const char *key = NULL;
    for (size_t i = 0; i < plan->chosen_count; i++) {
        const bench_case *bench = &plan->cases->cases[plan->chosen[i]];
        if (!key || strcmp(key, bench->key) != 0)
            lots[count++].first = i;
        key = bench->key;
        lots[count - 1].end = i + 1;
        lots[count - 1].weight += case_weight(bench);
    }
    return count;
}

static int heaviest_first(const void *left, const void *right) {
    const lot *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

/* Each lot goes to the rank that has least so far. */
int *share_out(const agenda *plan, int rank_count) {
    int *owners = allocate(plan->chosen_count, sizeof *owners);
    double *loads = allocate((size_t)rank_count, sizeof *loads);
    lot *lots = allocate(plan->chosen_count, sizeof *lots);
    size_t lot_count = form_lots(plan, lots);
    qsort(lots, lot_count, sizeof *lots, heaviest_first);
    for (const lot *next = lots; next < lots + lot_count; next++) {
        int lightest = 0;
        for (int rank = 1; rank < rank_count; rank++)
            lightest = loads[rank] < loads[lightest] ? rank : lightest;
        loads[lightest] += next->weight;
        for (size_t i = next->first; i < next->end; i++)
            owners[i] = lightest;
    }
    free(lots);
    free(loads);
    return owners;
}
