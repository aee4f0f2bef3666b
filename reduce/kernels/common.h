/* What every kernel builds on, after the prelude, its dialect, the contract and its ops. */
#include "indexing.h"
#include "state.h"

#include "cascade.h"

/* The state of a whole row of LENGTH elements, held in registers. */
#ifdef FIXED_ORDER
#include "tree/short_row.h"
#else
FUNCTION state fold_short_row(const element_bits *row) {
    return absorb(identity(), spaced_tile(row, LENGTH, SPLAT(index_lanes, 0), 1));
}
#endif
