/* Plans kernels/gpu/short_rows.h, where `unroll` is the number of rows for each thread. */
#include "gpu.h"

/* Rows that together fill whole banks. Their outputs are stored apart, so they must be the lesser
 * part of the traffic. */
static int64_t choose_pack(const job *work, int64_t row_bytes) {
    int64_t pack = BANK_BYTES / shared_factor(row_bytes, BANK_BYTES);
    bool pays = row_bytes >= SECTOR_BYTES * pack && row_bytes * pack <= SHORT_ROW_MAX_BYTES &&
                work->shape.reduced.count * pack <= SHORT_ROW_MAX_LENGTH;
    return pays ? pack : 1;
}

static warp_status choose(const job *work, recipe *chosen) {
    int64_t length = work->shape.reduced.count, row_bytes = length * work->element_bytes;
    if (!layout_has_dense_rows(&work->shape))
        return decline("needs contiguous rows of a fixed length, with no gaps between them");
    if (length > SHORT_ROW_MAX_LENGTH || row_bytes > SHORT_ROW_MAX_BYTES)
        return decline("needs rows of at most %d elements and %d bytes", SHORT_ROW_MAX_LENGTH,
                       SHORT_ROW_MAX_BYTES);
    constants *sizes = &chosen->sizes;
    int64_t pack = choose_pack(work, row_bytes);
    int64_t rows = power_of_two_below(SHORT_ROW_TILE_BYTES / row_bytes);
    int64_t block =
        asked_or(work->asked.block, clamp(rows / pack, DEFAULT_BLOCK / 4, DEFAULT_BLOCK));
    int64_t filling = power_of_two_below(work->shape.kept.count / gpu_resident_threads(work));
    sizes->unroll = asked_or(work->asked.unroll,
                             clamp(filling, pack, smaller(rows / block, MAX_DEFAULT_UNROLL)));
    chosen->pack = smaller(pack, sizes->unroll);
    sizes->line = asked_or(work->asked.line, LINE_BYTES / work->element_bytes);
    chosen->length = length;

    int64_t line_bytes = sizes->line * work->element_bytes;
    int64_t thread_bytes = round_up(sizes->unroll * row_bytes, line_bytes);
    if (thread_bytes > MAX_THREAD_BYTES_IN_FLIGHT)
        return decline("keeps at most %d bytes in flight for a thread; lower unroll",
                       MAX_THREAD_BYTES_IN_FLIGHT);
    /* Two more lines hold the tile's unaligned ends. */
    return gpu_choose_block(work, block, thread_bytes + divide_up(2 * line_bytes, block), chosen);
}

static void arrange(const job *work, const recipe *chosen, const layout *shape, schedule *planned) {
    const constants *sizes = &chosen->sizes;
    int64_t blocks = divide_up(shape->kept.count, sizes->block * sizes->unroll);
    planned->launches[0] = gpu_launch(work, blocks, sizes->block, 1);
    planned->alignment_bytes = sizes->line * work->element_bytes;
    planned->params[1] = planned->params[0];
    planned->params[1].aligned = true;
}

const strategy short_rows_strategy = {
    .info = {"short_rows", "a block loads many short rows whole, then a thread folds each", true},
    .offers = {.block = 1, .line = 1, .unroll = 1},
    .choose = choose,
    .arrange = arrange,
};
