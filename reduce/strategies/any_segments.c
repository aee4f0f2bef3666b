#include "any_segments.h"

#include "arithmetic.h"

warp_status segments_check(const job *work) {
    return work->problem.segmented ? WARP_OK : decline("is for ragged rows: it needs segments");
}

int64_t segments_path_steps(const job *work, int64_t row_weight) {
    return work->shape.reduced.count + row_weight * larger(work->problem.segment_count, 1);
}

int64_t segments_share_elements(const job *work, int64_t row_weight, int64_t shares) {
    return smaller(divide_up(segments_path_steps(work, row_weight), shares),
                   work->shape.reduced.count);
}

void segments_arrange(const job *work, int64_t row_weight, int64_t shares, schedule *planned) {
    int64_t steps = divide_up(segments_path_steps(work, row_weight), shares);
    planned->params[0].segments = (segments_params){
        .shares = divisor_of(shares),
        .most_rows = smaller(divide_up(steps, row_weight), work->problem.segment_count),
        .most_elements = segments_share_elements(work, row_weight, shares),
    };
    planned->params[1] = planned->params[0];
}

/* Two states, then two extents, which are padded to a state's widest field or to 16 bytes. */
int64_t segments_summary_bytes(const job *work, int64_t lanes) {
    return 2 * work->state_capacity_bytes * lanes + larger(work->widest_lane_bytes * lanes, 16) + 8;
}
