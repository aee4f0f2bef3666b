/* Finishing and writing one ragged row. */
#include "segments/rows.h"

FUNCTION void store_row(const reduce_params *params, extent row, extent length, state total) {
#define STORE(op, number, bytes)                                     \
    warp_store((OF(unsigned, bytes) *)params->outputs[number] + row, \
               GIVES_POSITIONS(number) && length == 0                \
                   ? (OF(unsigned, bytes)) - 1                       \
                   : op##_finish(total.of_##op, counts_of_row(params, length)));
    OPS(STORE)
#undef STORE
}
