/* Finishing and writing ragged rows, one in each lane. */
#include "segments/rows.h"

/* An op finishes all lanes with one length. Ours only divide by it, so each lane is divided by its
 * own here, and then finished as a row of one element. The bits are the same. */
#if MEAN_OUTPUT >= 0 || VAR_OUTPUT >= 0 || STD_OUTPUT >= 0
FUNCTION real real_of_counts(i64_lanes counted) {
    return WIDE_COUNTS ? CONVERT(real, counted) : CONVERT(real, RESIZE(i32_lanes, counted));
}

FUNCTION real for_each_degree(const reduce_params *params, real squares, i64_lanes lengths) {
    const long long ddof =
        smaller(-counts_of_row(params, 0).degrees_of_freedom, params->reduced_count);
    const real degrees = real_of_counts(lengths - ddof);
    return SELECT(degrees > 0, squares / degrees, REAL_NAN);
}
#endif

FUNCTION state divided_by_lengths(const reduce_params *params, state totals, i64_lanes lengths) {
#if MEAN_OUTPUT >= 0
    totals.of_mean.sum /= real_of_counts(lengths);
#endif
#if VAR_OUTPUT >= 0
    totals.of_var.squares = for_each_degree(params, totals.of_var.squares, lengths);
#endif
#if STD_OUTPUT >= 0
    totals.of_std.squares = for_each_degree(params, totals.of_std.squares, lengths);
#endif
    return totals;
}

FUNCTION counts counts_for(const reduce_params *params, int output, long long length) {
    return CUSTOM_OUTPUTS >> output & 1 ? counts_of_row(params, length) : (counts){1, 1};
}

/* Writes the first `count` lanes, as rows `first` onwards. A user's op finishes once for each lane,
 * unless the lengths are equal. */
FUNCTION void store_group(const reduce_params *params, extent first, int count, i64_lanes lengths,
                          state totals) {
    totals = divided_by_lengths(params, totals, lengths);
#define STORE(op, number, bytes)                                                                 \
    {                                                                                            \
        typedef OF(unsigned, bytes) result_lanes;                                                \
        result_lanes results =                                                                   \
            op##_finish(totals.of_##op, counts_for(params, number, lengths[0]));                 \
        __typeof__(results[0]) *output = (__typeof__(output))params->outputs[number] + first;    \
        if (GIVES_POSITIONS(number))                                                             \
            results |= (result_lanes)RESIZE(OF(signed, bytes), (lengths - 1) >> 63);             \
        if (count == LANES)                                                                      \
            __builtin_memcpy(output, &results, sizeof results);                                  \
        else                                                                                     \
            for (int lane = 0; lane < count; lane++)                                             \
                output[lane] = results[lane];                                                    \
        if (CUSTOM_OUTPUTS >> number & 1 && ANY_LANE(lengths - lengths[0] != 0))                 \
            for (int lane = 1; lane < count; lane++)                                             \
                if (!GIVES_POSITIONS(number) || lengths[lane] > 0)                               \
                    output[lane] =                                                               \
                        op##_finish(totals.of_##op, counts_of_row(params, lengths[lane]))[lane]; \
    }
    OPS(STORE)
#undef STORE
}
