/* Checks an access by the running thread against earlier ones to the same bytes, and records it.
 * An access is 1 to 16 bytes, aligned to its size. */
#ifndef EMULATOR_RACES_H
#define EMULATOR_RACES_H

#include "state.h"

stamp stamp_now(bool atomic);

void check_read(region *memory, size_t offset, size_t bytes, bool atomic);
/* Records nothing, so inputs of any size cost no memory. */
void check_readonly(const region *memory, size_t offset, size_t bytes);
/* Threads may store the same value without order; `repeats_value` says that this store does. */
void check_write(region *memory, size_t offset, size_t bytes, bool atomic, bool repeats_value);

bool has_unwritten_bytes(const region *memory, size_t offset, size_t bytes);

#endif
