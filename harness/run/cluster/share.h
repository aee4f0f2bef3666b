/* Divides a run's cases among ranks. */
#ifndef HARNESS_SHARE_H
#define HARNESS_SHARE_H

#include "run/supervisor/agenda.h"

/* The rank for each of the plan's chosen cases, to free; every rank works out the same. Cases of
 * one problem stay together, so that its strategies are timed in turns on one device. */
int *share_out(const agenda *plan, int rank_count);

#endif
