/* The ops and kernels that a config defines. They are the only code that a config can name. */
#ifndef HARNESS_CONFIG_DEFINITIONS_H
#define HARNESS_CONFIG_DEFINITIONS_H

#include "config/reader.h"

/* Fills the reader's `ops` and `kernels`. Without `allow_code` it refuses the first definition,
 * before opening any file. */
warp_status read_definitions(reader *config, bool allow_code);

#endif
