/* A config is refused by name, or its cases can be written back as configs of the same cases. */
#include "data/data_spec.h"
#include "fuzz/fuzz.h"
#include "support/json.h"

#include <stdlib.h>
#include <string.h>

/* The files beside it serve as data, and as code, which is read but never run. */
static const char PATH[] = FILES "/config.json";
static const case_overrides OPTIONS = {.allow_code = true};

static void write_back(const bench_case *bench) {
    cJSON *config = case_to_config(bench, bench->backend, bench->strategy);
    char *text = json_print(config);
    case_list *again;
    fuzz_require(config_parse(PATH, text, OPTIONS, &again) == WARP_OK && again->count == 1,
                 "a case written back is one case");
    bool path_changed = bench->data->kind == DATA_FILE;
    fuzz_require(path_changed || strcmp(again->cases->key, bench->key) == 0, "it has the same key");
    fuzz_require(case_traffic_bytes(again->cases) == case_traffic_bytes(bench),
                 "it moves the same bytes");
    case_list_free(again);
    free(text);
    cJSON_Delete(config);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    char *text = fuzz_text(data, bytes);
    bool may_leave_the_folder = strchr(text, '/') || strcasestr(text, "\\u002f");
    case_list *list;
    if (!may_leave_the_folder && fuzz_accepted(config_parse(PATH, text, OPTIONS, &list), PATH)) {
        write_back(&list->cases[0]);
        write_back(&list->cases[list->count - 1]);
        case_list_free(list);
    }
    free(text);
    return 0;
}
