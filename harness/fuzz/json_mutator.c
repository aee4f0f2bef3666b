/* Changing bytes seldom leaves valid JSON, so every other mutation changes the tree instead. */
#include "fuzz/fuzz.h"
#include "support/json.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t bytes, size_t most_bytes);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t bytes, size_t most_bytes, unsigned seed);

static const char *const EDGES[] = {"0",
                                    "1",
                                    "-1",
                                    "2",
                                    "65",
                                    "0.5",
                                    "1e-320",
                                    "1e29",
                                    "1e308",
                                    "4294967296",
                                    "576460752303423488",
                                    "\"9223372036854775807\"",
                                    "\"nan\"",
                                    "\"inf\"",
                                    "\"\"",
                                    "[]",
                                    "{}",
                                    "null"};

typedef struct member {
    cJSON *parent, *item;
} member;

/* A random walk down from a root that has children. */
static member pick(cJSON *parent, unsigned *seed) {
    cJSON *item = cJSON_GetArrayItem(parent, rand_r(seed) % cJSON_GetArraySize(parent));
    return item->child && rand_r(seed) % 4 ? pick(item, seed) : (member){parent, item};
}

static void change(cJSON *root, unsigned *seed) {
    enum { REMOVE, REPLACE_BY_EDGE, REPLACE_BY_OTHER, COPY_OTHER, KIND_END };
    member target = pick(root, seed), other = pick(root, seed);
    int kind = rand_r(seed) % KIND_END;
    const char *key = (kind == COPY_OTHER && other.item->string ? other : target).item->string;
    if (kind != REMOVE) {
        cJSON *added = kind == REPLACE_BY_EDGE
                           ? cJSON_Parse(EDGES[(size_t)rand_r(seed) % COUNT_OF(EDGES)])
                           : cJSON_Duplicate(other.item, true);
        if (cJSON_IsObject(target.parent))
            cJSON_AddItemToObject(target.parent, key, added);
        else
            cJSON_AddItemToArray(target.parent, added);
    }
    if (kind != COPY_OTHER)
        cJSON_Delete(cJSON_DetachItemViaPointer(target.parent, target.item));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t bytes, size_t most_bytes, unsigned seed) {
    cJSON *root = seed % 2 ? cJSON_ParseWithLength((const char *)data, bytes) : NULL;
    char *text = NULL;
    if (root && root->child) {
        change(root, &seed);
        text = json_print(root);
    }
    size_t new_bytes = text ? strlen(text) : 0;
    if (text && new_bytes < most_bytes)
        memcpy(data, text, new_bytes + 1);
    else
        new_bytes = LLVMFuzzerMutate(data, bytes, most_bytes);
    free(text);
    cJSON_Delete(root);
    return new_bytes;
}
