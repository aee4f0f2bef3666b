/* A comparison's figures, and their JSON. */
#include "results/compare/present.h"

#include "support/json.h"

#include <math.h>

double comparison_geometric_mean(const comparison *outcome, size_t *count) {
    double log_sum = 0;
    *count = 0;
    for (size_t i = 0; i < outcome->count; i++) {
        if (outcome->pairs[i].speedup.median > 0) {
            log_sum += log(outcome->pairs[i].speedup.median);
            ++*count;
        }
    }
    return *count ? exp(log_sum / (double)*count) : NAN;
}

const char *pairing_answers(const pairing *pair) {
    if (pair->found == FOUND_DISAGREE)
        return "differ";
    if (!pairing_both_ran(pair) || pair->a->status == ROW_ERROR || pair->b->status == ROW_ERROR)
        return "";
    bool both_pass = pair->a->status == ROW_PASS && pair->b->status == ROW_PASS;
    return both_pass && finding_codes[pair->found] != EXIT_WRONG ? "agree" : "differ";
}

const result_row *pairing_row(const pairing *pair) {
    return pair->b ? pair->b : pair->a;
}

double ceiling_share(const result_row *row, double ns) {
    return row ? row->ceiling_fraction * (row->time_ns.median / ns) : NAN;
}

static void add_known(cJSON *object, const char *name, double value) {
    if (!isnan(value))
        cJSON_AddNumberToObject(object, name, value);
}

static void add_text(cJSON *object, const char *name, const char *text) {
    if (text && *text)
        cJSON_AddStringToObject(object, name, text);
}

static void add_side(cJSON *record, const char *name, const result_row *row, double ns) {
    if (!row)
        return;
    cJSON *side = cJSON_AddObjectToObject(record, name);
    add_text(side, "backend", row->backend);
    add_text(side, "device", row->device);
    add_text(side, "replica", row->replica);
    add_text(side, "strategy", row->strategy);
    add_text(side, "status", row_status_names[row->status]);
    add_known(side, "time_ns", ns);
    add_known(side, "ceiling_fraction", ceiling_share(row, ns));
}

static cJSON *make_record(const void *outcome, size_t index) {
    const pairing *pair = &((const comparison *)outcome)->pairs[index];
    const result_row *row = pairing_row(pair);
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "name", row->name);
    cJSON_AddStringToObject(record, "key", row->key);
    cJSON_AddItemToObject(record, "constants",
                          cJSON_Parse(*row->constants_json ? row->constants_json : "{}"));
    cJSON_AddStringToObject(record, "verdict", finding_words[pair->found]);
    cJSON_AddNumberToObject(record, "exit_code", pairing_exit_code(pair));
    add_text(record, "answers", pairing_answers(pair));
    add_text(record, "note", pair->note);
    add_side(record, "a", pair->a, pair->a_ns);
    add_side(record, "b", pair->b, pair->b_ns);
    if (!isnan(pair->speedup.median)) {
        cJSON *speedup = cJSON_AddObjectToObject(record, "speedup");
        add_known(speedup, "value", pair->speedup.median);
        add_known(speedup, "low", pair->speedup.low);
        add_known(speedup, "high", pair->speedup.high);
    }
    if (pair->rounds)
        cJSON_AddNumberToObject(record, "rounds", (double)pair->rounds);
    return record;
}

cJSON *comparison_document(const comparison *outcome) {
    cJSON *document = cJSON_CreateObject();
    cJSON_AddNumberToObject(document, "format", RESULTS_FORMAT);
    cJSON_AddNumberToObject(document, "exit_code", comparison_exit_code(outcome));
    cJSON_AddNumberToObject(document, "threshold", outcome->rules.threshold);
    add_known(document, "geometric_mean", comparison_geometric_mean(outcome, &(size_t){0}));
    cJSON *environment = cJSON_AddObjectToObject(document, "environment");
    cJSON_AddItemToObject(environment, "a",
                          cJSON_Duplicate(json_member(outcome->a->document, "environment"), true));
    cJSON_AddItemToObject(environment, "b",
                          cJSON_Duplicate(json_member(outcome->b->document, "environment"), true));
    cJSON_AddArrayToObject(document, "comparison");
    return document;
}

record_list comparison_records(const comparison *outcome) {
    return (record_list){"comparison", outcome->count, make_record, outcome};
}
