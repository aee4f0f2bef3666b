/* The rows of a result document, together. */
#include "results/rows.h"

#include "support/json.h"
#include "support/memory.h"

#include <stdlib.h>

void results_give_ids(result_set *set) {
    labels seen = {0};
    size_t *uses = allocate(set->count, sizeof *uses);
    for (size_t i = 0; i < set->count; i++) {
        result_row *row = &set->rows[i];
        size_t number = labels_take(
            &seen, text_format("%s%s%s/%s/%s%s%s", row->name, *row->name ? "/" : "", row->key,
                               row->backend, row->method, *row->replica ? "/" : "", row->replica));
        row->id = ++uses[number] == 1 ? text_copy(seen.texts[number])
                                      : text_format("%s/%zu", seen.texts[number], uses[number]);
    }
    free(uses);
    labels_free(&seen);
}

result_set results_view(const cJSON *document) {
    const cJSON *list = json_member(document, "results"), *json;
    result_set set = {.document = document,
                      .rows = allocate(cJSON_GetArraySize(list), sizeof *set.rows)};
    cJSON_ArrayForEach(json, list) {
        set.rows[set.count++] = row_read(json);
    }
    results_give_ids(&set);
    return set;
}

void results_keep(result_set *set, row_test *wanted, const void *context) {
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++) {
        if (wanted(&set->rows[i], context))
            set->rows[kept++] = set->rows[i];
        else
            row_release(&set->rows[i]);
    }
    set->count = kept;
}

result_places results_places(const result_set *set) {
    labels places = {0}, kinds = {0}, backends = {0}, backends_that_ran = {0};
    size_t *replicas = allocate(set->count, sizeof *replicas); /* for each kind */
    for (size_t i = 0; i < set->count; i++) {
        const result_row *row = &set->rows[i];
        labels_add(&backends, row->backend);
        if (row->status == ROW_SKIP || labels_have(&places, row->place))
            continue;
        labels_add(&places, row->place);
        labels_add(&backends_that_ran, row->backend);
        replicas[labels_add(&kinds, row->kind)] += *row->replica != '\0';
    }
    result_places seen = {.needed = places.count > backends_that_ran.count ? ORIGIN_PLACE
                                    : backends.count > 1                   ? ORIGIN_BACKEND
                                                                           : ORIGIN_NONE};
    for (size_t i = 0; i < kinds.count; i++)
        labels_take(&seen.kinds, replicas[i] > 1
                                     ? text_format("%s, %zu replicas", kinds.texts[i], replicas[i])
                                     : text_copy(kinds.texts[i]));
    free(replicas);
    labels_free(&places);
    labels_free(&kinds);
    labels_free(&backends);
    labels_free(&backends_that_ran);
    return seen;
}

void results_free(result_set *set) {
    for (size_t i = 0; i < set->count; i++)
        row_release(&set->rows[i]);
    for (size_t i = 0; i < set->file_count; i++)
        free(set->files[i]);
    free(set->rows);
    free((void *)set->files);
    cJSON_Delete(set->owned);
    *set = (result_set){0};
}
