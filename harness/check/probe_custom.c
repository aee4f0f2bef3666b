/* Probes for an op of the user's, of which only the types are known. They hold small whole numbers,
 * which keep most float arithmetic exact. */
#include "check/probe.h"

static void add_positive(probe_plan *plan, const question *asked) {
    probe item = {"small whole numbers", fill_marked, .primary = true, .exact.unit = 1,
                  .marked.count = plan->columns};
    palette_of_range(item.marked.marks, asked->input, 1, question_rounds(asked) ? 3 : 100, 1);
    probe_add(plan, item);
}

/* As many marks as leave one of them visible to an op like l2, on both neutral backgrounds. */
static void add_sparse(probe_plan *plan, const question *asked) {
    int64_t capacity = greater(2, (int64_t)(1 / (32 * asked->chain_error)));
    probe item = {"ones among zeros", fill_marked, .exact.unit = 1,
                  .marked = {.count = capacity, .sparseness = 2}};
    palette_of_one(item.marked.marks, element_of_whole(asked->input, 1));
    probe_add(plan, item);

    int64_t sign = asked->input->sign ? -1 : 1;
    item.name = "a few twos among ones";
    item.marked.count = 6;
    palette_of_one(item.marked.marks, element_of_whole(asked->input, 2));
    palette_of_one(item.marked.background, element_of_whole(asked->input, sign));
    probe_add(plan, item);
}

/* The op may seek either extreme. Its needles cannot move, since each place needs a new reference.
 */
static void add_extremes(probe_plan *plan, const question *asked) {
    question extremum = *asked;
    bool can_hunt = plan->can_hunt;
    plan->can_hunt = false;
    extremum.op = REDUCE_MAX;
    add_needle_probes(plan, &extremum);
    extremum.op = REDUCE_MIN;
    add_needle_probes(plan, &extremum);
    plan->can_hunt = can_hunt;
}

void add_custom_probes(probe_plan *plan, const question *asked) {
    if (asked->input->sign && !plan->shares_elements)
        probe_add(plan, (probe){"balanced whole numbers", fill_balanced, .primary = true,
                                .exact = {1, true}, .amplitude = 7});
    add_positive(plan, asked);
    if (question_rounds(asked))
        add_sparse(plan, asked);
    else
        add_extremes(plan, asked);
}
