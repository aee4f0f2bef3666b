#include "support/json.h"

#include "support/memory.h"
#include "support/text.h"
#include "support/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void make_numbers_exact(cJSON *item) {
    if (cJSON_IsNumber(item)) {
        item->type &= ~cJSON_Number;
        item->type |= isfinite(item->valuedouble) ? cJSON_Raw : cJSON_String;
        item->valuestring = text_copy(format_exact(item->valuedouble).text);
    }
    for (cJSON *child = item->child; child; child = child->next)
        make_numbers_exact(child);
}

/* A message that was cut to fit a buffer may end in half a character. */
static void replace_invalid_bytes(char *text) {
    while (*text) {
        character first = text_first_character(text);
        if (!first.valid)
            *text = '?';
        text += first.bytes;
    }
}

char *json_print(const cJSON *item) {
    cJSON *copy = or_exit(cJSON_Duplicate(item, true));
    make_numbers_exact(copy);
    char *text = or_exit(cJSON_PrintUnformatted(copy));
    cJSON_Delete(copy);
    replace_invalid_bytes(text);
    return text;
}

double json_number(const cJSON *item, double otherwise) {
    if (cJSON_IsNumber(item))
        return item->valuedouble;
    const char *text = cJSON_GetStringValue(item);
    if (text && (!strcmp(text, "nan") || !strcmp(text, "inf") || !strcmp(text, "-inf")))
        return strtod(text, NULL);
    return otherwise;
}

cJSON *json_member(const cJSON *object, const char *name) {
    cJSON *member = cJSON_IsObject(object) ? object->child : NULL;
    while (member && (*member->string != *name || strcmp(member->string, name) != 0))
        member = member->next;
    return member;
}

const char *json_member_text(const cJSON *object, const char *name) {
    const char *text = cJSON_GetStringValue(json_member(object, name));
    return text ? text : "";
}

double json_member_number(const cJSON *object, const char *name) {
    return json_number(json_member(object, name), NAN);
}

bool json_same_text(const cJSON *a, const cJSON *b, const char *name) {
    return strcmp(json_member_text(a, name), json_member_text(b, name)) == 0;
}
