#include "constants.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    reduce_constant_info info;
    size_t offset;
} table[] = {
#define ROW(name, lowest, highest, power_of_two, summary) \
    {{#name, summary, lowest, highest, power_of_two}, offsetof(constants, name)},
    CONSTANTS(ROW)
#undef ROW
};

enum { CONSTANT_COUNT = sizeof table / sizeof *table };

#define LIST_NAME(name, lowest, highest, power_of_two, summary) ", " #name
static const char names_after_comma[] = CONSTANTS(LIST_NAME);

const reduce_constant_info *reduce_constant_at(size_t index) {
    return index < CONSTANT_COUNT ? &table[index].info : NULL;
}

static int64_t *field_of(const constants *values, size_t index) {
    return (int64_t *)((char *)values + table[index].offset);
}

static warp_status read_one(const reduce_constant *given, constants *asked) {
    if (!given->name)
        return warp_fail(WARP_INVALID_ARGUMENT, "a constant has no name");
    size_t index = 0;
    while (index < CONSTANT_COUNT && strcmp(table[index].info.name, given->name) != 0)
        index++;
    if (index == CONSTANT_COUNT)
        return warp_fail(WARP_INVALID_SPEC_ID, "unknown constant \"%s\"; the constants are %s",
                         given->name, names_after_comma + 2);

    const reduce_constant_info *info = &table[index].info;
    int64_t value = given->value;
    if (value < info->lowest || value > info->highest ||
        (info->power_of_two && (value & (value - 1))))
        return warp_fail(WARP_INVALID_VALUE,
                         "constant %s is %" PRId64 "; it must be %sfrom %" PRId64 " to %" PRId64,
                         info->name, value, info->power_of_two ? "a power of two " : "",
                         info->lowest, info->highest);
    if (*field_of(asked, index))
        return warp_fail(WARP_INVALID_ARGUMENT, "constant %s is given twice", info->name);
    *field_of(asked, index) = value;
    return WARP_OK;
}

warp_status constants_read(const reduce_options *options, constants *asked) {
    *asked = (constants){0};
    if (options->constant_count && !options->constants)
        return warp_fail(WARP_INVALID_ARGUMENT, "constants is NULL, but constant_count is not 0");
    for (size_t i = 0; i < options->constant_count; i++)
        WARP_TRY(read_one(&options->constants[i], asked));
    return WARP_OK;
}

const char *constants_unoffered(const constants *asked, const constants *offered) {
    for (size_t index = 0; index < CONSTANT_COUNT; index++)
        if (*field_of(asked, index) && !*field_of(offered, index))
            return table[index].info.name;
    return NULL;
}
