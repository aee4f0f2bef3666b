/* A problem as outer x reduced x inner, which is how a user's kernel file sees it. */
#ifndef HARNESS_OWN_VIEW_H
#define HARNESS_OWN_VIEW_H

#include "config/case.h"
#include "run/own/contract.h"

/* Fills in the counts, the strides and `dense`. UNSUPPORTED_FEATURE if the axes do not merge so. */
warp_status view_of(const bench_case *bench, kernel_problem *view);

#endif
