#include "fuzz/fuzz.h"

#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *fuzz_text(const uint8_t *data, size_t bytes) {
    return memcpy(allocate(bytes + 1, 1), data, bytes);
}

void fuzz_require(bool holds, const char *claim) {
    if (holds)
        return;
    fprintf(stderr, "not so: %s\nthe latest failure: %s\n", claim, warp_error_message());
    abort();
}

bool fuzz_accepted(warp_status status, const char *source) {
    fuzz_require(status == WARP_OK || strncmp(warp_error_message(), source, strlen(source)) == 0,
                 "a refusal names its file");
    return status == WARP_OK;
}
