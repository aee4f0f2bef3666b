/* A device's own limits, timed the way a subject is. */
#ifndef HARNESS_PROBES_H
#define HARNESS_PROBES_H

#include "run/timing/stopwatch.h"

/* The time of a kernel that does nothing. */
warp_status probe_launch_floor(stopwatch *watch, double *floor_ns);
/* The best of the readers, from a cold cache, on a buffer many times its size. */
warp_status probe_read_bandwidth(stopwatch *watch, double *gb_per_s);

#endif
