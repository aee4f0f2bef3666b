/* Given arguments, a test linked with this is itself reduce-bench, on a host with three CUDA cards
 * that are really the cpu, and with made-up times. PLANTED_FAULT is "FAULT@WHERE", where WHERE is a
 * rank's number under mpirun, and otherwise the card's name in CUDA_VISIBLE_DEVICES:
 *
 *   wrong     an output is off                 slow     its times double
 *   odd bits  an output's last bit flips       no gpu   it sees no card
 *   killed    after its first row, once rank 0 has printed one
 *   stopped   the same                         no mpi   the module is missing */
#ifndef TEST_PLANTED_CARDS_H
#define TEST_PLANTED_CARDS_H

#include "run/tests/session.h"

#include "results/results.h"

int planted_cards_main(int argc, char **argv, const struct CMUnitTest *tests, size_t count);

const cJSON *device_at(const outcome *ran, int index);
/* Each device's verdict, joined by spaces: "ok slow ok". */
void assert_standings(const outcome *ran, const char *expected);

#endif
