/* The op contract. An op NAME is a file that defines, once for GPUs and CPUs alike:
 *
 *   NAME_FIELDS(FIELD, op)        its state: FIELD(op, lane type, name) for each field
 *   NAME_state                    declared from those, by STATE(NAME)
 *   NAME_identity()               the state of no elements
 *   NAME_absorb(state, tile)      takes in elements that follow all those absorbed so far
 *   NAME_merge(a, b)              joins the states of any two disjoint sets of elements
 *   NAME_finish(state, counts)    the result's bits
 *
 * Each lane is a reduction of its own, so ops use SELECT instead of branches (lanes/types.h).
 *
 * The prelude names the dtypes: ELEMENT; TOTAL, the accumulator of sums and products; REAL, that of
 * statistics; MAGNITUDE; and TOTAL_RESULT, REAL_RESULT, ELEMENT_RESULT and MAGNITUDE_RESULT. */
#include "params.h"

#include "values/dtypes.h"

#define ELEMENT_KIND OF(ELEMENT, KIND)
#define ELEMENT_BYTES OF(ELEMENT, BYTES)
typedef OF(ELEMENT, bits) element_bits;

/* The narrowest lanes that hold an element and compute at full speed. */
#if ELEMENT_BYTES < NARROWEST_LANE_BYTES
#define WORD_BYTES NARROWEST_LANE_BYTES
#else
#define WORD_BYTES ELEMENT_BYTES
#endif
typedef OF(signed, WORD_BYTES) signed_word;
typedef OF(unsigned, WORD_BYTES) unsigned_word;

/* Holds the number of reduced elements, and so any position among them. */
typedef OF(signed, INDEX_BYTES) index_lanes;

/* From 1 to MAX_TILE elements for each lane, in runs of consecutive positions: at[j] is at position
 * first + j / run * jump + j % run. After inlining, count and run are constants. */
typedef struct tile {
    const element_bits *at;
    int count;
    int run;
    index_lanes first;
    index_lanes jump;
} tile;

typedef struct counts {
    long long elements;
    long long degrees_of_freedom;
} counts;

#define DECLARE_FIELD(op, type, name) type name;
#define STATE(op)                      \
    typedef struct op##_state {        \
        op##_FIELDS(DECLARE_FIELD, op) \
    } op##_state
