/* Takes this rank's cases through the backends and their devices, or the compile targets. */
#ifndef HARNESS_TOUR_H
#define HARNESS_TOUR_H

#include "run/supervisor/run.h"

void tour_sites(run *whole);
/* Whether several devices run the same cases. */
bool tour_repeats_cases(const run *whole);

#endif
