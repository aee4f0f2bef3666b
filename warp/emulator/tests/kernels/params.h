/* What every kernel of the emulator's tests takes. */
#ifndef EMULATOR_TEST_PARAMS_H
#define EMULATOR_TEST_PARAMS_H

#include <warp/types.h>

enum { DATA_WORDS = 4096, FLAG_WORDS = 256 };

typedef struct test_params {
    warp_u32 *data;  /* zeroed */
    warp_u32 *flags; /* zeroed */
    warp_u64 choice; /* in a faulty kernel, not zero for its mended twin */
} test_params;

#endif
