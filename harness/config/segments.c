/* `segments`: listed offsets, or the recipe to draw them. */
#include "config/key.h"
#include "support/json.h"
#include "support/memory.h"
#include "support/units.h"

#include <inttypes.h>

enum { MOST_OFFSETS_IN_A_KEY = 8 };

const char *const SEGMENT_LENGTH_NAMES[LENGTHS_END] = {
#define NAME(id, name) #name,
    SEGMENT_LENGTHS(NAME)
#undef NAME
};

static int64_t row_length(const row_source *rows, int64_t row) {
    return rows->spec.offsets[row + 1] - rows->spec.offsets[row];
}

static char *label_of_offsets(const row_source *rows) {
    if (rows->count < MOST_OFFSETS_IN_A_KEY) {
        char *label = NULL;
        for (int64_t i = 0; i <= rows->count; i++)
            text_append(&label, ",", "%s%" PRId64 "%s", i ? "" : "[", rows->spec.offsets[i],
                        i < rows->count ? "" : "]");
        return label;
    }
    number_hash hash = NUMBER_HASH_START;
    for (int64_t i = 0; i <= rows->count; i++)
        hash = hash_number(hash, rows->spec.offsets[i], ',');
    return text_format("%" PRId64 ":%s", rows->count, hash_text(hash).text);
}

static warp_status read_offsets(reader *config, const cJSON *list, row_source *rows) {
    int64_t *offsets = keep(config, allocate(cJSON_GetArraySize(list), sizeof *offsets));
    rows->spec.offsets = offsets;
    int64_t row = -1; /* the one that this offset ends */
    for (const cJSON *item = list->child; item; item = item->next, row++) {
        number value;
        WARP_TRY(read_whole_number(config, item, 0, INT64_MAX, &value));
        offsets[row + 1] = (int64_t)value;
        if (row >= 0 && row_length(rows, row) < 0)
            return refuse(config, item,
                          "offsets may not decrease, but row %" PRId64 " runs from %" PRId64
                          " to %" PRId64,
                          row, offsets[row], offsets[row + 1]);
        if (row >= 0 && row_length(rows, row) < row_length(rows, rows->shortest_row))
            rows->shortest_row = row;
    }
    rows->count = row;
    rows->label = keep(config, label_of_offsets(rows));
    return WARP_OK;
}

static warp_status read_recipe(reader *config, const cJSON *object, row_source *rows) {
    const cJSON *lengths = json_member(object, "lengths"), *empty = json_member(object, "empty");
    number count, share = 0;
    size_t kind = LENGTHS_UNIFORM;
    WARP_TRY(read_whole_number(config, json_member(object, "rows"), 1, INT64_C(1) << 53, &count));
    if (lengths)
        WARP_TRY(read_name(config, lengths, "kind of lengths", SEGMENT_LENGTH_NAMES, LENGTHS_END,
                           &kind));
    if (empty)
        WARP_TRY(read_number(config, empty, &share));
    if (!(share >= 0 && share < 1))
        return refuse(config, empty, "must be a share of the rows, from 0 to below 1");
    rows->count = (int64_t)count;
    rows->spec = (segments_spec){.lengths = (segment_lengths)kind, .empty_share = (double)share};
    char *label = text_format("%" PRId64 ":%s", rows->count, SEGMENT_LENGTH_NAMES[kind]);
    if (share > 0)
        text_append(&label, ",", "empty=%s", format_exact((double)share).text);
    rows->label = keep(config, label);
    return WARP_OK;
}

warp_status read_segments(reader *config, const cJSON *item, sweep *values) {
    static const char *const members[] = {"rows", "lengths", "empty"};
    row_source *rows = keep(config, allocate(1, sizeof *rows));
    sweep_add(values, item)->rows = rows;
    if (cJSON_IsArray(item) && item->child)
        return read_offsets(config, item, rows);
    if (cJSON_IsObject(item))
        WARP_TRY(check_members(config, item, members, COUNT_OF(members)));
    if (json_member(item, "rows"))
        return read_recipe(config, item, rows);
    return refuse(config, item,
                  "must be a list of offsets, one more than there are rows, or {\"rows\": ...}");
}

/* The library knows which ops have an answer for no elements. */
static int64_t fewest_elements(reduce_problem problem) {
    problem.segmented = false;
    problem.shape[0] = 0;
    return problem.k ? problem.k
                     : reduce_problem_describe(&problem, &(reduce_problem_info){0}) != WARP_OK;
}

/* These two leave the place to their caller. */
static warp_status check_listed_rows(const row_source *rows, int64_t length, int64_t fewest,
                                     const char *ops) {
    const int64_t *offsets = rows->spec.offsets;
    for (int64_t i = 0; offsets[rows->count] > length; i++)
        if (offsets[i] > length)
            return warp_fail(WARP_INVALID_ARGUMENT,
                             "row %" PRId64 " %s at %" PRId64 ", past the input's %" PRId64
                             " elements",
                             i ? i - 1 : 0, i ? "ends" : "starts", offsets[i], length);
    if (rows->count && row_length(rows, rows->shortest_row) < fewest)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "row %" PRId64 " has %" PRId64 " elements, but %s needs at least %" PRId64,
                         rows->shortest_row, row_length(rows, rows->shortest_row), ops, fewest);
    return WARP_OK;
}

static warp_status check_drawn_rows(const row_source *rows, int64_t length, int64_t fewest,
                                    const char *ops) {
    if (fewest && rows->spec.empty_share > 0)
        return warp_fail(WARP_INVALID_ARGUMENT, "%s has no answer for the \"empty\" rows", ops);
    if (rows->count * fewest > length)
        return warp_fail(WARP_INVALID_ARGUMENT,
                         "%" PRId64 " elements cannot give each of %" PRId64 " rows the %" PRId64
                         " that %s needs",
                         length, rows->count, fewest, ops);
    return WARP_OK;
}

warp_status set_segments(reader *config, const setting *given, bench_case *bench) {
    reduce_problem *problem = &bench->problem;
    if (problem->rank != 1 || !problem->axes)
        return refuse(config, given->source, "ragged rows need a 1-D input, with its axis reduced");
    const row_source *rows = given->rows;
    segments_spec *spec = keep(config, allocate(1, sizeof *spec));
    *spec = rows->spec;
    spec->fewest_elements = fewest_elements(*problem);
    bench->segments = spec;
    problem->segmented = true;
    problem->segment_count = rows->count;
    return locate(config, given->source,
                  (spec->offsets ? check_listed_rows : check_drawn_rows)(
                      rows, problem->shape[0], spec->fewest_elements, op_list_text(problem).text));
}
