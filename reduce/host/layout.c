#include "layout.h"

#include "arithmetic.h"
#include "problem.h"

#include <stdlib.h>

/* A broadcast axis moves nowhere, so it is best walked outermost. */
static int64_t distance_of(const axis *walked) {
    return walked->stride ? llabs(walked->stride) : INT64_MAX;
}

static void flip_backward_axes(axis_list *axes, layout *shape) {
    for (int i = 0; i < axes->rank; i++) {
        axis *flipped = &axes->at[i];
        if (flipped->stride >= 0 || flipped->varies)
            continue;
        shape->input_offset += (flipped->length - 1) * flipped->stride;
        shape->output_offset += (flipped->length - 1) * flipped->output_stride;
        flipped->stride = -flipped->stride;
        flipped->output_stride = -flipped->output_stride;
    }
}

static void sort_by_distance(axis_list *axes) {
    for (int sorted = 1; sorted < axes->rank; sorted++) {
        axis moved = axes->at[sorted];
        int i = sorted;
        for (; i > 0 && distance_of(&axes->at[i - 1]) < distance_of(&moved); i--)
            axes->at[i] = axes->at[i - 1];
        axes->at[i] = moved;
    }
}

static bool continues(const axis *outer, const axis *inner) {
    return !inner->varies && outer->stride == inner->stride * inner->length &&
           outer->output_stride == inner->output_stride * inner->length;
}

static void merge_neighbours(axis_list *axes) {
    int rank = 0;
    for (int i = 0; i < axes->rank; i++) {
        axis inner = axes->at[i];
        if (rank > 0 && continues(&axes->at[rank - 1], &inner)) {
            const axis *outer = &axes->at[--rank];
            inner.length *= outer->length;
            inner.granule *= outer->granule;
            inner.varies = outer->varies;
        }
        axes->at[rank++] = inner;
    }
    if (rank == 0)
        axes->at[rank++] = (axis){.length = 1, .output_stride = 1, .granule = 1};
    axes->rank = rank;
}

static void count_elements(axis_list *axes) {
    axes->count = 1;
    for (int i = 0; i < axes->rank; i++)
        axes->count *= axes->at[i].length;
}

/* Axes of length 1 are left out. An empty input is never read, so it gets no strides. */
static layout split_axes(const reduce_problem *problem, bool variable_leading) {
    int64_t strides[REDUCE_MAX_RANK], output_strides[REDUCE_MAX_RANK];
    problem_strides(problem, strides);
    int64_t outputs = 1;
    bool empty = false;
    for (int i = problem->rank - 1; i >= 0; i--) {
        output_strides[i] = problem_reduces(problem, i) ? 0 : outputs;
        outputs *= problem_reduces(problem, i) ? 1 : problem->shape[i];
        empty |= problem->shape[i] == 0;
    }
    layout shape = {0};
    for (int i = 0; i < problem->rank; i++) {
        int64_t length = problem->shape[i];
        if (length == 1)
            continue;
        axis_list *axes = problem_reduces(problem, i) ? &shape.reduced : &shape.kept;
        bool varies = variable_leading && i == 0;
        axes->at[axes->rank++] =
            (axis){length, empty ? 0 : strides[i], output_strides[i], varies, varies ? 1 : length};
    }
    return shape;
}

layout layout_of(const reduce_problem *problem, bool ordered, bool variable_leading) {
    layout shape = split_axes(problem, variable_leading);
    flip_backward_axes(&shape.kept, &shape);
    sort_by_distance(&shape.kept);
    if (!ordered) {
        flip_backward_axes(&shape.reduced, &shape);
        sort_by_distance(&shape.reduced);
    }
    merge_neighbours(&shape.kept);
    merge_neighbours(&shape.reduced);
    count_elements(&shape.kept);
    count_elements(&shape.reduced);
    return shape;
}

void layout_lengthen_spans(layout *shape) {
    axis *inner = &shape->reduced.at[shape->reduced.rank - 1];
    for (axis *outer = shape->reduced.at; outer < inner; outer++)
        if (outer->length > inner->length) {
            axis longer = *outer;
            *outer = *inner;
            *inner = longer;
        }
}

static void set_leading(axis_list *axes, int64_t leading_length) {
    for (int i = 0; i < axes->rank; i++)
        if (axes->at[i].varies)
            axes->at[i].length = axes->at[i].granule * leading_length;
    count_elements(axes);
}

layout layout_with_leading(const layout *planned, int64_t leading_length) {
    layout shape = *planned;
    set_leading(&shape.kept, leading_length);
    set_leading(&shape.reduced, leading_length);
    return shape;
}

bool axes_vary(const axis_list *axes) {
    bool varies = false;
    for (int i = 0; i < axes->rank; i++)
        varies |= axes->at[i].varies;
    return varies;
}

static reach add_reach(reach so_far, const axis_list *axes) {
    for (const axis *one = axes->at; one < axes->at + axes->rank; one++)
        *(one->stride < 0 ? &so_far.lowest : &so_far.highest) += (one->length - 1) * one->stride;
    return so_far;
}

reach layout_reach(const layout *shape) {
    return add_reach(add_reach((reach){0}, &shape->kept), &shape->reduced);
}

bool layout_prefers_columns(const layout *shape) {
    return distance_of(innermost(&shape->kept)) < distance_of(innermost(&shape->reduced));
}

/* Whether `rows` is one axis that steps over exactly the contiguous axis `row`. */
static bool packs(const axis_list *rows, const axis *row) {
    return rows->rank == 1 && row->stride == 1 && !row->varies &&
           (rows->at[0].stride == row->length || rows->count == 1);
}

bool layout_has_dense_rows(const layout *shape) {
    return shape->reduced.rank == 1 && packs(&shape->kept, innermost(&shape->reduced));
}

bool layout_has_dense_columns(const layout *shape) {
    return packs(&shape->reduced, innermost(&shape->kept));
}

static int64_t list_alignment(const axis_list *axes, const axis *except, int64_t limit) {
    for (int i = 0; i < axes->rank; i++)
        if (&axes->at[i] != except)
            limit = shared_factor(axes->at[i].stride, limit);
    return limit;
}

int64_t layout_stride_alignment(const layout *shape, const axis *except, int64_t limit) {
    return list_alignment(&shape->kept, except, list_alignment(&shape->reduced, except, limit));
}
