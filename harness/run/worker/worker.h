#ifndef HARNESS_WORKER_H
#define HARNESS_WORKER_H

#include "results/results.h"

/* The process that owns a device and runs what a supervisor sends it; see channel.h. argv[0] is the
 * site. */
exit_code worker_main(int argc, char **argv);

#endif
