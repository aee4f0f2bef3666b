/* The oracle for an op of the user's, which knows only the op's own code. docs/check-own-code.md
 * gives the method. */
#ifndef HARNESS_CUSTOM_H
#define HARNESS_CUSTOM_H

#include "check/rule.h"

typedef struct custom_oracle custom_oracle;

/* What one may need, at most. */
double custom_oracle_bytes(const bench_case *bench);

/* `bench` must stay in place, with any offsets listed. Sets `*result` even if it fails. */
warp_status custom_oracle_create(const bench_case *bench, int op_index, custom_oracle **result);
/* Accepts NULL. */
void custom_oracle_destroy(custom_oracle *op);

/* A probe may lie outside the values that the op is meant for, so it is not held to an answer that
 * is not finite. */
warp_status custom_oracle_read(custom_oracle *op, const void *storage, bool is_probe);
/* Reading takes one run of the op, and leaves the bounds of one that rounds rough: never wider than
 * the true ones, which take six more runs. The storage must still hold what was read. */
bool custom_oracle_is_rough(const custom_oracle *op);
warp_status custom_oracle_refine(custom_oracle *op);
void custom_oracle_answer(const custom_oracle *op, const question *asked, int64_t row,
                          reference *answer);

/* Whether every answer to the data last read is a whole number. */
bool custom_oracle_gave_whole_numbers(const custom_oracle *op);
/* From now on the op is taken to compute in whole numbers when it is given them. */
void custom_oracle_expect_whole_numbers(custom_oracle *op);

#endif
