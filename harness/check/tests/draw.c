#include "draw.h"

#include "data/data_spec.h"
#include "data/layout.h"
#include "data/random.h"
#include "support/memory.h"

#include <stdlib.h>

enum { MAX_DRAWN_RANK = 5, MAX_DRAWN_CONSTANT = 1024, MAX_LISTED_ROWS = 12 };

int64_t roll(dice *luck, int64_t limit) {
    return random_below(random_at(luck->key, luck->thrown++), limit);
}

static bool one_in(dice *luck, int64_t odds) {
    return roll(luck, odds) == 0;
}

static const char *draw_dtype(dice *luck) {
    int64_t choices = one_in(luck, 2) ? WARP_F64 : WARP_DTYPE_END - 1;
    return warp_dtype_name((warp_dtype)(1 + roll(luck, choices)));
}

static void draw_ops(dice *luck, cJSON *config) {
    static const char *const tops[] = {"topk", "argtopk", "topk+argtopk"};
    if (one_in(luck, 8)) {
        cJSON_AddStringToObject(config, "op", tops[roll(luck, COUNT_OF(tops))]);
        return;
    }
    char text[REDUCE_OP_END * 16] = "";
    unsigned taken = 0;
    for (int64_t count = one_in(luck, 3) ? 2 + roll(luck, 3) : 1; count > 0; count--) {
        reduce_op op = (reduce_op)roll(luck, REDUCE_OP_END);
        if (!(taken >> op & 1))
            sprintf(text + strlen(text), "%s%s", taken ? "+" : "", reduce_op_name(op));
        taken |= 1u << op;
    }
    cJSON_AddStringToObject(config, "op", text);
}

static int64_t draw_constant(dice *luck, const reduce_constant_info *constant) {
    int64_t highest = greater(constant->lowest, lesser(constant->highest, MAX_DRAWN_CONSTANT));
    int64_t value = INT64_C(1) << roll(luck, 64 - __builtin_clzll((uint64_t)highest | 1));
    if (!constant->power_of_two && one_in(luck, 2))
        value += roll(luck, value);
    return greater(constant->lowest, lesser(value, highest));
}

/* Lines, warps, blocks and tiles are powers of 2, so this is at or beside a few of them. */
static int64_t draw_length(dice *luck, int64_t limit) {
    if (one_in(luck, 6))
        return 1 + roll(luck, limit);
    int64_t tile = INT64_C(1) << roll(luck, 64 - __builtin_clzll((uint64_t)limit));
    int64_t tiles = one_in(luck, 2) ? 1 : 1 + roll(luck, lesser(limit / tile, 5));
    return greater(1, lesser(limit, tiles * tile + roll(luck, 3) - 1));
}

cJSON *draw_kernel(dice *luck, const char *strategy) {
    cJSON *config = cJSON_CreateObject();
    draw_ops(luck, config);
    cJSON_AddStringToObject(config, "dtype", draw_dtype(luck));
    if (one_in(luck, 5))
        cJSON_AddStringToObject(config, "acc_dtype", draw_dtype(luck));
    if (one_in(luck, 5))
        cJSON_AddStringToObject(config, "out_dtype", draw_dtype(luck));
    cJSON_AddNumberToObject(config, "ddof", one_in(luck, 2) ? 0 : (double)roll(luck, 3));
    cJSON_AddNumberToObject(config, "k", (double)draw_length(luck, REDUCE_MAX_K));
    cJSON_AddBoolToObject(config, "reproducible", one_in(luck, 5));
    cJSON_AddStringToObject(config, "strategy", strategy);
    cJSON *constants = cJSON_AddObjectToObject(config, "constants");
    const reduce_constant_info *constant;
    for (size_t i = 0; (constant = reduce_constant_at(i)); i++)
        if (one_in(luck, 3))
            cJSON_AddNumberToObject(constants, constant->name,
                                    (double)draw_constant(luck, constant));
    return config;
}

static void add_numbers(cJSON *config, const char *key, const int64_t *numbers, int count) {
    cJSON *list = cJSON_AddArrayToObject(config, key);
    for (int i = 0; i < count; i++)
        cJSON_AddItemToArray(list, cJSON_CreateNumber((double)numbers[i]));
}

