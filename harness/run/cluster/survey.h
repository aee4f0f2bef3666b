/* Mistakes in how ranks were laid over a cluster, which no rank can see alone. */
#ifndef HARNESS_SURVEY_H
#define HARNESS_SURVEY_H

#include "run/supervisor/ledger.h"

/* Warns of ranks that were timed on one GPU. Gives EXIT_COULD_NOT_RUN, with a message, if `auto`
 * found GPUs on some ranks and fell back to cpu on others: such a node has lost its cards. */
exit_code survey_ranks(const ledger *book);

#endif
