/* Specialisation constants. */
#ifndef REDUCE_CONSTANTS_H
#define REDUCE_CONSTANTS_H

#include <reduce.h>

/* X(name, lowest, highest, power of two, summary) */
#define CONSTANTS(X)                                                                      \
    X(block, 32, 1024, true, "threads in a block")                                        \
    X(line, 1, 16, true, "elements in one load; on cpu, SIMD lanes")                      \
    X(unroll, 1, 16, true, "loads that a thread makes before it uses any")                \
    X(group, 1, 1024, true, "lanes that share a row; for columns, threads across a tile") \
    X(parts, 1, 4096, false, "blocks that share an output")

/* In those that a caller asked for, 0 leaves the choice to the planner. */
typedef struct constants {
#define FIELD(name, lowest, highest, power_of_two, summary) int64_t name;
    CONSTANTS(FIELD)
#undef FIELD
} constants;

warp_status constants_read(const reduce_options *options, constants *asked);
/* The name of a constant that is set in `asked` but zero in `offered`, or NULL. */
const char *constants_unoffered(const constants *asked, const constants *offered);

static inline int64_t asked_or(int64_t asked, int64_t chosen) {
    return asked ? asked : chosen;
}

#endif
