/* Counts GPUs in a process of its own, since the supervisor must not start a vendor's library. */
#ifndef HARNESS_CENSUS_H
#define HARNESS_CENSUS_H

#include "run/cluster/ranks.h"

#define CENSUS_FLAG "--count-devices"

/* 0 if there are none, or the driver crashes or hangs. */
int census_take(warp_backend backend, ranks *team);
/* The whole of that process; its exit code is the count. */
_Noreturn void census_main(const char *backend);

#endif
