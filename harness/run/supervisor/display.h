/* The table of a run, printed row by row as the run goes. */
#ifndef HARNESS_DISPLAY_H
#define HARNESS_DISPLAY_H

#include "run/supervisor/jobs.h"

typedef struct display {
    unsigned columns; /* a bit for each one shown */
    int method_width;
    double read_gb_per_s;
} display;

/* Its backend, and which one it is where a run has several. */
const char *display_label(const cJSON *device);
/* Prints the device and the columns' titles. */
display display_begin(const cJSON *device, const job_list *list, bool compile);
void display_row(const display *shown, const cJSON *json);

#endif
