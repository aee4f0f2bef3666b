#ifndef HARNESS_CHARTS_H
#define HARNESS_CHARTS_H

#include "results/rows.h"

#include <stdio.h>

/* The HTML report's pictures of the timed rows; nothing if there are none. */
void print_charts(const result_set *results, FILE *stream);

#endif
