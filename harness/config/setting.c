/* Sweeps, and the keys whose values are text, numbers and lists of numbers. */
#include "config/setting.h"

#include "support/memory.h"

setting *sweep_add(sweep *values, const cJSON *source) {
    values->values = grow(values->values, values->count, sizeof *values->values);
    setting *added = &values->values[values->count++];
    added->source = source;
    return added;
}

warp_status refuse_too_many_cases(const reader *config, const cJSON *place) {
    return refuse(config, place, "%s", TOO_MANY_CASES);
}

warp_status first_of_sweep(const reader *config, const cJSON *item, const cJSON **first) {
    *first = cJSON_IsArray(item) ? item->child : item;
    return *first ? WARP_OK : refuse(config, item, "an empty sweep has no cases");
}

const cJSON *next_of_sweep(const cJSON *item, const cJSON *value) {
    return value == item ? NULL : value->next;
}

warp_status read_label(reader *config, const cJSON *item, sweep *values) {
    return read_text(config, item, &sweep_add(values, item)->text);
}

warp_status read_count(reader *config, const cJSON *item, sweep *values) {
    number value;
    WARP_TRY(read_whole_number(config, item, 0, INT64_C(1) << 59, &value));
    sweep_add(values, item)->integer = (int64_t)value;
    return WARP_OK;
}

warp_status read_seed(reader *config, const cJSON *item, sweep *values) {
    number value;
    WARP_TRY(read_whole_number(config, item, 0, UINT64_MAX, &value));
    sweep_add(values, item)->seed = (uint64_t)value;
    return WARP_OK;
}

warp_status read_line(reader *config, const cJSON *item, sweep *values) {
    WARP_TRY(read_count(config, item, values));
    int64_t line = values->values[values->count - 1].integer;
    if (line < 1 || line > 16 || (line & (line - 1)))
        return refuse(config, item, "a line has 1, 2, 4, 8 or 16 elements");
    return WARP_OK;
}

/* A lone number is a list of one, as in NumPy. */
static warp_status read_list(reader *config, const cJSON *item, number lowest, sweep *values) {
    integer_list *list = keep(config, allocate(1, sizeof *list));
    sweep_add(values, item)->integers = list;
    if (!cJSON_IsArray(item) && !cJSON_IsNumber(item))
        return refuse(config, item, "must be a list of whole numbers");
    for (const cJSON *element = cJSON_IsArray(item) ? item->child : item; element;
         element = next_of_sweep(item, element)) {
        if (list->count == REDUCE_MAX_RANK)
            return refuse(config, item, "has more than the limit of %d axes", REDUCE_MAX_RANK);
        number value;
        WARP_TRY(read_whole_number(config, element, lowest, INT64_MAX, &value));
        list->items[list->count++] = (int64_t)value;
    }
    return WARP_OK;
}

warp_status read_lengths(reader *config, const cJSON *item, sweep *values) {
    return read_list(config, item, 0, values);
}

warp_status read_integers(reader *config, const cJSON *item, sweep *values) {
    return read_list(config, item, -INT64_MAX, values);
}

warp_status read_reproducible(reader *config, const cJSON *item, sweep *values) {
    if (!cJSON_IsBool(item))
        return refuse(config, item, "must be true or false");
    sweep_add(values, item)->reproducible = cJSON_IsTrue(item);
    return WARP_OK;
}
