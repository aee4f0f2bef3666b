#include "job.h"

#include "arithmetic.h"
#include "custom_op.h"
#include "ops.h"
#include "schedule.h"

enum { FEW_FOR_SIMD = 4 };

static int64_t index_bytes_of(const job *work) {
    int64_t bytes = work->hardware->warp_lanes ? 4 : work->element_bytes;
    while (bytes < 8 && work->shape.reduced.count >> (8 * bytes - 1))
        bytes *= 2;
    return bytes;
}

static void note_state(job *work, int64_t fields, int64_t bytes, int64_t widest_bytes,
                       int64_t hot_bytes) {
    work->hot_lane_bytes = larger(work->hot_lane_bytes, hot_bytes);
    work->widest_lane_bytes = larger(work->widest_lane_bytes, widest_bytes);
    work->state_bytes += bytes;
    work->state_capacity_bytes += fields;
}

/* Nothing is known of its arithmetic, so it is planned as if it added floats. */
static warp_status note_custom_op(job *work, int index) {
    op_facts facts;
    WARP_TRY(custom_op_measure(work, index, &facts));
    work->rounds = true;
    work->additive = false;
    if (work->problem.reproducible)
        work->demands |= DEMAND_FIXED_ORDER;
    bool holds_positions = op_traits_at(&work->problem, index)->family == FAMILY_INDEX;
    int64_t widest_bytes = larger(facts.widest_field_bytes, work->hardware->warp_lanes ? 4 : 1);
    note_state(work, facts.fields, facts.field_bytes, widest_bytes,
               holds_positions ? work->element_bytes : facts.widest_field_bytes);
    return WARP_OK;
}

static void note_op(job *work, int index) {
    const reduce_op id = work->problem.ops[index];
    const op_traits *op = op_traits_at(&work->problem, index);
    warp_dtype acc = op_accumulator(op->family, &work->problem);
    int64_t acc_bytes = (int64_t)warp_dtype_bytes(acc);
    bool computes = op->family == FAMILY_TOTAL || op->family == FAMILY_STATISTIC;
    bool rounds = computes && warp_dtype_kind_of(acc) == WARP_KIND_FLOAT;
    work->rounds |= rounds && id != REDUCE_PROD;
    if (rounds && work->problem.reproducible)
        work->demands |= DEMAND_FIXED_ORDER;
    if (op->selects)
        work->demands |= DEMAND_SELECTION;
    work->additive &= op->additive && !(rounds && acc_bytes < 4);

    int64_t hot_bytes = work->element_bytes, field_bytes = work->element_bytes;
    if (computes) {
        field_bytes = acc == WARP_BOOL ? 8 : larger(acc_bytes, 4);
        bool integers = warp_dtype_kind_of(work->problem.dtype) != WARP_KIND_FLOAT;
        bool sums_narrow = integers && op->additive && work->element_bytes <= 2;
        hot_bytes = sums_narrow ? 2 * work->element_bytes : field_bytes;
        if (id == REDUCE_SUMSQ && sums_narrow)
            hot_bytes *= 2;
    } else if (op->family == FAMILY_INDEX || op->family == FAMILY_COUNT) {
        field_bytes = larger(field_bytes, work->index_bytes);
    }
    if (work->hardware->warp_lanes)
        field_bytes = larger(field_bytes, 4);
    int64_t fields = (int64_t)op->state_words;
    note_state(work, fields, fields * field_bytes, field_bytes, hot_bytes);
}

warp_status job_prepare(warp_device *device, const reduce_problem *problem,
                        const reduce_options *options, job *prepared) {
    job work = {.device = device,
                .hardware = warp_device_describe(device),
                .problem = *problem,
                .element_bytes = (int64_t)warp_dtype_bytes(problem->dtype),
                .demands = problem->segmented ? DEMAND_SEGMENTS : 0,
                .additive = true};
    WARP_TRY(constants_read(options, &work.asked));
    WARP_TRY(ops_check_accumulator(problem));
    for (int i = 0; i < problem->op_count; i++) {
        const op_traits *op = op_traits_at(problem, i);
        work.ordered |= op->family == FAMILY_INDEX || op->selects;
        work.result_bytes = larger(work.result_bytes, op_result_bytes(problem, i));
    }
    work.shape = layout_of(problem, work.ordered || problem->reproducible || problem->segmented,
                           options->variable_leading);
    /* SIMD lanes need many outputs or long spans; a GPU's threads run on from span to span. */
    if (!work.hardware->warp_lanes && !work.ordered && !problem->reproducible &&
        work.shape.kept.count < FEW_FOR_SIMD &&
        innermost(&work.shape.reduced)->length < 2 * (int64_t)FEW_FOR_SIMD)
        layout_lengthen_spans(&work.shape);
    work.index_bytes = index_bytes_of(&work);
    work.hot_lane_bytes = work.element_bytes;
    for (int i = 0; i < problem->op_count; i++)
        if (problem->ops[i] == REDUCE_CUSTOM)
            WARP_TRY(note_custom_op(&work, i));
        else
            note_op(&work, i);
    /* Fields are powers of two, so with padding none takes more room than the widest. */
    work.state_capacity_bytes *= work.widest_lane_bytes;
    *prepared = work;
    return WARP_OK;
}

int job_levels(const job *work, int64_t steps) {
    int levels = 1;
    for (; work->rounds && steps > CASCADE_TOP; levels++)
        steps = divide_up(steps, CASCADE_RADIX);
    return levels;
}
