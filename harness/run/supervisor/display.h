/* The table of a run, printed row by row as the run goes. */
#ifndef HARNESS_DISPLAY_H
#define HARNESS_DISPLAY_H

#include "run/supervisor/jobs.h"

typedef struct display {
    unsigned columns; /* a bit for each one shown */
    int method_width;
    double read_gb_per_s;
} display;

/* Prints the device and the columns' titles. */
display display_begin(const cJSON *device, const job_list *list, bool compile);
void display_row(const display *shown, const cJSON *json);

#endif
