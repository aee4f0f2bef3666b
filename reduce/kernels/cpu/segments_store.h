/* Finishing and writing ragged rows, one in each lane. */
#include "segments/rows.h"

/* Writes the first `count` lanes, as rows `first` onwards. An op finishes all lanes with one
 * length, so those that use it finish once for each lane, unless the lengths are equal. */
FUNCTION void store_group(const reduce_params *params, extent first, int count, i64_lanes lengths,
                          state totals) {
#define STORE(op, number, bytes)                                                                 \
    {                                                                                            \
        typedef OF(unsigned, bytes) result_lanes;                                                \
        result_lanes results = op##_finish(totals.of_##op, counts_of_row(params, lengths[0]));   \
        __typeof__(results[0]) *output = (__typeof__(output))params->outputs[number] + first;    \
        if (GIVES_POSITIONS(number))                                                             \
            results |= (result_lanes)RESIZE(OF(signed, bytes), (lengths - 1) >> 63);             \
        if (count == LANES)                                                                      \
            __builtin_memcpy(output, &results, sizeof results);                                  \
        else                                                                                     \
            for (int lane = 0; lane < count; lane++)                                             \
                output[lane] = results[lane];                                                    \
        if (LENGTH_OUTPUTS >> number & 1 && ANY_LANE(lengths - lengths[0] != 0))                 \
            for (int lane = 1; lane < count; lane++)                                             \
                if (!GIVES_POSITIONS(number) || lengths[lane] > 0)                               \
                    output[lane] =                                                               \
                        op##_finish(totals.of_##op, counts_of_row(params, lengths[lane]))[lane]; \
    }
    OPS(STORE)
#undef STORE
}
