/* A tuning file is refused by name, or its text reads back unchanged. */
#include "fuzz/fuzz.h"

#include <reduce.h>
#include <stdlib.h>
#include <string.h>

/* To free; NULL if it is refused. */
static char *rewritten(const char *text) {
    reduce_tuning *tuning;
    char *result = NULL;
    fuzz_require(reduce_tuning_create(&tuning) == WARP_OK, "there is memory");
    if (fuzz_accepted(reduce_tuning_add_text(tuning, text, "t.tuning"), "t.tuning"))
        fuzz_require(reduce_tuning_text(tuning, &result) == WARP_OK, "a tuning has a text");
    reduce_tuning_destroy(tuning);
    return result;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    char *text = fuzz_text(data, bytes);
    char *first = rewritten(text), *second = first ? rewritten(first) : NULL;
    fuzz_require(!first || (second && strcmp(first, second) == 0), "what is written reads back");
    free(second);
    free(first);
    free(text);
    return 0;
}
