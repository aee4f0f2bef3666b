/* Decides which row of B goes with which row of A. */
#include "results/compare/comparison.h"

#include "results/labels.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct side {
    const result_row **rows; /* those that the rules select */
    size_t count;
    labels backends, kinds, places; /* on which something ran; all of them if nothing did */
    const result_row **partners;
} side;

static side select_rows(const result_set *set, const char *strategy) {
    side chosen = {.rows = allocate(set->count, sizeof(const result_row *)),
                   .partners = allocate(set->count, sizeof(const result_row *))};
    bool any_ran = false;
    for (const result_row *row = set->rows; row < set->rows + set->count; row++) {
        if (strategy && strcmp(row->strategy, strategy) != 0)
            continue;
        chosen.rows[chosen.count++] = row;
        any_ran |= row->status != ROW_SKIP;
    }
    for (size_t i = 0; i < chosen.count; i++) {
        if (any_ran && chosen.rows[i]->status == ROW_SKIP)
            continue;
        labels_add(&chosen.backends, chosen.rows[i]->backend);
        labels_add(&chosen.kinds, chosen.rows[i]->kind);
        labels_add(&chosen.places, chosen.rows[i]->place);
    }
    return chosen;
}

static void side_free(side *rows) {
    free(rows->rows);
    free(rows->partners);
    labels_free(&rows->backends);
    labels_free(&rows->kinds);
    labels_free(&rows->places);
}

typedef struct criteria {
    bool strategy, backend, device, replica, name;
} criteria;

/* A backend that was skipped altogether always counts, so that its rows take no one's partner. */
static char *signature(const side *rows, size_t index, criteria on) {
    const result_row *row = rows->rows[index];
    bool on_backend = on.backend || !labels_have(&rows->backends, row->backend);
    const char *method = on.strategy ? row->method : row->constants;
    const char *backend = on_backend ? row->backend : "", *device = on.device ? row->device : "";
    const char *replica = on.replica ? row->replica : "";
    return text_format("%zu %zu %zu %zu %zu %s%s%s%s%s%s", strlen(row->key), strlen(method),
                       strlen(backend), strlen(device), strlen(replica), row->key, method, backend,
                       device, replica, on.name ? row->name : "");
}

/* Pairs the free rows that have one signature, in file order. */
static void match_on(side *a, side *b, criteria on) {
    labels signatures = {0};
    size_t *first = allocate(b->count, sizeof *first); /* lists of B's rows, counted from 1 */
    size_t *next = allocate(b->count, sizeof *next);
    for (size_t i = b->count; i-- > 0;) {
        if (b->partners[i])
            continue;
        size_t list = labels_take(&signatures, signature(b, i, on));
        next[i] = first[list];
        first[list] = i + 1;
    }
    for (size_t i = 0; i < a->count; i++) {
        if (a->partners[i])
            continue;
        char *wanted = signature(a, i, on);
        size_t list = labels_find(&signatures, wanted);
        free(wanted);
        if (list == signatures.count || first[list] == 0)
            continue;
        size_t partner = first[list] - 1;
        first[list] = next[partner];
        a->partners[i] = b->rows[partner];
        b->partners[partner] = a->rows[i];
    }
    free(first);
    free(next);
    labels_free(&signatures);
}

static char *problem_on_kind(const result_row *row) {
    return text_format("%zu %zu %s%s%s", strlen(row->key), strlen(row->method), row->key,
                       row->method, row->kind);
}

/* A replica that B lacks owes nothing, where the same case has been matched on another. */
static void excuse_absent_replicas(comparison *outcome, const side *b) {
    labels matched = {0};
    pairing *end = outcome->pairs + outcome->count;
    for (const pairing *pair = outcome->pairs; pair < end; pair++)
        if (pair->b && *pair->a->replica)
            labels_take(&matched, problem_on_kind(pair->a));
    for (pairing *pair = outcome->pairs; pair < end; pair++) {
        if (pair->b || labels_have(&b->places, pair->a->place))
            continue;
        char *problem = problem_on_kind(pair->a);
        pair->owed &= !labels_have(&matched, problem);
        free(problem);
    }
    labels_free(&matched);
}

/* A whole backend that is gone from the same machine is owed too. */
static bool is_owed(const comparison *outcome, const side *b, const result_row *row) {
    return (outcome->rules.gating || !outcome->rules.strategy_a) &&
           (labels_have(&b->kinds, row->kind) ||
            (outcome->share_a_device && !labels_have(&b->backends, row->backend)));
}

void match_rows(comparison *outcome) {
    side a = select_rows(outcome->a, outcome->rules.strategy_a);
    side b = select_rows(outcome->b, outcome->rules.strategy_b);
    outcome->left_out = outcome->a->count + outcome->b->count - a.count - b.count;
    for (size_t i = 0; i < a.kinds.count; i++)
        outcome->share_a_device |= labels_have(&b.kinds, a.kinds.texts[i]);

    /* The device, the replica and the name only choose among rows that match anyway. */
    criteria on = {.strategy = !outcome->rules.strategy_a,
                   .backend = a.backends.count > 1 || b.backends.count > 1};
    for (int pass = 0; pass < 6; pass++) {
        on.replica = pass < 2;
        on.device = pass < 4;
        on.name = pass % 2 == 0;
        match_on(&a, &b, on);
    }

    outcome->pairs = allocate(a.count + b.count, sizeof *outcome->pairs);
    for (size_t i = 0; i < a.count; i++)
        outcome->pairs[outcome->count++] =
            (pairing){.a = a.rows[i], .b = a.partners[i], .owed = is_owed(outcome, &b, a.rows[i])};
    excuse_absent_replicas(outcome, &b);
    for (size_t i = 0; i < b.count; i++)
        if (!b.partners[i])
            outcome->pairs[outcome->count++] = (pairing){.b = b.rows[i]};
    side_free(&a);
    side_free(&b);
}
