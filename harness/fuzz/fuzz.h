/* What the fuzz targets share. */
#ifndef HARNESS_FUZZ_H
#define HARNESS_FUZZ_H

#include <warp_runtime.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

/* A copy to free, with a NUL after it. */
char *fuzz_text(const uint8_t *data, size_t bytes);
/* Crashes unless it holds, so that libFuzzer keeps the input. */
void fuzz_require(bool holds, const char *claim);
/* Whether the input was accepted. A refusal must begin with the name of its source. */
bool fuzz_accepted(warp_status status, const char *source);

#endif
