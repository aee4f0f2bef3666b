#ifndef HARNESS_COMMANDS_H
#define HARNESS_COMMANDS_H

#include "results/results.h"

/* All of reduce-bench. Workers are new runs of the same executable, so its main() must lead here.
 */
exit_code program_main(int argc, char **argv);

void print_devices(void);
/* Ops, types, primitives, strategies, peers and constants. */
void print_catalogue(void);

#endif
