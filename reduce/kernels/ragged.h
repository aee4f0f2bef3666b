/* Finishing a row whose length is its own, as a segment's is. */
#ifndef REDUCE_RAGGED_H
#define REDUCE_RAGGED_H

FUNCTION counts counts_of_row(const reduce_params *params, long long length) {
    const long long ddof = params->reduced_count - params->degrees_of_freedom;
    const counts reduced = {length, length - ddof};
    return reduced;
}

/* An empty row has no position to give, so these outputs get -1 for it. */
#define GIVES_POSITIONS(output) (POSITION_OUTPUTS >> (output)&1)

#endif
