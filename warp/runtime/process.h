/* Runs other programs, without a shell, from any thread. */
#ifndef WARP_PROCESS_H
#define WARP_PROCESS_H

#include "backend.h"

/* `arguments` is NULL-terminated; the first is looked up in PATH. `output` is all that the program
 * printed, as a string to free, whether or not it succeeded. */
warp_status process_run(const char *const *arguments, bool *succeeded, char **output);

#endif
