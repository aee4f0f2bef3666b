/* The fixed order down dense columns that are narrower than a vector. A line of a panel is then one
 * run of memory, in which leaves and columns take turns. */
#include "cpu/tree_stack.h"

/* The lanes of LANES states, with each field's in one run, so that a state can start at any. */
typedef struct lane_runs {
    char bytes[LANES * sizeof(state)];
} lane_runs;

#define RUN_AT(runs, field, lane)                               \
    ((runs)->bytes + LANES * __builtin_offsetof(state, field) + \
     (lane) * sizeof((state *)0)->field[0])

FUNCTION void put_lanes(lane_runs *runs, long long first_lane, state put) {
#define FIELD(member, type, name) \
    __builtin_memcpy(RUN_AT(runs, member.name, first_lane), &put.member.name, sizeof(type));
    EACH_FIELD
#undef FIELD
}

FUNCTION state get_lanes(const lane_runs *runs, long long first_lane) {
    state got;
#define FIELD(member, type, name) \
    __builtin_memcpy(&got.member.name, RUN_AT(runs, member.name, first_lane), sizeof(type));
    EACH_FIELD
#undef FIELD
    return got;
}

/* Pushes whole vectors of whole leaves, with a column in each of the first lanes. */
static void fold_narrow(const reduce_params *params, range leaves, state *stack) {
    const long long width = params->output_count;
    lane_runs runs;
    put_lanes(&runs, width * LANES, identity()); /* for the last node's spare lanes */
    for (long long number = leaves.begin; number < leaves.end; number += LANES) {
        const leaf first = whole_leaf(params->reduced_count, number);
        for (long long at = 0; at < width * LANES; at += LANES) {
            const element *top = params->input;
            prefetch(top + (number * width + at) * LEAF_ELEMENTS, params->ahead,
                     LEAF_ELEMENTS * LANES);
            index_lanes shift = SPLAT(index_lanes, 0);
            if (ORDERED)
                shift = EACH_LANE(index_lanes, (int)(at + lane_) / (int)width);
            put_lanes(
                &runs, at,
                fold_vectors(top + first.first * width + at, first.jump * width, first, shift));
        }
        state nodes[LANES];
        UNROLLED
        for (int i = 0; i < LANES; i++)
            nodes[i] = get_lanes(&runs, i * width);
        stack_push(stack, LANES, (number - leaves.begin) / LANES, join_nodes(nodes, LANES, LANES));
    }
}
