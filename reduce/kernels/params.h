/* The one argument of every kernel. The host includes this too, so it uses built-in types only. */
#ifndef REDUCE_PARAMS_H
#define REDUCE_PARAMS_H

enum {
    PARAMS_OUTPUTS = 24,
    MAX_TILE = 32,          /* elements that a lane absorbs at once */
    CASCADE_RADIX = 16,     /* merges into a level before it carries into the next */
    CASCADE_TOP = 64,       /* merges that the top level may take */
    MAX_FOLDED_VECTORS = 64 /* cpu: across a folded row */
};

/* n / value is n * magic >> shift, for n below 2^31. */
typedef struct divisor {
    long long value;
    unsigned magic, shift;
} divisor;

typedef struct axis_params {
    divisor length;
    long long stride;        /* in input elements */
    long long output_stride; /* kept axes only */
} axis_params;

#include "segments/params.h"
#include "select/params.h"
#include "tree/params.h"

typedef struct reduce_params {
    const void *input;
    const long long *offsets; /* of segments */
    void *outputs[PARAMS_OUTPUTS];
    void *partials;     /* states that the parts of an output leave for each other */
    unsigned *arrivals; /* for each output, parts finished; zero between executions */
    void *workspace;    /* cpu: states for each worker */

    long long output_count;
    long long reduced_count;
    long long degrees_of_freedom;
    long long item_count; /* an item is a row, or a tile of outputs */
    divisor parts;        /* how many blocks share an item */
    int aligned;          /* whether every span or row starts on a line boundary */

    /* GPU rows. A span is one run of the innermost reduced axis: whole lines, and edge elements.
     * GPU columns count the lines across the kept axes in the same fields. */
    divisor span_lines, span_edges;
    long long line_count, edge_count; /* of all the spans of a row */

    /* Columns. Folding lays `fold` dense rows side by side, to fill whole lines. */
    divisor columns;         /* before folding */
    divisor row_tiles;       /* tiles across a folded row; on a GPU, across all outputs */
    long long fold;          /* 1 if not folded */
    long long folded_rows;   /* whole ones */
    long long leftover_rows; /* unfolded rows after them */
    divisor tile_lines;      /* GPU: threads across a tile */
    long long partial_count; /* GPU: states that each output leaves for a second launch */
    divisor merging_threads; /* GPU: for each output in that launch; part of a warp, or a block */
    /* GPU: the offsets of lines that have input on both sides of them, for a line's width. */
    long long inner_start;
    unsigned long long inner_count;

    long long item_states;     /* cpu */
    long long workspace_pitch; /* cpu: states from one worker to the next */
    long long block_items;     /* cpu: items, or parts of them, in a block */

    /* cpu: how many elements ahead to prefetch, and how many more from `ahead_turn` on in a span */
    long long ahead, ahead_turn, ahead_gap;

    union {
        segments_params segments;
        select_params select;
        tree_params tree;
    };

    axis_params axes[PARAMS_AXES]; /* the kept axes, then the reduced ones; outermost first */
} reduce_params;

#endif
