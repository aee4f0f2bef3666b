/* `reproducible` promises one output for a problem, on every backend and under every strategy. */
#include "results/compare/comparison.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

/* The first row of each problem and input, which the others must equal. */
typedef struct references {
    labels problems;
    struct reference {
        const result_row *row;
        const char *side;
    } * of_problem;
} references;

static bool is_held(const result_row *row) {
    return row && row->status == ROW_PASS && !row->peer && *row->output_hash &&
           row_is_reproducible(row);
}

static void hold_to_reference(references *known, pairing *pair, const result_row *row,
                              const char *side) {
    if (!is_held(row))
        return;
    size_t problem = labels_take(&known->problems, text_format("%s %s", row->input_hash, row->key));
    struct reference *first = &known->of_problem[problem];
    if (!first->row)
        *first = (struct reference){row, side};
    if (strcmp(row->output_hash, first->row->output_hash) == 0 ||
        pairing_exit_code(pair) == EXIT_WRONG)
        return;
    pairing_set(pair, FOUND_DISAGREE,
                text_format("reproducible outputs differ: %s has hash %s, but %s's %s on %s has %s",
                            side, row->output_hash, first->side, first->row->method,
                            first->row->place, first->row->output_hash));
    pair->excused = false;
}

/* A gate does not blame this build for a baseline that disagrees with itself. */
void demand_same_bits(comparison *outcome) {
    references known = {.of_problem = allocate(2 * outcome->count, sizeof *known.of_problem)};
    for (size_t i = 0; i < outcome->count && !outcome->rules.gating; i++)
        hold_to_reference(&known, &outcome->pairs[i], outcome->pairs[i].a, "A");
    for (size_t i = 0; i < outcome->count; i++)
        hold_to_reference(&known, &outcome->pairs[i], outcome->pairs[i].b, "B");
    labels_free(&known.problems);
    free(known.of_problem);
}
