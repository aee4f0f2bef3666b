/* Where several devices ran the same cases: points out the one that is wrong or slow. */
#ifndef HARNESS_STANDINGS_H
#define HARNESS_STANDINGS_H

#include "run/supervisor/ledger.h"

/* Prints a table, and adds a `standing` to each device that has rows to compare. A row is slow if,
 * beyond noise, it takes more than `slow_share` longer than on devices of the same model. Gives
 * EXIT_WRONG for bits that differ and must not, else EXIT_SLOWER for a slow device. */
exit_code standings_judge(ledger *book, double slow_share);

#endif
