/* The block step of the fixed order: a table in shared memory, with a column of nodes for each
 * output of a tile, is joined into its first row. No step depends on the warp's width. */
#include "gpu/arrival.h"
#include "tree/order.h"

enum {
    TABLE_NODES = BLOCK * UNROLL * (ACROSS ? LINE : 1),
    TABLE_SKEW = sizeof(state) % 16 == 0  ? 8
                 : sizeof(state) % 8 == 0 ? 16
                                          : 32
};

typedef struct node_table {
    state *slots;
    divisor across;
    unsigned width; /* the columns that have an output */
} node_table;

/* The gaps spread nodes that lie a power of two apart over the banks. */
#define TABLE_SLOT(node) ((node) + (node) / TABLE_SKEW)

FUNCTION state *table_at(node_table table, count_type row, count_type column) {
    return table.slots +
           TABLE_SLOT((unsigned)row * (unsigned)table.across.value + (unsigned)column);
}

/* Visits the first `rows` rows, with neighbouring threads in neighbouring columns. */
#define FOR_TABLE_CELLS(row, column, table, rows)                                 \
    for (count_type cell_ = warp_thread_index(), row, column;                     \
         (row = divide(cell_, (table).across).quotient) < (rows); cell_ += BLOCK) \
        if ((column = cell_ - row * (count_type)(table).across.value) < (table).width)

/* Joins each TABLE_RADIX of `rows` rows, and gives how many are left. They lie `span` apart in the
 * table, or else in `partials`. */
FUNCTION unsigned join_rows(node_table table, unsigned rows, bool in_table, unsigned span,
                            const state *partials) {
    const unsigned joined = (rows + TABLE_RADIX - 1) / TABLE_RADIX;
    FOR_TABLE_CELLS(row, column, table, joined) {
        state nodes[TABLE_RADIX];
        UNROLLED
        for (int i = 0; i < TABLE_RADIX; i++) {
            /* A node that was left unset would hold its registers throughout the kernel. */
            const count_type from = fewer(row * TABLE_RADIX + i, rows - 1);
            nodes[i] = in_table ? warp_load_shared(table_at(table, from * span, column))
                                : warp_load(partials + from * table.across.value + column);
        }
        warp_store_shared(table_at(table, in_table ? row * TABLE_RADIX * span : row, column),
                          join_nodes(nodes, TABLE_RADIX, rows - row * TABLE_RADIX));
    }
    return joined;
}

/* The whole block calls, once it has written `rows` rows, and may read the first on return. */
FUNCTION void join_table(node_table table, unsigned rows) {
    warp_barrier();
    for (unsigned span = 1; rows > 1; span *= TABLE_RADIX) {
        rows = join_rows(table, rows, true, span, 0);
        warp_barrier();
    }
}

/* The same for rows of nodes in global memory: up to TABLE_RADIX times what the table holds. */
FUNCTION void join_partials(node_table table, const state *partials, unsigned rows) {
    join_table(table, join_rows(table, rows, false, 0, partials));
}

/* The table's first row is part `part` of `parts`. The last block of every `fan_in` parts joins
 * them into one part of the level above. True for the block whose table ends with the roots. */
FUNCTION bool climb(node_table table, divisor fan_in, state *partials, unsigned *counters,
                    count_type part, count_type parts) {
    const long long across = table.across.value;
    while (parts > 1) {
        for (unsigned column = warp_thread_index(); column < table.width; column += BLOCK)
            warp_store(partials + part * across + column,
                       warp_load_shared(table_at(table, 0, column)));
        division family = divide(part, fan_in);
        count_type eldest = part - family.remainder;
        count_type members = fewer(parts - eldest, (count_type)fan_in.value);
        if (!block_arrives_last(counters + family.quotient, members))
            return false;
        join_partials(table, partials + eldest * across, (unsigned)members);
        partials += parts * across;
        part = family.quotient;
        parts = divide(parts - 1, fan_in).quotient + 1;
        counters += parts;
    }
    return true;
}