/* Permuted, padded, reversed, broadcast or overlapping. Gives the least offset that they need. */
static int64_t draw_strides(dice *form, const int64_t *shape, int rank, int64_t *strides) {
    int order[MAX_DRAWN_RANK] = {0};
    bool permutes = one_in(form, 2);
    for (int i = 0; i < rank; i++) {
        int64_t other = permutes ? roll(form, i + 1) : i;
        order[i] = order[other];
        order[other] = rank - 1 - i;
    }
    int64_t step = one_in(form, 5) ? 2 + roll(form, 2) : 1, offset = 0;
    for (int i = 0; i < rank; i++) {
        int axis = order[i];
        int64_t kind = roll(form, 12), padding = one_in(form, 3) ? 1 + roll(form, 16) : 0;
        strides[axis] = kind == 0 ? 0 : kind == 1 ? 1 : kind < 5 ? -step : step;
        offset -= lesser(strides[axis], 0) * greater(shape[axis] - 1, 0);
        step = step * greater(shape[axis], 1) + padding;
    }
    return offset;
}

/* Moves a short axis beyond the reach of 32 bits. Only the elements that are read cost memory. */
static void make_far(const int64_t *shape, int rank, int64_t *strides, const cJSON *config) {
    const char *dtype = cJSON_GetObjectItem(config, "dtype")->valuestring;
    for (int axis = 0; axis < rank && strchr(dtype, '8'); axis++) {
        if (strides[axis] >= 0 && shape[axis] >= 2 && shape[axis] <= 5) {
            strides[axis] = (INT64_C(1) << 32) / (shape[axis] - 1) + 16;
            return;
        }
    }
}

/* Listed ones start and end anywhere, and their rows end at or beside the ends of tiles. */
static void draw_segments(dice *luck, int64_t length, cJSON *config) {
    static const char *const kinds[] = {
#define NAME(id, name) #name,
        SEGMENT_LENGTHS(NAME)
#undef NAME
    };
    if (one_in(luck, 3)) {
        int64_t offsets[MAX_LISTED_ROWS + 1] = {roll(luck, lesser(length, 20))};
        int count = 1;
        for (; count <= MAX_LISTED_ROWS && offsets[count - 1] < length; count++)
            offsets[count] = offsets[count - 1] + draw_length(luck, length - offsets[count - 1]);
        add_numbers(config, "segments", offsets, count);
        return;
    }
    cJSON *drawn = cJSON_AddObjectToObject(config, "segments");
    cJSON_AddNumberToObject(drawn, "rows", (double)draw_length(luck, length));
    cJSON_AddStringToObject(drawn, "lengths", kinds[roll(luck, LENGTHS_END)]);
    cJSON_AddNumberToObject(drawn, "empty", one_in(luck, 3) ? 0.1 * (double)roll(luck, 10) : 0);
}

void draw_input(dice form, dice *luck, int64_t max_elements, cJSON *config) {
    static const int ranks[] = {0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, MAX_DRAWN_RANK};
    bool ragged = one_in(&form, 5);
    int rank = ragged ? 1 : ranks[roll(&form, COUNT_OF(ranks))];
    int longest = (int)roll(&form, rank), reduced = 0;
    int64_t shape[MAX_DRAWN_RANK], strides[MAX_DRAWN_RANK], axes[MAX_DRAWN_RANK];
    int64_t room = max_elements;
    for (int axis = 0; axis < rank; axis++) {
        shape[axis] = axis == longest ? 1 : draw_length(&form, lesser(room, rank > 2 ? 33 : 600));
        room /= shape[axis];
        if (roll(&form, 8) < (rank == 1 ? 7 : axis == longest ? 5 : 3))
            axes[reduced++] = one_in(&form, 4) ? axis - rank : axis;
    }
    if (rank > 0)
        shape[longest] = one_in(luck, 40) ? 0 : draw_length(luck, room);
    add_numbers(config, "shape", shape, rank);
    if (ragged)
        draw_segments(luck, greater(shape[0], 1), config);
    else
        add_numbers(config, "axes", axes, reduced);

    int64_t offset = one_in(luck, 2) ? roll(luck, 17) : 0;
    if (rank > 0 && one_in(&form, 2)) {
        offset += draw_strides(&form, shape, rank, strides);
        if (one_in(&form, 2))
            make_far(shape, rank, strides, config);
        add_numbers(config, "strides", strides, rank);
    }
    cJSON_AddNumberToObject(config, "offset", (double)offset);
    cJSON_AddStringToObject(config, "data",
                            data_distribution_name((data_kind)roll(luck, DATA_VALUES)));
    cJSON_AddNumberToObject(config, "seed", (double)roll(luck, 1000));
}
