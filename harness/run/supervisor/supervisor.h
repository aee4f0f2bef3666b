#ifndef HARNESS_SUPERVISOR_H
#define HARNESS_SUPERVISOR_H

#include "run/cli/options.h"

/* Runs, compiles or tunes a config. This process touches no device: workers do, and may die of it.
 */
exit_code supervise(const run_options *options);

#endif
