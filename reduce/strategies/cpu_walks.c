/* Which walk (kernels/cpu) suits a layout. */
#include "cpu.h"

const char ROWS[] = "rows", SHORT_ROWS[] = "short_rows", COLUMNS[] = "columns",
           SHORT_COLUMNS[] = "short_columns", GATHER[] = "gather", TREE_ROWS[] = "tree_rows",
           TREE_COLUMNS[] = "tree_columns";

/* How many narrow rows to lay side by side; 1 for none. */
static int64_t choose_fold(const layout *shape, int64_t lanes) {
    int64_t width = innermost(&shape->kept)->length;
    int64_t fold = lanes / shared_factor(width, lanes);
    bool pays = layout_has_dense_columns(shape) && width < FOLDED_MAX_VECTORS_UNFOLDED * lanes &&
                width * fold <= MAX_FOLDED_VECTORS * lanes &&
                shape->reduced.count >= FOLDED_ROWS_THAT_PAY * fold &&
                innermost(&shape->reduced)->granule >= fold;
    return pays ? fold : 1;
}

static bool choose_columns(const job *work, recipe *chosen) {
    const layout *shape = &work->shape;
    const axis *across = innermost(&shape->kept);
    int64_t fold = choose_fold(shape, chosen->sizes.line), length = shape->reduced.count;
    if (!layout_prefers_columns(shape) || across->stride != 1 ||
        across->granule * fold < chosen->sizes.line)
        return false;
    bool is_short = length >= 1 && length <= SHORT_COLUMN_MAX_LENGTH &&
                    !axes_vary(&shape->reduced) && work->asked.parts <= 1;
    chosen->walk = is_short ? SHORT_COLUMNS : COLUMNS;
    chosen->length = is_short ? length : 0;
    chosen->fold = fold;
    return true;
}

static bool choose_short_rows(const job *work, recipe *chosen) {
    const layout *shape = &work->shape;
    const axis *along = innermost(&shape->reduced);
    int64_t lanes = chosen->sizes.line, length = along->length;
    int64_t longest = lanes * (has_heavy_state(work) ? HEAVY_SHORT_ROW_VECTORS : SHORT_ROW_VECTORS);
    bool whole = length < 2 * (int64_t)LONG_UNROLL;
    if (shape->reduced.rank > 1 || along->stride != 1 || along->varies || length >= longest ||
        shape->kept.count < lanes / 2 || work->asked.parts > 1 ||
        (work->asked.unroll && work->asked.unroll != LONG_UNROLL))
        return false;
    /* A row shorter than a transposed square is read with its neighbours. */
    if (length < smaller(lanes, SQUARE_BYTES / work->element_bytes) &&
        !layout_has_dense_rows(shape))
        return false;
    chosen->walk = SHORT_ROWS;
    chosen->length = whole ? length : LONG_UNROLL + length % LONG_UNROLL;
    return true;
}

void cpu_choose_walk(const job *work, recipe *chosen) {
    if (choose_columns(work, chosen) || choose_short_rows(work, chosen))
        return;
    const layout *shape = &work->shape;
    int64_t lanes = chosen->sizes.line;
    bool along = shape->kept.count < lanes / 2 || !layout_prefers_columns(shape);
    chosen->walk = along && innermost(&shape->reduced)->length >= lanes ? ROWS : GATHER;
}
