/* Random configs for the property test. */
#ifndef CHECK_TESTS_DRAW_H
#define CHECK_TESTS_DRAW_H

#include <cjson/cJSON.h>
#include <reduce.h>

typedef struct dice {
    uint64_t key;
    int64_t thrown;
} dice;

/* From 0 to limit - 1. */
int64_t roll(dice *luck, int64_t limit);

/* Ops, types, k, whether it is reproducible, strategy and constants. */
cJSON *draw_kernel(dice *luck, const char *strategy);

/* Adds a shape, axes or segments, strides and data. The same `form` gives the same kind of layout,
 * which can often use the same compiled kernel, while `luck` draws its longest axis, offset and
 * data. */
void draw_input(dice form, dice *luck, int64_t max_elements, cJSON *config);

#endif
