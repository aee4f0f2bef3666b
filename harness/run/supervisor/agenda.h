/* What a run is to do, with all that can be refused before anything runs. */
#ifndef HARNESS_AGENDA_H
#define HARNESS_AGENDA_H

#include "run/cli/options.h"

typedef struct agenda {
    char *config_text;
    char *tuning_text; /* NULL without --tuning */
    case_list *cases;
    size_t *chosen; /* the cases that pass the filter */
    size_t chosen_count;
} agenda;

/* Reads the config, applies the filter and checks the paths to write. Free it after a failure too.
 */
warp_status agenda_draw_up(const run_options *options, agenda *plan);
/* The part of it that every rank does, on a plan that has only its texts. */
warp_status agenda_expand(const run_options *options, agenda *plan);
void agenda_print(const agenda *plan);
void agenda_free(agenda *plan);

#endif
