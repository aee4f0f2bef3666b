/* Holds outputs against their references. */
#ifndef HARNESS_JUDGE_H
#define HARNESS_JUDGE_H

#include "check/check.h"
#include "check/custom.h"
#include "check/oracle.h"

typedef struct measure {
    bool right;
    double error;
    double bound; /* with the rounding to the result type; 0 where only one answer is right */
    double ulp;   /* the result type's spacing at the reference */
} measure;

measure measure_output(const element_format *result, const reference *answer, element_bits got);

/* One output, and what became of it. */
typedef struct finding {
    int op_index;
    int64_t output; /* -1: there is none */
    element_bits got;
    number wanted;
    bool against_expect; /* `wanted` is the config's, and the oracle has no objection */
    measure size;
    bool repeated; /* an index that an earlier place of its row has too */
} finding;

typedef struct judgement {
    int64_t wrong_count;
    finding first_wrong;
    finding worst; /* by the share of its bound that it uses */
    int64_t nonfinite_count, first_nonfinite;
} judgement;

/* What to judge. */
typedef struct exhibit {
    const oracle *answers;
    custom_oracle *const *customs; /* for each op; NULL leaves the user's ops out */
    const subject *author;
    void *const *outputs; /* on the host */
    exactness exact;
    const expectation *expect; /* NULL unless the data is the case's own */
} exhibit;

judgement judgement_empty(void);
/* Adds the first `places` outputs of one op's rows to `total`, which other threads may be adding
 * to. */
void judge_rows(const exhibit *shown, int op_index, const row_batch *rows, int places,
                judgement *total);
judgement judge_all(const exhibit *shown);

/* "sum[3] is 7, but should be 8...", to free. */
char *judgement_describe(const judgement *total, const bench_case *bench);

#endif
