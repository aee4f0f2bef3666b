#include "data/layout.h"
#include "data/storage.h"
#include "support/memory.h"

#include <stdlib.h>

enum { WIDE_GAP_ELEMENTS = 1 << 20, PIECE_ELEMENTS = 1 << 18 };

static void append(span_list *list, span item) {
    list->items = grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = item;
}

/* A group of axes makes an island. The next one stretches it, or, past a wide gap, repeats it. */
span_list storage_spans(const bench_case *bench, int64_t margin) {
    axis_group group = layout_without_repeats(bench).all;
    int64_t lowest = bench->offset + bench->info.lowest_offset, reach = 0, island_length = 1;
    int first_far = 0;
    for (int i = 0; i < group.rank && group.count > 0; i++) {
        int64_t stride = llabs(group.axes[i].stride);
        bool near = stride <= reach + 2 * margin + WIDE_GAP_ELEMENTS;
        reach += stride * (group.axes[i].length - 1);
        if (near) {
            first_far = i + 1;
            island_length = reach + 1;
        }
    }
    span_list list = {0};
    append(&list, (span){lowest - margin, lowest + (group.count ? island_length : 0) + margin});
    for (int i = first_far; i < group.rank && group.count > 0; i++) {
        size_t copied = list.count;
        for (int64_t step = 1; step < group.axes[i].length; step++) {
            int64_t shift = step * llabs(group.axes[i].stride);
            for (size_t j = 0; j < copied; j++)
                append(&list, (span){list.items[j].begin + shift, list.items[j].end + shift});
        }
    }
    return list;
}

span_list spans_in_pieces(span_list spans) {
    span_list pieces = {0};
    for (const span *whole = spans.items; whole < spans.items + spans.count; whole++)
        for (int64_t begin = whole->begin; begin < whole->end; begin += PIECE_ELEMENTS)
            append(&pieces, (span){begin, lesser(begin + PIECE_ELEMENTS, whole->end)});
    return pieces;
}
